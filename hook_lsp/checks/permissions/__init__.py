"""The allow, ask and deny rules."""
