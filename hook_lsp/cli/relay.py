"""`hook-lsp relay`. It starts on every event, so its path to the editor imports nothing slow."""

import json
import os
import re
import sys

from hook_lsp import sockets
from hook_lsp.errors import InputError
from hook_lsp.frames import MAX_BODY, TOO_LARGE, flaw, integer, too_deep
from hook_lsp.relayed import SETTLING, SHOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from hook_lsp.wire import Json

_OPTIONS = {"--host", "--run", "--socket"}


class _PastLimit(InputError):
    pass


def main(options: "Namespace") -> int:
    return relay(options.host, options.run, options.socket)


def plain_options(arguments: list[str]) -> dict[str, str] | None:
    """Without argparse and the host tables. None leaves anything unusual, such as --help, to them."""
    options = dict(zip(arguments[::2], arguments[1::2], strict=False))
    if len(arguments) != 2 * len(options) or not options.keys() <= _OPTIONS:
        return None
    return {name.removeprefix("--"): value for name, value in options.items()}


def relay(host: str | None = None, run: str | None = None, socket: str | None = None) -> int:
    data = sys.stdin.buffer.read(MAX_BODY + 1)
    try:
        return _pass_on(_event(data), host, run, socket)
    except _PastLimit as error:
        if not ((run or socket) and re.search(rb'"hook_event_name"\s*:\s*"PreToolUse"', data)):
            raise
        print(f"hook-lsp: {error} No guard could see this call.", file=sys.stderr)
        return 2


def _pass_on(payload: "Json", host: str | None, run: str | None, socket: str | None) -> int:
    event, params = payload.get("hook_event_name"), {"host": host, "run": run, "input": payload}
    if not (run or socket or event in SHOWN + SETTLING):
        return 0
    params["env"] = dict(os.environ)
    path = socket or sockets.find_editor(str(payload.get("cwd") or "."))
    try:
        output = _ask(path, params)
    except OSError as error:
        if socket:  # the guards are behind it, and silence would let the call through
            print(f"hook-lsp: Cannot reach the hook runtime: {error}.", file=sys.stderr)
            return 2 if event == "PreToolUse" else 1
        if not run:
            return 0
        from hook_lsp.cli.relay_alone import answer_alone

        output = answer_alone(host, run, payload)
    if output:
        print(json.dumps(output))
    return 0


def _ask(path: str | None, params: object) -> object:
    if path is None:
        raise FileNotFoundError("there is no editor")
    with sockets.connect(path) as connection:
        try:
            return sockets.call(connection, "hooks/relay", params)["output"]
        except InputError as error:  # escapes make the message longer than the input was
            raise (_PastLimit(error) if str(error) == TOO_LARGE else error) from None


def _event(data: bytes) -> "Json":
    if len(data) > MAX_BODY:
        raise _PastLimit(TOO_LARGE)
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"), parse_int=integer)
    except RecursionError:
        raise _PastLimit(f"The event is refused: {too_deep()}.") from None
    except ValueError as error:
        raise InputError(f"The relay is a hook, and needs an event's JSON on stdin: {error}.") from None
    if not (isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str)):
        raise InputError("The relay is a hook, and needs a JSON object with a hook_event_name on stdin.")
    if cause := flaw(payload):
        raise _PastLimit(f"The event is refused: {cause}.")
    return payload
