"""Runs each type of handler."""
