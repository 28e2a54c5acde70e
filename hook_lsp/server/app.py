"""Puts a server together."""

from hook_lsp.runtime.runtime import Runtime
from hook_lsp.server import language, methods
from hook_lsp.server.documents import Documents
from hook_lsp.server.editor import Editor
from hook_lsp.server.protocol import Server


def create_server(runtime: Runtime) -> Server:
    server = Server()
    documents = Documents(server, runtime.tasks)
    language.register(server, documents)
    methods.register(server, runtime, Editor(server))
    return server
