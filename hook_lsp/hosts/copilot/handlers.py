"""Copilot CLI's handlers: their fields, their variables, and the combinations that it refuses."""

import re
from collections.abc import Iterator

from hook_lsp.base.shapes import POSITIVE, STRING, STRINGS, Field, Shape
from hook_lsp.base.wire import Json
from hook_lsp.model.event import BEFORE_CALL, Event
from hook_lsp.model.handler import HandlerType, Option
from hook_lsp.model.plugin import Refusal
from hook_lsp.model.variable import Variable

VARIABLES = (
    Variable("COPILOT_PROJECT_DIR", "The root of the project.", "project"),
    Variable("CLAUDE_PROJECT_DIR", "The same as `COPILOT_PROJECT_DIR`.", "project"),
    Variable("COPILOT_HOOK_DIR", "The folder of the hook's file. A settings file has none.", "beside"),
    Variable("COPILOT_CLI", "Always `1`.", "one"),
)

_TEXTS = Shape(("object",), items=STRING)
_TIMEOUTS = (
    Field(
        "timeoutSec", POSITIVE, "Seconds after which it is stopped and the call goes on.", role=Option.TIMEOUT
    ),
    Field("timeout", POSITIVE, "Stands in for `timeoutSec`.", role=Option.TIMEOUT),
)
_LINES = ("bash", "command", "powershell")
_FOR_VS_CODE = {"linux": "Linux", "osx": "macOS", "windows": "Windows"}
_FIRST_WORD = re.compile(r"""\s*(["']?)([^\s"'$`\\;&|<>()*?~=]*/[^\s"'$`\\;&|<>()*?]+)\1(?:\s|$)""")

TYPES = (
    HandlerType(
        "command",
        "Runs a program, with the event as JSON on its stdin.",
        (
            Field("bash", STRING, "A line for bash, on Linux and macOS.", role=Option.COMMAND),
            Field("command", STRING, "Stands in for `bash` and `powershell`.", role=Option.COMMAND),
            Field("exec", STRING, "A program, started with `args` and no shell.", role=Option.COMMAND),
            Field("args", STRINGS, "The arguments of `exec`. No variable is filled in.", role=Option.ARGS),
            Field("powershell", STRING, "A line for PowerShell, on Windows.", role=Option.POWERSHELL),
            Field("cwd", STRING, "Where it starts, from the project's root.", role=Option.FOLDER),
            Field("env", _TEXTS, "More variables. A `$NAME` in a value stays as it is.", role=Option.ENV),
            *_TIMEOUTS,
            *(
                Field(key, Shape(), f"The command on {system}, for Copilot in VS Code. The CLI ignores it.")
                for key, system in _FOR_VS_CODE.items()
            ),
        ),
        timeout=30,
        identity=(*_LINES, "exec", "args"),
    ),
    HandlerType(
        "http",
        "Posts the event as JSON, and reads the response body as the hook's output.",
        (
            Field("url", Shape(("string",), url=True), "Where the event is posted.", True, role=Option.URL),
            Field("headers", _TEXTS, "Request headers.", role=Option.HEADERS),
            Field(
                "allowedEnvVars",
                STRINGS,
                "The variables that `headers` may use.",
                role=Option.HEADER_VARIABLES,
            ),
            *_TIMEOUTS,
        ),
        timeout=30,
        identity=("url",),
    ),
    HandlerType(
        "prompt",
        "Sends a prompt when an interactive conversation begins, as if the person had typed it.",
        (Field("prompt", STRING, "The text, or a slash command.", required=True, role=Option.PROMPT),),
        timeout=30,
        identity=("prompt",),
    ),
)


def coerce(handler: Json) -> Json:
    """Only `exec` has arguments, and the host's own variables cannot be replaced."""
    result = dict(handler)
    if "exec" in result:
        result.setdefault("args", [])
    elif isinstance(result.get("args"), list):
        del result["args"]
    if isinstance(env := result.get("env"), dict):
        own = {each.name for each in VARIABLES}
        result["env"] = {name: value for name, value in env.items() if name not in own}
    return result


def group_refusals(event: Event, group: Json) -> Iterator[Refusal]:
    inherits = any(isinstance(each, dict) and "matcher" not in each for each in group["hooks"])
    if event.matches and inherits and group.get("matcher") == "":
        yield Refusal(("matcher",), "A matcher must not be empty. To select everything, leave it out")


def refusals(event: Event, handler: Json) -> Iterator[Refusal]:
    if event.matches and not handler.get("matcher", True):
        yield Refusal(("matcher",), "A matcher must not be empty. To select everything, leave it out")
    kind, lines = handler.get("type", "command"), [key for key in _LINES if key in handler]
    if kind == "http" and event.kind in BEFORE_CALL and not handler["url"].lower().startswith("https:"):
        yield Refusal(("url",), f"On {event.name}, the URL must start with https://", is_removable=False)
    if kind != "command":
        return
    if "exec" in handler and lines:
        yield Refusal((lines[0],), f'"{lines[0]}" cannot stand beside "exec"')
    elif not lines and "exec" not in handler:
        if handler.keys() & _FOR_VS_CODE.keys():
            yield Refusal((), "Only Copilot in VS Code reads this handler's commands", is_for_others=True)
        else:
            yield Refusal((), 'A handler needs "bash", "command", "powershell" or "exec"')


def made_executable(line: str) -> str | None:
    return found[2] if (found := _FIRST_WORD.match(line)) else None
