"""Matchers and conditions: which events a hook runs for."""
