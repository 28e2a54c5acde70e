"""Cursor, from its docs alone: none of this was seen in a run. docs/hosts/cursor.md lists what is assumed."""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from hook_lsp.base.shapes import POSITIVE, Field
from hook_lsp.hosts import javascript
from hook_lsp.hosts.cursor.claude_files import CLAUDE_FILES
from hook_lsp.model.event import Event
from hook_lsp.model.files import KnownFile, Leniency, Scope, Settings
from hook_lsp.model.handler import HandlerType
from hook_lsp.model.host import Host
from hook_lsp.model.matcher import Pattern
from hook_lsp.model.tool import McpNaming, Tool
from hook_lsp.model.variable import Variable

if TYPE_CHECKING:
    from hook_lsp.base.wire import Json
    from hook_lsp.model.output import Reading
    from hook_lsp.model.payload import Payload
    from hook_lsp.model.verdict import Outcome


class Cursor(Host):
    name = "cursor"
    title = "Cursor"
    docs = ("https://cursor.com/docs/hooks", "https://cursor.com/docs/reference/third-party-hooks")
    incomplete = ("tools", "inputs", "matchers")
    docs_only = True

    folder = ".cursor"
    locations = (
        KnownFile(
            Scope.USER, "hooks.json", "Hooks for every project. They start beside it.", starts_hooks=True
        ),
        KnownFile(Scope.PROJECT, ".cursor/hooks.json", "Hooks for this project. They start in its root."),
        KnownFile(Scope.MANAGED, "hooks.json", "Hooks set by an administrator.", starts_hooks=True),
        *CLAUDE_FILES,
    )
    managed_folders = MappingProxyType(
        {
            "linux": "/etc/cursor",
            "darwin": "/Library/Application Support/Cursor",
            "win32": r"C:\ProgramData\Cursor",
        }
    )
    settings = (Field("version", POSITIVE, "The version of this file's format.", required=True, default=1),)
    trusted_settings = ()
    permissions = None

    layout = "flat"
    default_type = "command"
    bad_matcher_costs = "group"
    time_unit = 1
    duplicates = "both"
    keeps_plugins_apart = False
    mcp = McpNaming("MCP:", "", r"(?!)")
    regex = javascript

    variables = (
        Variable("CURSOR_PROJECT_DIR", "The root of the workspace.", "project"),
        Variable("CLAUDE_PROJECT_DIR", "The same as `CURSOR_PROJECT_DIR`.", "project"),
    )
    shell = "bash"
    keeps_terminal = True
    runs_in_cwd = False
    checks_rewrites = False
    text_limit = None
    continuations = 5

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.cursor.events import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.cursor.tools import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        from hook_lsp.hosts.cursor.handlers import COMMAND, PROMPT

        return (COMMAND, PROMPT)

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        # The docs do not say what the parser rejects, so none of these is reported.
        return ("comment", "trailing-comma", "byte-order-mark", "empty-file", "null-matcher")

    def read_matcher(self, event: Event, text: str) -> Pattern:
        if text in ("", "*"):
            return Pattern("everything")
        return Pattern("invalid" if self.regex.error(text) else "regex", text)

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.cursor.exit_rule import read_outcome

        return read_outcome(event, outcome, fails_closed=fails_closed)

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        return "Safe mode is on." if safe_mode else None

    def fit_output(self, output: Json) -> Json:
        """A stop's block goes out in Cursor's own form."""
        return (
            {"followup_message": output.get("reason") or "Keep working."} if "decision" in output else output
        )

    def companions(self, payload: Payload) -> Sequence[Payload]:
        from hook_lsp.hosts.cursor.companions import companions

        return companions(self, payload)


CURSOR = Cursor()
