"""Whether the user has agreed to a project's hooks and permissions."""
