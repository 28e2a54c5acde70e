"""The values of a program, as far as its text settles them.

Numbers, booleans, None and text stand for themselves. Text has a `HOLE` for each part that is not settled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.scripts import tree
from hook_lsp.scripts.facts import Condition, DefectKind, FieldPath, Input, Place, Print, Stream
from hook_lsp.scripts.source import Source
from hook_lsp.scripts.templates import HOLE

Value = Any


class Special(Enum):
    ABSENT = auto()
    """A member that is not there, or `undefined`."""
    FALSY = auto()
    """Some value that counts as false."""
    EVENT_TEXT = auto()
    """The JSON on stdin, or a piece of it."""


ABSENT, FALSY, EVENT_TEXT = Special.ABSENT, Special.FALSY, Special.EVENT_TEXT


class Pasted(str):
    """Text whose holes hold fields of the event, with no escaping."""

    paths: tuple[FieldPath, ...] = ()


@frozen
class Named:
    """Something built in, or imported from a file that is not followed."""

    name: str
    is_foreign: bool = False
    """It is no part of the standard library, so it may do anything."""


STDIN, STDOUT, STDERR = Named("<stdin>"), Named("<stdout>"), Named("<stderr>")
ENVIRONMENT = Named("<environment>")


@frozen
class Arguments:
    """The command line."""

    first: int
    """The index of the first word after the script."""


@frozen
class Argument:
    """A word after the script."""

    place: Place


@frozen
class Drained:
    """What a second read of stdin gives."""

    place: Place
    is_fatal: bool
    """Parsing it surely raises an error."""


@frozen
class Child:
    """A script that the program has started, or its exit code."""

    launch: int


@frozen
class Failure:
    """An exception."""

    message: Value
    classes: tuple[str, ...]
    """The names of its class and of that one's bases, as far as they are known."""


@frozen
class Undefined:
    """A name whose use ends the program."""

    kind: DefectKind
    problem: str
    advice: str
    may_be_tried: bool
    """A `try` around its use may be there to find out whether it exists."""


class Ref:
    """An object or a list. Its content is in the store: a dict, `Items` or `UNKNOWN`.

    A dict with the key `HOLE` may have other members too.
    """

    __slots__ = ()


@frozen
class Items:
    values: tuple[Value, ...] = ()
    is_exact: bool = True
    """Otherwise each of the values may be there any number of times."""


@dataclass(eq=False)
class Scope:
    """A set of variables. That of a file also stands for the module."""

    source: Source
    parent: Scope | None = None
    is_block: bool = False


@frozen
class Closure:
    node: tree.Function
    scope: Scope


@frozen
class Native:
    """A function that the library hands to the program."""

    call: Callable[[list[Value]], Value]


@dataclass(eq=False)
class Choice:
    """One way through a fork, with what was printed on that way."""

    fork: object
    conditions: tuple[Condition, ...]
    said: tuple[Print, ...] = ()
    streams: frozenset[Stream] = frozenset()
    origin: tuple[Source, tree.Node] | None = None
    """The statement that gave the value, such as a `return`."""
    excludes: tuple[Choices, ...] = ()
    """The earlier choices that its test rules out."""
    prints: int = field(default=0, repr=False)
    """How many prints there were when the ways met again."""


Choices = tuple[Choice, ...]


class Option(NamedTuple):
    value: Value
    choices: Choices = ()
    """What leads to the value, from the innermost fork outwards."""


@frozen_by_identity
class Either:
    options: tuple[Option, ...]


def is_literal(value: Value) -> bool:
    if isinstance(value, str):
        return HOLE not in value
    return value is None or value is ABSENT or isinstance(value, int | float)


def is_event(value: Value) -> bool:
    """Whether it is the whole event, which a host never leaves out."""
    return value is EVENT_TEXT or (isinstance(value, Input) and not value.path)


def is_same(one: Value, other: Value) -> bool:
    return one is other or (type(one) is type(other) and not isinstance(one, dict | Items) and one == other)


def pasted_in(value: Value) -> tuple[FieldPath, ...]:
    return value.paths if isinstance(value, Pasted) else ()


def with_pasted(text: str, paths: Iterable[FieldPath]) -> str:
    if not (unique := tuple(dict.fromkeys(paths))):
        return text
    pasted = Pasted(text)
    pasted.paths = unique
    return pasted


def go_together(one: Choices, other: Choices) -> bool:
    if any(left.fork is right.fork and left is not right for left in one for right in other):
        return False
    both = {*one, *other}
    return not any(both.issuperset(excluded) for each in both for excluded in each.excludes)
