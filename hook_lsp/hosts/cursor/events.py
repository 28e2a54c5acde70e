"""Cursor's 21 events."""

from hook_lsp.base.shapes import (
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    STRINGS,
    Shape,
    always,
    list_of,
    maybe,
    one_of,
    record,
    such_as,
)
from hook_lsp.hosts.cursor import outputs
from hook_lsp.model.event import Block, Event, EventKind, Role

_TEXT_OR_NULL = Shape(("string", "null"))
_APP = (
    always("hook_event_name", "The event that fired.", role=Role.EVENT),
    always("cursor_version", "The version of Cursor."),
    always("workspace_roots", "The folders of the workspace.", STRINGS, Role.ROOTS),
    always("user_email", "The address of whoever is signed in.", _TEXT_OR_NULL),
)
_COMMON = (
    always("conversation_id", "Identifies the conversation.", role=Role.SESSION),
    always("generation_id", "Changes with each prompt."),
    always("model", "The model, by its older name.", role=Role.MODEL),
    maybe("model_id", "The model that was picked."),
    maybe("model_params", "The model's settings, each with an `id` and a `value`.", LIST),
    *_APP,
    always("transcript_path", "The transcript, unless that is off.", _TEXT_OR_NULL, Role.TRANSCRIPT),
)

_CWD = always("cwd", "The agent's current folder.", role=Role.CWD)
_CALL = (
    always("tool_name", "The tool being called.", role=Role.TOOL),
    always("tool_input", "The call's arguments.", OBJECT, Role.ARGUMENTS),
    always("tool_use_id", "Identifies the call.", role=Role.CALL_ID),
    _CWD,
)
_DURATION = always("duration", "How long it took, in milliseconds.", NUMBER, Role.DURATION)
_COMMAND = always("command", "The whole command line.")
_SANDBOX = always("sandbox", "Whether the command runs in a sandbox.", BOOLEAN)
_MCP_CALL = (
    always("tool_name", "The server's own name for the tool."),
    always("tool_input", "The call's arguments, as a string of JSON."),
    always("mcp_server_name", "The server's key in `mcp.json`."),
    maybe("mcp_server_url", "The address of a remote server."),
)
_FILE = always("file_path", "The file, as an absolute path.", role=Role.FILE)
_CONTENT = always("content", "All of the file's text.")
_EDIT = (always("old_string", "The text that was there."), always("new_string", "What took its place."))
_TAB_EDIT = (
    *_EDIT,
    always("range", "The lines and columns at which the edit starts and ends.", OBJECT),
    always("old_line", "The line as it was."),
    always("new_line", "The line as it is now."),
)
_ATTACHMENTS = always("attachments", "The attached files and rules, each with `type` and `file_path`.", LIST)
_SUBAGENT = (
    always(
        "subagent_type",
        "The kind of subagent.",
        such_as(generalPurpose="For any task.", explore="Searches the code.", shell="Runs commands."),
        Role.AGENT_TYPE,
    ),
    always("task", "What the subagent was asked to do."),
)
_ENDING = (
    always(
        "status",
        "How the work ended.",
        one_of(completed="It is done.", aborted="It was cut short.", error="It failed."),
    ),
    always("loop_count", "How many follow-ups hooks have sent so far.", NUMBER, Role.CONTINUED),
)
_SESSION = (
    always("session_id", "The same as `conversation_id`.", role=Role.SESSION),
    always("is_background_agent", "Whether the agent works in the background.", BOOLEAN),
)

_ASKING = (outputs.permission("ask"), outputs.USER_MESSAGE, outputs.AGENT_MESSAGE, outputs.IDLE_CONTINUE)
_KEEPS_WORKING = Block("The follow-up is sent as the next prompt.", by_failure=False, keeps_working=True)

_TOOL_EVENTS = (
    Event(
        "preToolUse",
        "Fires before a call of any tool.",
        (*_CALL, maybe("agent_message", "What the model said along with the call.")),
        outputs.BEFORE_TOOL,
        EventKind.BEFORE_TOOL,
        matches="tool_name",
        block=Block("The tool does not run, and the model is told why."),
    ),
    Event(
        "postToolUse",
        "Fires after a tool call that succeeded.",
        (*_CALL, always("tool_output", "The result, as a string of JSON.", role=Role.RESULT), _DURATION),
        (*outputs.ADDS_CONTEXT, outputs.MCP_OUTPUT),
        EventKind.AFTER_TOOL,
        matches="tool_name",
    ),
    Event(
        "postToolUseFailure",
        "Fires after a tool call that failed, timed out or was denied.",
        (
            *_CALL,
            always("error_message", "What went wrong.", role=Role.ERROR),
            always(
                "failure_type",
                "The kind of failure.",
                one_of(error="It failed.", timeout="It took too long.", permission_denied="It was denied."),
            ),
            _DURATION,
            always("is_interrupt", "Whether the user cancelled it.", BOOLEAN, Role.INTERRUPTED),
        ),
        (outputs.CONTEXT,),
        EventKind.TOOL_FAILURE,
        matches="tool_name",
    ),
    Event(
        "beforeShellExecution",
        "Fires before a shell command, as well as preToolUse.",
        (_COMMAND, _CWD, _SANDBOX),
        _ASKING,
        accompanies=EventKind.BEFORE_TOOL,
        tool_matcher="^Shell$",
        matches="command",
        block=Block("The command does not run, and the model is told why."),
    ),
    Event(
        "afterShellExecution",
        "Fires after a shell command.",
        (_COMMAND, always("output", "All that the command printed."), _DURATION, _SANDBOX),
        accompanies=EventKind.AFTER_TOOL,
        tool_matcher="^Shell$",
        matches="command",
    ),
    Event(
        "beforeMCPExecution",
        "Fires before a call of an MCP tool, as well as preToolUse.",
        (
            *_MCP_CALL,
            maybe("url", "The same as `mcp_server_url`."),
            maybe("command", "The command line that starts a local server."),
        ),
        _ASKING,
        accompanies=EventKind.BEFORE_TOOL,
        tool_matcher="^MCP:",
        block=Block("The tool does not run, and the model is told why."),
    ),
    Event(
        "afterMCPExecution",
        "Fires after a call of an MCP tool.",
        (*_MCP_CALL, always("result_json", "The result, as a string of JSON."), _DURATION),
        accompanies=EventKind.AFTER_TOOL,
        tool_matcher="^MCP:",
    ),
    Event(
        "beforeReadFile",
        "Fires before the agent reads a file, as well as preToolUse.",
        (_FILE, _CONTENT, _ATTACHMENTS),
        (outputs.permission(), outputs.USER_REASON, outputs.IDLE_CONTINUE),
        accompanies=EventKind.BEFORE_TOOL,
        tool_matcher="^Read$",
        fixed_subject="Read",
        block=Block("The model does not get the file, and the user is told why.", "person"),
    ),
    Event(
        "afterFileEdit",
        "Fires after the agent has edited a file.",
        (_FILE, always("edits", "The changes.", list_of(record(*_EDIT)))),
        accompanies=EventKind.AFTER_TOOL,
        tool_matcher="^Write$",
        fixed_subject="Write",
    ),
)

_TURN_EVENTS = (
    Event(
        "beforeSubmitPrompt",
        "Fires when the user sends a prompt, before it leaves the machine.",
        (always("prompt", "The text that the user sent.", role=Role.PROMPT), _ATTACHMENTS),
        (outputs.SUBMIT, outputs.USER_REASON),
        EventKind.PROMPT,
        fixed_subject="UserPromptSubmit",
        block=Block("The prompt is not sent, and the user is told why.", "person"),
    ),
    Event(
        "stop",
        "Fires when the agent ends its turn.",
        _ENDING,
        outputs.STOP,
        EventKind.STOP,
        fixed_subject="Stop",
        block=_KEEPS_WORKING,
    ),
    Event(
        "subagentStart",
        "Fires before a subagent starts.",
        (
            always("subagent_id", "Identifies the subagent.", role=Role.AGENT_ID),
            *_SUBAGENT,
            always("parent_conversation_id", "Identifies the conversation that starts it."),
            always("tool_call_id", "Identifies the call that starts it.", role=Role.CALL_ID),
            always("subagent_model", "The model that it will use."),
            always("is_parallel_worker", "Whether it is one of several that work at once.", BOOLEAN),
            maybe("git_branch", "The branch that it will work on."),
        ),
        (outputs.permission("block"), outputs.USER_REASON, outputs.IDLE_CONTINUE),
        EventKind.SUBAGENT_START,
        matches="subagent_type",
        block=Block("The subagent does not start, and the user is told why.", "person"),
    ),
    Event(
        "subagentStop",
        "Fires when a subagent has ended, in whatever way.",
        (
            *_SUBAGENT,
            *_ENDING,
            always("description", "A few words on what it was for."),
            always("summary", "What it reported.", role=Role.LAST_MESSAGE),
            always("duration_ms", "How long it worked, in milliseconds.", NUMBER, Role.DURATION),
            always("message_count", "How many messages it exchanged.", NUMBER),
            always("tool_call_count", "How many tool calls it made.", NUMBER),
            always("modified_files", "The files that it changed.", STRINGS),
            always("agent_transcript_path", "Its own transcript.", _TEXT_OR_NULL),
        ),
        outputs.STOP,
        EventKind.SUBAGENT_STOP,
        matches="subagent_type",
        block=_KEEPS_WORKING,
    ),
    Event(
        "afterAgentResponse",
        "Fires after each of the agent's messages.",
        (always("text", "The message.", role=Role.LAST_MESSAGE),),
        fixed_subject="AgentResponse",
    ),
    Event(
        "afterAgentThought",
        "Fires after each block of the agent's thinking.",
        (always("text", "The thinking."), maybe("duration_ms", "How long it took, in milliseconds.", NUMBER)),
        fixed_subject="AgentThought",
    ),
)

_SESSION_EVENTS = (
    Event(
        "sessionStart",
        "Fires when a conversation begins. The agent does not wait for it.",
        (*_SESSION, maybe("composer_mode", "The mode in which it begins, such as `agent` or `ask`.")),
        (
            *outputs.ADDS_CONTEXT,
            outputs.SESSION_ENV,
            outputs.IDLE_CONTINUE,
            outputs.USER_MESSAGE.but(role=None, doc="Accepted, and not acted on."),
        ),
        EventKind.SESSION_START,
    ),
    Event(
        "sessionEnd",
        "Fires when a conversation ends. Its output is only logged.",
        (
            *_SESSION,
            always(
                "reason",
                "Why the conversation ended.",
                one_of(
                    completed="Its work is done.",
                    aborted="It was cut short.",
                    error="It failed.",
                    window_close="The window was closed.",
                    user_close="The user closed it.",
                ),
                Role.CAUSE,
            ),
            always("duration_ms", "How long it lasted, in milliseconds.", NUMBER, Role.DURATION),
            always("final_status", "The state in which it ended."),
            maybe("error_message", "What went wrong, if it failed.", role=Role.ERROR),
        ),
        kind=EventKind.SESSION_END,
    ),
    Event(
        "preCompact",
        "Fires before the conversation is compacted. A hook cannot prevent that.",
        (
            always(
                "trigger",
                "What asked for it.",
                one_of(auto="The context is nearly full.", manual="The user."),
                Role.CAUSE,
            ),
            always("context_usage_percent", "How full the context is, from 0 to 100.", NUMBER),
            always("context_tokens", "The tokens in the context.", NUMBER),
            always("context_window_size", "The tokens that it can hold.", NUMBER),
            always("message_count", "The messages in the conversation.", NUMBER),
            always("messages_to_compact", "How many of them will be summed up.", NUMBER),
            always("is_first_compaction", "Whether this is the conversation's first.", BOOLEAN),
        ),
        (outputs.USER_MESSAGE,),
        EventKind.BEFORE_COMPACT,
    ),
)

_TAB_EVENTS = (
    Event(
        "beforeTabFileRead",
        "Fires before inline completion reads a file.",
        (_FILE, _CONTENT),
        (outputs.permission(), outputs.IDLE_CONTINUE),
        fixed_subject="TabRead",
        block=Block("Inline completion does not get the file.", "nobody"),
    ),
    Event(
        "afterTabFileEdit",
        "Fires after inline completion has edited a file.",
        (_FILE, always("edits", "The changes.", list_of(record(*_TAB_EDIT)))),
        fixed_subject="TabWrite",
    ),
)

_WORKSPACE_OPEN = Event(
    "workspaceOpen",
    "Fires when a workspace opens or its folders change, outside any conversation.",
    outputs=(outputs.PLUGIN_PATHS,),
    common_inputs=_APP,
)

EVENTS = tuple(
    each.but(
        common_inputs=each.common_inputs or _COMMON,
        output_shape=record(*each.outputs),
        handler_types=("command", "prompt"),
        shows_stderr=False,
    )
    for each in (*_TOOL_EVENTS, *_TURN_EVENTS, *_SESSION_EVENTS, *_TAB_EVENTS, _WORKSPACE_OPEN)
)
