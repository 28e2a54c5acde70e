"""The process that an agent starts as its hook. It starts on every event, so it imports nothing slow."""

import json
import os
import re
import sys

from hook_lsp.base.errors import InputError
from hook_lsp.base.json_limits import broken_limit, integer, too_deep
from hook_lsp.rpc import sockets
from hook_lsp.rpc.framing import MAX_BODY, TOO_LARGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hook_lsp.base.wire import Json

_OPTIONS = {"--host", "--run", "--event", "--untrusted", "--socket"}
_USE = "The relay is a hook, which `hook-lsp connect` adds to an agent. It needs an event's JSON on stdin"


# Read as data, as importing the hosts' package would take longer than all the rest.
with open(os.path.join(os.path.dirname(__file__), "..", "hosts", "relay_words.json"), "rb") as _file:
    WORDS = json.load(_file)
EVENT_KEY: str = WORDS["eventKey"]


def plain_options(arguments: list[str]) -> dict[str, str] | None:
    """Parses the options without argparse and the host tables.

    None leaves anything unusual, such as --help, to them.
    """
    options = dict(zip(arguments[::2], arguments[1::2], strict=False))
    if len(arguments) != 2 * len(options) or not options.keys() <= _OPTIONS:
        return None
    return {name.removeprefix("--"): value for name, value in options.items()}


def relay(
    host: str | None = None,
    run: str | None = None,
    socket: str | None = None,
    event: str | None = None,
    untrusted: str | None = None,
) -> int:
    if sys.stdin.isatty():
        raise InputError(f"{_USE}.")
    data = sys.stdin.buffer.read(MAX_BODY + 1)
    try:
        payload = _event(data, event)
        event = payload[EVENT_KEY]
        output = _pass_on(payload, host, run, socket, untrusted)
    except Exception as error:
        if not ((run or socket) and _is_guard(event, data)):
            raise
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}."
        return _refuse(host, f"hook-lsp: {cause} No guard could see this call.")
    if output:
        print(json.dumps(output))
    return 0


def _refuse(host: str | None, reason: str) -> int:
    """Every host blocks on exit 2 with plain text on stderr. Some take the reason only from JSON."""
    print(reason, file=sys.stderr)
    if keys := WORDS["refusals"].get(host):
        print(json.dumps({keys["decision"]: keys["no"], keys["reason"]: reason}))
    return 2


def must_block(arguments: list[str]) -> bool:
    """For a command line that cannot be parsed: whether guards were meant to see the call on stdin."""
    runs_hooks = any(each.partition("=")[0] in ("--run", "--socket") for each in arguments)
    event = next((each for each in arguments if each in WORDS["guards"]), None)
    return runs_hooks and not sys.stdin.isatty() and _is_guard(event, sys.stdin.buffer.read(MAX_BODY))


def _is_guard(event: str | None, data: bytes) -> bool:
    """Whether the event is one for guards.

    Input that could not be parsed is searched for the event's name.
    """
    if event is not None:
        return event in WORDS["guards"]
    return bool(re.search(rf'"{EVENT_KEY}"\s*:\s*"(?:{"|".join(WORDS["guards"])})"'.encode(), data))


def _pass_on(
    payload: "Json", host: str | None, run: str | None, socket: str | None, untrusted: str | None
) -> object:
    if not (run or socket or payload[EVENT_KEY] in WORDS["forEditor"]):
        return None
    if untrusted not in (None, "warn", "block"):
        raise InputError("--untrusted takes warn or block.")
    env = _environment()
    params = {"host": host, "run": run, "input": payload, "env": env}
    params |= {"untrusted": untrusted} if untrusted else {}
    try:
        return _ask(socket or sockets.find_editor(str(payload.get(WORDS["cwdKey"]) or ".")), params)
    except OSError as error:
        if socket:
            raise _unreachable(error) from None
    if not run:
        return None
    from hook_lsp.relay.standalone import answer_alone

    try:
        return answer_alone(host, run, payload, env, untrusted or "warn")
    except OSError as error:
        raise _unreachable(error) from None


def _environment() -> dict[str, str]:
    """PWD tells where the agent started the relay, which may be all that names the project."""
    env = dict(os.environ)
    try:
        if not (os.path.isdir(env.get("PWD", "")) and os.path.samefile(env["PWD"], ".")):
            env["PWD"] = os.getcwd()
    except OSError:  # the folder was deleted
        return dict(os.environ)
    return env


def _unreachable(error: OSError) -> InputError:
    return InputError(f"Cannot reach the hook runtime: {error}.")


def _ask(path: str | None, params: object) -> object:
    if path is None:
        raise FileNotFoundError("there is no editor")
    with sockets.connect(path) as connection:
        return sockets.call(connection, "hooks/relay", params)["output"]


def named_event(payload: "Json", name: str | None) -> "Json":
    """Some agents name no event in their JSON, or do so under another key."""
    name = name or payload.get(WORDS["otherEventKey"])
    return {EVENT_KEY: name, **payload} if name else payload


def _event(data: bytes, name: str | None) -> "Json":
    if len(data) > MAX_BODY:
        raise InputError(TOO_LARGE)
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"), parse_int=integer)
    except RecursionError:
        raise InputError(f"The event is refused: {too_deep()}.") from None
    except ValueError as error:
        raise InputError(f"{_USE}: {error}.") from None
    payload = named_event(payload, name) if isinstance(payload, dict) else payload
    if not (isinstance(payload, dict) and isinstance(payload.get(EVENT_KEY), str)):
        raise InputError(f"{_USE}: an object with a {EVENT_KEY}.")
    if cause := broken_limit(payload):
        raise InputError(f"The event is refused: {cause}.")
    return payload
