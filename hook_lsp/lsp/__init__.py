"""LSP and the hooks/* methods. Nothing outside this package knows pygls or lsprotocol."""
