"""Copying hooks from one host's file into another's, so that they do there what they did before."""
