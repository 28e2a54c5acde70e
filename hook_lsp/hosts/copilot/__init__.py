"""GitHub Copilot CLI, as version 1.0.102 behaves. docs/hosts/copilot.md lists where its docs are wrong."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from hook_lsp.hosts import javascript
from hook_lsp.hosts.copilot import handlers, matchers, sources
from hook_lsp.model.event import Event
from hook_lsp.model.files import Leniency, Rejection, Scope, Settings
from hook_lsp.model.host import Host
from hook_lsp.model.installed import PluginSearch, PluginSetup
from hook_lsp.model.tool import McpNaming, Tool

if TYPE_CHECKING:
    from pathlib import Path

    from hook_lsp.base.shapes import Shape
    from hook_lsp.base.wire import Json
    from hook_lsp.model.handler import Command, HandlerType
    from hook_lsp.model.matcher import MatcherKind, Pattern
    from hook_lsp.model.output import Reading
    from hook_lsp.model.payload import Payload
    from hook_lsp.model.permissions import Ruling
    from hook_lsp.model.plugin import Plugin, Refusal
    from hook_lsp.model.transcript import TranscriptFormat
    from hook_lsp.model.verdict import Outcome, Verdict
    from hook_lsp.syntax.tree import Tree


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    docs = ("https://docs.github.com/en/copilot/reference/hooks-reference",)
    incomplete = ()

    folder = ".copilot"
    locations = sources.LOCATIONS
    root_variables = ("COPILOT_HOME",)
    managed_folders = MappingProxyType(
        {
            "linux": "/etc/github-copilot",
            "darwin": "/etc/github-copilot",
            "win32": r"C:\ProgramData\GitHub\Copilot",
        }
    )
    settings = (sources.VERSION, sources.DISABLE_ALL)
    trusted_settings = (sources.DISABLE_ALL.name,)
    plugin_settings = (sources.SWITCHES, sources.MARKETPLACES)
    permissions = None

    layout = "mixed"
    default_type = "command"
    bad_matcher_costs = "group"
    time_unit = 1
    duplicates = "both"
    keeps_plugins_apart = True
    mcp = McpNaming("", "-", r"[^\w-]")
    regex = javascript

    variables = handlers.VARIABLES
    shell = "bash"
    keeps_terminal = True
    waits_for_output = True
    runs_in_cwd = False
    plugins_run_in_root = True
    runs_in_sequence = True
    fills_arguments = False
    allow_beats_rules = True
    takes_extra_arguments = True
    checks_rewrites = True
    text_limit = None
    continuations = 8

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.copilot.events import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.copilot.tools import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        return handlers.TYPES

    def load_strict_settings(self) -> Mapping[str, Shape]:
        return {each.name: each.shape for each in self.settings}

    def load_transcripts(self) -> TranscriptFormat:
        from hook_lsp.hosts.copilot.transcripts import CopilotTranscripts

        return CopilotTranscripts()

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        return ("null-matcher",)

    def folder_order(self, paths: Iterable[Path]) -> list[Path]:
        return sources.folder_order(paths)

    def entry_refusals(self, event: Event, entry: Json, *, is_group: bool) -> Iterable[Refusal]:
        return handlers.group_refusals(event, entry) if is_group else handlers.refusals(event, entry)

    def rejections(self, tree: Tree) -> Iterable[Rejection]:
        return sources.rejections(tree, self.events)

    def coerce(self, handler: Json) -> Json:
        return handlers.coerce(handler)

    def made_executable(self, line: str) -> str | None:
        return handlers.made_executable(line)

    def installed_plugins(self, search: PluginSearch) -> Iterable[Plugin]:
        from hook_lsp.hosts.copilot.plugins import enabled_plugins

        return enabled_plugins(search)

    def plugin_setup(
        self, root: Path, plugin: Plugin, files: Sequence[Settings], command: Command
    ) -> PluginSetup:
        return PluginSetup(root / "plugin-data" / (plugin.marketplace or "_direct") / plugin.name)

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        return "Safe mode is on." if safe_mode else sources.switched_off(files, scope)

    def switches_itself_off(self, file: Settings) -> str | None:
        return sources.switches_itself_off(file)

    def read_matcher(self, event: Event, text: str) -> Pattern:
        return matchers.read_matcher(event, text)

    def matched_names(self, event: Event, subject: str, kind: MatcherKind) -> tuple[str, ...]:
        return matchers.matched_names(event, self.names_of(subject), subject, kind)

    def matcher_values(self, event: Event) -> Mapping[str, str]:
        if event.on_tool and event.matched and not event.matched.shape.choices:
            return matchers.tool_names(event, self.tools.values())
        return super().matcher_values(event)

    def payload_for(self, event: Event, payload: Payload) -> Payload:
        from hook_lsp.hosts.copilot.payloads import payload_for

        return payload_for(self, event, payload)

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.copilot.exit_rule import read_outcome

        return read_outcome(event, outcome)

    def next_payload(self, payload: Payload, answer: Verdict) -> Payload | None:
        from hook_lsp.hosts.copilot.merging import next_payload

        return next_payload(payload, answer)

    def adjust_merged(self, event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
        from hook_lsp.hosts.copilot.merging import adjust

        return adjust(event, verdict, answers)

    def fit_result(self, payload: Payload, verdict: Verdict) -> Verdict:
        from hook_lsp.hosts.copilot.merging import with_text_result

        return with_text_result(verdict)

    def always_requests(self, tool_name: str) -> bool:
        tool = self.tool(tool_name)
        return tool is None or tool.access in (None, "edit")

    def own_ruling(
        self, tool_name: str, arguments: Json, mode: str, project: Path, files: Sequence[Settings]
    ) -> Ruling:
        from hook_lsp.hosts.copilot.approval import ruling

        return ruling(self.tool(tool_name) or Tool(tool_name, ""), arguments, mode, project)


COPILOT = Copilot()
