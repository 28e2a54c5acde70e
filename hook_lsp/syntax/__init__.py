"""Text to trees with offsets, and edits back to text."""
