"""Gemini CLI's one type of handler, and the wrongly typed values that it lets pass."""

import json
import math

from hook_lsp.base.shapes import POSITIVE, STRING, Field, Shape
from hook_lsp.base.wire import Json
from hook_lsp.hosts.javascript import as_text
from hook_lsp.model.handler import HandlerType, Option

_LONGEST_TIMER = 2**31 - 1
"""Milliseconds. Node.js runs a timer with any other delay than 1 to this after 1 ms."""

COMMAND = HandlerType(
    "command",
    "Runs a line in bash, with the event as JSON on its stdin.",
    (
        Field("command", STRING, "A line for bash.", required=True, role=Option.COMMAND),
        Field("name", STRING, "Shown while it runs. `hooksConfig.disabled` can list it.", role=Option.NAME),
        Field("description", STRING, "What the hook is for."),
        Field("timeout", POSITIVE, "Milliseconds after which the hook is stopped.", role=Option.TIMEOUT),
        Field("env", Shape(("object",), items=STRING), "More variables for this hook.", role=Option.ENV),
    ),
    timeout=60,
    identity=("command", "name"),
)


def coerce(handler: Json) -> Json:
    """The host checks only `type` and `command`, and leaves the rest to JavaScript."""
    result = {name: value for name, value in handler.items() if value is not None}
    if result.get("type") == "plugin":
        result["type"] = "command"
    for name in result.keys() & {"name", "description"}:
        result[name] = _text(result[name])
    if "timeout" in result:
        result["timeout"] = _delay(result["timeout"])
    if isinstance(env := result.pop("env", None), dict):
        result["env"] = {name: as_text(value) for name, value in env.items()}
    return result


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _delay(value: object) -> float:
    try:
        delay = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        delay = math.nan
    return delay if 1 <= delay <= _LONGEST_TIMER else 1
