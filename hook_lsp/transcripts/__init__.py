"""Reading what the real agents have recorded. Their formats are in `hosts/`."""
