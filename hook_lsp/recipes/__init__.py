"""The ready-made hooks, and adding one to a project."""
