"""Puts a server together."""

from hook_lsp.checks.workspace import Workspace
from hook_lsp.lsp import actions, calls, language, lenses, navigation
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.real_runs import RealRuns
from hook_lsp.lsp.settings import Settings
from hook_lsp.lsp.views import Views
from hook_lsp.lsp.watching import Watcher
from hook_lsp.lsp.writer import Writer
from hook_lsp.runtime.runtime import Runtime


def create_server(runtime: Runtime) -> Server:
    server, workspace = Server(), Workspace()
    settings, editor = Settings(server, workspace), Editor(server)
    documents = Documents(server, settings, workspace)
    checker = Checker(server, runtime.tasks, documents, workspace)
    watcher = Watcher(server, runtime.tasks, settings, documents, checker)
    watcher.polls.append(Views(server, runtime, editor).poll)
    RealRuns(server, runtime, editor, checker.diagnostics)
    language.register(server, documents, checker)
    navigation.register(server, documents, runtime.history)
    actions.register(server, documents, checker)
    lenses.register(server, documents, checker)
    calls.register_commands(server, runtime, editor, documents, checker)
    calls.register_methods(server, runtime, editor)
    runtime.history.watchers += [documents.ran, lambda _run: editor.changed()]
    runtime.open_files = Writer(server, documents, editor)
    return server
