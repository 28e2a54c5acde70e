"""Codex CLI, as version 0.177.3 behaves. docs/hosts/codex.md says where that differs from its docs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from hook_lsp.base.shapes import Field, Shape, maybe
from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex import handlers, rust, switches
from hook_lsp.model.event import Event
from hook_lsp.model.files import KnownFile, Leniency, Rejection, Review, Scope, Settings
from hook_lsp.model.handler import Command, Handler, HandlerType
from hook_lsp.model.host import Host
from hook_lsp.model.installed import PluginSearch, PluginSetup
from hook_lsp.model.matcher import Pattern
from hook_lsp.model.tool import McpNaming, Tool

if TYPE_CHECKING:
    from pathlib import Path

    from hook_lsp.model.output import Reading
    from hook_lsp.model.payload import Payload
    from hook_lsp.model.permissions import Ruling
    from hook_lsp.model.plugin import Plugin, Refusal
    from hook_lsp.model.transcript import TranscriptFormat
    from hook_lsp.model.verdict import Outcome, Verdict
    from hook_lsp.syntax.tree import FormatName, Tree

_DESCRIPTION = maybe("description", "What the hooks are for.", Shape(("string", "null")))


class Codex(Host):
    name = "codex"
    title = "Codex"
    docs = ("https://developers.openai.com/codex/hooks",)
    incomplete = ()

    folder = ".codex"
    locations = (
        KnownFile(Scope.USER, "hooks.json", "Hooks for every project."),
        KnownFile(Scope.USER, "config.toml", "Settings, hooks, and the approved hooks.", is_vital=True),
        KnownFile(Scope.PROJECT, ".codex/hooks.json", "Hooks for this folder.", is_inherited=True),
        KnownFile(
            Scope.PROJECT,
            ".codex/config.toml",
            "Settings and hooks for this folder.",
            is_inherited=True,
            is_vital=True,
        ),
        KnownFile(Scope.MANAGED, "config.toml", "An administrator's defaults.", is_base=True, is_vital=True),
        KnownFile(Scope.MANAGED, "requirements.toml", "What an administrator enforces.", is_vital=True),
    )
    root_variables = ("CODEX_HOME",)
    managed_folders = MappingProxyType(
        {"linux": "/etc/codex", "darwin": "/etc/codex", "win32": r"C:\ProgramData\OpenAI\Codex"}
    )
    settings = (switches.FEATURES, switches.MANAGED_ONLY)
    trusted_settings = ("features.hooks", "features.codex_hooks", "features.plugins")
    plugin_settings = ("plugins",)
    permissions = None

    layout = "grouped"
    bad_matcher_costs = "group"
    time_unit = 1
    duplicates = "both"
    keeps_plugins_apart = True
    beside_events = ("state", "managed_dir", "windows_managed_dir")
    dormant_types = ("prompt", "agent")
    retired_tools = ("shell", "local_shell", "shell_command", "exec_command", "unified_exec", "write_stdin")
    mcp = McpNaming("mcp__", "__", r"\W")
    regex = rust

    variables = handlers.VARIABLES
    shell = "bash"
    keeps_terminal = False
    waits_for_output = True
    runs_in_cwd = False
    tells_command_folder = True
    checks_rewrites = True
    text_limit = None
    continuations = 99  # it has no limit of its own

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.codex.events import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.codex.tools import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        return handlers.COMMAND, handlers.MCP_TOOL

    def load_transcripts(self) -> TranscriptFormat:
        from hook_lsp.hosts.codex.transcripts import CodexTranscripts

        return CodexTranscripts()

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        return ("null-matcher",)

    def settings_in(self, form: FormatName) -> tuple[Field, ...]:
        return self.settings if form == "toml" else (_DESCRIPTION,)

    def rejections(self, tree: Tree) -> Iterable[Rejection]:
        from hook_lsp.hosts.codex.loading import rejections

        return rejections(tree, self.events)

    def entry_refusals(self, event: Event, entry: Json, *, is_group: bool) -> Iterable[Refusal]:
        from hook_lsp.hosts.codex.loading import handler_refusals

        return () if is_group else handler_refusals(event, entry)

    def coerce(self, handler: Json) -> Json:
        return handlers.coerce(handler)

    def installed_plugins(self, search: PluginSearch) -> Iterable[Plugin]:
        from hook_lsp.hosts.codex.plugins import enabled_plugins

        return enabled_plugins(search)

    def plugin_setup(
        self, root: Path, plugin: Plugin, files: Sequence[Settings], command: Command
    ) -> PluginSetup:
        return PluginSetup(root / "plugins/data" / f"{plugin.name}-{plugin.marketplace}")

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        return "Safe mode is on." if safe_mode else switches.switched_off(files, scope)

    def review(
        self, files: Sequence[Settings], file: Settings, event: Event, handler: Handler
    ) -> Review | None:
        from hook_lsp.hosts.codex.reviews import review

        return review(files, file, event, handler)

    def own_ruling(
        self, tool_name: str, arguments: Json, mode: str, project: Path, files: Sequence[Settings]
    ) -> Ruling:
        from hook_lsp.hosts.codex.approval import ruling

        return ruling(self.tool(tool_name), arguments, mode, project)

    def read_matcher(self, event: Event, text: str) -> Pattern:
        if text in ("", "*"):
            return Pattern("everything")
        if re.fullmatch(r"[\w|]+", text, re.ASCII):
            return Pattern("names", names=tuple(filter(None, text.split("|"))))
        return Pattern("invalid" if self.regex.error(text) else "regex", text)

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.codex.exit_rule import read_outcome

        return read_outcome(event, outcome)

    def output_fault(self, event: Event, fields: Json) -> str | None:
        from hook_lsp.hosts.codex.outputs import fault

        return fault(event, fields)

    def fit_output(self, output: Json) -> Json:
        from hook_lsp.hosts.codex.outputs import fit

        return fit(output)

    def companions(self, payload: Payload) -> Sequence[Payload]:
        from hook_lsp.hosts.codex.tools import patch_in_shell

        return patch_in_shell(payload)

    def fit_result(self, payload: Payload, verdict: Verdict) -> Verdict:
        from hook_lsp.hosts.result_text import as_block

        return as_block(verdict)

    def late_output(self, answer: Verdict) -> tuple[list[str], list[str]]:
        return answer.context, answer.messages


CODEX = Codex()
