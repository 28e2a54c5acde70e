"""The keys and values of groups and handlers."""
