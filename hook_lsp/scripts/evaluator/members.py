"""Objects and lists: making them, reading their members, and assigning."""

from collections.abc import Callable, Sequence

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import effects
from hook_lsp.scripts.evaluator.forks import merged
from hook_lsp.scripts.evaluator.state import MAX_MEMBERS, MAX_OPTIONS, Invocation, State
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    ENVIRONMENT,
    EVENT_TEXT,
    STDIN,
    Argument,
    Arguments,
    Child,
    Choice,
    Closure,
    Failure,
    Items,
    Named,
    Option,
    Scope,
    Special,
    Value,
    is_literal,
)
from hook_lsp.scripts.facts import Comparison, Input
from hook_lsp.scripts.templates import HOLE

_EVENT_FIELD = Regex(
    r"(?i)_?(?:file_?(?:path|name)?|tool_?(?:name|input|args)?|bash_?command|command|cmd|(?:user_?)?prompt)"
)


def make_object(state: State, node: tree.Object) -> Value:
    return state.new(entries(state, node.entries))


def entries(state: State, given: Sequence[tuple[tree.Node | None, tree.Node]]) -> dict[str, Value]:
    content: dict[str, Value] = {}
    for key, value in given:
        if key is None:
            content = overlaid(state, content, state.value(value))
        else:
            name = _key(state.value(key))
            if isinstance(value, tree.Function):
                state.method_names.add(name)
            content[name if len(content) < MAX_MEMBERS else HOLE] = state.value(value)
    return content


def overlaid(state: State, content: dict[str, Value], other: Value) -> dict[str, Value]:
    """`content` with the members of the object `other` put over its own."""
    results = []
    for value, choices in state.options(other):
        added = {} if state.truth(value) is False else state.content(value)
        if not isinstance(added, dict) or HOLE in added:
            added = {**(added if isinstance(added, dict) else {}), HOLE: UNKNOWN}
        results.append(Option({**content, **added}, choices))
    result = merged(state, results)
    return result if isinstance(result, dict) else {HOLE: UNKNOWN}


def make_array(state: State, node: tree.Array) -> Value:
    return state.new(listed(state, node.items))


def listed(state: State, nodes: Sequence[tree.Node]) -> Items:
    values: list[Value] = []
    is_exact = True
    for node in nodes:
        if isinstance(node, tree.Spread):
            items = items_of(state, state.value(node.value))
            values += items.values[:MAX_MEMBERS]
            is_exact &= items.is_exact
        else:
            values.append(state.value(node))
    return Items(tuple(values), is_exact)


def items_of(state: State, value: Value) -> Items:
    """What a loop over the value goes through."""
    found = []
    for each in state.values(value):
        content = state.content(each)
        if each == STDIN or each is EVENT_TEXT:
            content = Items((effects.read_some(state),), is_exact=False)
        elif isinstance(content, dict):
            content = Items(tuple(content), is_exact=False)
        found.append(Option(content if isinstance(content, Items) else Items((UNKNOWN,), is_exact=False)))
    items: Items = merged(state, found)
    return items


def any_item(state: State, items: Items) -> Value:
    fork = object()
    return state.either(Option(each, (Choice(fork, ()),)) for each in items.values[: MAX_OPTIONS + 1])


def read_member(state: State, node: tree.Member) -> Value:
    owner, key = state.value(node.owner), state.value(node.key)
    if node.is_attribute:
        owner = state.map(owner, lambda each: UNKNOWN if isinstance(each, Input) else each)
    value = member(state, node, owner, key)
    if node.is_attribute and value is ABSENT:
        return UNKNOWN
    return value


def member(state: State, node: tree.Node, owner: Value, key: Value) -> Value:
    """Records a read where the owner is the event or a part of it."""
    names = [each for each in state.values(key) if isinstance(each, str) and each != "length"]
    paths = [(*each.path, name) for each in state.values(owner) if isinstance(each, Input) for name in names]
    if paths:
        state.flow.read(state.place(node), *paths[:MAX_OPTIONS])
    return state.map(owner, lambda each: state.map(key, lambda name: _member(state, node, each, name)))


def _member(state: State, node: tree.Node, owner: Value, key: Value) -> Value:
    content = state.content(owner)
    if isinstance(content, dict):
        if isinstance(key, Input) and content and all(isinstance(each, Closure) for each in content.values()):
            comparison = Comparison(state.place(node), state.flow.conditions, key.path, tuple(content))
            state.behaviour.comparisons.append(comparison)
        if not is_literal(key):
            return _any_member(state, node, content)
        return content.get(_key(key), UNKNOWN if HOLE in content else ABSENT)
    if isinstance(content, Items):
        if key == "length":
            return len(content.values) if content.is_exact else UNKNOWN
        if content.is_exact and isinstance(key, int) and 0 <= key < len(content.values):
            return content.values[key]
        return state.either([Option(any_item(state, content)), Option(UNKNOWN)])
    if isinstance(owner, Arguments) and isinstance(key, int):
        return _argument(state, node, key - owner.first)
    if owner is None or owner is ABSENT:
        return ABSENT
    return _property(state, node, owner, key) if isinstance(key, str) and is_literal(key) else UNKNOWN


def _argument(state: State, node: tree.Node, index: int) -> Value:
    path = state.surroundings.start.path
    return Argument(state.place(node)) if index >= 0 else str(path) if path and index == -1 else UNKNOWN


def _property(state: State, node: tree.Node, owner: Value, key: str) -> Value:
    match owner:
        case Input() if key != "length":
            return Input((*owner.path, key))
        case Named() if owner == ENVIRONMENT:
            # Where a missing key is an error, a plain lookup counts on the variable.
            return effects.look_up(state, node, key, None, optional=state.library.nothing is ABSENT)
        case Named():
            return state.named(f"{owner.name}.{key}", owner.is_foreign)
        case Special.EVENT_TEXT if key == "value":  # of a chunk from a stream's reader
            return owner
        case Scope():
            return state.store.get((owner, key), UNKNOWN)
        case Failure() if key in ("message", "stack"):
            return owner.message
        case Child() if key in ("returncode", "status", "exitCode"):
            return owner
        case str() if getter := state.library.methods.get(f".{key}"):
            return getter(state, Invocation(node, [], owner=owner))
    return UNKNOWN


def _any_member(state: State, node: tree.Node, content: dict[str, Value]) -> Value:
    """A lookup in a table, where each member comes with the key that selects it."""
    fork, subject = object(), state.excerpt(node.key if isinstance(node, tree.Member) else node)
    options = [
        Option(value, (Choice(fork, (state.flow.condition(f'{subject} == "{key}"', True),)),))
        for key, value in list(content.items())[:MAX_OPTIONS]
    ]
    # A key that is not there has a choice of its own, so that ruling it out leaves the other keys.
    other = Option(UNKNOWN if len(content) > MAX_OPTIONS else ABSENT, (Choice(fork, ()),))
    return state.either([*options, other])


def assignment(state: State, node: tree.Assign) -> Value:
    value = state.value(node.value)
    if not state.flow.ended:
        assign(state, node.target, value, node.binding, state.excerpt(node.value), node)
    return value


def assign(
    state: State,
    target: tree.Node,
    value: Value,
    binding: tree.Binding,
    origin: str,
    statement: tree.Node | None = None,
) -> None:
    """`origin` is the source of the value."""
    match target:
        case tree.Name():
            if _EVENT_FIELD.fullmatch(target.name) and (argument := effects.argument_in(state, value)):
                effects.report_argument(state, argument)
            state.bind(target.name, state.narrowed(value), binding)
            state.flow.note_origin(target.name, origin)
        case tree.Default():
            given = or_default(state, value, lambda: state.value(target.value))
            assign(state, target.target, given, binding, origin)
        case tree.Member():
            owner, key = state.value(target.owner), state.value(target.key)
            set_member(state, statement or target, owner, key, value)
        case tree.Object():
            for name, inner in target.entries:
                part = member(state, name, value, state.value(name)) if name else UNKNOWN
                assign(state, inner, part, binding, f"{origin}.{state.excerpt(name)}" if name else origin)
        case tree.Array():
            is_placed = True
            for index, inner in enumerate(target.items):
                is_placed &= not isinstance(inner, tree.Spread)
                assign(
                    state,
                    inner,
                    member(state, inner, value, index) if is_placed else UNKNOWN,
                    binding,
                    origin,
                )
        case tree.Spread():
            assign(state, target.value, value, binding, origin)


def or_default(state: State, value: Value, default: Callable[[], Value]) -> Value:
    return state.map(value, lambda each: default() if each is ABSENT else each)


def set_member(state: State, node: tree.Node, owner: Value, key: Value, value: Value) -> None:
    name, owners = _key(state.narrowed(key)), state.values(owner)
    for each in owners:
        content = state.content(each)
        if isinstance(content, dict):
            state.store[each] = {**content, name if len(content) < MAX_MEMBERS else HOLE: value}
        elif isinstance(content, Items):
            state.store[each] = Items((*content.values[:MAX_MEMBERS], value), is_exact=False)
        elif isinstance(each, Input):
            state.added_keys.add(name)
        elif each == ENVIRONMENT:
            state.settled_variables.add(name)
        elif isinstance(each, Scope):
            state.store[each, name] = value
        elif isinstance(each, Named) and (setter := state.library.functions.get(f"{each.name}.{name}=")):
            setter(state, Invocation(node, [value]))
        else:
            state.forget(value)


def _key(value: Value) -> str:
    return str(value) if isinstance(value, str | int) and is_literal(value) else HOLE
