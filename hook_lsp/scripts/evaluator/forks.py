"""Where a program goes several ways, and what its variables hold when those meet again."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.evaluator.state import MAX_MEMBERS, MAX_OPTIONS, Changes, Frame, State
from hook_lsp.scripts.evaluator.values import ABSENT, Choice, Choices, Items, Option, Ref, Value
from hook_lsp.scripts.facts import Condition
from hook_lsp.scripts.flow import Ending

HANDLER = "except"
"""The condition of code that runs only after a mishap."""


class Fork:
    """Each way starts from the same state. A way is taken only if those before it were not."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._outer = state.flow.conditions
        self._ways: list[tuple[Choice, Changes]] = []
        self._results: list[Option] = []
        self._endings: list[Ending] = []
        self._left: list[Condition] = []
        """What it takes to get past the ways that end."""
        self._excludes: tuple[Choices, ...] = ()
        self._narrowed: int | None = None

    def take(
        self,
        test: str,
        holds: bool | None,
        body: Callable[[], Value],
        ruled_out: Iterable[Choices] = (),
        *,
        loop: bool = False,
    ) -> None:
        state, flow = self.state, self.state.flow
        before, narrowed, was_open = flow.conditions, state.ruled_out.mark(), bool(self._ways)
        excludes, ways = (*self._excludes, *ruled_out), len(self._ways)
        state.ruled_out |= dict.fromkeys(excludes, True)
        with flow.branch(test, holds, loop=loop):
            self.follow(body)
        state.ruled_out.undo(narrowed)
        for choice, _ in self._ways[ways:]:
            choice.excludes = excludes
        if flow.conditions is not before:
            left = flow.conditions[-1]
            self._left.append(
                replace(left, holds=None) if was_open and (holds or len(self._ways) > 1) else left
            )
        flow.conditions = before
        if self._ways and self._narrowed is None:
            self._narrowed = narrowed

    def follow(self, body: Callable[[], Value]) -> None:
        """Runs one way, and puts the variables back as they were."""
        state, mark = self.state, self.state.store.mark()
        streams = state.flow.streams
        result = state.narrowed(body())
        changes, ended = state.store.undo(mark), state.flow.ended
        if not ended:
            choice = state.choice(self)
            self._ways.append((choice, changes))
            self._results.append(Option(result, (choice,)))
            return
        self._endings.append(ended)
        if ended == "return":  # its choice has them
            state.flow.streams = streams
        frames = {"return": state.calls, "break": state.loops}.get(ended)
        if frames:
            frame = frames[-1]
            changed = {key: value for key, value in changes.items() if key in state.store}
            state.store |= {key: value for key, value in changes.items() if key not in changed}
            choice = frame.results[-1].choices[0] if frame.results else state.choice(frame)
            frame.pending.append((choice, changed))

    def skip(self, test: str, holds: bool | None, value: Value = UNKNOWN) -> None:
        """Adds a way on which nothing runs."""
        flow = self.state.flow
        choice = Choice(
            self, (*flow.conditions, flow.condition(test, holds)), (), flow.streams, None, self._excludes
        )
        self._ways.append((choice, {}))
        self._results.append(Option(value, (choice,)))

    def rule_out(self, choices: Iterable[Choices]) -> None:
        """Narrows the values for the ways that follow."""
        added = dict.fromkeys(choices, True)
        self._excludes = (*self._excludes, *added)[-MAX_OPTIONS:]
        self.state.ruled_out |= added

    def close(self) -> Value:
        state, flow = self.state, self.state.flow
        if self._narrowed is not None:
            state.ruled_out.undo(self._narrowed)
        flow.conditions = self._outer
        for condition in dict.fromkeys(self._left):
            flow.assume(condition)
        if not self._ways:
            order: tuple[Ending, ...] = ("break", "return", "throw", "exit")
            flow.ended = next((each for each in order if each in self._endings), None)
        _meet(state, self._ways)
        return state.either(self._results)


def maybe(state: State, test: str, body: Callable[[], Value], *, loop: bool = False) -> None:
    """Runs code that may as well not run."""
    fork = Fork(state)
    fork.take(test, None, body, loop=loop)
    fork.skip(test, None)
    fork.close()


def close_frame(state: State, frame: Frame) -> None:
    """Takes in what was changed on the ways that left early."""
    for result in frame.results:
        result.choices[0].prints = len(state.behaviour.prints)
    if frame.pending:
        last = frame.results[-1].choices[0] if frame.results else state.choice(frame)
        is_new = all(last is not choice for choice, _ in frame.pending)
        _meet(state, [*frame.pending, (last, {})] if is_new else frame.pending)


def merged(state: State, contents: Sequence[Option]) -> Value:
    """The content of an object that has one of several."""
    first = contents[0].value
    if all(each.value is first for each in contents):
        return first
    if all(isinstance(each.value, dict) for each in contents):
        keys = dict.fromkeys(key for each in contents for key in each.value)
        return {key: _member(state, contents, key) for key in keys} if len(keys) <= MAX_MEMBERS else UNKNOWN
    if all(isinstance(each.value, Items) for each in contents):
        values = {id(value): value for each in contents for value in each.value.values}
        return Items(tuple(values.values())[:MAX_MEMBERS], is_exact=False)
    return UNKNOWN


def _member(state: State, contents: Sequence[Option], key: str) -> Value:
    options = [Option(each.value.get(key, ABSENT), each.choices) for each in contents]
    return (
        options[0].value if all(each.value is options[0].value for each in options) else state.either(options)
    )


def _meet(state: State, ways: Sequence[tuple[Choice, Changes]]) -> None:
    changed: dict[Hashable, list[Option]] = defaultdict(list)
    for choice, changes in ways:
        choice.prints = len(state.behaviour.prints)
        for key, value in changes.items():
            changed[key].append(Option(value, (choice,)))
    for key, options in changed.items():
        if key in state.store and len(options) < len(ways):
            is_one = len(options) == len(ways) - 1
            rest = tuple(choice for choice, changes in ways if key not in changes) if is_one else ()
            options.insert(0, Option(state.store[key], rest))
        if len(options) == 1:
            state.store[key] = options[0].value
        else:
            state.store[key] = merged(state, options) if isinstance(key, Ref) else state.either(options)
