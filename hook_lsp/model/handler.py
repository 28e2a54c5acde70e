"""A handler: what a hook runs, and how."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.shapes import Field
from hook_lsp.base.wire import Json
from hook_lsp.syntax.tree import Node


class Option(StrEnum):
    """The role of a field in a handler, or in its group."""

    MATCHER = auto()
    SEQUENTIAL = auto()
    NAME = auto()
    CONDITION = auto()
    TIMEOUT = auto()
    STATUS = auto()
    ONCE = auto()
    ASYNC = auto()
    REWAKE = auto()
    ON_FAILURE = auto()
    COMMAND = auto()
    POWERSHELL = auto()
    """A line for PowerShell, which runs where the handler has no other command."""
    ARGS = auto()
    FOLDER = auto()
    SHELL = auto()
    ENV = auto()
    URL = auto()
    HEADERS = auto()
    HEADER_VARIABLES = auto()
    PROMPT = auto()
    GO_ON = auto()
    """After a model's no, the turn goes on."""
    SERVER = auto()
    TOOL = auto()
    TOOL_INPUT = auto()


@frozen_by_identity
class HandlerType:
    name: str
    doc: str
    fields: tuple[Field, ...]
    timeout: float
    """The default, in seconds."""
    identity: tuple[str, ...]
    """Handlers that agree in these fields are one handler."""

    @cached_property
    def by_option(self) -> Mapping[str, Field]:
        """Maps each option to its field. Where several share a role, the first is the one to write."""
        return {each.role: self.fields_for(each.role)[0] for each in self.fields if each.role}

    def fields_for(self, option: str) -> Sequence[Field]:
        """The first of these that a handler has is the one that counts."""
        return self._by_role.get(option, ())

    @cached_property
    def _by_role(self) -> Mapping[str, Sequence[Field]]:
        return {
            each.role: [x for x in self.fields if x.role == each.role] for each in self.fields if each.role
        }

    @property
    def asks_model(self) -> bool:
        return Option.PROMPT in self.by_option


@frozen
class Command:
    line: str
    """For the shell. Beside `args`, only the program."""
    args: tuple[str, ...] | None
    powershell: bool
    env: Mapping[str, str]
    folder: str = ""
    """Where it starts, absolute or from the project. Empty for the host's usual folder."""

    @property
    def in_posix_shell(self) -> bool:
        return self.args is None and not self.powershell


@frozen
class Post:
    url: str
    headers: Mapping[str, str]
    variables: tuple[str, ...]
    """The environment variables that the headers may use."""


@frozen
class Question:
    """For the agent's model."""

    prompt: str
    goes_on: bool


@frozen
class McpCall:
    server: str
    tool: str
    input: Json


Action = Command | Post | Question | McpCall


@frozen_by_identity
class Handler:
    type: HandlerType
    node: Node
    written: Json
    """The fields that its type has, in the host's own keys and units."""
    action: Action
    timeout: float | None
    """In seconds. None where the default holds."""
    condition: str
    name: str
    status: str
    in_background: bool
    rewakes: bool
    once: bool
    blocks_on_failure: bool

    def node_of(self, option: Option) -> Node | None:
        fields = self.type.fields_for(option)
        if option is Option.COMMAND:
            fields = (*fields, *self.type.fields_for(Option.POWERSHELL))
        return next((self.node.get(each.name) for each in fields if each.name in self.written), None)


def read_handler(kind: HandlerType, node: Node, data: Json, time_unit: float, folder: str = "") -> Handler:
    """`data` fits the fields of `kind`, and `time_unit` is the length of the host's unit in seconds.

    `folder` is where a command starts that names none.
    """
    written = {each.name: data[each.name] for each in kind.fields if each.name in data}
    values: dict[str, Any] = {
        each.role: written[each.name] for each in reversed(kind.fields) if each.role and each.name in written
    }
    timeout, rewakes = values.get(Option.TIMEOUT), values.get(Option.REWAKE) is True
    return Handler(
        kind,
        node,
        written,
        _action({Option.FOLDER: folder, **values}),
        None if timeout is None else timeout * time_unit,
        values.get(Option.CONDITION, ""),
        values.get(Option.NAME, ""),
        values.get(Option.STATUS, ""),
        values.get(Option.ASYNC) is True or rewakes,
        rewakes,
        values.get(Option.ONCE) is True,
        values.get(Option.ON_FAILURE, False) not in (False, "continue"),
    )


def _action(values: Mapping[str, Any]) -> Action:
    if Option.COMMAND in values or Option.POWERSHELL in values:
        line = values.get(Option.COMMAND, values.get(Option.POWERSHELL))
        args = tuple(values[Option.ARGS]) if Option.ARGS in values else None
        powershell = values.get(Option.SHELL) == "powershell" or Option.COMMAND not in values
        return Command(line, args, powershell, values.get(Option.ENV, {}), values.get(Option.FOLDER, ""))
    if Option.URL in values:
        variables = tuple(values.get(Option.HEADER_VARIABLES, ()))
        return Post(values[Option.URL].strip(), values.get(Option.HEADERS, {}), variables)
    if Option.PROMPT in values:
        return Question(values[Option.PROMPT], values.get(Option.GO_ON) is True)
    return McpCall(values[Option.SERVER], values[Option.TOOL], values.get(Option.TOOL_INPUT, {}))
