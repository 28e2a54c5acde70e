"""A hook file beside the host's other files."""
