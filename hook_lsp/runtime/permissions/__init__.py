"""Authorizes a tool call: by hooks, rules, the mode, and the user."""
