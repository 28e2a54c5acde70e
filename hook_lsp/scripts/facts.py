"""What a program reads, prints and exits with, in a form that does not depend on its language."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.scripts.templates import read_object
from hook_lsp.syntax.tree import Span

LanguageName = Literal["shell", "python", "javascript", "typescript"]
Stream = Literal["stdout", "stderr"]
FieldPath = tuple[str, ...]


@frozen
class Input:
    """The value of the event's JSON, or of a field in it."""

    path: FieldPath = ()


@frozen
class Condition:
    source: str
    holds: bool | None
    """None where the branch is not simply its outcome."""
    origins: str = ""
    """The source of what its variables were set to."""

    @property
    def text(self) -> str:
        return f"{self.source} {self.origins}"


@frozen
class Place:
    line: int
    """From 0."""
    source: str
    span: Span | None = None
    """The span of `source`, in the text that contains it."""
    path: Path | None = None
    """The file that holds it, if that is one that the program loads."""


@frozen_by_identity
class Fact:
    place: Place
    conditions: tuple[Condition, ...]
    """What it takes to get there, from the outermost test to the nearest."""


@frozen_by_identity
class Print(Fact):
    stream: Stream
    text: str
    """With a `HOLE` for each part that the text does not settle."""
    after: tuple[Print, ...] = field(repr=False)
    """What has certainly been printed last before it."""
    pasted: tuple[FieldPath, ...] = ()
    """The fields of the event whose raw text fills a `HOLE`, with no escaping."""
    step: int = field(default=0, repr=False)
    """Equal for the texts of which one run of a statement prints one."""

    @cached_property
    def fields(self) -> dict[str, Any] | None:
        return read_object(self.text)


@frozen_by_identity
class Exit(Fact):
    code: int | None
    said: tuple[Print, ...]
    """What was printed since the nearest test."""
    streams: frozenset[Stream]
    """Those that may have been written to on the way."""


def without_code(ending: Exit) -> Exit:
    """For an exit after which a handler may give the program another code."""
    return replace(ending, code=None)


@frozen_by_identity
class Read(Fact):
    paths: tuple[FieldPath, ...]
    """Several where each is the fallback for the one before."""


@frozen_by_identity
class Decoding(Fact):
    """A field of the event is parsed as JSON text."""

    path: FieldPath
    is_fatal: bool
    """The program fails if that does."""


@frozen_by_identity
class Comparison(Fact):
    """A test of whether a field of the event equals one of some words."""

    path: FieldPath
    words: tuple[str, ...]
    is_quoted: bool = False
    """The field is still JSON text, with its quotes."""
    origin: Place | None = None
    """The command that took the field out of the event."""


DefectKind = Literal[
    "syntax-error",
    "missing-file",
    "wrong-module-kind",
    "never-called",
    "stdin-read-twice",
    "stdin-replaced",
    "event-in-arguments",
    "cut-at-quote",
    "early-exit",
]


@frozen_by_identity
class Defect(Fact):
    """A mistake that only a reader of the language can see, and that is certain once it is reached."""

    kind: DefectKind
    problem: str
    """A sentence that says what is wrong."""
    advice: str = ""
    code: int | None = None
    """The exit code with which it ends the program, if it does."""
    replacement: str | None = None
    """The source that fixes `place`."""
    key: str = ""
    """The field of the event that it is about, if that decides whether it matters."""
    skips: tuple[Fact, ...] = ()
    """The prints and exits that it keeps the program from."""


@frozen_by_identity
class Need(Fact):
    """A program on PATH that is handed the event, with no test that it is there."""

    name: str
    code: int | None
    """The exit code with which its absence ends the whole, if it does."""
    reached: tuple[Fact, ...]
    """The prints and exits that still happen when it gives nothing."""


@frozen_by_identity
class BashSyntax(Fact):
    """A construct that needs bash, in a script that `sh` runs."""

    name: str


@frozen_by_identity
class TerminalUse(Fact):
    """An opening of `/dev/tty`."""

    has_fallback: bool


@frozen_by_identity
class Lookup(Fact):
    """A read of an environment variable that the program does not set and has no real default for."""

    name: str
    optional: bool
    """The program is ready to find it empty."""


@frozen_by_identity
class Launch(Fact):
    """A start of another program."""

    argv: tuple[str, ...]
    streams: tuple[Stream | None, Stream | None]
    """Where its stdout and its stderr end up."""
    gets_input: bool
    is_last: bool
    """Its exit code becomes that of the whole."""
    program: tuple[LanguageName, str] | None
    """The text that an interpreter is given."""
    hidden_by: str | None = None
    """What certainly gives the whole its exit code instead."""
    words: tuple[str, ...] = ()
    """`argv` without wrappers and with its variables filled in, where that differs."""
    is_stdin_drained: bool = False
    """It shares the program's stdin, which has been read to its end."""
    folder: str = "."
    """Where it starts, seen from where the program did. A `HOLE` if that is not known."""

    @property
    def course(self) -> tuple[object, ...]:
        """What is started and how. It is equal for two launches that differ only in where they stand."""
        wiring = self.streams, self.gets_input, self.is_stdin_drained, self.is_last, self.hidden_by
        return self.words or self.argv, self.program, self.folder, wiring


@dataclass(eq=False)
class Behaviour:
    """All the facts that a reader found in one program."""

    prints: list[Print] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    caught: list[Exit] = field(default_factory=list)
    """Exits whose code the program itself certainly throws away."""
    reads: list[Read] = field(default_factory=list)
    decodings: list[Decoding] = field(default_factory=list)
    lookups: list[Lookup] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)
    unfollowed: list[Launch] = field(default_factory=list)
    """Programs that get the event, and that the reader leaves out of `launches`."""
    comparisons: list[Comparison] = field(default_factory=list)
    defects: list[Defect] = field(default_factory=list)
    bash_syntax: list[BashSyntax] = field(default_factory=list)
    terminal_uses: list[TerminalUse] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    causes: dict[tuple[str, bool | None], tuple[Condition, ...]] = field(default_factory=dict)
    """For each side of a test of a computed result, the tests that gave the result such a value."""
    code: str = ""
    """The program and the files that it loads, without comments."""
    reads_stdin: bool = False
    """It reads stdin, or code that cannot be read may."""
    prints_unseen: bool = False
    """Code that the reader does not follow may print too."""
    exits_unseen: bool = False
    """It may end early in a way that shows as no branch."""
    unread: str | None = None
    """Why the reader gave up on the program, or on a part that decides what it does."""
