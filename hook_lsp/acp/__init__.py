"""A proxy for the Agent Client Protocol, version 1."""
