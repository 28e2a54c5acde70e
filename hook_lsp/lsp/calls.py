"""The hooks/* methods and the commands. Their code is loaded at the first call, to keep the start short."""

from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import dump
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.offers import APPLY_FIX, EDIT_SAMPLE, IGNORE, RUN, TEST
from hook_lsp.lsp.protocol import Server
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.service.peers import open_socket
from hook_lsp.service.service import REQUESTS, Service

_Handler = Callable[[Any], Awaitable[object]]
_ON_FILES = {APPLY_FIX: "apply_fix", RUN: "run", EDIT_SAMPLE: "edit_sample"}
_ON_PROJECTS = {
    "hook-lsp.sample": "sample",
    "hook-lsp.fire": "fire",
    "hook-lsp.trust": "trust",
}
_WRITING = {
    "hook-lsp.add": "add",
    "hook-lsp.addRecipe": "add_recipe",
    "hook-lsp.import": "import_hooks",
    "hook-lsp.connect": "connect",
}
_SAVE_TEST = "hook-lsp.saveTest"
_ON_TESTS = {"hookLsp/tests": "tests", "hookLsp/runTests": "run"}


def register_methods(server: Server, runtime: Runtime, editor: Editor) -> None:
    """For the LSP client, and on the socket."""
    service = Service(runtime, editor, server)
    methods = cache(partial(service.methods_for, server))

    async def call(name: str, params: object) -> object:
        return await methods().call(name, params)

    for name in REQUESTS:
        server.feature(name)(_refusing(partial(call, name)))
    server.once_initialized.append(lambda _params: open_socket(service))

    @server.feature(types.SHUTDOWN)
    async def shutdown(_params: None) -> None:
        await runtime.shut_down()


def register_commands(
    server: Server, runtime: Runtime, editor: Editor, documents: Documents, checker: Checker
) -> None:
    def testing(method: str) -> Any:
        from hook_lsp.lsp.testing import Testing

        return getattr(Testing(server, documents, checker.workspace, editor, runtime), method)

    async def answer(method: str, given: object) -> object:
        from hook_lsp.service.params import params_for

        request = testing(method)
        return dump(await request(params_for(request, given)))

    async def execute(name: str, given: object) -> object:
        from hook_lsp.lsp.commands import Commands
        from hook_lsp.lsp.ignoring import Ignoring
        from hook_lsp.lsp.saving_tests import SavingTests
        from hook_lsp.lsp.workspace_commands import WorkspaceCommands
        from hook_lsp.service.params import params_for

        command: Any
        if name == IGNORE:
            command = Ignoring(server, documents, checker).apply
        elif name == TEST:
            command = testing("run_aloud")
        elif name == _SAVE_TEST:
            command = SavingTests(server, documents, editor, runtime.history).save
        elif name in _WRITING:
            from hook_lsp.lsp.writing_commands import WritingCommands

            command = getattr(WritingCommands(server, documents, editor), _WRITING[name])
        elif name in _ON_FILES:
            command = getattr(Commands(server, documents, checker, editor, runtime), _ON_FILES[name])
        else:
            command = getattr(WorkspaceCommands(server, runtime, editor), _ON_PROJECTS[name])
        params = params_for(command, given)
        try:
            return dump(await command(params))
        except InputError as error:  # some editors only log it, which would leave a click without an answer
            editor.tell("error", str(error))
            return None

    for name in (*_ON_FILES, IGNORE, TEST, _SAVE_TEST, *_ON_PROJECTS, *_WRITING):
        server.command(name)(_refusing(partial(execute, name)))
    for name, method in _ON_TESTS.items():
        server.feature(name)(_refusing(partial(answer, method)))


def _refusing(handler: _Handler) -> _Handler:
    """A pygls handler that refuses bad params with -32602."""

    async def handle(params: Any) -> object:
        try:
            return await handler(params)
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None

    return handle
