"""What a hook's command and scripts read, print and exit with, as far as their text tells."""
