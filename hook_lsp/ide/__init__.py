"""What an editor offers while a hook file is being written."""
