"""Blocks, branches, loops and exceptions."""

import re
from functools import partial

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import effects
from hook_lsp.scripts.evaluator.calls import invoke
from hook_lsp.scripts.evaluator.forks import HANDLER, Fork, close_frame, maybe
from hook_lsp.scripts.evaluator.members import any_item, assign, items_of
from hook_lsp.scripts.evaluator.operators import fall_back, one_of, test
from hook_lsp.scripts.evaluator.state import Frame, Invocation, State
from hook_lsp.scripts.evaluator.texts import collected_input, text
from hook_lsp.scripts.evaluator.values import STDIN, Failure, Items, Option, Ref, Scope, Value
from hook_lsp.scripts.facts import Exit, without_code

_REFUSAL = Regex(r"\b(?:blocked|not allowed|forbidden)", re.IGNORECASE)


def block(state: State, node: tree.Block) -> Value:
    outer, frame = state.scope, Frame()
    if node.has_scope:
        state.scope = Scope(outer.source, outer, is_block=True)
    if node.ends_break:
        state.loops.append(frame)
    value = UNKNOWN
    for statement in node.body:
        value = state.value(statement)
    if node.ends_break:
        _close_loop(state)
    state.scope = outer
    return value


def _close_loop(state: State) -> None:
    frame = state.loops.pop()
    if frame.pending or state.flow.ended == "break":
        state.flow.ended = None
    close_frame(state, frame)


def branch(state: State, node: tree.If) -> Value:
    first_read = len(state.behaviour.reads)
    value = _follow_arms(state, node)
    if node.is_expression:
        fall_back(state, node, first_read)
    return value


def _follow_arms(state: State, node: tree.If) -> Value:
    flow, otherwise = state.flow, node.otherwise
    fork, last, before = None, "", flow.conditions
    for arm in node.arms:
        if fork:
            before = flow.conditions
            flow.assume(flow.condition(last, False))
        outcome = test(state, arm.test)
        if flow.ended and not fork:
            return UNKNOWN
        flow.ended = None
        if outcome.truth is None or state.is_tolerant:
            fork, last = fork or Fork(state), arm.label or state.excerpt(arm.test)
            for side, options in ((True, outcome.if_false), (False, outcome.if_true)):
                state.behaviour.causes[last, side] = tuple(
                    each for choices in options for each in choices[0].conditions[-1:]
                )
            fork.take(last, True, partial(state.value, arm.body), outcome.if_true)
            fork.rule_out(outcome.if_false)
            continue
        if fork:
            flow.conditions = before
        if outcome.truth:
            otherwise = arm.body
            break
    if not fork:
        return state.value(otherwise) if otherwise else UNKNOWN
    if otherwise:
        fork.take(last, False, partial(state.value, otherwise))
    else:
        fork.skip(last, False)
    return fork.close()


def loop(state: State, node: tree.Loop) -> Value:
    head, results = state.excerpt(node.head), []
    items = _rounds(state, node) if node.target else None
    if state.flow.ended or items == Items():
        return state.new(Items())
    if not (items and collected_input(state, items.values)):
        _widen(state, node)
    if not node.target:
        state.value(node.head)

    def run() -> Value:
        if node.target and items:
            assign(state, node.target, any_item(state, items), "block", head)
        state.loops.append(Frame())
        results.append(state.value(node.body))
        _close_loop(state)

    conditions, departures = state.flow.conditions, _count_departures(state)
    if not state.flow.ended:
        maybe(state, head, run, loop=True)
    if _count_departures(state) == departures:  # a break has no bearing on what follows
        state.flow.conditions = conditions
    return state.new(Items(tuple(results), is_exact=False)) if node.collects else UNKNOWN


def _rounds(state: State, node: tree.Loop) -> Items:
    if (subject := state.value(node.head)) != STDIN:
        return items_of(state, subject)
    chunk = effects.read_chunk(state, node.head)
    state.store[effects.STDIN_IS_READ] = True
    return Items((chunk,), is_exact=False)


def _count_departures(state: State) -> int:
    return len(state.behaviour.exits) + len(state.calls[-1].results)


def _widen(state: State, node: tree.Loop) -> None:
    """A later round sees what this one sets."""
    for name in node.assigned:
        if (scope := state.scope_of(name)) and not isinstance(old := state.store[scope, name], Ref):
            state.store[scope, name] = one_of(state, old, UNKNOWN)


def attempt(state: State, node: tree.Try) -> Value:
    flow, behaviour = state.flow, state.behaviour
    first = len(behaviour.exits)
    value = _with_handlers(state, node) if node.handlers else state.value(node.body)
    if node.replaces_exit:
        _lose(state, behaviour.exits[first:])
    if node.final:
        ended, flow.ended, exits = flow.ended, None, len(behaviour.exits)
        state.value(node.final)
        if ended == "exit":  # the program has its code already
            del behaviour.exits[exits:]
        flow.ended = flow.ended or ended
    return value


def _with_handlers(state: State, node: tree.Try) -> Value:
    flow, behaviour, frame, fork = state.flow, state.behaviour, Frame(), Fork(state)
    exits, narrowed, before = len(behaviour.exits), state.ruled_out.mark(), flow.conditions
    has_read = False

    def run_body() -> Value:
        nonlocal has_read
        value = state.narrowed(state.value(node.body))
        has_read = state.store[effects.STDIN_IS_READ] is True
        return value

    state.attempts.append(frame)
    fork.follow(run_body)
    state.attempts.pop()
    state.ruled_out.undo(narrowed)
    ended, flow.ended, after = flow.ended, None, flow.conditions
    tried, thrown = behaviour.exits[exits:], frame.results
    with flow.aside():  # a crash is no choice that the program makes
        flow.conditions = before
        for handler in node.handlers:
            own = [each for each in thrown if _catches(handler, each.value)]
            thrown = [each for each in thrown if not _catches(handler, each.value)]
            error, first = Invocation(node, [state.either([*own, Option(UNKNOWN)])]), len(behaviour.exits)
            fork.take(HANDLER, None, partial(_handle, state, handler, error))
            is_harmless = all(each.code == 0 for each in behaviour.exits[first:])
            if isinstance(handler, tree.Catch) and handler.forgets_exit and is_harmless:
                _lose(state, tried)
            elif isinstance(handler, tree.Catch) and handler.changes_exit:
                behaviour.exits[exits : exits + len(tried)] = map(without_code, tried)
        value = fork.close()
    flow.conditions = after
    if ended and not flow.ended:
        flow.conditions = before
        flow.start_over(flow.condition(HANDLER, None))
    if has_read:
        state.store[effects.STDIN_IS_READ] = True
    return value


def _catches(handler: tree.Node, error: Value) -> bool:
    if not (isinstance(handler, tree.Catch) and handler.classes):
        return True
    return isinstance(error, Failure) and any(each in handler.classes for each in error.classes)


def _lose(state: State, exits: list[Exit]) -> None:
    """`os._exit` raises no exception, so nothing can take its code away."""
    state.behaviour.caught += [each for each in exits if "_exit(" not in each.place.source]


def _handle(state: State, handler: tree.Node, error: Invocation) -> Value:
    if not isinstance(handler, tree.Catch):
        return invoke(state, state.value(handler), error)
    if handler.target:
        assign(state, handler.target, error.argument(0), "block", "")
    return state.value(handler.body)


def leave_function(state: State, node: tree.Return) -> Value:
    frame = state.calls[-1]
    value = state.narrowed(state.value(node.value)) if node.value else state.library.nothing
    if not state.flow.ended:
        frame.results.append(Option(value, (state.choice(frame, node),)))
        state.flow.ended = "return"
    return UNKNOWN


def throw(state: State, node: tree.Throw) -> Value:
    """An exception that nothing catches ends the program with 1. Most are mishaps, and no answer."""
    flow, error = state.flow, state.value(node.value)
    if flow.ended:
        return UNKNOWN
    hand_to_handler(state, error)
    may_be_caught = state.attempts or any(
        source.mentions(word) for source in state.sources for word in state.library.rescues
    )
    if (
        not may_be_caught
        and isinstance(error, Failure | str)
        and _REFUSAL.search(message := str(text(state, error)))
    ):
        flow.print(state.place(node), "stderr", message)
        flow.exit(state.place(node), 1)
    flow.ended = flow.ended or "throw"
    return UNKNOWN


def hand_to_handler(state: State, error: Value) -> None:
    for frame in state.attempts[-1:]:
        frame.results.append(Option(error, (state.choice(frame),)))


def leave_loop(state: State, _node: tree.Break) -> Value:
    state.flow.ended = "break" if state.loops else None
    return UNKNOWN
