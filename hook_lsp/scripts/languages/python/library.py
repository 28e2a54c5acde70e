"""What the calls of Python's standard library do."""

import builtins
import os
import shlex
from contextlib import suppress
from string import Formatter
from typing import Any

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.evaluator import effects, methods
from hook_lsp.scripts.evaluator.members import items_of, member, overlaid, set_member
from hook_lsp.scripts.evaluator.methods import each_of
from hook_lsp.scripts.evaluator.operators import fall_back, one_of
from hook_lsp.scripts.evaluator.state import Builtin, Invocation, Library, State
from hook_lsp.scripts.evaluator.texts import concatenate, to_json
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    ENVIRONMENT,
    STDERR,
    STDIN,
    STDOUT,
    Arguments,
    Failure,
    Items,
    Named,
    Value,
    is_literal,
)
from hook_lsp.scripts.facts import Input, Stream
from hook_lsp.scripts.languages.python.modules import extend_search_path, load, never_imported
from hook_lsp.scripts.templates import HOLE

_FILES = {0: STDIN, 1: STDOUT, 2: STDERR, "/dev/stdin": STDIN, "/dev/stdout": STDOUT, "/dev/stderr": STDERR}


def _print(state: State, call: Invocation) -> Value:
    target = call.keywords.get("file", UNKNOWN if HOLE in call.keywords else STDOUT)
    parts = [*call.arguments, UNKNOWN] if HOLE in call.keywords else call.arguments
    effects.write(state, call.node, STDOUT if target is None else target, parts)


def _write(state: State, call: Invocation) -> Value:
    if not {STDOUT, STDERR}.intersection(state.values(call.owner)):
        return UNKNOWN
    effects.write(state, call.node, call.owner, call.arguments[:1])
    return UNKNOWN


def _write_to_descriptor(state: State, call: Invocation) -> Value:
    effects.write(state, call.node, _open(state, call), call.arguments[1:])


def _dump(state: State, call: Invocation) -> Value:
    if (target := call.argument(1, "fp")) is not UNKNOWN:
        effects.write(state, call.node, target, [to_json(state, call.argument(0))])


def _log(state: State, call: Invocation) -> Value:
    """A logger writes its warnings to stderr, unless it is told otherwise."""
    if any(map(state.scope.source.mentions, ("filename", "FileHandler"))):
        state.flow.streams |= {"stderr"}
        state.behaviour.prints_unseen = True
    else:
        effects.write(state, call.node, STDERR, call.arguments[:1])


def _exit(state: State, call: Invocation) -> Value:
    code = call.argument(0)
    if any(isinstance(each, str) for each in state.values(code)):
        effects.write(
            state,
            call.node,
            STDERR,
            [state.either(each for each in state.options(code) if isinstance(each.value, str))],
        )
    effects.leave(state, call.node, state.map(code, lambda each: 1 if isinstance(each, str) else each))


def _read(state: State, call: Invocation) -> Value:
    if call.owner != STDIN:
        return UNKNOWN
    return effects.read_some(state) if call.arguments else effects.read_all(state, call)


def _open(state: State, call: Invocation) -> Value:
    target = call.argument(0)
    effects.note_terminal(state, call)
    return target if target in (STDIN, STDOUT, STDERR) else _FILES.get(target, Named("<file>"))


def _replace_stdin(state: State, call: Invocation) -> Value:
    if call.argument(0) != STDIN:
        state.store[effects.STDIN_IS_READ] = False


def _get(state: State, call: Invocation) -> Value:
    if call.owner == ENVIRONMENT:
        return _getenv(state, call)
    if not any(
        isinstance(each, Input) or isinstance(state.content(each), dict) for each in state.values(call.owner)
    ):
        return UNKNOWN
    default, reads = call.argument(1, default=None), state.behaviour.reads
    value = member(state, call.node, call.owner, call.argument(0))
    if not any(isinstance(each, Input) for each in state.values(default)):
        return state.map(value, lambda each: default if each is ABSENT else each)
    fall_back(state, call.node, max(len(reads) - 2, 0))
    return one_of(state, value, default)


def _getenv(state: State, call: Invocation) -> Value:
    return effects.look_up(state, call.node, call.argument(0), call.argument(1, "default"), optional=True)


def _set_default(state: State, call: Invocation) -> Value:
    key, default = call.argument(0), call.argument(1, default=None)
    old = member(state, call.node, call.owner, key) if call.owner != ENVIRONMENT else UNKNOWN
    value = state.map(old, lambda each: default if each is ABSENT else each)
    set_member(state, call.node, call.owner, key, value)
    return value


def _dict(state: State, call: Invocation) -> Value:
    if isinstance(call.argument(0), Input) and not call.keywords:
        return call.argument(0)
    return state.new({**overlaid(state, {}, call.argument(0)), **call.keywords})


def _format(state: State, call: Invocation) -> Value:
    if not isinstance(call.owner, str):
        return UNKNOWN
    parts, position = [], 0
    with suppress(ValueError):
        for literal, name, _, conversion in Formatter().parse(call.owner):
            parts.append(literal)
            if name is not None:
                index = int(name) if name.isdecimal() else len(call.arguments) if name else position
                parts.append(UNKNOWN if conversion else call.argument(index, name, UNKNOWN))
                position += 1
        return concatenate(state, parts)
    return UNKNOWN


def _enumerate(state: State, call: Invocation) -> Value:
    pairs = (state.new(Items((UNKNOWN, each))) for each in items_of(state, call.argument(0)).values)
    return state.new(Items(tuple(pairs), is_exact=False))


def _parent(state: State, call: Invocation) -> Value:
    return methods.parent_path(state, Invocation(call.node, [call.owner]))


def _parents(state: State, call: Invocation) -> Value:
    folders = [call.owner]
    while is_literal(call.owner) and (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return state.new(Items(tuple(folders[1:]))) if folders[1:] else UNKNOWN


def _start(*, captures: bool) -> Builtin:
    def start(state: State, call: Invocation) -> Value:
        command, options = call.argument(0, "args"), call.keywords
        argv = list(items_of(state, command).values)
        if isinstance(command, str):
            with suppress(ValueError):
                argv = [*shlex.split(command)]
        is_piped = bool(state.truth(options.get("capture_output")))
        stdout: Stream | None = None if captures or is_piped or "stdout" in options else "stdout"
        stderr: Stream | None = None if is_piped or "stderr" in options else "stderr"
        given = options.get("input", options.get("stdin", STDIN))
        return effects.start(state, call.node, argv, (stdout, stderr), given, options.get("cwd"))

    return start


def _show(data: Any) -> str:
    return repr(data).replace(repr(UNKNOWN), "…")


def _search(state: State, call: Invocation) -> Value:
    return effects.note_pattern(state, call.node, call.argument(0), call.argument(1))


def _slice(state: State, call: Invocation) -> Value:
    if isinstance(call.owner, Arguments) and state.excerpt(call.node).endswith("[1:]"):
        return Arguments(call.owner.first - 1)
    return methods.reword(state, call)


_FUNCTIONS: dict[str, Builtin] = {
    "print": _print,
    "os.write": _write_to_descriptor,
    "json.dump": _dump,
    "json.dumps": methods.dump_json,
    "dict": _dict,
    "PermissionError": lambda _state, call: Failure(
        call.argument(0), ("PermissionError", "OSError", "Exception")
    ),
    "enumerate": _enumerate,
    "os.getenv": _getenv,
    "os.path.dirname": methods.parent_path,
    "<environment>.update": effects.set_variables,
    "subprocess.check_output": _start(captures=True),
    "os.read": lambda state, call: effects.read_some(state) if _open(state, call) == STDIN else UNKNOWN,
    "input": effects.read_some,
    "<stdin>.readline": effects.read_some,
    "<stdin>.readlines": lambda state, call: state.new(Items((effects.read_all(state, call),), False)),
    "<stdin>.isatty": methods.constant(False),
    **each_of("<stdin>.fileno fileinput.input", methods.constant(STDIN)),
    **each_of("json.load json.loads orjson.loads ujson.loads", effects.parse_json),
    **each_of("sys.exit exit quit os._exit SystemExit", _exit),
    **each_of("open io.open os.fdopen io.TextIOWrapper", _open),
    **each_of("str os.fspath textwrap.dedent", methods.on_argument(methods.as_text)),
    **each_of("asyncio.run copy.deepcopy copy.copy", methods.first_argument),
    **each_of("list tuple set frozenset sorted reversed", methods.copy_list),
    **each_of(
        "os.path.join os.path.abspath os.path.realpath os.path.normpath pathlib.Path", methods.join_paths
    ),
    **each_of("os.getcwd pathlib.Path.cwd", methods.working_folder),
    **each_of("sys.path.insert sys.path.append site.addsitedir", extend_search_path),
    **each_of(
        "subprocess.run subprocess.call subprocess.check_call subprocess.Popen os.system",
        _start(captures=False),
    ),
    **each_of("os.execv os.execvp os.execve os.execvpe os.execl os.execlp", methods.replace_process),
    **each_of("exec eval __import__", methods.hand_over),
    **each_of("re.search re.match re.findall", _search),
    **each_of(
        "runpy.run_path runpy.run_module importlib.import_module importlib.util.module_from_spec",
        methods.hand_over,
    ),
    **each_of("traceback.print_exc warnings.warn pprint.pprint logging.basicConfig", methods.print_unseen),
    **each_of("contextlib.redirect_stdout contextlib.redirect_stderr os.dup2", effects.redirect),
    **each_of("dotenv.load_dotenv os.putenv", effects.set_variables),
    "typing.cast": lambda _state, call: call.argument(1),
    "sys.stdin=": _replace_stdin,
    "sys.stdout=": lambda state, call: call.argument(0) == STDOUT or effects.redirect(state, call),
    "sys.stderr=": lambda state, call: call.argument(0) == STDERR or effects.redirect(state, call),
}
_METHODS: dict[str, Builtin] = {
    "get": _get,
    "setdefault": _set_default,
    "update": methods.update,
    "copy": lambda state, call: (
        call.owner if isinstance(call.owner, Input) else state.new(state.content(call.owner))
    ),
    "keys": methods.keys,
    "values": methods.values,
    "items": methods.pairs,
    "extend": methods.extend,
    "insert": methods.insert,
    "join": lambda state, call: methods.join_call(state, call, call.argument(0), call.owner),
    "format": _format,
    "read_text": lambda state, call: effects.read_all(state, call) if call.owner == "/dev/stdin" else UNKNOWN,
    "replace": methods.replace_text,
    "startswith": methods.text_test(str.startswith),
    "endswith": methods.text_test(str.endswith),
    "read": _read,
    "write": _write,
    "joinpath": lambda state, call: methods.join_paths(
        state, Invocation(call.node, [call.owner, *call.arguments])
    ),
    ".parent": _parent,
    ".parents": _parents,
    ".value": methods.same,
    "[:]": _slice,
    **each_of("append add", methods.append),
    **each_of("sort reverse", methods.reorder),
    **each_of("strip lstrip rstrip", methods.strip),
    **each_of("lower upper casefold title", methods.reword),
    **each_of("decode encode resolve absolute as_posix", methods.same),
    **each_of("error warning critical exception", _log),
    **each_of("flush isatty reconfigure close count index info debug", methods.harmless),
}

PYTHON = Library(
    constants={
        "sys.stdin": STDIN,
        "sys.stdout": STDOUT,
        "sys.stderr": STDERR,
        "<stdin>.buffer": STDIN,
        "<stdout>.buffer": STDOUT,
        "<stderr>.buffer": STDERR,
        "os.environ": ENVIRONMENT,
        "sys.argv": Arguments(1),
        "sys.executable": "python3",
    },
    functions=_FUNCTIONS,
    methods=_METHODS,
    load=load,
    show=_show,
    nothing=None,
    empty_is_false=True,
    rescues=("excepthook", "__exit__"),
    constructor="__init__",
    is_built_in=lambda name: hasattr(builtins, name),
    undefined=never_imported,
)
