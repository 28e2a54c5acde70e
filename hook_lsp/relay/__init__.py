"""The relay: a hook of a real agent that passes its events on to hook-lsp."""
