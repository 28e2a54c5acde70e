"""What a host table can say. A difference between hosts is a field here, never a test of a name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from hook_lsp.base.errors import InputError
from hook_lsp.base.shapes import ANY, OBJECT, Field, Shape, record
from hook_lsp.base.text import closest, did_you_mean, quoted


class Scope(StrEnum):
    """Where a file comes from. Among settings files, a later scope overrides an earlier one."""

    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    FLAG = "settings"
    MANAGED = "managed"
    PLUGIN = "plugin"
    SKILL = "skill"
    AGENT = "agent"

    @property
    def in_project(self) -> bool:
        return self in (Scope.PROJECT, Scope.LOCAL)

    @property
    def attached(self) -> bool:
        """The file comes with a plugin, skill or subagent, and holds no settings."""
        return self in (Scope.PLUGIN, Scope.SKILL, Scope.AGENT)


@dataclass(frozen=True)
class Location:
    scope: Scope
    path: str
    """Below the config root for USER, the managed folder for MANAGED, else the project. May hold `*`."""
    doc: str
    at_checkout: bool = False
    """It is also read at the root of the project's main checkout, and that file overrides the project's."""


@dataclass(frozen=True)
class Block:
    """How a hook says no to an event, and what comes of it."""

    effect: str
    heard_by: Literal["model", "person", "nobody"] = "model"
    by_exit: bool = True
    by_decision: bool = True
    """A top-level `"decision": "block"` works."""
    by_failure: bool = True
    """`"onFailure": "block"` works."""
    by_any_failure: bool = False
    """A failed hook blocks whatever `onFailure` says."""
    keeps_working: bool = False
    """The block refuses an ending, so context for the model counts as one too."""
    after_the_fact: bool = False
    """The block is only feedback."""
    prompt_ends_turn: bool = False
    """A `prompt` handler's no also ends the turn, unless it sets `continueOnBlock`."""
    unless: tuple[str, str] | None = None
    """An input field, and the value of it that cannot be blocked."""

    @property
    def is_gate(self) -> bool:
        """Something that has not happened yet is waiting for the hooks' consent."""
        return not (self.keeps_working or self.after_the_fact)


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    doc: str
    inputs: tuple[Field, ...] = ()
    outputs: tuple[Field, ...] = ()
    """The fields of `hookSpecificOutput`."""
    matches: str | None = None
    """The input that the matcher is compared with. Without one, the matcher is ignored."""
    matches_file_name: bool = False
    named_by_user: bool = False
    """People add values of their own, so none is a mistake."""
    bars_only: bool = False
    """Only `|` separates exact names; a comma, space or hyphen makes the matcher a regex."""
    block: Block | None = None
    shows_stderr: bool = True
    """The person sees the stderr of an exit 2 that blocks nothing."""
    plain_stdout: Literal["context", "worktreePath"] | None = None
    honours_continue: bool = True
    honours_message: bool = True
    keeps_title_on: tuple[str, ...] = ()
    """The values of `source` for which `sessionTitle` is ignored."""
    handler_types: tuple[str, ...] = ("command",)
    timeout: float | None = None
    """Replaces the default of handlers that do not ask a model."""
    max_timeout: float | None = None
    guard: bool = False
    """A malformed entry under this event makes the host drop the whole file."""
    hosted: Literal["no-context", "observes"] | None = None
    """What is lost when the agent runs on the vendor's servers."""

    @property
    def on_tool(self) -> bool:
        return self.matches == "tool_name"

    @property
    def matched(self) -> Field | None:
        return next((each for each in self.inputs if each.name == self.matches), None)

    def has_output(self, name: str) -> bool:
        return any(each.name == name for each in self.outputs)

    def but(self, **changes: Any) -> Event:
        return replace(self, **changes)


@dataclass(frozen=True, eq=False)
class HandlerType:
    name: str
    doc: str
    fields: tuple[Field, ...]
    timeout: float
    identity: tuple[str, ...]
    """Handlers that agree in these fields are one handler."""
    asks_model: bool = False


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    doc: str
    input: Shape = OBJECT
    output: Shape = ANY
    """What `updatedToolOutput` must look like."""
    subject: tuple[Literal["command", "path", "pattern"], str] | None = None
    """What the parentheses of an `if` are compared with, and the input field that holds it."""
    access: Literal["read", "edit", "none"] | None = None
    """What the tool does to files, where that alone settles its permission."""
    aliases: tuple[str, ...] = ()
    hooked_when_hosted: bool = True
    interactive: bool = False
    """Its permission prompt is a dialog of the host's own, which a plain yes does not answer."""

    def but(self, **changes: Any) -> Tool:
        return replace(self, **changes)


@dataclass(frozen=True)
class Variable:
    name: str
    doc: str
    holds: Literal["project", "session", "turn", "one", "effort", "env-file", "root", "data"]
    events: tuple[str, ...] = ()
    """Empty where every event has it."""
    scopes: tuple[Scope, ...] = ()
    """Empty where hooks from every file have it."""

    @property
    def is_path(self) -> bool:
        """`${NAME}` also works where there is no shell to expand it."""
        return self.holds in ("project", "root", "data")


@dataclass(frozen=True, eq=False)
class Host:
    name: str
    title: str
    events: Mapping[str, Event]
    handler_types: Mapping[str, HandlerType]
    tools: Mapping[str, Tool]
    variables: tuple[Variable, ...]
    common_inputs: tuple[Field, ...]
    common_outputs: tuple[Field, ...]
    settings: tuple[Field, ...]
    """The top-level keys that bear on hooks, other than `hooks`."""

    folder: str
    """The name of the config folder, in a project and in the home folder."""
    locations: tuple[Location, ...]
    locations_complete: bool = True
    """The host is known to read no other settings file."""
    root_variables: tuple[str, ...] = ()
    """The first of these that is set replaces the config folder in the home folder."""
    managed_folders: Mapping[str, str] = field(default_factory=dict)
    """By `sys.platform`."""
    attachments: tuple[Scope, ...] = ()

    dormant_events: tuple[str, ...] = ()
    """Accepted in a config and never fired."""
    dormant_types: tuple[str, ...] = ()
    retired_tools: tuple[str, ...] = ()
    """Harmless in a matcher, though no call has the name."""
    tools_complete: bool = True
    """No built-in tool is missing from `tools`."""
    inputs_complete: bool = True
    """No field is missing from the inputs of the events and of `tools`."""
    removed_variables: tuple[str, ...] = ()
    """Glob patterns for what a hook does not inherit."""
    strict_settings: Mapping[str, Shape] = field(default_factory=dict)
    """A value that does not fit its shape makes the host drop the file."""
    opaque_settings: tuple[str, ...] = ()
    """Settings in which the host does not look for misplaced guards."""
    disable_by_layer: bool = False
    """`disableAllHooks` follows precedence and spares managed hooks; else any `true` stops all."""
    safe_mode_spares_managed: bool = False
    merges_identical_only: bool = False
    """Two handlers run as one only if they agree in every field, and not just in their `identity`."""
    once_scopes: tuple[Scope, ...] = tuple(Scope)

    shell: str = "/bin/sh"
    runs_in_cwd: bool = True
    """Hooks start in the agent's current folder; else in the project."""
    exact_matchers: bool = True
    json_on_any_exit: bool = False
    invalid_json_is_text: bool = False
    """Output that only starts like a JSON object is plain text, unless the hook fails closed."""
    ignored_decisions: tuple[str, ...] = ()
    checks_rewrites: bool = False
    """A rewritten tool input or output must fit the tool's shape."""
    excuses_missing_stop_script: bool = False
    """Exit 2 with a "no such file" message does not keep the agent working."""
    refuses_foreign_placeholders: bool = False
    """A command with a plugin's `${NAME}` does not start outside a plugin."""
    async_reaches_model: bool = False
    text_limit: int = 10_000
    preview: int | None = None
    """Context past the limit goes to a file, and the model gets this much of it and the path."""
    continuations: int = 8
    bypass_skips_protection: bool = False
    """Protected files are written without a question in `bypassPermissions`."""
    plan_guards_edits: bool = False
    """In plan mode an edit is asked about, whatever a hook or an allow rule says."""
    project_modes: tuple[str, ...] = ("default", "acceptEdits", "plan", "auto", "dontAsk")
    """The modes that a project's file can start a conversation in."""
    allows_by_family_only: bool = False
    """Of the allow rules with a path, only `Edit(…)` and `Read(…)` count."""

    def event(self, name: str) -> Event:
        if name in self.events:
            return self.events[name]
        if name in self.dormant_events:
            raise InputError(f"{self.title} accepts {name} in a config but never fires it.")
        hint = did_you_mean(closest(name, self.events)) or f" It has {', '.join(self.events)}."
        raise InputError(f"{self.title} has no event {quoted(name)}.{hint}")

    def tool(self, name: str) -> Tool | None:
        return self._tools_by_any_name.get(name)

    def names_of(self, tool_name: str) -> tuple[str, ...]:
        """Every name by which a matcher or rule selects the tool."""
        tool = self.tool(tool_name)
        return (tool.name, *tool.aliases) if tool else (tool_name,)

    def matcher_values(self, event: Event) -> Mapping[str, str]:
        """The known values of what the event's matcher is compared with, and their descriptions."""
        if event.on_tool and event.matched and not event.matched.shape.choices:
            return {tool.name: tool.doc for tool in self.tools.values()}
        return event.matched.shape.choices if event.matched else {}

    def input_shape(self, event: Event) -> Shape:
        return record(*{each.name: each for each in (*self.common_inputs, *event.inputs)}.values())

    def output_shape(self, event: Event) -> Shape:
        name = Shape(("string",), {event.name: event.doc})
        tag = Field("hookEventName", name, "The name of the event that fired.", required=True)
        specific = Field("hookSpecificOutput", record(tag, *event.outputs), "The event's own fields.")
        return record(*self.common_outputs, specific)

    def default_timeout(self, event: Event, handler_type: HandlerType) -> float:
        return event.timeout if event.timeout and not handler_type.asks_model else handler_type.timeout

    def variables_for(self, event: str, scope: Scope) -> list[Variable]:
        return [
            each
            for each in self.variables
            if (not each.events or event in each.events) and (not each.scopes or scope in each.scopes)
        ]

    def has_setting(self, name: str) -> bool:
        return any(each.name == name for each in self.settings)

    @property
    def project_variable(self) -> str:
        """The one under the host's own name."""
        return next(each.name for each in self.variables if each.holds == "project")

    @cached_property
    def has_guards(self) -> bool:
        return any(event.guard for event in self.events.values())

    @cached_property
    def _tools_by_any_name(self) -> Mapping[str, Tool]:
        return {name: tool for tool in self.tools.values() for name in (tool.name, *tool.aliases)}
