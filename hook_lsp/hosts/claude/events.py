"""Claude Code's 35 events."""

from dataclasses import replace
from typing import Any

from hook_lsp.base.shapes import (
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    STRING,
    STRINGS,
    Field,
    Shape,
    always,
    maybe,
    one_of,
    such_as,
)
from hook_lsp.hosts.claude_format import events, inputs, outputs
from hook_lsp.model.event import Block, Event, Role
from hook_lsp.model.files import Scope
from hook_lsp.model.output import Effect

_LOCAL = ("command", "mcp_tool")
_NO_MODEL = ("command", "http", "mcp_tool")
_ALL_TYPES = (*_NO_MODEL, "prompt", "agent")

_GOES_ON = frozenset({Effect.CONTINUE})
_CANNOT_END_TURN: dict[str, Any] = {"handler_types": _NO_MODEL, "ignores": _GOES_ON}
_NO_SAY: dict[str, Any] = {**_CANNOT_END_TURN, "ignores": _GOES_ON | {Effect.MESSAGE}}
_UNHEARD: dict[str, Any] = {**_NO_SAY, "shows_stderr": False}

_MCP_SERVER = maybe("mcp_server", "For an MCP tool, where its server is configured.", OBJECT)
_TITLE = maybe("session_title", "The conversation's name, if it has one.", role=Role.SESSION_TITLE)
_CRONS = always("session_crons", "Wake-ups that are scheduled in this conversation.", LIST)
_COMMAND = (
    always("command_name", "The skill or command."),
    maybe("command_source", "Where it is defined."),
)
_TEAMMATE = (maybe("teammate_name", "The teammate's name."), maybe("team_name", "The team's name."))
_TASK = (
    always("task_id", "Identifies the task."),
    always("task_subject", "Its title."),
    maybe("task_description", "Its details."),
    *_TEAMMATE,
)
_AGENT_TYPE = always(
    "agent_type",
    "The name of the subagent.",
    such_as(
        **{"general-purpose": "The built-in subagent that has every tool."},
        Explore="The built-in subagent that searches and reads.",
        Plan="The built-in subagent that researches a plan.",
    ),
    role=Role.AGENT_TYPE,
)
_SWITCH = (
    *inputs.MODEL_SWITCH,
    maybe("context_tokens", "How many tokens the next request sends again.", NUMBER),
    maybe("prompt_cache_warm", "The switch gives up a cache that is still warm.", BOOLEAN),
    maybe("cache_ttl", "How long that cache lasts."),
    maybe("estimated_cache_write_usd", "What filling the cache again should cost.", NUMBER),
    maybe("pricing", "Which price list the estimate uses."),
)
_ELICITATION = (
    always("mcp_server_name", "The MCP server that asks."),
    maybe("mode", "How the user answers.", one_of(form="In a form.", url="In a browser.")),
    maybe("elicitation_id", "Identifies the request."),
)
_ACTION = one_of(accept="Sends `content`.", decline="Says no.", cancel="Gives no answer.")
_FORM_ANSWER = (
    Field(
        "action",
        _ACTION,
        "The answer.",
        role=Effect.FORM_ACTION,
        terms={"accept": "none", "cancel": "none", "decline": "block"},
    ),
    Field("content", OBJECT, "The form's values."),
)
_WATCH_PATHS = Field("watchPaths", STRINGS, "Absolute paths for which FileChanged should fire.")
_HIDE_PROMPT = Field("suppressOriginalPrompt", BOOLEAN, "Leaves the prompt out of the notice of a block.")


def _extend(event: Event, *more: Field, says: tuple[Field, ...] = (), **changes: Any) -> Event:
    """The shared event, with inputs added or replaced and outputs added."""
    fields = {each.name: each for each in (*event.inputs, *more)}
    return event.but(**{"inputs": tuple(fields.values()), "outputs": (*event.outputs, *says), **changes})


def _fails_open(event: Event) -> Event:
    assert event.block
    return event.but(block=replace(event.block, by_failure=False), handler_types=_ALL_TYPES)


_TOOL_EVENTS = (
    _extend(events.PRE_TOOL_USE, _MCP_SERVER, handler_types=_ALL_TYPES, is_strict=True),
    _extend(
        events.POST_TOOL_USE,
        _MCP_SERVER,
        says=(Field("classifierContext", STRING, "A note on the result for auto mode's classifier."),),
        handler_types=_ALL_TYPES,
    ),
    _extend(
        events.POST_TOOL_USE_FAILURE,
        inputs.DURATION,
        _MCP_SERVER,
        handler_types=_ALL_TYPES,
        ignores=_GOES_ON,
    ),
    Event(
        "PostToolBatch",
        "Fires once all the tool calls of one reply are done, before the model is asked again.",
        (always("tool_calls", "Each call, with its input and result.", LIST),),
        (outputs.CONTEXT,),
        block=Block("The turn ends before the model is asked again.", heard_by="person"),
        handler_types=_ALL_TYPES,
    ),
    events.PERMISSION_REQUEST.but(
        inputs=(inputs.TOOL_NAME, inputs.TOOL_INPUT, inputs.SUGGESTIONS, _MCP_SERVER),
        handler_types=_ALL_TYPES,
        is_strict=True,
        shows_stderr=False,
        ignores=_GOES_ON,
    ),
    _extend(events.PERMISSION_DENIED, _MCP_SERVER, handler_types=_ALL_TYPES, shows_stderr=False),
    Event(
        "PreSkillShellCommand",
        "Fires before a shell command that is written into a skill runs.",
        (
            always(
                "tool_name",
                "The shell that runs it.",
                one_of(Bash="Bash.", PowerShell="PowerShell."),
                role=Role.TOOL,
            ),
            inputs.TOOL_INPUT,
            inputs.TOOL_USE_ID,
            *_COMMAND,
            always(
                "invoked_by",
                "Who loaded the skill.",
                one_of(user="The user.", claude="The model.", other="Anything else."),
            ),
        ),
        outputs.PERMISSION,
        matches="tool_name",
        block=Block("The command does not run."),
        handler_types=_NO_MODEL,
        is_strict=True,
    ),
)

_TURN_EVENTS = (
    _extend(
        events.USER_PROMPT_SUBMIT,
        maybe("source", "Who or what sent the prompt.", role=Role.CAUSE),
        _TITLE,
        maybe("attachments", "Images and documents that came with it.", LIST),
        says=(_HIDE_PROMPT,),
        handler_types=_ALL_TYPES,
        timeout=30,
    ),
    Event(
        "UserPromptExpansion",
        "Fires when a command that the user typed is about to become a prompt.",
        (
            always(
                "expansion_type",
                "The kind of command.",
                one_of(slash_command="A skill or custom command.", mcp_prompt="A prompt of an MCP server."),
            ),
            *_COMMAND,
            always("command_args", "What was typed after it."),
            inputs.PROMPT,
        ),
        (outputs.CONTEXT, _HIDE_PROMPT),
        matches="command_name",
        block=Block("The command is not expanded, and the user is told why.", heard_by="person"),
        plain_stdout="context",
        handler_types=_ALL_TYPES,
    ),
    Event(
        "MessageDisplay",
        "Fires for each run of reply text on its way to the screen.",
        (
            always("turn_id", "Identifies the turn."),
            always("message_id", "Identifies the reply."),
            always("index", "The number of this piece, from 0.", NUMBER),
            always("final", "This is the reply's last piece.", BOOLEAN),
            always("delta", "The text of this piece."),
        ),
        (Field("displayContent", STRING, "Shown in place of the piece. The transcript keeps the original."),),
        timeout=10,
        **_UNHEARD,
    ),
    _fails_open(_extend(events.STOP, _CRONS)),
    _extend(
        events.STOP_FAILURE,
        always(
            "error",
            "The kind of error.",
            one_of(
                **inputs.FAILURE_KINDS,
                oauth_org_not_allowed="The organisation may not sign in this way.",
                account_on_hold="The account is suspended.",
                verification_required="The account must be verified first.",
                cloud_credential_error="A cloud provider's credentials could not be used.",
            ),
            role=Role.ERROR_KIND,
        ),
        **_UNHEARD,
    ),
    Event(
        "Interrupt",
        "Fires when a turn is cut short.",
        (
            always(
                "source",
                "Who cut it short.",
                one_of(user="The user.", session="Another conversation.", system="A hook or a check."),
                role=Role.CAUSE,
            ),
            always(
                "reason",
                "How it ended.",
                one_of(
                    stop="It was stopped.",
                    permission_denied="A permission was refused.",
                    rewind="The user went back to an earlier message.",
                    other="In some other way.",
                ),
            ),
            maybe("via", "Where it came from.", one_of(terminal="This terminal.", client="Another program.")),
        ),
        matches="source",
        **_UNHEARD,
    ),
    _extend(
        events.NOTIFICATION,
        always(
            "notification_type",
            "What it is about.",
            such_as(
                **inputs.NOTIFICATION_TYPES,
                agent_completed="A background conversation has finished.",
                auth_success="Signing in worked.",
                elicitation_dialog="An MCP server's form is waiting.",
                elicitation_url_dialog="An MCP server wants a link opened.",
                elicitation_complete="An MCP server's form was closed.",
                elicitation_response="An answer went back to an MCP server.",
            ),
            role=Role.CAUSE,
        ).but(terms=inputs.NOTIFICATION_TERMS),
        **_UNHEARD,
    ),
)

_AGENT_EVENTS = (
    _extend(events.SUBAGENT_START, _AGENT_TYPE, **_CANNOT_END_TURN),
    _fails_open(
        _extend(
            events.SUBAGENT_STOP,
            _AGENT_TYPE,
            always("agent_transcript_path", "The subagent's own transcript."),
            _CRONS,
        )
    ),
    Event(
        "TaskCreated",
        "Fires when a task is added to the task list.",
        _TASK,
        block=Block("The task is taken out again, and the model is told why."),
        handler_types=_ALL_TYPES,
        ignores=_GOES_ON,
    ),
    Event(
        "TaskCompleted",
        "Fires when a task is about to be marked as done.",
        _TASK,
        block=Block("The task stays open, and the model is told why.", by_failure=False),
        handler_types=_ALL_TYPES,
    ),
    Event(
        "TeammateIdle",
        "Fires when a member of an agent team is about to go idle.",
        _TEAMMATE,
        block=Block(
            "The teammate keeps working, and is told why.",
            by_failure=False,
            prompt_ends_turn=True,
        ),
        handler_types=_ALL_TYPES,
    ),
    Event(
        "Elicitation",
        "Fires when an MCP server asks the user for something.",
        (
            *_ELICITATION,
            always("message", "What it asks."),
            maybe("url", "The link to open."),
            maybe("requested_schema", "The form, as a JSON Schema.", OBJECT),
        ),
        _FORM_ANSWER,
        matches="mcp_server_name",
        block=Block("The request is declined.", heard_by="nobody"),
        **_NO_SAY,
    ),
    Event(
        "ElicitationResult",
        "Fires when the user has answered an MCP server, before the answer is sent.",
        (
            *_ELICITATION,
            always("action", "The answer.", _ACTION),
            maybe("content", "The form's values.", OBJECT),
        ),
        _FORM_ANSWER,
        matches="mcp_server_name",
        block=Block("The answer becomes a refusal.", heard_by="nobody"),
        **_NO_SAY,
    ),
)

_SESSION_EVENTS = (
    _extend(
        events.SESSION_START,
        _TITLE,
        maybe("seconds_since_last_response", "How long a resumed conversation was idle.", NUMBER),
        maybe("context_tokens", "The size of a resumed conversation.", NUMBER),
        maybe("prompt_cache_likely_expired", "Its cache has probably lapsed.", BOOLEAN),
        maybe("estimated_cache_write_usd", "What filling the cache again should cost.", NUMBER),
        says=(
            Field("initialUserMessage", STRING, "The first prompt of a headless run."),
            _WATCH_PATHS,
            Field("reloadSkills", BOOLEAN, "Looks for skills again after the hooks have run."),
        ),
        keeps_title_on=("clear", "compact"),
        handler_types=_LOCAL,
        ignores=_GOES_ON,
    ),
    Event(
        "Setup",
        "Fires only when the program is started with a set-up flag.",
        (
            always(
                "trigger",
                "The flag.",
                one_of(init="`--init` or `--init-only`.", maintenance="`--maintenance`."),
                role=Role.CAUSE,
            ),
        ),
        (outputs.CONTEXT,),
        matches="trigger",
        handler_types=_LOCAL,
        ignores=_GOES_ON,
    ),
    events.SESSION_END.but(timeout=1.5, max_timeout=60, **_NO_SAY),
    _extend(
        events.PRE_COMPACT,
        always("custom_instructions", "What was typed after /compact.", Shape(("string", "null"))),
        **_NO_SAY,
    ),
    events.POST_COMPACT.but(**_NO_SAY),
    Event(
        "PreModelSwitch",
        "Fires before the conversation moves to another model.",
        _SWITCH,
        outputs.PERMISSION,
        matches="to_model",
        block=Block("The model stays as it is.", heard_by="person"),
        **_CANNOT_END_TURN,
    ),
    events.POST_MODEL_SWITCH.but(inputs=_SWITCH, **_CANNOT_END_TURN),
)

_WORKSPACE_EVENTS = (
    _extend(
        events.CONFIG_CHANGE,
        always(
            "source",
            "Which settings changed.",
            one_of(
                **inputs.CONFIG_SOURCES,
                local_settings="The project's personal settings file.",
                policy_settings="Managed settings. This change cannot be blocked.",
                skills="A skill's file.",
            ),
            role=Role.CAUSE,
        ).but(
            terms=inputs.CONFIG_TERMS
            | {"local_settings": Scope.LOCAL, "policy_settings": Scope.MANAGED, "skills": Scope.SKILL}
        ),
        block=Block("The change does not take effect.", heard_by="nobody", unless="policy_settings"),
        **_NO_SAY,
    ),
    Event(
        "InstructionsLoaded",
        "Fires when a CLAUDE.md or rules file enters the model's context.",
        (
            always("file_path", "The file.", role=Role.FILE),
            always(
                "memory_type",
                "Whose file it is.",
                one_of(
                    Project="The team's.",
                    User="The user's.",
                    Local="Unshared.",
                    Managed="The organisation's.",
                ),
            ),
            always(
                "load_reason",
                "Why it was loaded.",
                one_of(
                    session_start="The conversation began.",
                    nested_traversal="The agent entered its folder.",
                    path_glob_match="A file matched its `paths`.",
                    include="Another instructions file includes it.",
                    compact="The conversation was compacted.",
                ),
            ),
            maybe("globs", "Its `paths` patterns.", STRINGS),
            maybe("trigger_file_path", "The file whose use brought it in."),
            maybe("parent_file_path", "The file that includes it."),
        ),
        matches="load_reason",
        **_UNHEARD,
    ),
    events.CWD_CHANGED.but(outputs=(_WATCH_PATHS,), **_CANNOT_END_TURN),
    Event(
        "FileChanged",
        "Fires when a watched file changes on disk. The matcher also names the files to watch.",
        (
            always("file_path", "The file.", role=Role.FILE),
            always("event", "What happened.", one_of(change="Modified.", add="Created.", unlink="Deleted.")),
        ),
        (_WATCH_PATHS,),
        matches="file_path",
        matches_file_name=True,
        **_CANNOT_END_TURN,
    ),
    Event(
        "DirectoryAdded",
        "Fires after a working folder was added in mid-conversation.",
        (
            always("directory", "The folder."),
            always(
                "source",
                "Who added it.",
                one_of(slash_command="/add-dir.", register_repo_root="A program."),
                role=Role.CAUSE,
            ),
        ),
        matches="source",
        shows_stderr=False,
        **_CANNOT_END_TURN,
    ),
    Event(
        "WorktreeCreate",
        "Fires in place of `git worktree add`. The hook makes the working copy and prints its path.",
        (always("name", "A short name for the worktree."),),
        (Field("worktreePath", STRING, "The new working copy.", required=True),),
        block=Block("No worktree is made.", heard_by="person", by_any_failure=True),
        plain_stdout="answer",
        **_NO_SAY,
    ),
    Event(
        "WorktreeRemove",
        "Fires when a worktree is being taken away.",
        (always("worktree_path", "The working copy."),),
        **_UNHEARD,
    ),
)

EVENTS = outputs.complete(
    (*_TOOL_EVENTS, *_TURN_EVENTS, *_SESSION_EVENTS, *_AGENT_EVENTS, *_WORKSPACE_EVENTS),
    (
        *(each.but(required=each is not inputs.PERMISSION_MODE) for each in inputs.COMMON),
        maybe("prompt_id", "Identifies the prompt that is being worked on."),
        maybe("agent_id", "Identifies the subagent, inside one.", role=Role.AGENT_ID),
        maybe("agent_type", "The name of the subagent, inside one.", role=Role.AGENT_TYPE),
        maybe("effort", "Its `level` says how hard the model is set to think.", OBJECT, role=Role.EFFORT),
        inputs.MODEL,
        maybe("context_window", "Its `context_window_size` is the model's limit in tokens.", OBJECT),
    ),
    (
        *outputs.COMMON,
        maybe(
            "terminalSequence",
            "A bell, title or notification code for the host's terminal.",
            role=Effect.TERMINAL,
        ),
    ),
    own_answer=("TeammateIdle", "Elicitation", "ElicitationResult", "WorktreeCreate"),
)
