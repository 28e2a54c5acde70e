"""Whether a matcher, an `if` or a permission rule selects an event."""
