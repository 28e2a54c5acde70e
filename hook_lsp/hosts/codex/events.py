"""Codex's 14 events."""

from hook_lsp.base.shapes import ANY, BOOLEAN, NUMBER, OBJECT, Field, Shape, always, maybe, one_of, such_as
from hook_lsp.hosts.claude_format import inputs
from hook_lsp.hosts.codex import outputs
from hook_lsp.model.event import Block, Event, EventKind, Role
from hook_lsp.model.output import Effect
from hook_lsp.model.permissions import MODES

_TEXT_OR_NULL = Shape(("string", "null"))
_COMMON = (
    inputs.SESSION_ID,
    inputs.TRANSCRIPT_PATH.but(shape=_TEXT_OR_NULL),
    always("cwd", "Where Codex started. For a command, the folder in which that runs.", role=Role.CWD),
    inputs.EVENT_NAME,
)
_MODEL = always("model", "The id of the model in use.", role=Role.MODEL)
_MODE = always(
    "permission_mode",
    "`bypassPermissions` if Codex never asks for approval, and otherwise `default`.",
    MODES,
    Role.MODE,
)
_TURN = (always("turn_id", "Identifies the turn."), _MODEL)
_SUBAGENT = (
    inputs.AGENT_ID,
    always("agent_type", "The subagent's role.", such_as(default="It was given none."), Role.AGENT_TYPE),
)
_IN_SUBAGENT = tuple(each.but(required=False, default=None) for each in _SUBAGENT)
_ASKED_CALL = (inputs.TOOL_NAME, inputs.TOOL_INPUT, *_TURN, _MODE, *_IN_SUBAGENT)
_CALL = (
    *_ASKED_CALL,
    inputs.TOOL_USE_ID,
    maybe("parent_tool_use_id", "For a patch that was sent through the shell, the id of that command."),
    maybe("workspace_cwd", "For such a patch, the folder in which Codex started."),
    maybe("tool_target_is_remote", "The patch is for files on another machine.", BOOLEAN),
)
_STOPPING = (
    always("stop_hook_active", "A hook has already kept the agent working.", BOOLEAN, Role.CONTINUED),
    always("last_assistant_message", "The agent's last reply.", _TEXT_OR_NULL, Role.LAST_MESSAGE),
    *_TURN,
    _MODE,
)
_COMPACTION = (inputs.COMPACT_TRIGGER, *_TURN, *_IN_SUBAGENT)
_REQUEST = (
    always("kind", "What the request is for.", such_as(sampling="The model's next step.")),
    always("request_id", "Identifies the request across its events."),
    Field("attempt_number", NUMBER, "Counts the tries, from 1.", required=True, default=1),
    always("thread_id", "Identifies the agent, or the subagent."),
    *_TURN,
    *_IN_SUBAGENT,
)
_GOES_ON = frozenset({Effect.CONTINUE, Effect.STOP_REASON})
_UNHEARD = _GOES_ON | {Effect.MESSAGE}

_EVENTS = (
    Event(
        "PreToolUse",
        "Fires before a tool call, ahead of the approval check.",
        (*_CALL, maybe("review_only", "The call is only being reviewed.", BOOLEAN)),
        (*outputs.PERMISSION, outputs.CONTEXT),
        EventKind.BEFORE_TOOL,
        ignores=_GOES_ON,
        matches="tool_name",
        block=Block("The tool does not run, and the model is told why."),
    ),
    Event(
        "PermissionRequest",
        "Fires when the user is about to be asked about a tool call.",
        _ASKED_CALL,
        (outputs.PROMPT_ANSWER,),
        EventKind.PERMISSION_REQUEST,
        ignores=_GOES_ON,
        matches="tool_name",
        block=Block("The call is refused without a prompt."),
    ),
    Event(
        "PostToolUse",
        "Fires after a tool call. A command counts even if it failed, and a patch does not.",
        (
            *_CALL,
            Field(
                "tool_response",
                ANY,
                "What the tool returned. For a command it is the output as a string, with no exit code.",
                required=True,
                default="",
                role=Role.RESULT,
            ),
        ),
        (outputs.CONTEXT,),
        EventKind.AFTER_TOOL,
        also_fires_for=(EventKind.TOOL_FAILURE,),
        ignores=_GOES_ON,
        matches="tool_name",
        block=Block("The tool has already run. The reason replaces its result.", after_the_fact=True),
    ),
    Event(
        "UserPromptSubmit",
        "Fires when the user sends a prompt, and when a subagent gets its task.",
        (inputs.PROMPT, *_TURN, _MODE, *_IN_SUBAGENT),
        (outputs.CONTEXT,),
        EventKind.PROMPT,
        block=Block("The prompt is not sent, and the user is told why.", "person"),
        plain_stdout="context",
    ),
    Event(
        "Stop",
        "Fires when the agent means to end its turn.",
        _STOPPING,
        kind=EventKind.STOP,
        block=Block("The agent keeps working, and the reason is its next prompt.", keeps_working=True),
    ),
    Event(
        "SessionStart",
        "Fires with the first prompt of a conversation, and again after a resume, clear or compaction.",
        (inputs.START_SOURCE, _MODEL, _MODE),
        (outputs.CONTEXT,),
        EventKind.SESSION_START,
        matches="source",
        plain_stdout="context",
        failure_ends_turn=True,
    ),
    Event(
        "SessionEnd",
        "Fires when a conversation ends.",
        (always("reason", "Why the conversation ended.", one_of(other="Any ending."), Role.CAUSE),),
        kind=EventKind.SESSION_END,
        ignores=_UNHEARD,
        matches="reason",
        timeout=1,
        max_timeout=3,
    ),
    Event(
        "SubagentStart",
        "Fires when a subagent begins.",
        (*_SUBAGENT, *_TURN, _MODE),
        (outputs.CONTEXT,),
        EventKind.SUBAGENT_START,
        ignores=_GOES_ON,
        matches="agent_type",
        named_by_user=True,
        plain_stdout="context",
    ),
    Event(
        "SubagentStop",
        "Fires when a subagent means to finish.",
        (
            *_SUBAGENT,
            *_STOPPING,
            always("agent_transcript_path", "Its own transcript.", _TEXT_OR_NULL),
        ),
        kind=EventKind.SUBAGENT_STOP,
        matches="agent_type",
        named_by_user=True,
        block=Block("The subagent keeps working, and the reason is its next prompt.", keeps_working=True),
    ),
    Event(
        "PreCompact",
        'Fires before the conversation is compacted. Only `"continue": false` cancels that.',
        _COMPACTION,
        kind=EventKind.BEFORE_COMPACT,
        matches="trigger",
        failure_ends_turn=True,
    ),
    Event(
        "PostCompact",
        "Fires after the conversation was compacted.",
        _COMPACTION,
        kind=EventKind.AFTER_COMPACT,
        matches="trigger",
        failure_ends_turn=True,
    ),
    Event(
        "Interrupt",
        "Fires when the user interrupts a turn.",
        (*_TURN, _MODE),
        timeout=1,
        max_timeout=3,
    ),
    Event("PreModelRequest", "Fires before each request to the model.", _REQUEST, ignores=_UNHEARD),
    Event(
        "PostModelRequest",
        "Fires after each request to the model.",
        (
            *_REQUEST,
            always("status", "How the request ended.", such_as(completed="The model has answered.")),
            maybe("error", "What went wrong, or null.", ANY),
            maybe("token_usage", "The tokens that it took, by kind.", Shape((*OBJECT.kinds, "null"))),
            maybe("response_id", "Identifies the model's answer.", _TEXT_OR_NULL),
        ),
        ignores=_UNHEARD,
    ),
)

_SHARED = (*_TURN, _MODE, *_IN_SUBAGENT)
"""Most events have these, and they say nothing about the event itself."""

EVENTS = tuple(
    each.but(
        inputs=tuple(field for field in each.inputs if field not in _SHARED),
        common_inputs=(*_COMMON, *(field for field in each.inputs if field in _SHARED)),
        output_shape=outputs.shape_of(each),
        shows_stderr=False,
        handler_types=("command",) if each.kind is EventKind.SESSION_END else ("command", "mcp_tool"),
    )
    for each in _EVENTS
)
