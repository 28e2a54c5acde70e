"""Turns syntax trees into hooks: which files a host reads, what it takes from each, and how they layer."""
