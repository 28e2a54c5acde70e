"""The editor's `hookLsp` settings, by whichever of LSP's three ways they come."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import closest
from hook_lsp.base.wire import Json
from hook_lsp.checks.options import DEFAULTS, Options, options_for
from hook_lsp.checks.workspace import Workspace
from hook_lsp.lsp.convert import inert
from hook_lsp.lsp.protocol import Server

SECTION = "hookLsp"
_KEYS = ("severity", "tools", "hosts")


class Settings:
    def __init__(self, server: Server, workspace: Workspace) -> None:
        self._server, self._workspace = server, workspace
        self.watchers: list[Callable[[], None]] = []
        """Each is told when the settings or the workspace folders may have changed."""
        self._initial: Json = {}
        self._sent: Json = {}
        self._asked: dict[Path | None, Json] = {}
        """By workspace folder, and under None for the files outside them."""
        self._problems: dict[Path, set[str]] = {}

        @server.once_initialized.append
        def initialize(params: types.InitializeParams) -> None:
            given = params.initialization_options
            self._initial = _ours(given.get(SECTION, given) if isinstance(given, dict) else given)

        @server.once_ready.append
        async def initialized() -> None:
            await self._ask()
            await self._subscribe()

        @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
        async def did_change(params: types.DidChangeConfigurationParams) -> None:
            self._sent = _ours(params.settings.get(SECTION)) if isinstance(params.settings, dict) else {}
            await self._ask()

        @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
        async def did_change_folders(_params: types.DidChangeWorkspaceFoldersParams) -> None:
            await self._ask()

    def options(self, path: Path) -> Options:
        """What is wrong is said once, and the file is checked without it."""
        options, problems = self.read(path)
        for problem in problems.difference(*self._problems.values()) if problems else ():
            self._complain(problem)
        if problems:
            self._problems[path] = problems
        else:
            self.forget(path)
        return options

    def read(self, path: Path) -> tuple[Options, set[str]]:
        """The options and what is wrong with them. It tells nobody, so any thread may call it."""
        folder = next((each for each in path.parents if each in self._asked), None)
        problems, options = set(), DEFAULTS
        for overrides in (self._initial | (self._asked.get(folder) or self._sent), None):
            try:
                options = options_for(path, overrides, self._workspace.buffers)
                break
            except InputError as error:
                problems.add(str(error))
        return options, problems

    def forget(self, path: Path) -> None:
        self._problems.pop(path, None)

    async def _ask(self) -> None:
        if self._server.client_can("workspace.configuration"):
            folders = [None, *self._server.folders]
            items = [types.ConfigurationItem(each.as_uri() if each else None, SECTION) for each in folders]
            with suppress(InputError):
                answers = await self._server.request(
                    types.WORKSPACE_CONFIGURATION, types.ConfigurationParams(items)
                )
                if isinstance(answers, list):
                    self._asked = dict(zip(folders, map(_ours, answers), strict=False))
        for watcher in self.watchers:
            watcher()

    async def _subscribe(self) -> None:
        """VS Code tells of a change only if it is asked to."""
        if self._server.client_can("workspace.did_change_configuration.dynamic_registration"):
            wish = types.Registration(SECTION, types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": SECTION})
            with suppress(InputError):
                await self._server.request(types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([wish]))

    def _complain(self, problem: str) -> None:
        text = f"{problem} Until that is fixed, these settings do not count."
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, inert(text)))


def _ours(section: Any) -> Json:
    """Without a client's own settings, such as the server's path. A mistake stays, to be refused."""
    if not isinstance(section, dict):
        return {str(section): None} if section else {}
    empty: tuple[Any, ...] = (None, [], {})  # Lua has one empty table for both a list and an object
    return {key: value for key, value in section.items() if closest(key, _KEYS) and value not in empty}
