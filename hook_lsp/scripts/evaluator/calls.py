"""Calls of the program's own functions, of the library, and of code that cannot be read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeGuard

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator import effects
from hook_lsp.scripts.evaluator.forks import HANDLER, Fork, close_frame, maybe
from hook_lsp.scripts.evaluator.members import assign, entries, listed, member, overlaid
from hook_lsp.scripts.evaluator.state import Callback, Frame, Invocation, State
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    STDERR,
    STDIN,
    STDOUT,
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
    Value,
    is_event,
)
from hook_lsp.scripts.templates import HOLE

_MAX_DEPTH = 10
_IDLE_STEPS = 3_000
"""A function that has taken so many steps without yielding a fact is not followed again."""
_ERRORS = ("Error", "Exception")
_IS_CLASS, _IS_ERROR = "<class>", "<error>"


def make_function(state: State, node: tree.Function) -> Value:
    closure = state.closures[node] = Closure(node, state.scope)
    return closure


def make_class(state: State, node: tree.Class) -> Value:
    """A class is an object whose members each instance starts with."""
    base = state.value(node.base) if node.base else None
    content = {**overlaid(state, {}, base), **entries(state, node.members.entries)}
    if node.base:  # its constructor may add members
        content[HOLE] = UNKNOWN
    if _is_error(base):
        content[_IS_ERROR] = base.name
    elif _IS_ERROR in content:
        content[_IS_ERROR] = UNKNOWN
    return state.new({**content, _IS_CLASS: ABSENT})


def _members(state: State, value: Value) -> dict[str, Value]:
    return content if isinstance(content := state.content(value), dict) else {}


def call(state: State, node: tree.Call) -> Value:
    callee = node.callee
    is_method = isinstance(callee, tree.Member)
    owner = state.narrowed(state.value(callee.owner if isinstance(callee, tree.Member) else callee))
    key = state.value(callee.key) if isinstance(callee, tree.Member) else None
    given = listed(state, node.arguments)
    keywords = entries(state, node.keywords)
    if state.flow.ended:
        return UNKNOWN
    if not given.is_exact:
        keywords[HOLE] = UNKNOWN
    invocation = Invocation(node, [state.narrowed(each) for each in given.values], keywords)
    if is_method:
        return _call_method(state, callee, key, replace(invocation, owner=owner))
    result = invoke(state, owner, invocation)
    return UNKNOWN if node.is_new and result is ABSENT else result


def _call_method(state: State, callee: tree.Node, key: Value, call: Invocation) -> Value:
    owner, name = call.owner, key if isinstance(key, str) else HOLE
    owners = state.values(owner)
    if isinstance(owner, Drained) and name in ("includes", "match", "startswith", "startsWith"):
        effects.report_drained(state, owner)
    is_own = any(
        isinstance(each, Scope) or name in _members(state, each) or (name == HOLE and _members(state, each))
        for each in owners
    )
    if isinstance(owner, Named):
        function = Named(f"{owner.name}.{name}", owner.is_foreign)
        if function.name in state.library.functions or name not in state.library.methods or owner.is_foreign:
            return invoke(state, function, call)
    if is_own:
        return invoke(state, member(state, callee, owner, key), call)
    if (method := state.library.methods.get(name)) and (result := method(state, call)) is not NotImplemented:
        return result
    if name in state.method_names or any(isinstance(each, Named) and each.is_foreign for each in owners):
        state.lose_sight(state.excerpt(callee))
    state.forget(owner, *call.arguments, *call.keywords.values())
    return _call_unknown(state, call)


def invoke(state: State, function: Value, call: Invocation) -> Value:
    match state.narrowed(function):
        case Closure() as closure if closure.node.is_cached and not (call.arguments or call.keywords):
            if closure not in state.store:
                state.store[closure] = _enter(state, closure, call)
            return state.store[closure]
        case Closure() as closure:
            return _enter(state, closure, call)
        case Native() as native:
            return native.call(call.arguments)
        case Either() as several:
            return _invoke_one_of(state, several, call)
        case Named() as named:
            return _call_library(state, named, call)
        case Ref() as ref if _IS_CLASS in _members(state, ref):
            return _instantiate(state, ref, call)
    if function is not None and function is not ABSENT:
        state.flow.streams |= {"stderr"}  # it may be a wrapper around the function that prints there
        state.lose_sight(state.excerpt(call.node.callee if isinstance(call.node, tree.Call) else call.node))
        state.forget(*call.arguments, *call.keywords.values())
    return UNKNOWN


def _invoke_one_of(state: State, functions: Either, call: Invocation) -> Value:
    fork = Fork(state)
    for function, choices in functions.options:
        conditions = [each for choice in reversed(choices) for each in choice.conditions[-1:]]
        test, holds = (conditions[-1].source, conditions[-1].holds) if conditions else ("", None)
        others = [each.choices for each in functions.options if each.choices and each.choices != choices]
        fork.take(test, holds, partial(invoke, state, function, call), others)
    return fork.close()


def _call_library(state: State, function: Named, call: Invocation) -> Value:
    if builtin := state.library.functions.get(function.name):
        return builtin(state, call)
    if _is_error(function):
        return Failure(call.argument(0, default=UNKNOWN), (function.name, *_ERRORS))
    if not function.is_foreign and ("." in function.name or state.library.is_built_in(function.name)):
        return _call_unknown(state, call)
    state.lose_sight(function.name.partition(".")[0] or function.name)
    given = (value for each in (*call.arguments, *call.keywords.values()) for value in state.values(each))
    if any(map(is_event, given)):
        effects.note_handover(state, call, function.name)
    state.forget(*call.arguments, *call.keywords.values())
    return Named(f"{function.name}()", is_foreign=True)


def _call_unknown(state: State, call: Invocation) -> Value:
    """A function that is handed over may be called, and a stream may be used."""
    for each in (*call.arguments, *call.keywords.values()):
        if isinstance(each, Closure):
            blind = Invocation(call.node, [], {HOLE: UNKNOWN})
            maybe(
                state,
                state.excerpt(call.node).partition("(")[0],
                partial(_enter, state, each, blind),
                loop=True,
            )
        state.behaviour.reads_stdin |= each == STDIN
        state.behaviour.prints_unseen |= each in (STDOUT, STDERR)
    state.behaviour.reads_stdin |= call.owner == STDIN
    state.behaviour.prints_unseen |= call.owner in (STDOUT, STDERR)
    return UNKNOWN


def _is_error(value: Value) -> TypeGuard[Named]:
    return isinstance(value, Named) and value.name.endswith(_ERRORS)


def _instantiate(state: State, class_: Ref, call: Invocation) -> Value:
    content = state.content(class_)
    if _IS_ERROR in content:
        name = state.excerpt(call.node.callee if isinstance(call.node, tree.Call) else call.node)
        # A class that derives from another of the program's may be caught under that one's name.
        message = UNKNOWN if content[_IS_ERROR] is UNKNOWN else call.argument(0, default=UNKNOWN)
        return Failure(message, (name.rpartition(".")[2], content[_IS_ERROR], *_ERRORS))
    if constructor := content.get(state.library.constructor):
        instance = state.new(content)
        invoke(state, constructor, replace(call, owner=instance))
        return instance
    # A record class takes its fields as arguments.
    fields = [key for key, value in content.items() if not isinstance(value, Closure) and key.isidentifier()]
    return state.new({**content, **dict(zip(fields, call.arguments, strict=False)), **call.keywords})


def _enter(state: State, closure: Closure, call: Invocation) -> Value:
    function, flow = closure.node, state.flow
    is_idle = state.costs[function] > _IDLE_STEPS and function not in state.eventful
    is_recursive = any(frame.function is function for frame in state.calls)
    if is_idle or is_recursive or len(state.calls) > _MAX_DEPTH:
        if not (is_idle or is_recursive):
            state.lose_sight("a function that is called too deep")
        state.forget(*call.arguments, *call.keywords.values())
        return UNKNOWN
    nodes = call.node.arguments if isinstance(call.node, tree.Call) else ()
    origins = [state.excerpt(each) for each in nodes if not isinstance(each, tree.Function)]
    steps, facts = flow.steps, _count_facts(state)

    def run() -> None:
        _bind_parameters(state, function, call, origins)
        state.value(function.body)

    mark, first = flow.origins.mark(), len(state.reassigned)
    result = run_frame(state, Scope(closure.scope.source, closure.scope), function, run)
    reassigned = set(state.reassigned[first:])
    for name, origin in flow.origins.undo(mark).items():
        if name in reassigned or name not in flow.origins:  # a local must not hide its caller's
            flow.origins[name] = origin
    state.costs[function] += flow.steps - steps
    if _count_facts(state) != facts:
        state.eventful.add(function)
    return result


def run_frame(state: State, scope: Scope, node: tree.Node, body: Callable[[], Value]) -> Value:
    """Runs the body of a function or a file, and gives what it returns."""
    flow, frame, narrowed = state.flow, Frame(function=node), state.ruled_out.mark()
    outer, loops = state.scope, state.loops
    state.scope, state.loops = scope, []
    state.calls.append(frame)
    with flow.call():
        body()
        if not flow.ended:
            frame.results.append(Option(state.library.nothing, (state.choice(frame),)))
        if frame.results:
            flow.ended = None
    state.calls.pop()
    state.scope, state.loops = outer, loops
    state.ruled_out.undo(narrowed)
    close_frame(state, frame)
    flow.streams = flow.streams.union(*(each.choices[0].streams for each in frame.results))
    return state.either(frame.results)


def _bind_parameters(state: State, function: tree.Function, call: Invocation, origins: list[str]) -> None:
    keywords = dict(call.keywords)
    if function.receiver:
        state.bind(function.receiver, call.owner)
    position = 0
    for parameter in function.parameters:
        target = parameter.target if isinstance(parameter, tree.Default) else parameter
        name = target.name if isinstance(target, tree.Name) else ""
        origin = origins[position] if position < len(origins) else ""
        if isinstance(parameter, tree.Spread):
            value: Value = state.new(Items(tuple(call.arguments[position:]), HOLE not in keywords))
            position = len(call.arguments)
        elif name in keywords:
            value = keywords.pop(name)
        else:
            value = UNKNOWN if HOLE in keywords else call.argument(position)
            position += 1
        assign(state, parameter, value, "block", origin)
    if function.keywords:
        state.bind(function.keywords, state.new(keywords))


def _count_facts(state: State) -> int:
    found = state.behaviour
    return len(found.prints) + len(found.exits) + len(found.reads) + len(found.comparisons)


def call_later(state: State, turn: int, function: Value, call: Invocation) -> None:
    """Callbacks run in the order of their turns."""
    state.callbacks.append(Callback(turn, state.flow.conditions, partial(invoke, state, function, call)))


def call_on_mishap(state: State, function: Value, call: Invocation) -> None:
    """Runs a handler of an error or a timeout, which is no choice that the program makes."""

    def run() -> Value:
        with state.flow.aside():
            maybe(state, HANDLER, partial(invoke, state, function, call))

    state.callbacks.append(Callback(-1, state.flow.conditions, run))


def run_callbacks(state: State, first: int = 0) -> None:
    """Runs the callbacks that have been waiting since there were `first` of them."""
    flow = state.flow
    while (waiting := state.callbacks[first:]) and not flow.ended:
        del state.callbacks[first:]
        for each in sorted(waiting, key=lambda each: each.turn):
            if flow.ended:
                break
            if each.conditions == flow.conditions[: len(each.conditions)]:
                each.call()
            else:
                maybe(state, each.conditions[-1].source, partial(_run_where_it_began, state, each))


def _run_where_it_began(state: State, callback: Callback) -> Value:
    state.flow.conditions = callback.conditions
    return callback.call()
