"""Whether the person has agreed to a project's hooks and permissions."""
