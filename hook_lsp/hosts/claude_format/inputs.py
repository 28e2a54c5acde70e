"""Input fields that several events or hosts share."""

from hook_lsp.base.shapes import (
    ANY,
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    Shape,
    always,
    maybe,
    one_of,
    such_as,
)
from hook_lsp.model.event import Role
from hook_lsp.model.files import Scope
from hook_lsp.model.permissions import MODES

SESSION_ID = always("session_id", "Identifies the conversation.", role=Role.SESSION)
TRANSCRIPT_PATH = always(
    "transcript_path", "A JSON Lines file with the conversation so far.", role=Role.TRANSCRIPT
)
CWD = always("cwd", "The folder in which the agent is working.", role=Role.CWD)
PERMISSION_MODE = always("permission_mode", "The permission mode in force.", MODES, role=Role.MODE)
EVENT_NAME = always("hook_event_name", "The event that fired.", role=Role.EVENT)
COMMON = (SESSION_ID, TRANSCRIPT_PATH, CWD, PERMISSION_MODE, EVENT_NAME)

TOOL_NAME = always("tool_name", "The tool being called.", role=Role.TOOL)
TOOL_INPUT = always(
    "tool_input", "The call's arguments, in the shape of that tool.", OBJECT, role=Role.ARGUMENTS
)
TOOL_USE_ID = always("tool_use_id", "Identifies the call across its events.", role=Role.CALL_ID)
TOOL_CALL = (TOOL_NAME, TOOL_INPUT, TOOL_USE_ID)
TOOL_RESPONSE = always("tool_response", "What the tool returned.", ANY, role=Role.RESULT)
DURATION = maybe("duration_ms", "How long the tool ran, in milliseconds.", NUMBER, role=Role.DURATION)
TOOL_ERROR = (
    always("error", "What went wrong, as the model will read it.", role=Role.ERROR),
    always("is_interrupt", "The call was aborted before it could finish.", BOOLEAN, role=Role.INTERRUPTED),
)
SUGGESTIONS = maybe(
    "permission_suggestions", "The changes that 'Always allow' would make.", LIST, role=Role.SUGGESTIONS
)
DENIAL_REASON = always("reason", "Why the call was refused.", role=Role.REASON)

PROMPT = always("prompt", "The text that the user sent.", role=Role.PROMPT)
MODEL = maybe("model", "The id of the model in use.", role=Role.MODEL)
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
    role=Role.CAUSE,
)
END_REASON = always(
    "reason",
    "Why the conversation ended.",
    one_of(
        other="Any other ending, such as closing the program.",
        clear="The conversation was cleared.",
        resume="The user switched to another conversation.",
        logout="The user signed out.",
        prompt_input_exit="The user quit at the prompt.",
    ),
    role=Role.CAUSE,
)

NOTICE = (
    always("message", "The text of the notification.", role=Role.MESSAGE),
    maybe("title", "Its heading.", role=Role.HEADING),
)
NOTIFICATION_TYPES = {
    "permission_prompt": "A permission prompt is waiting for an answer.",
    "idle_prompt": "A turn ended a minute ago and nobody has replied.",
    "agent_needs_input": "An agent cannot go on without the user.",
}

NOTIFICATION_TERMS = {"permission_prompt": "permission", "idle_prompt": "idle"}

LAST_MESSAGE = maybe("last_assistant_message", "The text of the agent's last reply.", role=Role.LAST_MESSAGE)
STOPPING = (
    always(
        "stop_hook_active",
        "A hook has already kept the agent working in this turn.",
        BOOLEAN,
        role=Role.CONTINUED,
    ),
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
FAILURE_DETAILS = (maybe("error_details", "More about the error.", role=Role.ERROR), LAST_MESSAGE)

AGENT_ID = always("agent_id", "Identifies this run of the subagent.", role=Role.AGENT_ID)
COMPACT_TRIGGER = always(
    "trigger",
    "What asked for the compaction.",
    one_of(manual="The user, with /compact.", auto="The context window filled up."),
    role=Role.CAUSE,
)
COMPACT_SUMMARY = always("compact_summary", "The summary that now stands for the conversation.")
CWD_CHANGE = (
    always("old_cwd", "The folder before.", role=Role.OLD_CWD),
    always("new_cwd", "The folder now.", role=Role.NEW_CWD),
)
CONFIG_SOURCES = {
    "project_settings": "The project's settings file.",
    "user_settings": "The settings file in the user's own config folder.",
}
CONFIG_TERMS = {
    "user_settings": Scope.USER,
    "project_settings": Scope.PROJECT,
}
CONFIG_PATH = maybe("file_path", "The file that changed.", role=Role.FILE)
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
        role=Role.CAUSE,
    ),
)
