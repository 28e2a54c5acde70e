"""The path of a tool call: hooks, rules, mode, and the person."""
