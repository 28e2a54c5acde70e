"""What importing hooks and connecting an agent would change, for the command line and the editors."""
