"""Puts a server together."""

from hook_lsp.lsp import actions, calls, language, navigation
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.runtime.runtime import Runtime


def create_server(runtime: Runtime) -> Server:
    server = Server()
    documents, editor = Documents(server, runtime.tasks), Editor(server)
    language.register(server, documents)
    navigation.register(server, documents, runtime.history)
    actions.register(server, documents)
    calls.register_commands(server, runtime, editor, documents)
    calls.register_methods(server, runtime, editor)
    runtime.history.watchers += [documents.ran, lambda _run: editor.changed()]
    return server
