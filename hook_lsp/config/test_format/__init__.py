"""How `hook-tests.toml` is written: its keys, and reading and writing them."""
