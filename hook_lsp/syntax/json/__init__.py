"""JSON as a tree with offsets, also while it is half typed."""
