"""Generators and recorders for contributors. They are not part of the package."""
