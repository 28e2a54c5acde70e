"""Input fields that several events or hosts share."""

from typing import Any

from hook_lsp.base.shapes import ANY, BOOLEAN, LIST, NUMBER, OBJECT, STRING, Field, Shape, one_of, such_as


def always(name: str, doc: str, shape: Shape = STRING, default: Any = None) -> Field:
    """A field that every such event carries. Left out, it is its first choice or an empty value."""
    empty: dict[str, Any] = {"string": "", "number": 0, "boolean": False, "array": []}
    if default is None:
        default = next(iter(shape.choices), empty.get(shape.kinds[0] if shape.kinds else "", {}))
    return Field(name, shape, doc, required=True, default=default)


def maybe(name: str, doc: str, shape: Shape = STRING) -> Field:
    return Field(name, shape, doc)


MODES = one_of(
    default="Asks before anything that is not a read.",
    acceptEdits="Edits inside the workspace go ahead without a question.",
    plan="The agent reads and plans, and changes nothing.",
    auto="The agent's classifier answers in the person's place.",
    dontAsk="Whatever would need a question is declined.",
    bypassPermissions="Calls go ahead without a question.",
)

SESSION_ID = always("session_id", "Identifies the conversation.")
TRANSCRIPT_PATH = always("transcript_path", "A JSON Lines file with the conversation so far.")
CWD = always("cwd", "The folder in which the agent is working.")
PERMISSION_MODE = always("permission_mode", "The permission mode in force.", MODES)
EVENT_NAME = always("hook_event_name", "The event that fired.")
COMMON = (SESSION_ID, TRANSCRIPT_PATH, CWD, PERMISSION_MODE, EVENT_NAME)

TOOL_NAME = always("tool_name", "The tool being called.")
TOOL_INPUT = always("tool_input", "The call's arguments, in the shape of that tool.", OBJECT)
TOOL_USE_ID = always("tool_use_id", "Identifies the call across its events.")
TOOL_CALL = (TOOL_NAME, TOOL_INPUT, TOOL_USE_ID)
TOOL_RESPONSE = always("tool_response", "What the tool returned.", ANY)
DURATION = maybe("duration_ms", "How long the tool ran, in milliseconds.", NUMBER)
TOOL_ERROR = (
    always("error", "What went wrong, as the model will read it."),
    always("is_interrupt", "The call was aborted before it could finish.", BOOLEAN),
)
SUGGESTIONS = maybe("permission_suggestions", "The changes that 'Always allow' would make.", LIST)
DENIAL_REASON = always("reason", "Why the call was refused.")

PROMPT = always("prompt", "The text that the person sent.")
MODEL = maybe("model", "The id of the model in use.")
START_SOURCE = always(
    "source",
    "How the conversation began.",
    one_of(
        startup="A new conversation.",
        resume="An earlier conversation is picked up again.",
        clear="The conversation was cleared.",
        compact="The conversation was compacted.",
        fork="A copy of another conversation.",
    ),
)
END_REASON = always(
    "reason",
    "Why the conversation ended.",
    one_of(
        other="Any other ending, such as closing the program.",
        clear="The conversation was cleared.",
        resume="The person switched to another conversation.",
        logout="The person signed out.",
        prompt_input_exit="The person quit at the prompt.",
    ),
)

NOTICE = (always("message", "The text of the notification."), maybe("title", "Its heading."))
NOTIFICATION_TYPES = {
    "permission_prompt": "A permission prompt is waiting for an answer.",
    "idle_prompt": "A turn ended a minute ago and nobody has replied.",
    "agent_needs_input": "An agent cannot go on without the person.",
}

LAST_MESSAGE = maybe("last_assistant_message", "The text of the agent's last reply.")
STOPPING = (
    always("stop_hook_active", "A hook has already kept the agent working in this turn.", BOOLEAN),
    LAST_MESSAGE,
    always("background_tasks", "Work that is still running in the background.", LIST),
)
FAILURE_KINDS = {
    "unknown": "No more is known.",
    "rate_limit": "Too many requests.",
    "overloaded": "The service is too busy.",
    "authentication_failed": "The credentials were refused.",
    "billing_error": "The account cannot be charged.",
    "invalid_request": "The service rejected the request.",
    "model_not_found": "The model does not exist for this account.",
    "server_error": "The service failed.",
    "max_output_tokens": "The reply reached its length limit.",
}
FAILURE_DETAILS = (maybe("error_details", "More about the error."), LAST_MESSAGE)

AGENT_ID = always("agent_id", "Identifies this run of the subagent.")
COMPACT_TRIGGER = always(
    "trigger",
    "What asked for the compaction.",
    one_of(manual="The person, with /compact.", auto="The context window filled up."),
)
COMPACT_SUMMARY = always("compact_summary", "The summary that now stands for the conversation.")
CWD_CHANGE = (always("old_cwd", "The folder before."), always("new_cwd", "The folder now."))
CONFIG_SOURCES = {
    "project_settings": "The project's settings file.",
    "user_settings": "The settings file in the person's own config folder.",
}
CONFIG_PATH = maybe("file_path", "The file that changed.")
MODEL_SWITCH = (
    always("from_model", "The id of the model before."),
    always("to_model", "The id of the model after."),
    always(
        "requested_model", "The name that was asked for, which may be an alias.", Shape(("string", "null"))
    ),
    always(
        "source",
        "What asked for the switch.",
        such_as(command="A command, such as /model.", picker="The model picker.", sdk="A program."),
    ),
)
