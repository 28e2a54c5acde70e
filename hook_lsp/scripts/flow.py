"""One pass through a program, down every branch, that keeps only what is certain at each point."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Generic, Literal, TypeVar

from hook_lsp.scripts.facts import Behaviour, Condition, Exit, FieldPath, Place, Print, Read, Stream
from hook_lsp.scripts.journal import Journal

Value = TypeVar("Value")
Ending = Literal["exit", "throw", "return", "break"]
MAX_STEPS = 20_000
MAX_CALL_DEPTH = 6
_STEPS_PER_CHARACTER = 3
_REMEMBERED = 12
"""How many prints are kept, and how many passed tests at either end of a block."""


class TooInvolved(Exception):
    """The program is not worth the wait."""


class Flow(Generic[Value]):
    def __init__(self, join: Callable[[Value | None, Value], Value]) -> None:
        self.behaviour = Behaviour()
        self.variables: Journal[str, Value] = Journal()
        self.origins: Journal[str, str] = Journal()
        self.conditions: tuple[Condition, ...] = ()
        self.ended: Ending | None = None
        self.said: tuple[Print, ...] = ()
        """What was printed since the nearest test."""
        self.streams: frozenset[Stream] = frozenset()
        self.branches = self.steps = 0
        self._join = join
        self._printed: tuple[Print, ...] = ()
        self._max_steps = MAX_STEPS
        self._enclosing = 0
        """How many of the conditions come from outside the current branch."""
        self._returns = 0

    def allow_for(self, text: str) -> None:
        """A longer program may take more steps."""
        self._max_steps += _STEPS_PER_CHARACTER * len(text)

    def step(self) -> None:
        self.steps += 1
        if self.steps > self._max_steps:
            raise TooInvolved

    def assign(self, name: str, value: Value, source: str) -> None:
        self.variables[name] = value
        self.note_origin(name, source)

    def note_origin(self, name: str, source: str) -> None:
        self.origins[name] = f"{source[:200]} {self._origins_of(source[:200])}"

    def print(self, place: Place, stream: Stream, text: str, pasted: tuple[FieldPath, ...] = ()) -> None:
        fact = Print(place, self.conditions, stream, text, self._printed, pasted, self.steps)
        self._printed = (*self._printed[-_REMEMBERED:], fact)
        self._add(fact)

    def print_one_of(
        self,
        place: Place,
        stream: Stream,
        texts: Iterable[tuple[tuple[Condition, ...], str, tuple[FieldPath, ...]]],
    ) -> None:
        """Prints whichever of `texts` has its conditions met."""
        for conditions, text, pasted in texts:
            self._add(Print(place, conditions, stream, text, self._printed, pasted, self.steps))

    def _add(self, fact: Print) -> None:
        self.behaviour.prints.append(fact)
        self.said = (*self.said[-2 * _REMEMBERED :], fact)
        self.streams |= {fact.stream}

    def read(self, place: Place, *paths: FieldPath) -> None:
        self.behaviour.reads.append(Read(place, self.conditions, paths))

    def ending(self, place: Place, code: int | None) -> Exit:
        return Exit(place, self.conditions, code, self.said, self.streams)

    def exit(self, place: Place, code: int | None) -> None:
        self.behaviour.exits.append(self.ending(place, code))
        self.ended = "exit"

    def condition(self, test: str, holds: bool | None) -> Condition:
        return Condition(test[:500], holds, self._origins_of(test))

    def assume(self, condition: Condition) -> None:
        """Adds a test that has been passed. Of a long row of them, only the first and last are kept."""
        kept, gap = (*self.conditions, condition), self._enclosing + _REMEMBERED
        self.conditions = kept[:gap] + kept[gap:][-_REMEMBERED:]

    def start_over(self, condition: Condition) -> None:
        """Goes on under `condition`, in place of a way that has ended."""
        self.said = self._printed = ()
        self.assume(condition)

    @contextmanager
    def branch(self, test: str, holds: bool | None = None, *, loop: bool = False) -> Iterator[None]:
        """Code that may not run."""
        self.branches += 1
        condition = self.condition(test, holds)
        outer, enclosing, mark, ended = self.conditions, self._enclosing, self.variables.mark(), self.ended
        printed, said, streams, exits = self._printed, self.said, self.streams, len(self.behaviour.exits)
        self.conditions, self._enclosing, self.said = (*outer, condition), len(outer) + 1, ()
        if holds is None and not loop:  # it may be reached from the middle of what came before
            self._printed = ()
        yield
        has_inner_test = len(self.conditions) > len(outer) + 1
        self.conditions, self._enclosing = outer, enclosing
        changes = self.variables.undo(mark)
        if self.ended in (None, "break"):
            for name, new in changes.items():
                if (old := self.variables.get(name)) is not new:
                    self.variables[name] = self._join(old, new)
        if self.ended == "exit":
            self.streams = streams
        if self.ended:  # what follows runs only if the test came out the other way
            self._returns += self.ended == "return"
            self.assume(replace(condition, holds=None if holds is None else not holds))
            said = ()
        elif has_inner_test or len(self.behaviour.exits) > exits:
            self.assume(replace(condition, holds=None))
        self.said = (*said, *self.said)[-2 * _REMEMBERED :] if loop and not self.ended else said
        self._printed, self.ended = printed, ended

    @contextmanager
    def call(self) -> Iterator[None]:
        """A function's early returns decide nothing about the code after its call."""
        conditions, printed, said = self.conditions, self._printed, self.said
        exits, returns = len(self.behaviour.exits), self._returns
        yield
        has_returned, self._returns = self._returns != returns, returns
        if has_returned:
            self._printed = printed
        if len(self.behaviour.exits) == exits:
            self.conditions = conditions
            self.said = tuple(dict.fromkeys((*said, *self.said)))[-2 * _REMEMBERED :]
        elif has_returned:
            earlier = set(conditions)
            self.conditions = tuple(
                each if each in earlier else replace(each, holds=None) for each in self.conditions
            )

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Code whose branches have no bearing on what follows."""
        conditions, said = self.conditions, self.said
        yield
        self.conditions, self.said = conditions, said

    def _origins_of(self, source: str) -> str:
        names = dict.fromkeys(re.findall(r"\w+", source[:500]))
        return " ".join(self.origins[name] for name in names if name in self.origins)[:600]
