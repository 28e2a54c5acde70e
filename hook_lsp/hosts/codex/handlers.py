"""Codex's types of handler."""

from hook_lsp.base.shapes import BOOLEAN, OBJECT, STRING, WHOLE, Field, maybe, needs, one_of
from hook_lsp.base.wire import Json
from hook_lsp.model.handler import HandlerType, Option
from hook_lsp.model.variable import plugin_variables

VARIABLES = plugin_variables(
    ("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"), ("PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"), "plugins/data"
)
CONTEXT_LIMIT = 2500
_EVERY_TYPE = (
    maybe("timeout", "Whole seconds after which the hook is stopped.", WHOLE, Option.TIMEOUT),
    maybe("statusMessage", "Shown to the user while the hook runs.", role=Option.STATUS),
    Field(
        "onFailure",
        one_of(
            block="A failed hook blocks the action, so the guard fails closed.",
            **{"continue": "A failed hook is reported, and the action goes ahead."},
        ),
        "What happens when the hook cannot start, crashes, times out or prints what Codex rejects.",
        default="continue",
        role=Option.ON_FAILURE,
    ),
)

COMMAND = HandlerType(
    "command",
    "Runs a line in the shell, with the event as JSON on its stdin.",
    (
        needs("command", "A line for the shell, run in the folder where Codex started.", role=Option.COMMAND),
        Field("commandWindows", STRING, "Takes the place of `command` on Windows."),
        Field("command_windows", STRING, "Another spelling of `commandWindows`."),
        *_EVERY_TYPE,
        Field(
            "async",
            BOOLEAN,
            "Runs in the background, where it can decide nothing.",
            default=False,
            role=Option.ASYNC,
        ),
        Field(
            "additionalContextLimit",
            WHOLE,
            "The tokens of context past which the model gets a preview and a file. 0 lifts the limit.",
            default=CONTEXT_LIMIT,
        ),
    ),
    timeout=600,
    identity=("command",),
)
MCP_TOOL = HandlerType(
    "mcp_tool",
    "Calls a tool of a connected MCP server, and reads its text as the hook's output.",
    (
        needs("server", "The name of the MCP server.", role=Option.SERVER),
        needs("tool", "The name of the tool on that server.", role=Option.TOOL),
        maybe("input", "Its arguments. `${tool_name}` reads from the event.", OBJECT, Option.TOOL_INPUT),
        *_EVERY_TYPE,
    ),
    timeout=600,
    identity=("server", "tool", "input"),
)
NULLABLE = (
    *("timeout", "statusMessage", "onFailure", "additionalContextLimit"),
    *("commandWindows", "command_windows"),
)


def coerce(handler: Json) -> Json:
    result = {name: value for name, value in handler.items() if not (value is None and name in NULLABLE)}
    return result | {"timeout": 1} if type(result.get("timeout")) is int and not result["timeout"] else result
