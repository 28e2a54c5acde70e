"""What a program reads, prints and exits with, in a form that does not depend on its language."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from hook_lsp.scripts.templates import read_object
from hook_lsp.syntax.tree import Span

Language = Literal["shell", "python"]
Stream = Literal["stdout", "stderr"]
FieldPath = tuple[str, ...]


@dataclass(frozen=True)
class Input:
    """The value of the event's JSON, or of a field in it."""

    path: FieldPath = ()


@dataclass(frozen=True)
class Condition:
    source: str
    holds: bool | None
    """None where the branch is not simply its outcome."""
    origins: str = ""
    """The source of what its variables were set to."""

    @property
    def text(self) -> str:
        return f"{self.source} {self.origins}"


@dataclass(frozen=True)
class Place:
    line: int
    """From 0."""
    source: str
    span: Span | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    place: Place
    conditions: tuple[Condition, ...]
    """What it takes to get there, from the outermost test to the nearest."""


@dataclass(frozen=True, eq=False)
class Print(Fact):
    stream: Stream
    text: str
    """With a `HOLE` for each part that the text does not settle."""
    after: tuple[Print, ...] = field(repr=False)
    """What has certainly been printed last before it."""

    @cached_property
    def fields(self) -> dict[str, Any] | None:
        return read_object(self.text)


@dataclass(frozen=True, eq=False)
class Exit(Fact):
    code: int | None
    said: tuple[Print, ...]
    """What was printed since the nearest test."""
    streams: frozenset[Stream]
    """Those that may have been written to on the way."""


@dataclass(frozen=True, eq=False)
class Read(Fact):
    paths: tuple[FieldPath, ...]
    """Several where each is the fallback for the one before."""


@dataclass(frozen=True, eq=False)
class Lookup(Fact):
    """A read of an environment variable that the program does not set and has no real default for."""

    name: str
    optional: bool
    """The program is ready to find it empty."""


@dataclass(frozen=True, eq=False)
class Launch(Fact):
    """A start of another program."""

    argv: tuple[str, ...]
    streams: tuple[Stream | None, Stream | None]
    """Where its stdout and its stderr end up."""
    gets_input: bool
    is_last: bool
    """Its exit code becomes that of the whole."""
    program: tuple[Language, str] | None
    """The text that an interpreter is given."""
    hidden_by: str | None = None
    """What certainly gives the whole its exit code instead."""


@dataclass(eq=False)
class Behaviour:
    """All the facts that a reader found in one program."""

    prints: list[Print] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    caught: list[Exit] = field(default_factory=list)
    """Exits whose code the program itself certainly throws away."""
    reads: list[Read] = field(default_factory=list)
    lookups: list[Lookup] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)
