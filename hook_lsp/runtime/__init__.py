"""Conversations: running their hooks, and deciding about their tool calls."""
