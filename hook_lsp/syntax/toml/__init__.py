"""TOML as a tree with offsets. `tomllib` says what is valid and what it means, and a grammar says where."""
