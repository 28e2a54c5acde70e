"""Copilot CLI's 15 events in camelCase, and the PascalCase spelling that all but one of them have."""

import re

from hook_lsp.base.shapes import (
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    STRING,
    Field,
    Shape,
    always,
    maybe,
    one_of,
    record,
    such_as,
)
from hook_lsp.model.event import Block, Event, EventKind, Role
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Argument

_COMMON = (
    always("sessionId", "Identifies the conversation.", role=Role.SESSION),
    always("timestamp", "When it fired, in milliseconds since 1970.", NUMBER, Role.TIME),
    always("cwd", "The folder in which the agent works.", role=Role.CWD),
)
_TRANSCRIPT = always(
    "transcriptPath", "A JSON Lines file with the conversation so far.", role=Role.TRANSCRIPT
)
_TOOL = always("toolName", "The tool being called.", role=Role.TOOL)
_CALL = (
    _TOOL,
    always(
        "toolArgs", "The call's arguments. A patch is a string.", Shape(("object", "string")), Role.ARGUMENTS
    ),
)
_RESULT = Field(
    "toolResult",
    record(
        maybe("resultType", "`success`, also for a command that has failed."),
        maybe("textResultForLlm", "What the model reads.", role=Role.RESULT),
    ),
    "What the tool returned.",
    required=True,
    default={"resultType": "success", "textResultForLlm": ""},
)
_PROMPT = always("prompt", "The text that the user sent.", role=Role.PROMPT)
_AGENT = (
    maybe("agentId", "Identifies the subagent, if this is one.", role=Role.AGENT_ID),
    maybe("agentType", "The kind of subagent.", role=Role.AGENT_TYPE),
    maybe("parentAgentId", "Identifies the agent that started it."),
)
_AGENT_NAME = always("agentName", "The subagent's name.", such_as(explore="Searches the code."))
_ENDING = (
    _TRANSCRIPT,
    always("stopReason", "Why it means to stop.", such_as(end_turn="The model has answered.")),
    always("stop_hook_active", "A hook has already kept the agent working.", BOOLEAN, Role.CONTINUED),
    *_AGENT,
)

_CONTEXT = Field("additionalContext", STRING, "Text for the model.", role=Effect.CONTEXT)
_PERMISSION = (
    Field(
        "permissionDecision",
        one_of(
            deny="Blocks, and no later hook runs.",
            ask="Shows a permission prompt.",
            allow="The call runs without a question, whatever `--deny-tool` says.",
        ),
        "The hook's answer.",
        role=Effect.DECISION,
        terms={"deny": "block", "ask": "ask", "allow": "allow"},
    ),
    Field("permissionDecisionReason", STRING, "Goes with `permissionDecision`.", role=Effect.REASON),
)
_NEW_INPUT = Field("modifiedArgs", OBJECT, "Replaces the whole input of the call.", role=Effect.INPUT)
_DECISION = (
    Field(
        "decision",
        one_of(
            block="Blocks, if there is a `reason`.",
            allow="Undoes an earlier hook's block.",
            approve="The same as `allow`.",
        ),
        "The hook's answer.",
        role=Effect.DECISION,
        terms={"block": "block", "allow": "allow", "approve": "allow"},
    ),
    Field("reason", STRING, "Goes with `decision`.", role=Effect.REASON),
)
_DENIES = Block("The tool does not run, and the model is told why.", by_any_failure=True)
_KEEPS_WORKING = Block(
    "The agent keeps working, and the reason is its next prompt.",
    by_exit=False,
    by_failure=False,
    keeps_working=True,
)

_EVENTS = (
    Event(
        "preToolUse",
        "Fires before a tool call, ahead of the permission check. A hook that fails denies the call.",
        _CALL,
        (*_PERMISSION, _NEW_INPUT, _CONTEXT),
        EventKind.BEFORE_TOOL,
        matches="toolName",
        block=_DENIES,
    ),
    Event(
        "permissionRequest",
        "Fires before the permission check of a command, a change to a file or an MCP call.",
        (
            always("hookName", "The event that fired.", one_of(permissionRequest="In both spellings.")),
            _TOOL.but(doc="What needs permission. Every change to a file is `edit`."),
            always(
                "toolInput",
                "What the permission is for. For an MCP tool, its arguments.",
                record(
                    maybe("command", "The command line.", role=Argument.COMMAND),
                    maybe("file_path", "The file, as an absolute path.", role=Argument.PATH),
                    maybe("diff", "The change to the file."),
                ),
                Role.ARGUMENTS,
            ),
            always("permissionSuggestions", "Rules that would allow the call.", LIST),
        ),
        (
            Field(
                "behavior",
                one_of(allow="The call runs without a question.", deny="The call does not run."),
                "The hook's answer. That of the last hook counts.",
                role=Effect.DECISION,
                terms={"allow": "allow", "deny": "block"},
            ),
            Field("message", STRING, "Tells the model why it was denied.", role=Effect.REASON),
            Field("interrupt", BOOLEAN, "Beside `deny`, ends the turn.", role=Effect.INTERRUPT),
        ),
        EventKind.PERMISSION_REQUEST,
        matches="toolName",
        block=_DENIES,
    ),
    Event(
        "postToolUse",
        "Fires after a tool call, also a shell command that has failed.",
        (*_CALL, _RESULT),
        (
            _DECISION[0].but(shape=one_of(block="Blocks, if there is a `reason`."), terms={"block": "block"}),
            _DECISION[1],
            _CONTEXT,
            Field(
                "modifiedResult",
                record(
                    Field("resultType", STRING, "`success`."),
                    Field("textResultForLlm", STRING, "What the model reads instead.", role=Effect.RESULT),
                ),
                "Replaces the result.",
            ),
        ),
        EventKind.AFTER_TOOL,
        matches="toolName",
        block=Block(
            "The tool has already run. The reason replaces its result.",
            by_exit=False,
            by_failure=False,
            after_the_fact=True,
            hides_result=True,
        ),
    ),
    Event(
        "postToolUseFailure",
        "Fires after a tool call that has failed. With exit 2, stderr reaches the model.",
        (*_CALL, always("error", "The cause.", role=Role.ERROR)),
        (_CONTEXT,),
        EventKind.TOOL_FAILURE,
    ),
    Event(
        "preMcpToolCall",
        "Fires just before a call goes to an MCP server. The matcher is compared with `server/tool`.",
        (
            always("toolCallId", "Identifies the call.", role=Role.CALL_ID),
            always("serverName", "The server."),
            always("toolName", "The tool, by the server's name for it."),
            always("arguments", "The call's arguments.", OBJECT),
        ),
        matches="toolName",
        matches_after="serverName",
        named_by_user=True,
    ),
    Event(
        "userPromptSubmitted",
        "Fires when the user sends a prompt, and when a subagent gets its task.",
        (_PROMPT, *_AGENT),
        (
            *_DECISION,
            _CONTEXT.but(doc="Text for the model. That of the last hook counts."),
            Field("modifiedPrompt", STRING, "The model gets this in place of the prompt.", role=Effect.EXTRA),
        ),
        EventKind.PROMPT,
        block=Block("The prompt is not sent, and the user is told why.", "person", False, False),
    ),
    Event(
        "userPromptTransformed",
        "Fires when the host has added its own text to a prompt.",
        (_PROMPT, always("transformedPrompt", "What the model is about to get."), *_AGENT),
        (Field("modifiedTransformedPrompt", STRING, "The model gets this instead.", role=Effect.EXTRA),),
    ),
    Event(
        "agentStop",
        "Fires when the agent or a subagent means to end its turn.",
        _ENDING,
        _DECISION,
        EventKind.STOP,
        block=_KEEPS_WORKING,
    ),
    Event(
        "subagentStart",
        "Fires when a subagent starts.",
        (_TRANSCRIPT, _AGENT_NAME, *_AGENT),
        (_CONTEXT.but(doc="Text for the subagent."),),
        EventKind.SUBAGENT_START,
        matches="agentName",
        named_by_user=True,
    ),
    Event(
        "subagentStop",
        "Fires when a subagent means to end its work.",
        (*_ENDING, _AGENT_NAME, always("response", "The subagent's answer.", role=Role.LAST_MESSAGE)),
        _DECISION,
        EventKind.SUBAGENT_STOP,
        block=_KEEPS_WORKING,
    ),
    Event(
        "sessionStart",
        "Fires when a conversation begins or is resumed.",
        (
            always(
                "source",
                "How the conversation began.",
                such_as(new="A new conversation.", resume="An earlier conversation is picked up again."),
                Role.CAUSE,
            ).but(terms={"new": "startup"}),
            maybe("initialPrompt", "The prompt that it begins with."),
        ),
        (_CONTEXT,),
        EventKind.SESSION_START,
        handler_types=("command", "http", "prompt"),
    ),
    Event(
        "sessionEnd",
        "Fires when a conversation ends.",
        (
            always(
                "reason",
                "Why the conversation ended.",
                such_as(
                    complete="The agent has done its work.",
                    user_exit="The user has quit.",
                    error="Something went wrong.",
                    abort="It was interrupted.",
                    timeout="It ran out of time.",
                ),
                Role.CAUSE,
            ).but(terms={"user_exit": "other"}),
        ),
        kind=EventKind.SESSION_END,
    ),
    Event(
        "preCompact",
        "Fires before the conversation is compacted.",
        (
            _TRANSCRIPT,
            always(
                "trigger",
                "What asked for it.",
                one_of(manual="The user, with /compact.", auto="The context is full."),
                Role.CAUSE,
            ),
            always("customInstructions", "What the user wrote after /compact."),
        ),
        kind=EventKind.BEFORE_COMPACT,
        matches="trigger",
    ),
    Event(
        "notification",
        "Fires when the host has something to tell the user.",
        (
            always("hook_event_name", "The event that fired.", one_of(Notification="In both spellings.")),
            always(
                "notification_type",
                "What it is about.",
                such_as(
                    permission_prompt="A permission prompt is waiting for an answer.",
                    elicitation_dialog="A question is waiting for an answer.",
                    shell_completed="A command has ended in the background.",
                    shell_detached_completed="A detached command has ended.",
                    agent_completed="A subagent has ended in the background.",
                    agent_idle="A subagent in the background is waiting.",
                ),
                Role.CAUSE,
            ).but(terms={"permission_prompt": "permission"}),
            always("message", "The text of the notification.", role=Role.MESSAGE),
            maybe("title", "Its heading.", role=Role.HEADING),
        ),
        (_CONTEXT,),
        EventKind.NOTIFICATION,
        matches="notification_type",
    ),
    Event(
        "errorOccurred",
        "Fires when something goes wrong, such as a request to the model.",
        (
            Field(
                "error",
                record(
                    maybe("message", "The cause.", role=Role.ERROR),
                    maybe("name", "The kind of error."),
                    maybe("stack", "Where in the host it arose."),
                ),
                "What went wrong.",
                required=True,
                default={"message": "", "name": "Error"},
            ),
            always("errorContext", "What the host was doing.", such_as(model_call="Asking the model.")),
            always("recoverable", "The host tries again.", BOOLEAN),
        ),
        kind=EventKind.STOP_FAILURE,
    ),
)

_OTHER_NAMES = {"userPromptSubmitted": "UserPromptSubmit", "agentStop": "Stop"}
_OTHER_KEYS = {"toolArgs": "tool_input", "response": "last_assistant_message"}
_SAME_PAYLOAD = ("permissionRequest", "notification", "preMcpToolCall")
_WRAPPER = Field(
    "hookSpecificOutput",
    record(
        Field("hookEventName", STRING, "Accepted, and not checked.", role=Effect.EVENT),
        *_PERMISSION,
        _NEW_INPUT.but(name="updatedInput"),
        _CONTEXT,
    ),
    "Claude Code's form. A field here beats the same one at the top level.",
)


def _complete(event: Event) -> Event:
    types = event.handler_types if "http" in event.handler_types else ("command", "http")
    return event.but(common_inputs=_COMMON, output_shape=record(*event.outputs), handler_types=types)


def _snake_case(field: Field) -> Field:
    def key(name: str) -> str:
        return _OTHER_KEYS.get(name) or re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", name)

    if not field.shape.fields:
        return field.but(name=key(field.name))
    default = {key(name): value for name, value in field.default.items()}
    return field.but(
        name=key(field.name), shape=record(*map(_snake_case, field.shape.fields)), default=default
    )


def _pascal_case(event: Event) -> Event:
    """Its fields stand in the order of the camelCase event's, which is how a payload is converted."""
    name = _OTHER_NAMES.get(event.name) or event.name[0].upper() + event.name[1:]
    twin = event.but(name=name, spelling_of=event.name, doc=f"`{event.name}` in PascalCase. {event.doc}")
    if event.name in _SAME_PAYLOAD:
        return twin
    if event.kind is EventKind.SUBAGENT_START:
        return twin.but(inputs=tuple(_snake_case(each) if each in _AGENT else each for each in event.inputs))
    time = always("timestamp", "When it fired, in ISO 8601.", role=Role.TIME)
    named = always("hook_event_name", "The event that fired.", role=Role.EVENT)
    return twin.but(
        common_inputs=(named, *(time if each.role is Role.TIME else _snake_case(each) for each in _COMMON)),
        inputs=tuple(map(_snake_case, event.inputs)),
        matches=event.matched and _snake_case(event.matched).name,
        output_shape=record(*event.outputs, *([_WRAPPER] if event.kind is EventKind.BEFORE_TOOL else [])),
    )


_CAMEL_CASE = tuple(map(_complete, _EVENTS))
EVENTS = (*_CAMEL_CASE, *(_pascal_case(each) for each in _CAMEL_CASE if each.name != "userPromptTransformed"))
