"""What the calls of the standard libraries of node, Bun and Deno do."""

import json
import os
import re
import shlex
from contextlib import suppress
from typing import Any

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.evaluator import effects, methods
from hook_lsp.scripts.evaluator.calls import call_later, call_on_mishap, invoke, run_callbacks
from hook_lsp.scripts.evaluator.control import hand_to_handler
from hook_lsp.scripts.evaluator.members import any_item, items_of, member
from hook_lsp.scripts.evaluator.methods import constant, each_of, on_argument
from hook_lsp.scripts.evaluator.operators import formatted
from hook_lsp.scripts.evaluator.state import Builtin, Invocation, Library, State
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    ENVIRONMENT,
    EVENT_TEXT,
    STDERR,
    STDIN,
    STDOUT,
    Arguments,
    Closure,
    Items,
    Named,
    Native,
    Option,
    Value,
)
from hook_lsp.scripts.facts import Stream
from hook_lsp.scripts.languages.javascript.modules import load, require
from hook_lsp.scripts.templates import HOLE

_FILES: dict[Value, Named] = {0: STDIN, 1: STDOUT, 2: STDERR, STDIN: STDIN, STDOUT: STDOUT, STDERR: STDERR}
_FILES |= {"/dev/stdin": STDIN, "/dev/fd/0": STDIN, "/dev/stdout": STDOUT, "/dev/stderr": STDERR}
_GLOBAL = re.compile(r"[A-Z]\w*|(?:parse|is|set|clear|encode|decode|un)\w+|fetch|atob|btoa")
_SETS_CODE = Regex(r"\.exitCode *=(?!=)|\.exit\(")
_DATA, _END, _SOON = range(3)


def _stream(state: State, value: Value) -> Value:
    return next((_FILES[each] for each in state.values(value) if each in _FILES), None)


def _console(target: Named) -> Builtin:
    def log(state: State, call: Invocation) -> Value:
        first, parts = call.argument(0), call.arguments
        if parts[1:] and isinstance(first, str) and re.search(r"%[sdjo]", first):
            parts = [formatted(state, first, tuple(parts[1:]))]
        effects.write(state, call.node, target, [*parts, UNKNOWN] if HOLE in call.keywords else parts)
        return ABSENT

    return log


def _write(state: State, call: Invocation) -> Value:
    if {STDOUT, STDERR}.intersection(state.values(call.owner)):
        effects.write(state, call.node, call.owner, call.arguments[:1])
        if call.arguments[1:] and isinstance(call.arguments[-1], Closure | Native):
            call_later(state, _SOON, call.arguments[-1], Invocation(call.node, []))
    return UNKNOWN


def _write_file(state: State, call: Invocation) -> Value:
    effects.note_terminal(state, call)
    effects.write(state, call.node, _stream(state, call.argument(0)), call.arguments[1:2])
    return UNKNOWN


def _read_file(state: State, call: Invocation) -> Value:
    is_stdin = _stream(state, call.argument(0)) == STDIN
    content = effects.read_all(state, call) if is_stdin else UNKNOWN
    if call.arguments and isinstance(call.arguments[-1], Closure):
        call_later(state, _END, call.arguments[-1], Invocation(call.node, [UNKNOWN, content]))
    return content


def _read_some(state: State, call: Invocation) -> Value:
    state.behaviour.reads_stdin |= _stream(state, call.argument(0)) == STDIN
    return UNKNOWN


def _open(state: State, call: Invocation) -> Value:
    options = state.content(call.argument(0))
    given = options.get("input") if isinstance(options, dict) else call.argument(0)
    return _stream(state, given) or UNKNOWN


def _consume(*, parses: bool) -> Builtin:
    def consume(state: State, call: Invocation) -> Value:
        if call.owner != STDIN:
            return UNKNOWN
        content = effects.read_some(state)
        return effects.parse_json(state, Invocation(call.node, [content])) if parses else content

    return consume


def _listen(state: State, call: Invocation) -> Value:
    name, listener = call.argument(0), call.argument(1)
    if call.owner != STDIN and call.owner != Named("process"):
        return NotImplemented
    if call.owner == STDIN and name in ("data", "line", "readable"):
        call_later(state, _DATA, listener, Invocation(call.node, [effects.read_chunk(state, call.node)]))
    elif call.owner == STDIN and name in ("end", "close"):
        call_later(state, _END, listener, Invocation(call.node, []))
        call_later(state, _DATA, Native(lambda _: effects.read_all(state, call)), call)
    else:
        if name == "exit" and isinstance(listener, Closure):
            state.may_change_code |= bool(
                _SETS_CODE.search(listener.scope.source.excerpt(listener.node.span))
            )
        call_on_mishap(state, listener, Invocation(call.node, [UNKNOWN]))
    return call.owner


def _exit(state: State, call: Invocation) -> Value:
    code, planned = call.argument(0), state.store[effects.EXIT_CODE]
    if code == 0 and planned is not ABSENT:
        state.behaviour.caught += [each for each in effects.endings(state, call.node, planned) if each.code]
    effects.leave(state, call.node, planned if code is ABSENT else code)


def _promise(state: State, call: Invocation) -> Value:
    """A promise is taken for the value that it comes to."""
    results: list[Option] = []
    first = len(state.callbacks)

    def resolve(arguments: list[Value]) -> Value:
        results.append(
            Option(state.narrowed(arguments[0]) if arguments else ABSENT, (state.choice(results),))
        )

    def reject(arguments: list[Value]) -> Value:
        hand_to_handler(state, arguments[0] if arguments else UNKNOWN)

    invoke(state, call.argument(0), Invocation(call.node, [Native(resolve), Native(reject)]))
    awaits_input = any(each.turn == _END for each in state.callbacks[first:])
    run_callbacks(state, 0 if awaits_input else first)
    return state.either(results) if results else UNKNOWN


def _then(state: State, call: Invocation) -> Value:
    run_callbacks(state)
    return invoke(state, call.argument(0), Invocation(call.node, [call.owner]))


def _finally(state: State, call: Invocation) -> Value:
    _then(state, call)
    return call.owner


def _race(state: State, call: Invocation) -> Value:
    values = items_of(state, call.argument(0)).values
    return any_item(state, Items(tuple(each for each in values if each is not UNKNOWN)))


def _timer(state: State, call: Invocation) -> Value:
    delay, given = call.argument(1), Invocation(call.node, call.arguments[2:])
    if delay is ABSENT or (isinstance(delay, int) and delay <= 10):
        call_later(state, _SOON, call.argument(0), given)
    else:
        call_on_mishap(state, call.argument(0), given)
    return UNKNOWN


def _start(*, has_list: bool, default: tuple[Value, Value, Value]) -> Builtin:
    def start(state: State, call: Invocation) -> Value:
        command, options = call.argument(0), state.content(call.arguments[-1] if call.arguments else None)
        argv = [command, *items_of(state, call.argument(1)).values] if has_list else [UNKNOWN]
        if isinstance(state.content(command), Items):
            argv = list(state.content(command).values)
        elif isinstance(command, str) and not has_list:
            with suppress(ValueError):
                argv = [*shlex.split(command)]
        options = options if isinstance(options, dict) else {}
        stdio = options.get("stdio", UNKNOWN if HOLE in options else ABSENT)
        modes = default if stdio is ABSENT else (*items_of(state, stdio).values, *default)[:3]
        modes = (stdio,) * 3 if isinstance(stdio, str) or stdio is UNKNOWN else modes
        modes = tuple(
            options.get(name, mode) for name, mode in zip(("stdin", "stdout", "stderr"), modes, strict=True)
        )
        shared = [each in ("inherit", UNKNOWN) or _stream(state, each) is not None for each in modes]
        streams: tuple[Stream | None, Stream | None] = (
            "stdout" if shared[1] else None,
            "stderr" if shared[2] else None,
        )
        for each in call.arguments:
            if isinstance(each, Closure):
                call_later(state, _SOON, each, Invocation(call.node, [], {HOLE: UNKNOWN}))
        given = options.get("input", STDIN if shared[0] else None)
        return effects.start(state, call.node, argv, streams, given, options.get("cwd"))

    return start


def _collection(state: State, call: Invocation) -> Value:
    return methods.copy_list(state, call) if not call.arguments[1:] else UNKNOWN


def _concat(state: State, call: Invocation) -> Value:
    return methods.join(state, call.argument(0), "")


def _slice(state: State, call: Invocation) -> Value:
    if isinstance(call.owner, Arguments) and isinstance(start := call.argument(0), int):
        return Arguments(call.owner.first - start)
    return EVENT_TEXT if call.owner is EVENT_TEXT else methods.reword(state, call)


def _match(state: State, call: Invocation) -> Value:
    """A regular expression has no value, so its source stands for it."""
    effects.note_pattern(state, call.node, state.excerpt(call.node).rpartition(".match(")[2], call.owner)
    return NotImplemented


def _test(state: State, call: Invocation) -> Value:
    effects.note_search(state, call.argument(0), state.excerpt(call.node))
    return UNKNOWN


def _url(state: State, call: Invocation) -> Value:
    base = methods.parent_path(state, Invocation(call.node, [call.argument(1)]))
    base = base.removeprefix("file://") if isinstance(base, str) else base
    return methods.join_paths(state, Invocation(call.node, [base, call.argument(0)]))


def _get_variable(state: State, call: Invocation) -> Value:
    return member(state, call.node, ENVIRONMENT, call.argument(0))


def _show(data: Any) -> str:
    """As `console.log` does, which leaves keys unquoted."""
    if isinstance(data, dict):
        return f"{{ {', '.join(f'{key}: {_show(value)}' for key, value in data.items())} }}" if data else "{}"
    return (
        repr(data)
        if isinstance(data, str)
        else HOLE
        if data is UNKNOWN or isinstance(data, list)
        else json.dumps(data)
    )


_PIPES = ("pipe", "pipe", "pipe")
_FUNCTIONS: dict[str, Builtin] = {
    "JSON.parse": effects.parse_json,
    "JSON.stringify": methods.dump_json,
    "Promise": _promise,
    "Object.assign": on_argument(methods.update),
    "Object.keys": on_argument(methods.keys),
    "Object.values": on_argument(methods.values),
    "Object.entries": on_argument(methods.pairs),
    "String": on_argument(methods.as_text),
    "Buffer.concat": _concat,
    "URL": _url,
    "events.once": lambda state, _call: run_callbacks(state),
    "path.join": methods.path_function(lambda *parts: os.path.normpath("/".join(parts))),
    "path.dirname": methods.parent_path,
    "process.cwd": methods.working_folder,
    "process.loadEnvFile": effects.set_variables,
    "module.createRequire": constant(Named("require")),
    "<environment>.get": _get_variable,
    "<stdin>.getReader": constant(STDIN),
    "<stdin>.read": effects.read_some,
    "fs.readSync": _read_some,
    "url.fileURLToPath": methods.path_function(lambda url, *_: url.removeprefix("file://")),
    "child_process.execSync": _start(has_list=False, default=("pipe", "pipe", "inherit")),
    "child_process.execFileSync": _start(has_list=True, default=("pipe", "pipe", "inherit")),
    "child_process.exec": _start(has_list=False, default=_PIPES),
    **each_of(
        "child_process.spawn child_process.spawnSync child_process.execFile",
        _start(has_list=True, default=_PIPES),
    ),
    **each_of("Bun.spawn Bun.spawnSync", _start(has_list=True, default=("pipe", "pipe", "inherit"))),
    **each_of("require <import>", require),
    **each_of("console.log console.info console.debug", _console(STDOUT)),
    **each_of("console.error console.warn", _console(STDERR)),
    **each_of("console.table console.dir console.trace Bun.$ Deno.Command", methods.print_unseen),
    **each_of("eval Function child_process.fork", methods.hand_over),
    **each_of("fs.writeSync fs.writeFileSync fs.appendFileSync Bun.write", _write_file),
    **each_of(
        "fs.readFileSync fs.readFile fs.promises.readFile Deno.readTextFile Deno.readTextFileSync", _read_file
    ),
    **each_of("readline.createInterface readline.promises.createInterface fs.createReadStream", _open),
    **each_of("Bun.file Response", _open),
    **each_of(
        "stream.consumers.text stream.consumers.buffer Bun.readableStreamToText",
        on_argument(_consume(parses=False)),
    ),
    **each_of("stream.consumers.json Bun.readableStreamToJSON", on_argument(_consume(parses=True))),
    **each_of("<stdin>.stream <stdin>.setEncoding <stdin>.resume <stdin>.pipeThrough", constant(STDIN)),
    **each_of("process.exit Deno.exit", _exit),
    **each_of("process.exitCode= Deno.exitCode=", effects.set_exit_code),
    **each_of("console.log= console.error= <stdout>.write= <stderr>.write=", effects.redirect),
    **each_of("Promise.race Promise.any", _race),
    **each_of(
        "Promise.resolve Promise.all Object.freeze Buffer.from structuredClone", methods.first_argument
    ),
    **each_of("url.pathToFileURL", methods.first_argument),
    **each_of("Set Array.from Array.fromAsync", _collection),
    **each_of("setTimeout setImmediate process.nextTick queueMicrotask", _timer),
    **each_of("path.resolve path.normalize fs.realpathSync", methods.join_paths),
}
_METHODS: dict[str, Builtin] = {
    "then": _then,
    "finally": _finally,
    "json": _consume(parses=True),
    "join": lambda state, call: methods.join_call(state, call, call.owner, call.argument(0, default=",")),
    "unshift": methods.insert,
    "map": methods.map_items,
    "filter": methods.filter_items,
    "find": methods.find_item,
    "startsWith": methods.text_test(str.startswith),
    "endsWith": methods.text_test(str.endswith),
    "toString": methods.as_text,
    "match": _match,
    "test": _test,
    ".href": methods.same,
    ".pathname": methods.same,
    **each_of("text arrayBuffer bytes toArray", _consume(parses=False)),
    **each_of("encode decode", methods.first_argument),
    **each_of("write writeSync end", _write),
    **each_of("on once addListener", _listen),
    **each_of("push add", methods.append),
    **each_of("includes has", methods.contains),
    **each_of("forEach some every findIndex", methods.visit_items),
    **each_of("sort reverse", methods.reorder),
    **each_of("trim trimStart trimEnd", methods.strip),
    **each_of("slice substring substr", _slice),
    **each_of("toLowerCase toUpperCase padEnd padStart", methods.reword),
    **each_of("replace replaceAll", methods.replace_text),
    **each_of("indexOf hasOwnProperty", methods.harmless),
}

JAVASCRIPT = Library(
    constants={
        **dict.fromkeys(
            ("process.stdin", "Bun.stdin", "Deno.stdin", "<stdin>.readable", "<stdin>.fd"), STDIN
        ),
        **dict.fromkeys(("process.stdout", "Bun.stdout", "Deno.stdout", "<stdout>.fd"), STDOUT),
        **dict.fromkeys(("process.stderr", "Bun.stderr", "Deno.stderr", "<stderr>.fd"), STDERR),
        **dict.fromkeys(("process.env", "Bun.env", "Deno.env"), ENVIRONMENT),
        **dict.fromkeys(("process.argv", "Bun.argv"), Arguments(2)),
        "<stdin>.isTTY": False,
        "Deno.args": Arguments(0),
        "process.execPath": "node",
        "globalThis.process": Named("process"),
    },
    functions=_FUNCTIONS,
    methods=_METHODS,
    load=load,
    show=_show,
    nothing=ABSENT,
    empty_is_false=False,
    rescues=("uncaughtException", "unhandledRejection", ".catch("),
    constructor="constructor",
    is_built_in=lambda name: bool(_GLOBAL.fullmatch(name)),
)
