"""Runs the shared tree down every branch, and yields the facts. It knows a language only as a `Library`."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import calls, control, effects, members, operators
from hook_lsp.scripts.evaluator.forks import HANDLER, maybe
from hook_lsp.scripts.evaluator.idle import note_idle
from hook_lsp.scripts.evaluator.state import Invocation, Library, State
from hook_lsp.scripts.evaluator.values import ABSENT, Either, Scope, Undefined, Value
from hook_lsp.scripts.facts import Behaviour, Fact, without_code
from hook_lsp.scripts.flow import TooInvolved
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.syntax.tree import Span

_MAX_FILES = 60


def _global(state: State, name: str) -> Value:
    return state.library.undefined(state.scope.source, name) or state.named(name)


def _variable(state: State, node: tree.Name) -> Value:
    scope = state.scope_of(node.name)
    value = state.store[scope, node.name] if scope else _global(state, node.name)
    if not isinstance(value, Undefined):
        return value
    # A program may test whether the name exists, or be ready for the error.
    mentions = state.scope.source.mentions
    if not (mentions(f"typeof {node.name}") or (state.attempts and value.may_be_tried)):
        state.defect(
            state.place(node), value.kind, value.problem, value.advice, None if state.attempts else 1
        )
    return state.named(node.name)


_RULES: dict[type, Callable[[State, Any], Value]] = {
    tree.Constant: lambda _state, node: node.value,
    tree.Name: _variable,
    tree.Member: members.read_member,
    tree.Object: members.make_object,
    tree.Array: members.make_array,
    tree.Spread: lambda state, node: state.value(node.value),
    tree.Default: lambda state, node: state.value(node.value),
    tree.Assign: members.assignment,
    tree.Template: operators.template,
    tree.Operation: operators.operation,
    tree.Logical: operators.logical,
    tree.Unknown: operators.unknown,
    tree.Call: calls.call,
    tree.Function: calls.make_function,
    tree.Class: calls.make_class,
    tree.Block: control.block,
    tree.If: control.branch,
    tree.Loop: control.loop,
    tree.Try: control.attempt,
    tree.Return: control.leave_function,
    tree.Throw: control.throw,
    tree.Break: control.leave_loop,
    tree.Import: lambda state, node: state.library.load(state, node),
}


def evaluate(
    library: Library, surroundings: Surroundings, start: Callable[[State], Value], *, tolerant: bool
) -> Behaviour:
    """`start` runs the program's main file."""
    state = State(library, surroundings, _RULES, is_tolerant=tolerant)
    state.store |= {effects.STDIN_IS_READ: False, effects.EXIT_CODE: ABSENT}
    try:
        start(state)
        calls.run_callbacks(state)
        _end(state)
        if tolerant:
            _run_uncalled(state)
    except (TooInvolved, RecursionError):
        return Behaviour(code=_code(state), unread="it takes too many steps to follow")
    return _finished(state)


def run_file(state: State, scope: Scope, body: tree.Node, variables: Mapping[str, Value]) -> None:
    state.sources.append(scope.source)
    if len(state.sources) > _MAX_FILES:
        raise TooInvolved
    state.flow.allow_for(scope.source.text)
    state.store |= {(scope, name): value for name, value in variables.items()}
    calls.run_frame(state, scope, body, partial(state.value, body))
    if scope.source.is_main and scope.source.path:
        note_idle(state, scope.source, body)


def _end(state: State) -> None:
    code = state.store[effects.EXIT_CODE]
    if isinstance(code, Either) and not state.flow.ended:
        chosen = Either(tuple(each for each in code.options if each.value is not ABSENT))
        end = tree.Unknown(Span(0, 0))
        state.behaviour.exits += [each for each in effects.endings(state, end, chosen) if each.place.source]


def _run_uncalled(state: State) -> None:
    """While a function is being written, nothing may call it yet."""
    for function, closure in list(state.closures.items()):
        if function not in state.costs:
            state.flow.ended = None
            maybe(state, "", partial(calls.invoke, state, closure, Invocation(function, [], {HOLE: UNKNOWN})))


def _code(state: State) -> str:
    return "\n".join(re.sub(r"(?<! ) +$", "", each.code, flags=re.MULTILINE) for each in state.sources)


def _answers_out_of_sight(found: Behaviour) -> bool:
    """Whether the program shows no answer of its own, given that it runs code that is not followed."""

    def is_chosen(fact: Fact) -> bool:
        return all(each.source != HANDLER for each in fact.conditions)

    texts = [each.text.replace(HOLE, "").strip() for each in found.prints if is_chosen(each)]
    codes = {each.code for each in found.exits if is_chosen(each)}
    passes_on = bool(texts) or None in codes
    return not (any(texts) or any(codes)) and (passes_on or not found.reads)


def _finished(state: State) -> Behaviour:
    found = state.behaviour
    found.code = _code(state)
    found.reads = [each for each in found.reads if not any(map(state.added_keys.intersection, each.paths))]
    if HOLE in state.added_keys:
        found.reads, found.unread = [], found.unread or "it adds fields of its own to the event"
    if state.may_change_code:
        found.exits = [*map(without_code, found.exits)]
    if HOLE not in state.settled_variables:
        first = {each.name: each for each in reversed(state.lookups)}
        found.lookups = [
            each for each in reversed(first.values()) if each.name not in state.settled_variables
        ]
    if state.foreign and _answers_out_of_sight(found) and not found.defects:
        found.unread = found.unread or f"its work is done by {state.foreign[0]}, which hook-lsp cannot read"
    found.reads_stdin |= bool(state.foreign)
    if found.reads_stdin or "stdin" in found.code:
        found.defects = [each for each in found.defects if each.kind != "event-in-arguments"]
    if state.is_redirected:
        found.prints, found.exits, found.prints_unseen = [], [], True
        found.unread = "it redirects its own output"
    return found
