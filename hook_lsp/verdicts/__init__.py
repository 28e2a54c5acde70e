"""From a hook's exit code and output to a verdict. No I/O happens here."""
