"""Gemini CLI, as version 0.72.0 behaves. Its docs are wrong in many places, which docs/hosts.md lists."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from hook_lsp.base.shapes import BOOLEAN, Field
from hook_lsp.base.wire import Json
from hook_lsp.hosts import javascript
from hook_lsp.hosts.gemini import extensions, handlers, switches
from hook_lsp.hosts.gemini.variables import VARIABLES, fill_at_load, fill_variables
from hook_lsp.model.event import Event
from hook_lsp.model.files import KnownFile, Leniency, Scope, Settings
from hook_lsp.model.handler import Handler, HandlerType, Option
from hook_lsp.model.host import Host
from hook_lsp.model.matcher import Pattern
from hook_lsp.model.tool import McpNaming, Tool

if TYPE_CHECKING:
    from pathlib import Path

    from hook_lsp.model.finding import Finding
    from hook_lsp.model.installed import PluginSearch
    from hook_lsp.model.output import Reading
    from hook_lsp.model.payload import Payload
    from hook_lsp.model.permissions import Ruling
    from hook_lsp.model.plugin import Plugin
    from hook_lsp.model.transcript import TranscriptFormat
    from hook_lsp.model.verdict import Outcome, Verdict


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    docs = ("https://geminicli.com/docs/hooks/", "https://geminicli.com/docs/hooks/reference/")
    incomplete = ()

    folder = ".gemini"
    locations = (
        KnownFile(Scope.USER, "settings.json", "Hooks for every project."),
        KnownFile(Scope.PROJECT, ".gemini/settings.json", "Hooks for the folder in which the agent starts."),
        KnownFile(Scope.MANAGED, "system-defaults.json", "Defaults set by an administrator.", is_base=True),
        KnownFile(Scope.MANAGED, "settings.json", "Hooks and switches set by an administrator."),
    )
    home_variable = "GEMINI_CLI_HOME"
    managed_folders = MappingProxyType(
        {
            "linux": "/etc/gemini-cli",
            "darwin": "/Library/Application Support/GeminiCli",
            "win32": r"C:\ProgramData\gemini-cli",
        }
    )
    attachments = (Scope.PLUGIN,)
    plugin_manifest = extensions.MANIFEST
    env_files = (".gemini/.env", ".env")
    settings = (switches.CONFIG,)
    trusted_settings = (switches.CONFIG.name, "context.includeDirectories")
    permissions = None

    layout = "grouped"
    group_fields = (
        Field(
            "sequential",
            BOOLEAN,
            "Runs all of the event's hooks one after the other, whenever this group is selected.",
            default=False,
            role=Option.SEQUENTIAL,
        ),
    )
    bad_matcher_costs = "event"
    time_unit = 0.001
    duplicates = "first"
    keeps_plugins_apart = False
    retired_tools = ("read_many_files", "search_file_content", "save_memory")
    renamed_tools = (("search_file_content", "grep_search"),)
    mcp = McpNaming("mcp_", "_", r"[^\w.:-]")
    regex = javascript

    variables = VARIABLES
    shell = "bash"
    keeps_terminal = True
    waits_for_output = True
    runs_in_cwd = False
    checks_rewrites = True
    text_limit = None
    continuations = 99  # it has no limit of its own, and a prompt gets 100 turns

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.gemini.events import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.gemini.tools import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        return (handlers.COMMAND,)

    def load_transcripts(self) -> TranscriptFormat:
        from hook_lsp.hosts.gemini.transcripts import GeminiTranscripts

        return GeminiTranscripts()

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        return ("null-matcher",) if scope.attached else ("null-matcher", "comment", "lone-group")

    def stops_for_broken(self, scope: Scope) -> bool:
        return not scope.attached

    def installed_plugins(self, search: PluginSearch) -> Iterable[Plugin]:
        return [*super().installed_plugins(search), *extensions.enabled_extensions(search)]

    def own_ruling(
        self, tool_name: str, arguments: Json, mode: str, project: Path, files: Sequence[Settings]
    ) -> Ruling:
        from hook_lsp.hosts.gemini.approval import ruling

        return ruling(self.tool(tool_name) or Tool(tool_name, ""), arguments, mode, project, files)

    def read_matcher(self, event: Event, text: str) -> Pattern:
        text = text.strip()
        if text in ("", "*"):
            return Pattern("everything")
        if not event.on_tool:
            return Pattern("names", names=(text,))
        return Pattern("invalid" if self.regex.error(text) else "regex", text)

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.gemini.exit_rule import read_outcome

        return read_outcome(event, outcome)

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        return "Safe mode is on." if safe_mode else switches.switched_off(files)

    def disabled(self, files: Sequence[Settings], handler: Handler) -> str | None:
        return switches.disabled(files, handler)

    def coerce(self, handler: Json) -> Json:
        return handlers.coerce(handler)

    def setting_text(self, text: str, env: Mapping[str, str]) -> str:
        return fill_at_load(text, env)

    def command_line(self, line: str, env: Mapping[str, str], own: Mapping[str, str]) -> str:
        return fill_variables(line, env, own)

    def command_traps(self, line: str, own: Mapping[str, str]) -> Iterable[Finding]:
        from hook_lsp.hosts.gemini.traps import command_traps

        return command_traps(line, own)

    def fit_result(self, payload: Payload, verdict: Verdict) -> Verdict:
        from hook_lsp.hosts.result_text import as_block

        return as_block(verdict)

    def next_payload(self, payload: Payload, answer: Verdict) -> Payload:
        from hook_lsp.hosts.gemini.merging import next_payload

        return next_payload(payload, answer)

    def adjust_merged(self, event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
        from hook_lsp.hosts.gemini.merging import adjust

        return adjust(event, verdict, answers)


GEMINI = Gemini()
