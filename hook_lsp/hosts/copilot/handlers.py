"""Copilot CLI's handlers: their fields, their variables, and the combinations that it refuses."""

import re
import sys
from collections.abc import Iterator

from hook_lsp.base.shapes import POSITIVE, STRING, STRINGS, Field, Shape
from hook_lsp.base.wire import Json
from hook_lsp.model.event import BEFORE_CALL, Event
from hook_lsp.model.handler import HandlerType, Option
from hook_lsp.model.plugin import Refusal
from hook_lsp.model.variable import Variable, plugin_variables

VARIABLES = (
    Variable("COPILOT_PROJECT_DIR", "The root of the project.", "project"),
    Variable("CLAUDE_PROJECT_DIR", "The same as `COPILOT_PROJECT_DIR`.", "project"),
    Variable("COPILOT_HOOK_DIR", "The folder of the hook's file. A settings file has none.", "beside"),
    Variable("COPILOT_CLI", "Always `1`.", "one"),
    *plugin_variables(
        ("COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT"),
        ("COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"),
        "plugin-data",
    ),
)

_TEXTS = Shape(("object",), items=STRING)
_TIMEOUTS = (
    Field(
        "timeoutSec", POSITIVE, "Seconds after which it is stopped and the call goes on.", role=Option.TIMEOUT
    ),
    Field("timeout", POSITIVE, "Stands in for `timeoutSec`.", role=Option.TIMEOUT),
)
_OWN_SYSTEM, _OTHER_SYSTEM = ("osx", "linux") if sys.platform == "darwin" else ("linux", "osx")
_SYSTEMS = {"linux": "Linux", "osx": "macOS"}
_LINES = (_OWN_SYSTEM, "bash", "command", "powershell", "windows")
"""The first of these that a handler has is the one that runs."""
_EMPTY_MATCHER = Refusal(("matcher",), "A matcher must not be empty. To select everything, leave it out")
_FIRST_WORD = re.compile(r"""\s*(["']?)([^\s"'$`\\;&|<>()*?~=]*/[^\s"'$`\\;&|<>()*?]+)\1(?:\s|$)""")

TYPES = (
    HandlerType(
        "command",
        "Runs a program, with the event as JSON on its stdin.",
        (
            Field("bash", STRING, "A line for bash, on Linux and macOS.", role=Option.COMMAND),
            *(
                Field(
                    key,
                    STRING,
                    f"Replaces `bash` on {name}.",
                    role=Option.COMMAND if key == _OWN_SYSTEM else None,
                )
                for key, name in _SYSTEMS.items()
            ),
            Field("command", STRING, "Stands in for `bash` and `powershell`.", role=Option.COMMAND),
            Field("exec", STRING, "A program, started with `args` and no shell.", role=Option.COMMAND),
            Field("args", STRINGS, "The arguments of `exec`. No variable is filled in.", role=Option.ARGS),
            Field("powershell", STRING, "A line for PowerShell, on Windows.", role=Option.POWERSHELL),
            Field("windows", STRING, "Stands in for `powershell`.", role=Option.POWERSHELL),
            Field("cwd", STRING, "Where it starts, from the project's root.", role=Option.FOLDER),
            Field("env", _TEXTS, "More variables. A `$NAME` in a value stays as it is.", role=Option.ENV),
            *_TIMEOUTS,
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
        "Sends a prompt when an interactive conversation begins, as if the user had typed it.",
        (Field("prompt", STRING, "The text, or a slash command.", required=True, role=Option.PROMPT),),
        timeout=30,
        identity=("prompt",),
    ),
)


def coerce(handler: Json) -> Json:
    """Leaves the command for this system. Only `exec` has arguments, and the host's variables stay."""
    result = dict(handler)
    if _OWN_SYSTEM in result and isinstance(result.get("bash"), str):
        del result["bash"]
    if _OTHER_SYSTEM in result and result.keys().isdisjoint((*_LINES, "exec")):
        result["bash"] = "false"  # it loads, and fails for want of a command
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
        yield _EMPTY_MATCHER


def refusals(event: Event, handler: Json) -> Iterator[Refusal]:
    if event.matches and not handler.get("matcher", True):
        yield _EMPTY_MATCHER
    kind, lines = handler.get("type", "command"), [key for key in _LINES if key in handler]
    if kind == "http" and event.kind in BEFORE_CALL and not handler["url"].lower().startswith("https:"):
        yield Refusal(("url",), f"On {event.name}, the URL must start with https://", is_removable=False)
    if kind != "command":
        return
    if "exec" in handler and lines:
        yield Refusal((lines[0],), f'"{lines[0]}" cannot stand beside "exec"')
    elif lines and not handler[lines[0]].strip():
        yield Refusal((lines[0],), "The command is empty", is_removable=len(lines) > 1)
    elif not lines and handler.keys().isdisjoint(("exec", _OTHER_SYSTEM)):
        yield Refusal((), 'A handler needs "bash", "command", "powershell" or "exec"')


def made_executable(line: str) -> str | None:
    return found[2] if (found := _FIRST_WORD.match(line)) else None
