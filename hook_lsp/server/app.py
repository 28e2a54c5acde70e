"""Puts a server together."""

from hook_lsp.runtime.runtime import Runtime
from hook_lsp.server import actions, commands, language, methods, navigation, workspace_commands
from hook_lsp.server.documents import Documents
from hook_lsp.server.editor import Editor
from hook_lsp.server.protocol import Server


def create_server(runtime: Runtime) -> Server:
    server = Server()
    documents, editor = Documents(server, runtime.tasks), Editor(server)
    language.register(server, documents)
    navigation.register(server, documents, runtime.history)
    actions.register(server, documents)
    commands.register(server, documents, editor, runtime)
    workspace_commands.register(server, runtime, editor)
    methods.register(server, runtime, editor)
    runtime.history.watchers += [documents.ran, lambda _run: editor.changed()]
    return server
