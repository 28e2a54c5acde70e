"""Ways in for agents that do not speak `hooks/*`."""
