"""The process that an agent starts as its hook. It starts on every event, so it imports nothing slow."""

import json
import os
import re
import sys

from hook_lsp.base.errors import InputError
from hook_lsp.base.json_limits import flaw, integer, too_deep
from hook_lsp.relay.events import SETTLING, SHOWN
from hook_lsp.rpc import sockets
from hook_lsp.rpc.framing import MAX_BODY, TOO_LARGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hook_lsp.base.wire import Json

_OPTIONS = {"--host", "--run", "--socket"}
_UNREAD_CALL = rb'"hook_event_name"\s*:\s*"PreToolUse"'
_USE = "The relay is a hook, which `hook-lsp connect` adds to an agent. It needs an event's JSON on stdin"


class _Unseen(InputError):
    """No hook could see the event: it is past a limit, or the runtime is gone."""


def plain_options(arguments: list[str]) -> dict[str, str] | None:
    """Without argparse and the host tables. None leaves anything unusual, such as --help, to them."""
    options = dict(zip(arguments[::2], arguments[1::2], strict=False))
    if len(arguments) != 2 * len(options) or not options.keys() <= _OPTIONS:
        return None
    return {name.removeprefix("--"): value for name, value in options.items()}


def relay(host: str | None = None, run: str | None = None, socket: str | None = None) -> int:
    if sys.stdin.isatty():
        raise InputError(f"{_USE}.")
    data, event = sys.stdin.buffer.read(MAX_BODY + 1), None
    try:
        payload = _event(data)
        event = payload["hook_event_name"]
        output = _pass_on(payload, host, run, socket)
    except _Unseen as error:
        is_call = event == "PreToolUse" if event else re.search(_UNREAD_CALL, data)
        if not (is_call and (run or socket)):
            raise
        print(f"hook-lsp: {error} No guard could see this call.", file=sys.stderr)
        return 2  # silence would let it through
    if output:
        print(json.dumps(output))
    return 0


def _pass_on(payload: "Json", host: str | None, run: str | None, socket: str | None) -> object:
    if not (run or socket or payload["hook_event_name"] in SHOWN + SETTLING):
        return None
    params = {"host": host, "run": run, "input": payload, "env": dict(os.environ)}
    try:
        return _ask(socket or sockets.find_editor(str(payload.get("cwd") or ".")), params)
    except OSError as error:
        if socket:
            raise _unreachable(error) from None
    if not run:
        return None
    from hook_lsp.relay.standalone import answer_alone

    try:
        return answer_alone(host, run, payload)
    except OSError as error:
        raise _unreachable(error) from None


def _unreachable(error: OSError) -> _Unseen:
    return _Unseen(f"Cannot reach the hook runtime: {error}.")


def _ask(path: str | None, params: object) -> object:
    if path is None:
        raise FileNotFoundError("there is no editor")
    with sockets.connect(path) as connection:
        try:
            return sockets.call(connection, "hooks/relay", params)["output"]
        except InputError as error:  # escapes make the message longer than the input was
            raise (_Unseen(error) if str(error) == TOO_LARGE else error) from None


def _event(data: bytes) -> "Json":
    if len(data) > MAX_BODY:
        raise _Unseen(TOO_LARGE)
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"), parse_int=integer)
    except RecursionError:
        raise _Unseen(f"The event is refused: {too_deep()}.") from None
    except ValueError as error:
        raise InputError(f"{_USE}: {error}.") from None
    if not (isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str)):
        raise InputError(f"{_USE}: an object with a hook_event_name.")
    if cause := flaw(payload):
        raise _Unseen(f"The event is refused: {cause}.")
    return payload
