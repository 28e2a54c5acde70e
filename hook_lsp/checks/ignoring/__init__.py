"""Silencing one finding, by an `[[ignore]]` or a comment."""
