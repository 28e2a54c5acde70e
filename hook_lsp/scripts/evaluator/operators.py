"""Operators, and what the outcome of a test tells about the values in it."""

import os
from dataclasses import replace

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import effects
from hook_lsp.scripts.evaluator.forks import Fork
from hook_lsp.scripts.evaluator.members import items_of
from hook_lsp.scripts.evaluator.state import MAX_MEMBERS, State
from hook_lsp.scripts.evaluator.texts import collected_input, concatenate, text
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    ENVIRONMENT,
    EVENT_TEXT,
    FALSY,
    Choices,
    Closure,
    Drained,
    Either,
    Failure,
    Items,
    Option,
    Ref,
    Value,
    is_event,
    is_literal,
    pasted_in,
    with_pasted,
)
from hook_lsp.scripts.facts import Comparison, Input, Place
from hook_lsp.scripts.templates import HOLE, interpolate

_FEW_READS = 6


@frozen
class Outcome:
    value: Value
    truth: bool | None
    if_true: tuple[Choices, ...] = ()
    """The options that are ruled out where the test holds."""
    if_false: tuple[Choices, ...] = ()


def test(state: State, node: tree.Node) -> Outcome:
    if isinstance(node, tree.Logical):
        return _logical(state, node)
    if isinstance(node, tree.Operation) and node.operator == "not":
        inner = test(state, node.operands[0])
        truth = None if inner.truth is None else not inner.truth
        return Outcome(
            state.map(inner.value, lambda each: _negated(state, each)), truth, inner.if_false, inner.if_true
        )
    value = state.value(node)
    if not isinstance(value, Either):
        return Outcome(value, state.truth(value))
    truths = [(state.truth(each), choices) for each, choices in state.options(value) if choices]
    false, true = (tuple(choices for truth, choices in truths if truth is side) for side in (False, True))
    return Outcome(value, state.truth(value), false, true)


def _negated(state: State, value: Value) -> Value:
    truth = state.truth(value)
    return UNKNOWN if truth is None else not truth


def logical(state: State, node: tree.Logical) -> Value:
    return _logical(state, node).value


def _logical(state: State, node: tree.Logical) -> Outcome:
    first_read, first_lookup = len(state.behaviour.reads), len(state.lookups)
    left = test(state, node.left)
    outcome = _combined(state, node, _as_presence(state, left) if node.operator == "??" else left)
    if node.operator != "and":
        fall_back(state, node, first_read)
        if not (isinstance(node.right, tree.Constant) and node.right.value in (None, ABSENT, "", "{}")):
            state.settled_variables.update(each.name for each in state.lookups[first_lookup:])
    return outcome


def _as_presence(state: State, left: Outcome) -> Outcome:
    missing = {_equal(each, None) if each is not ABSENT else True for each in state.values(left.value)}
    return Outcome(left.value, False if missing == {True} else True if missing == {False} else None)


def _combined(state: State, node: tree.Logical, left: Outcome) -> Outcome:
    goes_on = node.operator == "and"
    if state.flow.ended or left.truth is (not goes_on):
        return Outcome(left.value, state.truth(left.value))
    if left.truth is goes_on:
        return test(state, node.right)
    right = Outcome(UNKNOWN, None)

    def run_right() -> Value:
        nonlocal right
        right = test(state, node.right)
        return right.value

    if goes_on:
        kept: Value = FALSY
    else:
        kept = state.either(
            each for each in state.options(left.value) if not _gives_way(state, node, each.value)
        )
        kept = replace(kept, is_fatal=False) if isinstance(kept, Drained) else kept
    fork, source = Fork(state), state.excerpt(node.left)
    fork.take(source, goes_on, run_right, left.if_true if goes_on else left.if_false)
    fork.skip(source, not goes_on, kept)
    value = fork.close()
    if node.operator == "??":
        return Outcome(value, state.truth(value))
    truth = right.truth if right.truth is (not goes_on) else None
    if goes_on:
        return Outcome(value, truth, if_true=(*left.if_true, *right.if_true))
    return Outcome(value, truth, if_false=(*left.if_false, *right.if_false))


def _gives_way(state: State, node: tree.Logical, value: Value) -> bool:
    return value in (None, ABSENT) if node.operator == "??" else state.truth(value) is False


def fall_back(state: State, node: tree.Node, first: int) -> None:
    """Makes alternatives of the reads since `first`, without the steps on the way to each."""
    reads = state.behaviour.reads
    if len(reads) - first < 2:
        return
    place, recent = state.place(node), reads[first:]
    # A function that reads more than a few fields is no accessor, and its reads stand by themselves.
    own = [each for each in recent if len(recent) <= _FEW_READS or _is_inside(each.place, place)]
    paths = dict.fromkeys(path for read in own for path in read.paths)
    steps = {path[:-1] for path in paths}
    if len(ends := [path for path in paths if path not in steps]) > 1:
        merged = set(own)
        reads[first:] = [each for each in recent if each not in merged]
        state.flow.read(place, *ends)


def _is_inside(inner: Place, outer: Place) -> bool:
    if not (inner.span and outer.span and inner.path == outer.path):
        return False
    return outer.span.start <= inner.span.start < outer.span.end


def operation(state: State, node: tree.Operation) -> Value:
    if node.operator == "not":
        return test(state, node).value
    left, right = (state.narrowed(state.value(each)) for each in node.operands)
    match node.operator:
        case "==":
            _compare(state, node, left, state.values(right))
            _compare(state, node, right, state.values(left))
            if isinstance(left, Either):
                return state.map(left, lambda each: _equal(each, right))
            return state.map(right, lambda each: _equal(left, each))
        case "instanceof":
            return state.map(left, lambda each: _is_instance(each, right))
        case "in":
            return contains(state, node, right, left)
        case "%" if isinstance(left, str):
            content = state.content(right)
            values = content.values if isinstance(content, Items) else (right,)
            return formatted(state, left, values)
        case "/" if isinstance(left, str) or isinstance(right, str):
            return os.path.join(text(state, left), text(state, right))
        case "+" | "+=":
            return _add(state, left, right, in_place=node.operator == "+=")
    return UNKNOWN


def _is_instance(value: Value, class_name: Value) -> Value:
    return True if isinstance(value, Failure) and class_name in value.classes else UNKNOWN


def formatted(state: State, template: str, values: tuple[Value, ...]) -> str:
    """Fills in a `%` format."""
    texts = [text(state, each) for each in values]
    return with_pasted(interpolate(template, texts), (path for each in texts for path in pasted_in(each)))


def _add(state: State, left: Value, right: Value, *, in_place: bool) -> Value:
    if isinstance(state.content(left), Items) and state.library.empty_is_false:
        one, other = state.content(left), items_of(state, right)
        values = (*one.values, *other.values)
        items = Items(values[:MAX_MEMBERS], one.is_exact and other.is_exact and len(values) <= MAX_MEMBERS)
        if not in_place:
            return state.new(items)
        state.store[left] = items
        return left
    if not any(
        isinstance(each, str) or each is EVENT_TEXT or isinstance(each, Drained)
        for side in (left, right)
        for each in state.values(side)
    ):
        return UNKNOWN
    if collected := collected_input(state, [left, right]):
        return collected
    # Text that grows on many branches would otherwise have an option for each set of them.
    return concatenate(state, [text(state, left) if in_place and isinstance(left, Either) else left, right])


def contains(state: State, node: tree.Node, collection: Value, item: Value) -> Value:
    if isinstance(collection, Drained):
        effects.report_drained(state, collection)
    effects.note_search(state, collection, item)
    if collection == ENVIRONMENT and isinstance(item, str):
        state.settled_variables.add(item)
    content = state.content(collection)
    if isinstance(content, dict) and isinstance(item, str) and item in content:
        return state.map(content[item], lambda each: each is not ABSENT)
    if isinstance(content, dict) and not any(ABSENT in state.values(each) for each in content.values()):
        content = Items(tuple(content))
    if not (isinstance(content, Items) and content.is_exact and len(content.values) <= MAX_MEMBERS):
        return UNKNOWN
    _compare(state, node, item, list(content.values))
    if not all(map(is_literal, content.values)):
        return UNKNOWN
    return state.map(item, lambda each: each in content.values if is_literal(each) else UNKNOWN)


def _compare(state: State, node: tree.Node, subject: Value, words: list[Value]) -> None:
    if (
        isinstance(subject, Input)
        and words
        and all(isinstance(each, str) and HOLE not in each for each in words)
    ):
        comparison = Comparison(state.place(node), state.flow.conditions, subject.path, tuple(words))
        state.behaviour.comparisons.append(comparison)


def _equal(left: Value, right: Value) -> Value:
    missing = [each for each in (left, right) if each is None or each is ABSENT]
    if len(missing) == 2:  # whether null equals undefined depends on the operator
        return True if left is right else UNKNOWN
    if is_literal(left) and is_literal(right):
        return left == right
    if (is_event(left) and is_literal(right)) or (is_event(right) and is_literal(left)):
        return False
    is_present = any(isinstance(each, str | Ref | Closure) for each in (left, right))
    return False if missing and is_present else UNKNOWN


def template(state: State, node: tree.Template) -> Value:
    return concatenate(state, [state.value(each) for each in node.parts])


def unknown(state: State, node: tree.Unknown) -> Value:
    for part in node.parts:
        state.value(part)
    return UNKNOWN


def one_of(state: State, *values: Value) -> Value:
    return state.either(map(Option, values))
