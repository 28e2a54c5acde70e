"""What every host must say about itself. Code outside `hosts/` asks this, and never tests a name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

from hook_lsp.base.errors import InputError
from hook_lsp.base.shapes import Field, Shape
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.base.wire import Json
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind
from hook_lsp.model.files import KnownFile, LayoutName, Leniency, Rejection, Review, Scope, Settings
from hook_lsp.model.handler import Command, Handler, HandlerType
from hook_lsp.model.installed import PluginSearch, PluginSetup
from hook_lsp.model.matcher import MatcherKind, Pattern, RegexEngine
from hook_lsp.model.output import Reading
from hook_lsp.model.payload import Payload
from hook_lsp.model.permissions import Permissions, Ruling
from hook_lsp.model.plugin import Plugin, Refusal
from hook_lsp.model.tool import McpNaming, Tool, ToolKind
from hook_lsp.model.variable import Variable

if TYPE_CHECKING:
    from hook_lsp.model.finding import Finding
    from hook_lsp.model.transcript import TranscriptFormat
    from hook_lsp.model.verdict import Outcome, Verdict
    from hook_lsp.syntax.tree import FormatName, Tree

Table = Literal["files", "tools", "inputs", "matchers"]


class Host(ABC):
    """One agent product. A default here means "has none", and is never another host's behaviour."""

    name: str
    title: str
    docs: tuple[str, ...]
    """The vendor's pages that the tables follow."""
    incomplete: tuple[Table, ...]
    """The tables in which something may be missing, so that an unknown name is no mistake."""
    docs_only: bool = False
    """The tables were never held against the real agent."""

    # Files
    folder: str
    """The name of the config folder, in a project and in the home folder."""
    locations: tuple[KnownFile, ...]
    root_variables: tuple[str, ...] = ()
    """The first of these that is set replaces the config folder in the home folder."""
    home_variable: str | None = None
    """If it is set, it replaces the home folder."""
    managed_folders: Mapping[str, str] = MappingProxyType({})
    """By `sys.platform`."""
    attachments: tuple[Scope, ...] = ()
    plugin_manifest: str | None = None
    """The file or folder that marks a plugin as this host's."""
    env_files: tuple[str, ...] = ()
    """The first of these that exists, in the project or else in the home folder, adds to the environment."""
    settings: tuple[Field, ...]
    """The top-level keys that bear on hooks, other than `hooks`."""
    trusted_settings: tuple[str, ...]
    """The top-level keys that trust covers. The trust store holds their values, in this order.

    A dot leads to a key inside one.
    """
    plugin_settings: tuple[str, ...] = ()
    """The top-level keys that decide which plugins load. Each holds an object, and trust covers them."""
    opaque_settings: tuple[str, ...] = ()
    """Settings in which the host does not look for misplaced guards."""
    permissions: Permissions | None

    # Entries
    layout: LayoutName
    """Whether an event lists groups of handlers, handlers that each have their own matcher, or both."""
    default_type: str | None = None
    """The type of a handler that names none."""
    group_fields: tuple[Field, ...] = ()
    """Beside the matcher and the handlers."""
    bad_matcher_costs: Literal["group", "event"]
    """What is lost to a matcher that is no string. An event is lost in every file."""
    time_unit: float
    """The seconds that a timeout of 1 stands for."""
    duplicates: Literal["first", "last", "both"]
    """Which of two equal handlers runs."""
    keeps_plugins_apart: bool
    """A handler of a plugin or skill is never equal to one from another file."""
    once_scopes: tuple[Scope, ...] = ()
    dormant_events: tuple[str, ...] = ()
    """Accepted in a config and never fired."""
    beside_events: tuple[str, ...] = ()
    """Keys inside `hooks` that it reads, and that are no events."""
    dormant_types: tuple[str, ...] = ()
    retired_tools: tuple[str, ...] = ()
    """Harmless in a matcher, though no call has the name."""
    renamed_tools: tuple[tuple[str, str], ...] = ()
    """An old name by which a model can still call a tool, which hooks are then told, and the new name."""
    mcp: McpNaming
    regex: RegexEngine

    # Running
    variables: tuple[Variable, ...]
    removed_variables: tuple[str, ...] = ()
    """Glob patterns for what a hook does not inherit."""
    shell: str
    keeps_terminal: bool
    """Whether a hook can open the agent's terminal, as /dev/tty."""
    runs_in_cwd: bool
    """Hooks start in the agent's current folder; else in the project."""
    plugins_run_in_root: bool = False
    """A plugin's hooks start in the plugin's own folder."""
    tells_command_folder: bool = False
    """Though hooks start in the project, a shell call's payload has the folder in which the command runs."""
    runs_in_sequence: bool = False
    waits_for_output: bool = False
    """A hook has not ended while a background child keeps its stdout or stderr open."""
    fills_arguments: bool = True
    """Variables that hold a path are filled into a command that no POSIX shell reads."""
    resolves_paths: bool = False
    """A file tool's path is made absolute before a hook sees it."""
    stop_spares_call: bool = False
    """A hook that ends the turn does not stop the call that it was asked about."""
    allow_beats_rules: bool = False
    """A hook is asked before the rules are, and its allow lets through a call that they would deny."""
    takes_extra_arguments: bool = False
    """A tool ignores the keys that a hook adds to its input, and later hooks see them."""
    checks_rewrites: bool
    """A rewritten tool input or result must fit the tool's shape."""
    text_limit: int | None
    """The characters that count of a reason, a message or context."""
    continuations: int
    """How often in a row hooks can keep the agent working."""

    # The large tables are loaded at their first use, as most projects have one host.

    @abstractmethod
    def load_events(self) -> Sequence[Event]: ...

    @abstractmethod
    def load_tools(self) -> Sequence[Tool]: ...

    @abstractmethod
    def load_handler_types(self) -> Sequence[HandlerType]: ...

    def load_strict_settings(self) -> Mapping[str, Shape]:
        """The settings for which a value that does not fit makes the host drop the file."""
        return {}

    def load_transcripts(self) -> TranscriptFormat | None:
        """How to read what it records of its conversations."""
        return None

    # Behaviour

    @abstractmethod
    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        """What it forgives in a file of that scope."""

    def folder_order(self, paths: Iterable[Path]) -> list[Path]:
        """The order in which it loads the files of one folder."""
        return sorted(paths)

    def settings_in(self, form: FormatName) -> tuple[Field, ...]:
        """The top-level keys beside `hooks` in a file of that format."""
        return self.settings

    def rejections(self, tree: Tree) -> Iterable[Rejection]:
        """For a host that decodes a file as a whole: every value that makes it give up."""
        return ()

    def entry_refusals(self, event: Event, entry: Json, *, is_group: bool) -> Iterable[Refusal]:
        """Why it skips a group or a handler whose values all have the right type."""
        return ()

    def stops_for_broken(self, scope: Scope) -> bool:
        """Whether it refuses to start if a file of that scope does not load."""
        return False

    def installed_plugins(self, search: PluginSearch) -> Iterable[Plugin]:
        """The plugins that it loads: those that are named by their folder, and those that are enabled."""
        return [Plugin(each, enabled_by=Scope.FLAG) for each in search.folders]

    def plugin_setup(
        self, root: Path, plugin: Plugin, files: Sequence[Settings], command: Command
    ) -> PluginSetup:
        """`root` is the user's config folder."""
        return PluginSetup()

    @abstractmethod
    def read_matcher(self, event: Event, text: str) -> Pattern:
        """For an event that has something to match."""

    @abstractmethod
    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        """The exit rule: what the host takes from a hook that has ended."""

    @abstractmethod
    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        """Why no hook from a file of that scope runs. `files` go from the lowest precedence up."""

    def switches_itself_off(self, file: Settings) -> str | None:
        """Why this file's hooks do not run, by a switch that reaches no other file."""
        return None

    def disabled(self, files: Sequence[Settings], handler: Handler) -> str | None:
        """Why this one handler does not run."""
        return None

    def review(
        self, files: Sequence[Settings], file: Settings, event: Event, handler: Handler
    ) -> Review | None:
        """For a host that runs only the hooks that the user has approved. `file` has the handler."""
        return None

    def output_fault(self, event: Event, fields: Json) -> str | None:
        """Why it discards output, by rules that the event's shape cannot hold. A value may be `UNKNOWN`."""
        return None

    def fit_output(self, output: Json) -> Json:
        """A reply of ours, with whatever else those rules demand."""
        return output

    def stops_call(self, verdict: Verdict) -> bool:
        """Whether the hooks' verdict on a tool call keeps it from running."""
        return verdict.decision in ("block", "defer") or not (verdict.continue_ or self.stop_spares_call)

    def stops(self, event: Event, verdict: Verdict) -> bool:
        """Whether the hooks' verdict stops what the event is about, be it a call or anything else."""
        return self.stops_call(verdict) if event.kind in BEFORE_CALL else not verdict.goes_ahead

    def always_requests(self, tool_name: str) -> bool:
        """Whether the hooks of a permission request also see a call of this tool that needs no prompt."""
        return False

    def own_ruling(
        self, tool_name: str, arguments: Json, mode: str, project: Path, files: Sequence[Settings]
    ) -> Ruling | None:
        """For a host without `permissions`: what it does with a call, even if a hook allows it."""
        return None

    def coerce(self, handler: Json) -> Json:
        """A handler's fields after the conversions that the host makes."""
        return handler

    def coerce_input(self, tool: Tool, arguments: Json) -> Json:
        """A hook's rewrite of a call, after the conversions that the tool makes."""
        return arguments

    def setting_text(self, text: str, env: Mapping[str, str]) -> str:
        """A string from a hook file, after whatever the host fills in while it loads the file."""
        return text

    def command_line(self, line: str, env: Mapping[str, str], own: Mapping[str, str]) -> str:
        """The text that the shell gets. `own` has the values of `variables`."""
        return line

    def wrapped_line(self, line: str, env: Mapping[str, str]) -> str:
        """The shell's text inside any program that the user has put around every command."""
        return line

    def variables_in(self, file: Settings) -> Mapping[str, str]:
        """The environment variables that a settings file gives to every hook."""
        return {}

    def command_traps(self, line: str, own: Mapping[str, str]) -> Iterable[Finding]:
        """Where `command_line` does harm. The spans of the findings and their edits are in `line`."""
        return ()

    def start_error(self, command: str, own: Mapping[str, str]) -> str | None:
        """Why the host would refuse to start the command."""
        return None

    def companions(self, payload: Payload) -> Sequence[Payload]:
        """The events that fire next for the same tool call, unless this one's hooks stop it."""
        return ()

    def made_executable(self, line: str) -> str | None:
        """The script that it marks as executable before it runs this line."""
        return None

    def payload_for(self, event: Event, payload: Payload) -> Payload:
        """What a hook gets that stands under `event`, which may be another spelling of the payload's."""
        return payload

    def next_payload(self, payload: Payload, answer: Verdict) -> Payload | None:
        """What the next hook gets, where hooks run one after the other. None if no more run."""
        return payload

    def adjust_merged(self, event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
        """Where the host combines the answers of several hooks in a way of its own."""
        return verdict

    def fit_result(self, payload: Payload, verdict: Verdict) -> Verdict:
        """The verdict with its replacement for a tool's result in a form that this host obeys."""
        return verdict

    def late_output(self, answer: Verdict) -> tuple[list[str], list[str]]:
        """Returns a background hook's texts for the model, and those for the user."""
        return [], answer.messages

    def preview(self, context: str, keep: Callable[[str], str | None]) -> str | None:
        """What the model gets in place of context that is too long. `keep` stores a text and says where."""
        return None

    # Look-ups

    @cached_property
    def events(self) -> Mapping[str, Event]:
        return {each.name: each for each in self.load_events()}

    @cached_property
    def tools(self) -> Mapping[str, Tool]:
        return {each.name: each for each in self.load_tools()}

    @cached_property
    def handler_types(self) -> Mapping[str, HandlerType]:
        return {each.name: each for each in self.load_handler_types()}

    @cached_property
    def strict_settings(self) -> Mapping[str, Shape]:
        return self.load_strict_settings()

    @cached_property
    def transcripts(self) -> TranscriptFormat | None:
        return self.load_transcripts()

    def event(self, name: str) -> Event:
        if name in self.events:
            return self.events[name]
        if name in self.dormant_events:
            raise InputError(f"{self.title} accepts {name} in a config but never fires it.")
        hint = did_you_mean(closest(name, self.events)) or f" It has {', '.join(self.events)}."
        raise InputError(f"{self.title} has no event {quoted(name)}.{hint}")

    def event_of(self, kind: EventKind) -> Event | None:
        return self._events_by_kind.get(kind)

    def tool(self, name: str) -> Tool | None:
        return self._tools_by_any_name.get(name)

    def tool_of(self, kind: ToolKind) -> Tool | None:
        """The tool of that kind, or else one that stands in for it."""
        return self._tools_by_kind.get(kind)

    def names_of(self, tool_name: str) -> tuple[str, ...]:
        """Every name by which a matcher or rule selects the tool."""
        tool = self.tool(tool_name)
        return (tool.name, *tool.aliases) if tool else (tool_name,)

    def matched_names(self, event: Event, subject: str, kind: MatcherKind) -> tuple[str, ...]:
        """What a matcher of that kind is compared with."""
        return self.names_of(subject) if event.on_tool else (subject,)

    def spellings(self, event: Event) -> list[Event]:
        """The events that fire together with this one, itself included, the usual spelling first."""
        name = event.spelling_of or event.name
        return [each for each in self.events.values() if name in (each.name, each.spelling_of)]

    def matcher_values(self, event: Event) -> Mapping[str, str]:
        """The known values of what the event's matcher is compared with, and their descriptions."""
        if event.on_tool and event.matched and not event.matched.shape.choices:
            return {tool.name: tool.doc for tool in self.tools.values()}
        return event.matched.shape.choices if event.matched else {}

    def default_timeout(self, event: Event, handler_type: HandlerType) -> float:
        return event.timeout if event.timeout and not handler_type.asks_model else handler_type.timeout

    def variables_for(self, event: str, scope: Scope) -> list[Variable]:
        return [
            each
            for each in self.variables
            if (not each.events or event in each.events) and (not each.scopes or scope in each.scopes)
        ]

    def setting(self, role: str) -> Field | None:
        return next((each for each in self.settings if each.role is role), None)

    def has_setting(self, name: str) -> bool:
        return any(each.name == name for each in self.settings)

    @property
    def caveat(self) -> str | None:
        """What a person must know before relying on a result for this host."""
        return f"hook-lsp follows {self.title}'s docs, and has not run it." if self.docs_only else None

    def knows_all(self, table: Table) -> bool:
        return table not in self.incomplete

    @property
    def project_variable(self) -> str | None:
        """The variable for the project's folder that bears the host's own name."""
        return next((each.name for each in self.variables if each.holds == "project"), None)

    @cached_property
    def has_strict_events(self) -> bool:
        return any(event.is_strict for event in self.events.values())

    @cached_property
    def _events_by_kind(self) -> Mapping[EventKind | None, Event]:
        events = reversed(list(self.events.values()))
        return {kind: event for event in events for kind in (event.kind, *event.also_fires_for) if kind}

    @cached_property
    def _tools_by_any_name(self) -> Mapping[str, Tool]:
        return {
            name: tool for tool in reversed([*self.tools.values()]) for name in (tool.name, *tool.aliases)
        }

    @cached_property
    def _tools_by_kind(self) -> Mapping[ToolKind, Tool]:
        tools = [*reversed([*self.tools.values()])]
        able = {kind: tool for kind in ToolKind for tool in tools if tool.does(kind)}
        return able | {kind: tool for kind in able for tool in tools if tool.kind is kind}

    def __repr__(self) -> str:
        return f"<{self.title}>"
