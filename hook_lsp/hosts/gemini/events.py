"""Gemini CLI's 11 events."""

from hook_lsp.base.shapes import ANY, BOOLEAN, OBJECT, STRING, Field, Shape, always, maybe, one_of, record
from hook_lsp.model.event import Block, Event, EventKind, Role
from hook_lsp.model.output import Effect

_COMMON = (
    always("session_id", "Identifies the conversation.", role=Role.SESSION),
    always("transcript_path", "A JSON Lines file with the conversation so far.", role=Role.TRANSCRIPT),
    always("cwd", "The folder in which the agent was started.", role=Role.CWD),
    always("hook_event_name", "The event that fired.", role=Role.EVENT),
    always("timestamp", "When it fired, in ISO 8601.", role=Role.TIME),
)
_TOOL_CALL = (
    always("tool_name", "The tool being called.", role=Role.TOOL),
    always("tool_input", "The call's arguments. A path in them may be relative.", OBJECT, Role.ARGUMENTS),
    maybe("mcp_context", "For an MCP tool: its `server_name`, its `tool_name`, and how it is run.", OBJECT),
    maybe("original_request_name", "The tool that the model asked for, if a hook chained this call."),
)
_RESPONSE = Field(
    "tool_response",
    record(
        maybe("llmContent", "What the model reads.", ANY, Role.RESULT),
        maybe("returnDisplay", "What the user is shown.", ANY),
        maybe("error", "Set if the tool failed.", record(maybe("message", "The cause.", role=Role.ERROR))),
    ),
    "What the tool returned: `llmContent`, `returnDisplay`, and `error` if it failed.",
    required=True,
    default={"llmContent": "", "returnDisplay": ""},
)
_PROMPT = always("prompt", "The text that the user sent.", role=Role.PROMPT)
_REQUEST = always("llm_request", "The request: its `model`, `messages` and `config`.", OBJECT)

_CONTEXT = Field("additionalContext", STRING, "Text for the model.", role=Effect.CONTEXT)
_NEW_RESPONSE = Field("llm_response", OBJECT, "Stands in for the model's answer.", role=Effect.EXTRA)
_DECISIONS = one_of(
    deny="Blocks.",
    block="The same as `deny`.",
    ask="Before a tool call, shows a permission prompt in every mode.",
    allow="Changes nothing: the usual permission check still applies.",
    approve="The same as `allow`.",
)
_ONLY_OBSERVES = frozenset({Effect.CONTINUE})


def _output_shape(event: Event) -> Shape:
    terms = {"allow": "none", "approve": "none"}
    terms |= {"deny": "block", "block": "block"} if event.block else {}
    terms |= {"ask": "ask"} if event.kind is EventKind.BEFORE_TOOL else {}
    tag = Field("hookEventName", STRING, "Accepted, and not checked.", role=Effect.EVENT)
    return record(
        Field("decision", _DECISIONS, "The hook's answer.", role=Effect.DECISION, terms=terms),
        Field("reason", STRING, "Goes with `decision`.", role=Effect.REASON),
        Field("continue", BOOLEAN, "`false` ends the turn.", default=True, role=Effect.CONTINUE),
        Field("stopReason", STRING, "Tells the user why `continue` is `false`.", role=Effect.STOP_REASON),
        Field(
            "systemMessage", STRING, "A note for the user. The model does not get it.", role=Effect.MESSAGE
        ),
        Field("suppressOutput", BOOLEAN, "Keeps the hook's output out of the host's logs."),
        Field("hookSpecificOutput", record(tag, *event.outputs), "The event's own fields."),
    )


_EVENTS = (
    Event(
        "BeforeTool",
        "Fires before a tool call, ahead of the permission check.",
        _TOOL_CALL,
        (Field("tool_input", OBJECT, "Replaces the whole input of the call.", role=Effect.INPUT),),
        EventKind.BEFORE_TOOL,
        matches="tool_name",
        block=Block("The tool does not run, and the model is told why.", by_failure=False),
    ),
    Event(
        "AfterTool",
        "Fires after a tool call, also one that failed.",
        (*_TOOL_CALL, _RESPONSE),
        (
            _CONTEXT,
            Field(
                "tailToolCallRequest",
                OBJECT,
                "The `name` and `args` of a tool to call next, whose result replaces this one.",
                role=Effect.EXTRA,
            ),
        ),
        EventKind.AFTER_TOOL,
        also_fires_for=(EventKind.TOOL_FAILURE,),
        matches="tool_name",
        block=Block(
            "The tool has already run. The reason replaces its result.", by_failure=False, after_the_fact=True
        ),
    ),
    Event(
        "BeforeAgent",
        "Fires when the user sends a prompt, and again when a hook keeps the agent working.",
        (_PROMPT,),
        (_CONTEXT,),
        EventKind.PROMPT,
        block=Block("The prompt is not sent, and the user is told why.", "person", by_failure=False),
    ),
    Event(
        "AfterAgent",
        "Fires when the agent means to end its turn.",
        (
            _PROMPT,
            always("prompt_response", "The text of the agent's reply.", role=Role.LAST_MESSAGE),
            always("stop_hook_active", "A hook has already kept the agent working.", BOOLEAN, Role.CONTINUED),
        ),
        (Field("clearContext", BOOLEAN, "The model forgets the conversation so far.", role=Effect.EXTRA),),
        EventKind.STOP,
        block=Block(
            "The agent keeps working, and the reason is its next prompt.",
            by_failure=False,
            keeps_working=True,
        ),
    ),
    Event(
        "SessionStart",
        "Fires when a conversation begins, or begins again after a resume or a clear.",
        (
            always(
                "source",
                "How the conversation began.",
                one_of(
                    startup="A new conversation.",
                    resume="An earlier conversation is picked up again.",
                    clear="The conversation was cleared.",
                ),
                Role.CAUSE,
            ),
        ),
        (_CONTEXT,),
        EventKind.SESSION_START,
        matches="source",
        ignores=_ONLY_OBSERVES,
    ),
    Event(
        "SessionEnd",
        "Fires when a conversation ends.",
        (
            always(
                "reason",
                "Why the conversation ended.",
                one_of(
                    exit="The program is closing.",
                    clear="The conversation was cleared.",
                    logout="The user signed out.",
                    prompt_input_exit="The user quit at the prompt.",
                    other="Any other ending.",
                ),
                Role.CAUSE,
            ),
        ),
        kind=EventKind.SESSION_END,
        matches="reason",
        ignores=_ONLY_OBSERVES,
    ),
    Event(
        "Notification",
        "Fires when a permission prompt is shown. A hook cannot answer it.",
        (
            always(
                "notification_type",
                "What it is about.",
                one_of(ToolPermission="A permission prompt is waiting for an answer."),
                Role.CAUSE,
            ).but(terms={"ToolPermission": "permission"}),
            always("message", "The text of the notification.", role=Role.MESSAGE),
            always("details", "What the prompt is about: its `type`, `title`, and command or file.", OBJECT),
        ),
        kind=EventKind.NOTIFICATION,
        ignores=_ONLY_OBSERVES,
    ),
    Event(
        "PreCompress",
        "Fires when the host considers compressing the conversation: before every model request.",
        (
            always(
                "trigger",
                "What asked for it.",
                one_of(auto="The check before a request.", manual="The user, with /compress."),
                Role.CAUSE,
            ),
        ),
        kind=EventKind.BEFORE_COMPACT,
        matches="trigger",
        ignores=_ONLY_OBSERVES,
    ),
    Event(
        "BeforeModel",
        "Fires before each request to the model.",
        (_REQUEST,),
        (Field("llm_request", OBJECT, "Overrides parts of the request.", role=Effect.EXTRA), _NEW_RESPONSE),
        block=Block("No request is sent, and the user is told why.", "person", by_failure=False),
    ),
    Event(
        "AfterModel",
        "Fires for each piece of the model's answer.",
        (_REQUEST, always("llm_response", "This piece: its `text` and `candidates`.", OBJECT)),
        (_NEW_RESPONSE,),
        block=Block("The answer is dropped, and the user is told why.", "person", by_failure=False),
    ),
    Event(
        "BeforeToolSelection",
        "Fires before each request, when the tools to offer the model are chosen.",
        (_REQUEST,),
        (Field("toolConfig", OBJECT, "The `mode` and the `allowedFunctionNames`.", role=Effect.EXTRA),),
        ignores=_ONLY_OBSERVES | {Effect.MESSAGE},
    ),
)

EVENTS = tuple(
    each.but(common_inputs=_COMMON, output_shape=_output_shape(each), shows_stderr=False) for each in _EVENTS
)
