"""One pass through a program, down every branch, that keeps only what is certain at each point."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Generic, Literal, TypeVar

from hook_lsp.scripts.facts import Behaviour, Condition, Exit, FieldPath, Place, Print, Read, Stream

Value = TypeVar("Value")
MAX_STEPS = 20_000
MAX_CALL_DEPTH = 6
_REMEMBERED = 12


class TooInvolved(Exception):
    """The program is not worth the wait."""


class Flow(Generic[Value]):
    def __init__(self, join: Callable[[Value | None, Value], Value]) -> None:
        self.behaviour = Behaviour()
        self.variables: dict[str, Value] = {}
        self.origins: dict[str, str] = {}
        self.conditions: tuple[Condition, ...] = ()
        self.ended: Literal["exit", "return", "break"] | None = None
        self.branches = 0
        self._join = join
        self._printed: tuple[Print, ...] = ()
        self._said: tuple[Print, ...] = ()
        self._streams: frozenset[Stream] = frozenset()
        self._steps = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooInvolved

    def assign(self, name: str, value: Value, source: str) -> None:
        self.variables[name], self.origins[name] = value, f"{source[:200]} {self._origins_of(source)}"

    def print(self, place: Place, stream: Stream, text: str) -> None:
        fact = Print(place, self.conditions, stream, text, self._printed)
        self.behaviour.prints.append(fact)
        self._printed = (*self._printed[-_REMEMBERED:], fact)
        self._said = (*self._said[-_REMEMBERED:], fact)
        self._streams |= {stream}

    def read(self, place: Place, *paths: FieldPath) -> None:
        self.behaviour.reads.append(Read(place, self.conditions, paths))

    def ending(self, place: Place, code: int | None) -> Exit:
        return Exit(place, self.conditions, code, self._said, self._streams)

    def exit(self, place: Place, code: int | None) -> None:
        self.behaviour.exits.append(self.ending(place, code))
        self.ended = "exit"

    @contextmanager
    def branch(self, test: str, holds: bool | None = None, *, loop: bool = False) -> Iterator[None]:
        """Code that may not run."""
        self.branches += 1
        condition = Condition(test[:500], holds, self._origins_of(test))
        outer, variables, ended = self.conditions, dict(self.variables), self.ended
        printed, said, streams, exits = self._printed, self._said, self._streams, len(self.behaviour.exits)
        self.conditions, self._said = (*outer, condition), ()
        if holds is None and not loop:  # it may be reached from the middle of what came before
            self._printed = ()
        yield
        inner = self.conditions[len(outer) + 1 :]
        if self.ended in (None, "break"):
            changed = {name: new for name, new in self.variables.items() if variables.get(name) is not new}
            variables |= {name: self._join(variables.get(name), new) for name, new in changed.items()}
        if self.ended == "exit":
            self._streams = streams
        if self.ended:  # what follows runs only if the test came out the other way
            outer, said = (*outer, replace(condition, holds=None if holds is None else not holds)), ()
        elif inner or len(self.behaviour.exits) > exits:
            outer = (*outer, replace(condition, holds=None))
        self._said = (*said, *self._said) if loop and not self.ended else said
        self.conditions, self.variables, self._printed, self.ended = outer, variables, printed, ended

    def _origins_of(self, source: str) -> str:
        names = dict.fromkeys(re.findall(r"\w+", source[:500]))
        return " ".join(self.origins[name] for name in names if name in self.origins)[:600]
