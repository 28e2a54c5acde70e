"""Cursor's two types of handler."""

from hook_lsp.base.shapes import BOOLEAN, POSITIVE, STRING, Field, Shape
from hook_lsp.model.handler import HandlerType, Option

_ASSUMED_TIMEOUT = 60
"""Seconds. The docs give no number."""

_COMMON = (
    Field("timeout", POSITIVE, "Seconds after which the hook is stopped.", role=Option.TIMEOUT),
    Field(
        "failClosed",
        BOOLEAN,
        "Blocks the action if the hook crashes, times out, exits with an error or prints nothing.",
        default=False,
        role=Option.ON_FAILURE,
        terms={True: "block", False: "continue"},
    ),
    Field(
        "loop_limit",
        Shape(("number", "null")),
        "How many follow-ups the hook may send when the agent or a subagent stops. `null` is no limit.",
        default=5,
    ),
)

COMMAND = HandlerType(
    "command",
    "Runs a script or a shell line, with the event as JSON on its stdin.",
    (
        Field("command", STRING, "A script's path, or a shell line.", required=True, role=Option.COMMAND),
        *_COMMON,
    ),
    timeout=_ASSUMED_TIMEOUT,
    identity=("command", "timeout", "failClosed"),
)
PROMPT = HandlerType(
    "prompt",
    "Has a model judge the event. Cloud agents do not run it.",
    (
        Field(
            "prompt",
            STRING,
            "The question. The event takes the place of `$ARGUMENTS`, or else goes at the end.",
            required=True,
            role=Option.PROMPT,
        ),
        Field("model", STRING, "The model to ask, in place of a fast one."),
        *_COMMON,
    ),
    timeout=_ASSUMED_TIMEOUT,
    identity=("prompt", "model", "timeout", "failClosed"),
)
