"""A plugin's manifest, and where the plugin keeps its hooks."""
