"""The floor for start-up: pygls with no feature."""

from pygls.lsp.server import LanguageServer

if __name__ == "__main__":
    LanguageServer("empty", "0").start_io()
