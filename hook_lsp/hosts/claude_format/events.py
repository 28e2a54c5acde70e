"""The events that more than one host has. Each host's table adjusts them with `but`."""

from hook_lsp.base.shapes import Shape, always
from hook_lsp.hosts.claude_format import inputs, outputs
from hook_lsp.model.event import Block, Event, EventKind, Role

_FEEDBACK = "The tool has already run. The reason is added to its result."

PRE_TOOL_USE = Event(
    "PreToolUse",
    "Fires before a tool call, ahead of the permission check.",
    inputs.TOOL_CALL,
    (*outputs.PERMISSION, outputs.UPDATED_INPUT, outputs.CONTEXT),
    kind=EventKind.BEFORE_TOOL,
    matches="tool_name",
    block=Block("The tool does not run, and the model is told why.", prompt_ends_turn=True),
)
PERMISSION_REQUEST = Event(
    "PermissionRequest",
    "Fires when the user is about to be asked about a tool call.",
    (*inputs.TOOL_CALL, inputs.SUGGESTIONS),
    (outputs.PROMPT_ANSWER,),
    kind=EventKind.PERMISSION_REQUEST,
    matches="tool_name",
    block=Block("The call is refused without a prompt.", by_exit=False),
)
PERMISSION_DENIED = Event(
    "PermissionDenied",
    "Fires when auto mode has refused a tool call.",
    (*inputs.TOOL_CALL, inputs.DENIAL_REASON),
    (outputs.RETRY,),
    kind=EventKind.PERMISSION_DENIED,
    matches="tool_name",
)
POST_TOOL_USE = Event(
    "PostToolUse",
    "Fires after a tool call that worked.",
    (*inputs.TOOL_CALL, inputs.TOOL_RESPONSE, inputs.DURATION),
    (*outputs.UPDATED_OUTPUT, outputs.CONTEXT),
    kind=EventKind.AFTER_TOOL,
    matches="tool_name",
    block=Block(_FEEDBACK, after_the_fact=True, prompt_ends_turn=True),
)
POST_TOOL_USE_FAILURE = Event(
    "PostToolUseFailure",
    "Fires after a tool call that ran and failed.",
    (*inputs.TOOL_CALL, *inputs.TOOL_ERROR),
    (outputs.CONTEXT,),
    kind=EventKind.TOOL_FAILURE,
    matches="tool_name",
    block=Block(_FEEDBACK, after_the_fact=True),
)
USER_PROMPT_SUBMIT = Event(
    "UserPromptSubmit",
    "Fires when the user sends a prompt, before the model gets it.",
    (inputs.PROMPT,),
    (outputs.CONTEXT, outputs.SESSION_TITLE),
    kind=EventKind.PROMPT,
    block=Block("The prompt is not sent, and the user is told why.", heard_by="person"),
    plain_stdout="context",
)
STOP = Event(
    "Stop",
    "Fires when the agent means to end its turn. An interrupt or an error does not fire it.",
    inputs.STOPPING,
    (outputs.CONTEXT,),
    kind=EventKind.STOP,
    block=Block("The agent keeps working, and the reason is its next instruction.", keeps_working=True),
)
STOP_FAILURE = Event(
    "StopFailure",
    "Fires in place of Stop when an error ends the turn.",
    (
        always(
            "error",
            "The kind of error.",
            Shape(("string",), inputs.FAILURE_KINDS, open=True),
            role=Role.ERROR_KIND,
        ),
        *inputs.FAILURE_DETAILS,
    ),
    kind=EventKind.STOP_FAILURE,
    matches="error",
)
SUBAGENT_START = Event(
    "SubagentStart",
    "Fires when a subagent begins.",
    (inputs.AGENT_ID, always("agent_type", "The name of the subagent.", role=Role.AGENT_TYPE)),
    (outputs.CONTEXT,),
    kind=EventKind.SUBAGENT_START,
    matches="agent_type",
    named_by_user=True,
)
SUBAGENT_STOP = Event(
    "SubagentStop",
    "Fires when a subagent means to finish.",
    (*inputs.STOPPING, *SUBAGENT_START.inputs),
    (outputs.CONTEXT,),
    kind=EventKind.SUBAGENT_STOP,
    matches="agent_type",
    named_by_user=True,
    block=Block("The subagent keeps working, and the reason is its next instruction.", keeps_working=True),
)
SESSION_START = Event(
    "SessionStart",
    "Fires when a conversation begins, or begins again after a resume, clear, fork or compaction.",
    (inputs.START_SOURCE, inputs.MODEL),
    (outputs.CONTEXT, outputs.SESSION_TITLE),
    kind=EventKind.SESSION_START,
    matches="source",
    plain_stdout="context",
)
SESSION_END = Event(
    "SessionEnd",
    "Fires when a conversation ends.",
    (inputs.END_REASON,),
    kind=EventKind.SESSION_END,
    matches="reason",
)
NOTIFICATION = Event(
    "Notification",
    "Fires when the agent wants the user's attention.",
    (
        *inputs.NOTICE,
        always(
            "notification_type",
            "What it is about.",
            Shape(("string",), inputs.NOTIFICATION_TYPES),
            role=Role.CAUSE,
        ).but(terms=inputs.NOTIFICATION_TERMS),
    ),
    kind=EventKind.NOTIFICATION,
    matches="notification_type",
)
PRE_COMPACT = Event(
    "PreCompact",
    "Fires before the conversation is compacted.",
    (inputs.COMPACT_TRIGGER,),
    kind=EventKind.BEFORE_COMPACT,
    matches="trigger",
    block=Block("The compaction is cancelled.", heard_by="person"),
)
POST_COMPACT = Event(
    "PostCompact",
    "Fires after the conversation was compacted.",
    (inputs.COMPACT_TRIGGER, inputs.COMPACT_SUMMARY),
    kind=EventKind.AFTER_COMPACT,
    matches="trigger",
)
CWD_CHANGED = Event(
    "CwdChanged",
    "Fires when the agent moves to another folder.",
    inputs.CWD_CHANGE,
    kind=EventKind.CWD_CHANGE,
)
CONFIG_CHANGE = Event(
    "ConfigChange",
    "Fires when a settings file changes during a conversation.",
    (
        always(
            "source", "Which settings changed.", Shape(("string",), inputs.CONFIG_SOURCES), role=Role.CAUSE
        ).but(terms=inputs.CONFIG_TERMS),
        inputs.CONFIG_PATH,
    ),
    kind=EventKind.CONFIG_CHANGE,
    matches="source",
)
POST_MODEL_SWITCH = Event(
    "PostModelSwitch",
    "Fires after the conversation has moved to another model.",
    inputs.MODEL_SWITCH,
    (outputs.CONTEXT,),
    kind=EventKind.MODEL_SWITCH,
    matches="to_model",
    plain_stdout="context",
)
