"""The types of handler."""

from dataclasses import replace

from hook_lsp.base.shapes import ANY, BOOLEAN, OBJECT, POSITIVE, STRING, STRINGS, Field, Shape, one_of
from hook_lsp.model.handler import HandlerType, Option

_ON_FAILURE = Field(
    "onFailure",
    Shape(
        ("string",),
        {
            "continue": "A failed hook is reported, and the action goes ahead.",
            "block": "A failed hook blocks the action, so the guard fails closed.",
        },
    ),
    "What happens when the hook cannot start, crashes, times out or prints invalid JSON.",
    default="continue",
    role=Option.ON_FAILURE,
)
_EVERY_TYPE = (
    Field(
        "if",
        STRING,
        "One permission rule, such as `Bash(git *)`. The hook runs only for calls it matches.",
        role=Option.CONDITION,
    ),
    Field("timeout", POSITIVE, "Seconds after which the hook is stopped.", role=Option.TIMEOUT),
    Field("statusMessage", STRING, "Shown to the user while the hook runs.", role=Option.STATUS),
    Field(
        "once", BOOLEAN, "Runs the hook no more than once in a conversation.", default=False, role=Option.ONCE
    ),
)
_QUESTION = (
    Field(
        "prompt",
        STRING,
        "What the model is asked. `$ARGUMENTS` becomes the event's JSON.",
        required=True,
        role=Option.PROMPT,
    ),
    Field("model", STRING, "The model to ask, in place of a small fast one."),
)

COMMAND = HandlerType(
    "command",
    "Runs a program, with the event as JSON on its stdin.",
    (
        Field(
            "command",
            STRING,
            "A line for the shell. Beside `args`, only the program.",
            required=True,
            role=Option.COMMAND,
        ),
        Field(
            "args",
            STRINGS,
            "Arguments, passed as they are. With them, no shell is involved.",
            role=Option.ARGS,
        ),
        Field(
            "shell",
            one_of(bash="The host's POSIX shell.", powershell="PowerShell."),
            "The shell that reads `command`.",
            default="bash",
            role=Option.SHELL,
        ),
        *_EVERY_TYPE,
        Field(
            "async",
            BOOLEAN,
            "Runs in the background, where it can decide nothing.",
            default=False,
            role=Option.ASYNC,
        ),
        _ON_FAILURE,
    ),
    timeout=600,
    identity=("command", "args", "shell", "if"),
)
DISTINCT_COMMAND = replace(COMMAND, identity=tuple(each.name for each in COMMAND.fields))
"""For a host that runs two handlers as one only where they agree in every field."""
REWAKE = (
    Field(
        "asyncRewake",
        BOOLEAN,
        "Runs in the background, and wakes the model if it exits 2.",
        default=False,
        role=Option.REWAKE,
    ),
    Field("rewakeMessage", STRING, "Goes with `asyncRewake`. Accepted, and undocumented."),
    Field("rewakeSummary", STRING, "Goes with `asyncRewake`. Accepted, and undocumented."),
)
HTTP = HandlerType(
    "http",
    "Posts the event as JSON, and reads the response body as the hook's output.",
    (
        Field(
            "url", Shape(("string",), url=True), "Where the event is posted.", required=True, role=Option.URL
        ),
        Field(
            "headers",
            Shape(("object",), items=STRING),
            "Request headers. `$NAME` is filled in if `allowedEnvVars` lists it, and is empty otherwise.",
            role=Option.HEADERS,
        ),
        Field(
            "allowedEnvVars",
            STRINGS,
            "The environment variables that `headers` may use.",
            role=Option.HEADER_VARIABLES,
        ),
        *_EVERY_TYPE,
        _ON_FAILURE,
    ),
    timeout=600,
    identity=("url", "if"),
)
MCP_TOOL = HandlerType(
    "mcp_tool",
    "Calls a tool of a connected MCP server, and reads its text as the hook's output.",
    (
        Field("server", STRING, "The name of the MCP server.", required=True, role=Option.SERVER),
        Field("tool", STRING, "The name of the tool on that server.", required=True, role=Option.TOOL),
        Field(
            "input",
            OBJECT,
            "The tool's arguments. `${tool_input.file_path}` reads from the event.",
            role=Option.TOOL_INPUT,
        ),
        *_EVERY_TYPE,
        # Here alone, any value loads, and all but "continue" mean "block".
        _ON_FAILURE.but(shape=Shape(ANY.kinds, _ON_FAILURE.shape.choices, open=True)),
    ),
    timeout=600,
    identity=("server", "tool", "input", "if"),
)
PROMPT = HandlerType(
    "prompt",
    "Asks a model one yes-or-no question about the event.",
    (
        *_QUESTION,
        Field(
            "continueOnBlock",
            BOOLEAN,
            "After a deny, the turn goes on with the reason.",
            default=False,
            role=Option.GO_ON,
        ),
        *_EVERY_TYPE,
    ),
    timeout=30,
    identity=("prompt", "if"),
)
AGENT = HandlerType(
    "agent",
    "Has a subagent look into a yes-or-no question, with tools.",
    (*_QUESTION, *_EVERY_TYPE),
    timeout=60,
    identity=("prompt", "if"),
)
