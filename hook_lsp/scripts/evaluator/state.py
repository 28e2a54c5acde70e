"""The state of one evaluation: variables, objects, and the facts so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    EVENT_TEXT,
    FALSY,
    Argument,
    Choice,
    Choices,
    Closure,
    Drained,
    Either,
    Failure,
    Items,
    Named,
    Native,
    Option,
    Ref,
    Scope,
    Undefined,
    Value,
    is_event,
    is_literal,
    is_same,
)
from hook_lsp.scripts.facts import Condition, Defect, DefectKind, Input, Lookup, Place
from hook_lsp.scripts.flow import Flow
from hook_lsp.scripts.journal import Journal
from hook_lsp.scripts.source import Source
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE

MAX_OPTIONS = 24
MAX_MEMBERS = 100
_MAX_CHOICES = 4
Changes = dict[Hashable, Value]


@frozen
class Invocation:
    """A call whose arguments have been evaluated."""

    node: tree.Node
    arguments: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)
    owner: Value = UNKNOWN

    def argument(self, index: int, keyword: str = "", default: Value = ABSENT) -> Value:
        return self.arguments[index] if index < len(self.arguments) else self.keywords.get(keyword, default)


Builtin = Callable[["State", Invocation], Value]


@frozen
class Library:
    """All that the evaluator knows about a language."""

    constants: Mapping[str, Value]
    functions: Mapping[str, Builtin]
    """By dotted name. A name that ends in `=` stands for an assignment to it."""
    methods: Mapping[str, Builtin]
    """Each returns `NotImplemented` for an owner that it does not know."""
    load: Callable[[State, tree.Import], Value]
    show: Callable[[Any], str]
    """How plain data is printed."""
    nothing: Value
    """The result of a function that returns none."""
    empty_is_false: bool
    constructor: str
    rescues: tuple[str, ...]
    """Words with which a program may handle an error that no `try` is around."""
    is_built_in: Callable[[str], bool]
    undefined: Callable[[Source, str], Undefined | None] = lambda _source, _name: None
    """For a name that no scope has, if its use surely fails."""


@dataclass
class Frame:
    """A running function, loop or `try`, with the ways on which it has been left early."""

    results: list[Option] = field(default_factory=list)
    pending: list[tuple[Choice, Changes]] = field(default_factory=list)
    function: tree.Node | None = None


@frozen
class Callback:
    """A call that waits until the running code is done."""

    turn: int
    conditions: tuple[Condition, ...]
    call: Callable[[], Value]


class State:
    def __init__(
        self,
        library: Library,
        surroundings: Surroundings,
        rules: Mapping[type, Callable[[State, Any], Value]],
        *,
        is_tolerant: bool,
    ) -> None:
        self.library, self.surroundings, self.is_tolerant = library, surroundings, is_tolerant
        self._rules = rules
        self.flow: Flow[Value] = Flow(lambda _old, new: new)
        self.behaviour = self.flow.behaviour
        self.store: Journal[Hashable, Value] = Journal()
        self.ruled_out: Journal[Choices, bool] = Journal()
        self.scope = Scope(Source("", (), None, is_main=True))
        self.sources: list[Source] = []
        self.calls: list[Frame] = []
        self.loops: list[Frame] = []
        self.attempts: list[Frame] = []
        self.callbacks: list[Callback] = []
        self.closures: dict[tree.Function, Closure] = {}
        self.costs: Counter[tree.Function] = Counter()
        """The steps spent in each function."""
        self.eventful: set[tree.Function] = set()
        """The functions that have yielded a fact."""
        self.lookups: list[Lookup] = []
        self.settled_variables: set[str] = set()
        """Those that the program sets or has a default for. `HOLE` stands for all."""
        self.added_keys: set[str] = set()
        """Those that the program itself puts into the event. `HOLE` stands for any."""
        self.foreign: list[str] = []
        """The code out of sight that the program runs."""
        self.reassigned: list[str] = []
        """Each name that has been assigned to where it was declared, which may be outside a function."""
        self.method_names: set[str] = set()
        self.is_redirected = False
        self.may_change_code = False
        """A handler that runs at the very end may set another exit code."""

    def value(self, node: tree.Node) -> Value:
        if self.flow.ended:
            return UNKNOWN
        self.flow.step()
        return self._rules[type(node)](self, node)

    def place(self, node: tree.Node) -> Place:
        return self.scope.source.place(node.span)

    def excerpt(self, node: tree.Node) -> str:
        return self.scope.source.excerpt(node.span)

    def defect(self, place: Place, kind: DefectKind, problem: str, advice: str, code: int | None) -> None:
        """Only the first of each kind in a file is kept, as the others are not reached or share its cause."""
        if all((each.place.path, each.kind) != (place.path, kind) for each in self.behaviour.defects):
            self.behaviour.defects.append(Defect(place, self.flow.conditions, kind, problem, advice, code))

    def lose_sight(self, name: str) -> None:
        """Notes that code runs which is not followed."""
        self.foreign.append(name)
        self.behaviour.prints_unseen = self.behaviour.exits_unseen = True

    def scope_of(self, name: str) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and (scope, name) not in self.store:
            scope = scope.parent
        return scope

    def bind(self, name: str, value: Value, binding: tree.Binding = "block") -> None:
        scope = (self.scope_of(name) if binding == "existing" else None) or self.scope
        if binding == "function" or (binding == "existing" and (scope, name) not in self.store):
            while scope.parent and (scope.is_block or binding == "existing"):
                scope = scope.parent
        if binding == "existing":
            self.reassigned.append(name)
        self.store[scope, name] = value

    def named(self, name: str, is_foreign: bool = False) -> Value:
        return self.library.constants.get(name, Named(name, is_foreign))

    def new(self, content: Value) -> Ref:
        ref = Ref()
        self.store[ref] = content
        return ref

    def content(self, value: Value) -> Value:
        return self.store.get(value, UNKNOWN) if isinstance(value, Ref) else UNKNOWN

    def forget(self, *values: Value) -> None:
        """Gives up on the data in objects that code out of sight may change. Their methods stay."""
        waiting = [value for each in values for value in self.values(each)]
        while waiting:
            content = self.content(ref := waiting.pop())
            if isinstance(content, Items):
                self.store[ref], lost = UNKNOWN, list(content.values)
            elif isinstance(content, dict):
                kept = {key: each for key, each in content.items() if isinstance(each, Closure)}
                lost = [each for key, each in content.items() if key not in kept]
                self.store[ref] = {**kept, HOLE: UNKNOWN}
            else:
                continue
            waiting += [value for each in lost for value in self.values(each)]

    def choice(self, fork: object, node: tree.Node | None = None) -> Choice:
        flow, origin = self.flow, (self.scope.source, node) if node else None
        return Choice(
            fork, flow.conditions, flow.said, flow.streams, origin, prints=len(self.behaviour.prints)
        )

    def options(self, value: Value) -> list[Option]:
        """The values that `value` may have here."""
        if not isinstance(value, Either):
            return [Option(value)]
        if not self.ruled_out:
            return list(value.options)
        return [each for each in value.options if not self._is_ruled_out(each.choices)] or [Option(UNKNOWN)]

    def values(self, value: Value) -> list[Value]:
        return [each.value for each in self.options(value)]

    def narrowed(self, value: Value) -> Value:
        if not isinstance(value, Either):
            return value
        options = self.options(value)
        return options[0].value if len(options) == 1 else Either(tuple(options))

    def either(self, given: Iterable[Option]) -> Value:
        options = list(_flattened(given))
        if any(_is_input(each.value) for each in options):
            options = [each for each in options if not self._stands_in(each.value)]
        if not options:
            return UNKNOWN
        if all(is_same(each.value, options[0].value) for each in options):
            return options[0].value
        return Either(_within_limit(options))

    def map(self, value: Value, function: Callable[[Value], Value]) -> Value:
        if not isinstance(value, Either):
            return function(value)
        return self.either([Option(function(each.value), each.choices) for each in self.options(value)])

    def truth(self, value: Value) -> bool | None:
        if isinstance(value, Either):
            truths = set(map(self.truth, self.values(value)))
            return truths.pop() if len(truths) == 1 else None
        if value is ABSENT or value is FALSY:
            return False
        if is_literal(value):
            return bool(value)
        if isinstance(value, str):
            return True if value[0] != HOLE or value[-1] != HOLE else None
        if isinstance(value, Ref) and self.library.empty_is_false:
            return self._has_content(self.content(value))
        return True if is_event(value) or isinstance(value, Ref | Closure | Native | Failure) else None

    def _has_content(self, content: Value) -> bool | None:
        if isinstance(content, Items):
            return bool(content.values) if content.is_exact else None
        if content is UNKNOWN:
            return None
        is_sure = any(key != HOLE and ABSENT not in self.values(each) for key, each in content.items())
        return bool(content) if is_sure or not content else None

    def _is_ruled_out(self, choices: Choices) -> bool:
        return any(choices[:end] in self.ruled_out for end in range(1, len(choices) + 1))

    def _stands_in(self, value: Value) -> bool:
        """Whether it is what programs use in place of input that is missing."""
        return value in (None, ABSENT, FALSY, "", "{}") or self.content(value) == {}


def _is_input(value: Value) -> bool:
    return value is EVENT_TEXT or isinstance(value, Input | Named | Drained | Argument)


def _flattened(options: Iterable[Option]) -> Iterator[Option]:
    for option in options:
        if not isinstance(option.value, Either):
            yield option
            continue
        for inner in option.value.options:
            # Without a choice of its own, ruling it out would rule out the other options too.
            own = inner.choices or (Choice(object(), ()),)
            choices = (*own, *(each for each in option.choices if each not in own))
            if len(choices) > _MAX_CHOICES:  # a copy, as ruling out a part must not rule out the whole
                choices = (replace(choices[0], fork=object()), choices[-1])
            yield Option(inner.value, choices)


def _apart(option: Option) -> Option:
    """The option with choices that nothing else has, so that a test of it narrows no other value."""
    return Option(option.value, tuple(replace(each, fork=object()) for each in option.choices))


def _within_limit(options: list[Option]) -> tuple[Option, ...]:
    if len(options) <= MAX_OPTIONS:
        return tuple(options)
    counts = Counter(each.value for each in options)
    # A value that comes about in several ways keeps none of them. An exit code needs its first.
    kept: dict[Value, Option] = {}
    for each in options:
        if counts[each.value] == 1:
            kept[each.value] = each
        elif each.value not in kept:
            kept[each.value] = _apart(each) if type(each.value) is int else Option(each.value)
    if len(kept) <= MAX_OPTIONS // 2:
        return tuple(kept.values())
    known = [each for each in kept.values() if each.value is not UNKNOWN]
    return (*known[: MAX_OPTIONS // 2], Option(UNKNOWN))
