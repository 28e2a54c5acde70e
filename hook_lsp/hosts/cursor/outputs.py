"""What a Cursor hook may print: its own keys, and those of Claude Code's that it takes too."""

from hook_lsp.base.shapes import BOOLEAN, OBJECT, STRING, STRINGS, Field, Shape, one_of, record
from hook_lsp.model.output import Effect

SPECIFIC = "hookSpecificOutput"

_PERMISSIONS = one_of(allow="Lets the action go ahead.", deny="Blocks it.", ask="Has the user decide.")
_TAG = Field("hookEventName", STRING, "The event, by Claude Code's name for it.")
# The docs' own examples print this beside a permission, and give it no meaning there.
IDLE_CONTINUE = Field("continue", BOOLEAN, "Has no documented effect on this event.")

USER_MESSAGE = Field("user_message", STRING, "Shown to the user.", role=Effect.MESSAGE)
USER_REASON = Field("user_message", STRING, "Tells the user why it was blocked.", role=Effect.REASON)
AGENT_MESSAGE = Field("agent_message", STRING, "Tells the model why.", role=Effect.REASON)
CONTEXT = Field("additional_context", STRING, "Text for the model.", role=Effect.CONTEXT)
MCP_OUTPUT = Field(
    "updated_mcp_tool_output", OBJECT, "Replaces an MCP tool's result.", role=Effect.MCP_RESULT
)
SESSION_ENV = Field(
    "env",
    Shape(("object",), items=STRING),
    "Variables for the conversation's later hooks.",
    role=Effect.EXTRA,
)
PLUGIN_PATHS = Field("pluginPaths", STRINGS, "Plugin folders to load, as absolute paths.", role=Effect.EXTRA)
SUBMIT = Field(
    "continue",
    BOOLEAN,
    "`false` keeps the prompt from being sent.",
    default=True,
    role=Effect.DECISION,
    terms={False: "block", True: "none"},
)
FOLLOW_UP = Field(
    "followup_message", STRING, "Sent as the next prompt, which keeps the agent working.", role=Effect.CONTEXT
)


def permission(ask: str | None = None) -> Field:
    """`ask` is what the event makes of that word. The docs do not say that `allow` spares a prompt."""
    terms = {"deny": "block", "allow": "none"} | ({"ask": ask} if ask else {})
    return Field("permission", _PERMISSIONS, "The hook's answer.", role=Effect.DECISION, terms=terms)


def _nested(*fields: Field) -> Field:
    return Field(SPECIFIC, record(_TAG, *fields), "The same answer in Claude Code's form.")


_INPUT = Field("updated_input", OBJECT, "The input that the tool gets instead.", role=Effect.INPUT)
BEFORE_TOOL = (
    permission(),
    USER_MESSAGE,
    AGENT_MESSAGE,
    _INPUT,
    IDLE_CONTINUE,
    _nested(
        permission().but(name="permissionDecision"),
        USER_REASON.but(name="permissionDecisionReason"),
        _INPUT.but(name="updatedInput"),
    ),
)

ADDS_CONTEXT = (CONTEXT, _nested(CONTEXT.but(name="additionalContext")))
_KEEP_WORKING = (
    Field(
        "decision",
        Shape(("string",), {"block": "Sends `reason` as a follow-up."}, open=True),
        "Claude Code's form of `followup_message`.",
        role=Effect.DECISION,
        terms={"block": "block"},
    ),
    Field("reason", STRING, "Goes with `decision`.", role=Effect.REASON),
)
STOP = (FOLLOW_UP, *_KEEP_WORKING, _nested(*_KEEP_WORKING))
