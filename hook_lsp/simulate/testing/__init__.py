"""Hook tests: a call, put to each host's hooks and rules, and what must come of it."""
