"""What the methods of text, lists and objects do. Each language gives them its own names."""

import os
import re
from collections.abc import Callable
from functools import partial

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.evaluator import effects, operators
from hook_lsp.scripts.evaluator.calls import invoke
from hook_lsp.scripts.evaluator.forks import maybe
from hook_lsp.scripts.evaluator.members import any_item, items_of, overlaid
from hook_lsp.scripts.evaluator.state import MAX_MEMBERS, Builtin, Invocation, State
from hook_lsp.scripts.evaluator.texts import blend, collected_input, concatenate, text, to_json
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    EVENT_TEXT,
    Argument,
    Arguments,
    Drained,
    Items,
    Value,
    is_literal,
    pasted_in,
    with_pasted,
)
from hook_lsp.scripts.facts import Input
from hook_lsp.scripts.templates import HOLE


def same(_state: State, call: Invocation) -> Value:
    return call.owner


def first_argument(_state: State, call: Invocation) -> Value:
    return call.argument(0, default=UNKNOWN)


def harmless(_state: State, _call: Invocation) -> Value:
    """Stands for a method that changes nothing, and whose result is not followed."""
    return UNKNOWN


def constant(value: Value) -> Builtin:
    return lambda _state, _call: value


def on_argument(method: Builtin) -> Builtin:
    """Makes a function of a method."""
    return lambda state, call: method(
        state, Invocation(call.node, call.arguments[1:], owner=call.argument(0))
    )


def dump_json(state: State, call: Invocation) -> Value:
    value = call.argument(0)
    return EVENT_TEXT if value == Input() else to_json(state, value)


def as_text(state: State, call: Invocation) -> Value:
    return state.map(call.owner, lambda each: each if _is_raw(each) else text(state, each))


def strip(state: State, call: Invocation) -> Value:
    def stripped(value: Value) -> Value:
        if isinstance(value, str) and not call.arguments:
            return with_pasted(value.strip(), pasted_in(value))
        return value if _is_raw(value) else UNKNOWN

    return state.map(call.owner, stripped)


def reword(state: State, call: Invocation) -> Value:
    """Stands for a change of case or a cut, after which the words are still there to be read."""
    if isinstance(content := state.content(call.owner), Items):
        return state.new(Items(content.values, is_exact=False))
    if argument := effects.argument_in(state, call.owner):
        return argument
    is_text = any(isinstance(each, str | Input) for each in state.values(call.owner))
    return blend([text(state, call.owner)]) if is_text else UNKNOWN


def replace_text(state: State, call: Invocation) -> Value:
    """The replacement may be what escapes the text, so nothing counts as pasted after it."""
    if call.owner is EVENT_TEXT:
        return EVENT_TEXT
    return str(blend([call.owner])) if isinstance(call.owner, str) else NotImplemented


def text_test(check: Callable[[str, str], bool]) -> Builtin:
    def method(state: State, call: Invocation) -> Value:
        texts = (call.owner, call.argument(0))
        effects.note_search(state, *texts)
        return check(*texts) if all(isinstance(each, str) and is_literal(each) for each in texts) else UNKNOWN

    return method


def _is_raw(value: Value) -> bool:
    return value is EVENT_TEXT or isinstance(value, Input | Drained | Argument)


def contains(state: State, call: Invocation) -> Value:
    return operators.contains(state, call.node, call.owner, call.argument(0))


def join(state: State, collection: Value, separator: Value) -> Value:
    items = items_of(state, collection)
    if collected := collected_input(state, items.values):
        return collected
    if items.is_exact:
        return concatenate(state, items.values, text(state, separator))
    return blend([text(state, each) for each in items.values])


def join_call(state: State, call: Invocation, collection: Value, separator: Value) -> Value:
    """Like `join`, where the words of the command line make one argument."""
    if isinstance(collection, Arguments) and collection.first <= 0:
        return Argument(state.place(call.node))
    return join(state, collection, separator)


def append(state: State, call: Invocation) -> Value:
    return _add(state, call.owner, Items(tuple(call.arguments), HOLE not in call.keywords))


def extend(state: State, call: Invocation) -> Value:
    return _add(state, call.owner, items_of(state, call.argument(0)))


def insert(state: State, call: Invocation) -> Value:
    return _add(state, call.owner, Items(tuple(call.arguments[-1:]), is_exact=False))


def _add(state: State, owner: Value, added: Items) -> Value:
    lists = [each for each in state.values(owner) if isinstance(state.content(each), Items)]
    for each in lists:
        old = state.content(each)
        values = (*old.values, *added.values)
        is_exact = old.is_exact and added.is_exact and each is owner and len(values) <= MAX_MEMBERS
        state.store[each] = Items(values[:MAX_MEMBERS], is_exact)
    return UNKNOWN if lists else NotImplemented


def copy_list(state: State, call: Invocation) -> Value:
    return state.new(items_of(state, call.arguments[0]) if call.arguments else Items())


def reorder(state: State, call: Invocation) -> Value:
    content = state.content(call.owner)
    if not isinstance(content, Items):
        return NotImplemented
    state.store[call.owner] = Items(content.values, is_exact=False)
    return call.owner


def update(state: State, call: Invocation) -> Value:
    for owner in state.values(call.owner):
        content = state.content(owner)
        if isinstance(owner, Input):
            added = overlaid(state, call.keywords, call.argument(0))
            state.added_keys.update(added)
        elif isinstance(content, dict):
            for each in call.arguments:
                content = overlaid(state, content, each)
            state.store[owner] = {**content, **call.keywords}
    return call.owner


def each_entry(pick: Callable[[State, str, Value], Value]) -> Builtin:
    """Makes a method that lists something for each member of an object."""

    def method(state: State, call: Invocation) -> Value:
        content = state.content(call.owner)
        if not isinstance(content, dict):
            return UNKNOWN
        return state.new(Items(tuple(pick(state, *entry) for entry in content.items()), is_exact=False))

    return method


keys = each_entry(lambda _state, key, _value: key)
values = each_entry(lambda _state, _key, value: value)
pairs = each_entry(lambda state, key, value: state.new(Items((key, value))))


def _visit(state: State, call: Invocation) -> tuple[Items, list[Value]]:
    """Calls the first argument as a loop over the owner would."""
    items, results = items_of(state, call.owner), []

    def run() -> Value:
        given = Invocation(call.node, [any_item(state, items), UNKNOWN, UNKNOWN])
        results.append(invoke(state, call.argument(0), given))

    if items != Items():
        maybe(
            state, re.split(r"\.\w+\((?=[^.]*(?:=>|function))", state.excerpt(call.node))[0], run, loop=True
        )
    return items, results


def map_items(state: State, call: Invocation) -> Value:
    return state.new(Items(tuple(_visit(state, call)[1]), is_exact=False))


def filter_items(state: State, call: Invocation) -> Value:
    return state.new(Items(_visit(state, call)[0].values, is_exact=False))


def find_item(state: State, call: Invocation) -> Value:
    return operators.one_of(state, any_item(state, _visit(state, call)[0]), ABSENT)


def visit_items(state: State, call: Invocation) -> Value:
    _visit(state, call)
    return UNKNOWN


def _path(change: Callable[..., str], state: State, call: Invocation) -> Value:
    def changed(last: Value) -> Value:
        parts = [*call.arguments[:-1], last]
        return (
            change(*parts) if all(isinstance(each, str) and is_literal(each) for each in parts) else UNKNOWN
        )

    return state.map(call.arguments[-1], changed) if call.arguments else UNKNOWN


def path_function(change: Callable[..., str]) -> Builtin:
    return partial(_path, change)


join_paths = path_function(lambda *parts: os.path.normpath(os.path.join(*parts)))
parent_path = path_function(lambda path, *_: os.path.dirname(path))


def each_of(names: str, builtin: Builtin) -> dict[str, Builtin]:
    """Table rows for several names that do the same."""
    return dict.fromkeys(names.split(), builtin)


def print_unseen(state: State, _call: Invocation) -> Value:
    state.behaviour.prints_unseen = True
    return UNKNOWN


def working_folder(state: State, _call: Invocation) -> Value:
    return str(cwd) if (cwd := state.surroundings.start.cwd) else UNKNOWN


def hand_over(state: State, _call: Invocation) -> Value:
    state.lose_sight("another program")
    return UNKNOWN


def replace_process(state: State, call: Invocation) -> Value:
    effects.note_handover(state, call, text(state, call.argument(0)))
    return hand_over(state, call)
