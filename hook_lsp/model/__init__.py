"""The types that describe any host and its hooks. They hold no vendor's spelling."""
