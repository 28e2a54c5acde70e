"""An event: when it fires, what a hook reads, what it may print, and what a block does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, Literal

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.shapes import OBJECT, Field, Member, Shape, one_of, record
from hook_lsp.model.output import Effect


class EventKind(StrEnum):
    """The events that hook-lsp fires itself, or translates between hosts."""

    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TOOL_FAILURE = auto()
    PERMISSION_REQUEST = auto()
    PERMISSION_DENIED = auto()
    PROMPT = auto()
    STOP = auto()
    STOP_FAILURE = auto()
    SUBAGENT_START = auto()
    SUBAGENT_STOP = auto()
    SESSION_START = auto()
    SESSION_END = auto()
    NOTIFICATION = auto()
    BEFORE_COMPACT = auto()
    AFTER_COMPACT = auto()
    CWD_CHANGE = auto()
    CONFIG_CHANGE = auto()
    MODEL_SWITCH = auto()


BEFORE_CALL = (EventKind.BEFORE_TOOL, EventKind.PERMISSION_REQUEST)
"""The events whose hooks decide whether a tool call runs."""


class Role(StrEnum):
    """What a field of a payload holds."""

    EVENT = auto()
    SESSION = auto()
    TRANSCRIPT = auto()
    CWD = auto()
    ROOTS = auto()
    """The folders of the workspace."""
    MODE = auto()
    TIME = auto()
    SESSION_TITLE = auto()
    MODEL = auto()
    EFFORT = auto()
    TOOL = auto()
    ARGUMENTS = auto()
    CALL_ID = auto()
    RESULT = auto()
    DURATION = auto()
    ERROR = auto()
    ERROR_KIND = auto()
    INTERRUPTED = auto()
    SUGGESTIONS = auto()
    PROMPT = auto()
    LAST_MESSAGE = auto()
    CONTINUED = auto()
    """A hook has already kept the agent working in this turn."""
    AGENT_ID = auto()
    AGENT_TYPE = auto()
    CAUSE = auto()
    """Why the event fired: how a conversation began or ended, what a notification is about, and the like."""
    REASON = auto()
    MESSAGE = auto()
    HEADING = auto()
    OLD_CWD = auto()
    NEW_CWD = auto()
    FILE = auto()


@frozen
class Block:
    """How a hook blocks an event, and what happens then."""

    effect: str
    heard_by: Literal["model", "person", "nobody"] = "model"
    by_exit: bool = True
    """The exit code can block. The event's outputs say which JSON can."""
    by_failure: bool = True
    """A handler can be set to block when it fails."""
    by_any_failure: bool = False
    """A failed hook blocks, whatever the handler says."""
    keeps_working: bool = False
    """The block refuses an ending, so context for the model counts as one too."""
    after_the_fact: bool = False
    """The block is only feedback."""
    hides_result: bool = False
    """The reason takes the place of a tool's result, though the event has a field for that too."""
    prompt_ends_turn: bool = False
    """A deny from a handler that asks a model also ends the turn, unless the handler says to go on."""
    unless: str | None = None
    """The cause for which the event cannot be blocked."""

    @property
    def is_gate(self) -> bool:
        """Something that has not happened yet is waiting for the hooks' consent."""
        return not (self.keeps_working or self.after_the_fact)


@frozen_by_identity
class Event:
    name: str
    doc: str
    inputs: tuple[Field, ...] = ()
    """The event's own fields."""
    outputs: tuple[Field, ...] = ()
    """The event's own output fields. `output_shape` says where they stand."""
    kind: EventKind | None = None
    spelling_of: str | None = None
    """The event that this is another name for. The hooks of both fire, each with its own payload."""
    also_fires_for: tuple[EventKind, ...] = ()
    """Kinds for which the host has no event of their own."""
    accompanies: EventKind | None = None
    """It fires beside the event of that kind, for some tools only: see `Host.companions`."""
    tool_matcher: str = ""
    """The matcher that selects those tools on the event that it accompanies."""
    common_inputs: tuple[Field, ...] = ()
    output_shape: Shape = OBJECT
    """All the JSON that a hook may print."""
    ignores: frozenset[Effect] = frozenset()
    """Outputs that are valid here, and that the host does not act on."""
    matches: str | None = None
    """The input that the matcher is compared with. Without one, the matcher is ignored."""
    fixed_subject: str | None = None
    """A word that the matcher is compared with, in place of an input."""
    matches_after: str | None = None
    """An input that the matcher meets ahead of that one, with a slash between them."""
    matches_file_name: bool = False
    named_by_user: bool = False
    """People add values of their own, so none is a mistake."""
    block: Block | None = None
    failure_ends_turn: bool = False
    """Though nothing blocks it, a handler that is set to block when it fails then ends the turn."""
    shows_stderr: bool = True
    """The user sees the reason of a block by exit code where that blocks nothing."""
    plain_stdout: Literal["context", "answer"] | None = None
    """What output that is not JSON is used for."""
    keeps_title_on: tuple[str, ...] = ()
    """The causes for which a new title is ignored."""
    handler_types: tuple[str, ...] = ("command",)
    timeout: float | None = None
    """Seconds. Replaces the default of handlers that do not ask a model."""
    max_timeout: float | None = None
    is_strict: bool = False
    """A malformed entry under this event makes the host drop the whole file."""
    hosted: Literal["no-context", "observes"] | None = None
    """What is lost when the agent runs on the vendor's servers."""

    @cached_property
    def input_shape(self) -> Shape:
        return record(*{each.name: each for each in (*self.common_inputs, *self.inputs)}.values())

    @property
    def roles(self) -> Mapping[str, Member]:
        """Where the payload keeps each `Role` that it has."""
        return self.input_shape.by_role

    @cached_property
    def matched(self) -> Field | None:
        if self.fixed_subject:
            return Field("subject", one_of(**{self.fixed_subject: "Its only value."}), "A fixed word.")
        return next((each for each in self.inputs if each.name == self.matches), None)

    @property
    def counts_continuations(self) -> bool:
        """Its hooks are told how often they have kept the agent working, so a loop is theirs to run."""
        member = self.roles.get(Role.CONTINUED)
        return member is not None and "number" in member.field.shape.kinds

    @property
    def guards_calls(self) -> bool:
        return EventKind.BEFORE_TOOL in (self.kind, self.accompanies)

    @cached_property
    def on_tool(self) -> bool:
        return self.matched is not None and self.matched.role is Role.TOOL

    @property
    def takes_bare_input(self) -> bool:
        """Whether a tool's input may be a string."""
        return Role.ARGUMENTS in self.roles and "string" in self.roles[Role.ARGUMENTS].field.shape.kinds

    def word_for(self, cause: str) -> str | None:
        """The host's word for one of our causes, such as `startup`. None if the event never has it."""
        member = self.roles.get(Role.CAUSE)
        return member.field.word_for(cause) if member else None

    def outputs_for(self, effect: Effect) -> list[Member]:
        """Each place where a hook can print this and be obeyed, the outermost first."""
        members = () if effect in self.ignores else self.output_shape.members
        return [each for each in members if each.field.role is effect]

    def ways_to(self, decision: str) -> list[tuple[Member, Any]]:
        """Each output that gives the decision, with the value that does, the outermost first."""
        members = self.outputs_for(Effect.DECISION)
        return [
            (each, word) for each in members for word, said in each.field.terms.items() if said == decision
        ]

    def but(self, **changes: Any) -> Event:
        return replace(self, **changes)
