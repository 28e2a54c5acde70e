"""Shell command lines: what they run, and what that touches."""
