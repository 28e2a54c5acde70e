"""Abacus.AI, after its hooks reference. Where that is silent, as Claude Code."""

from hook_lsp.hosts.claude_format import events, handlers, inputs, outputs, tools
from hook_lsp.model.host import Host, Location, Scope, Variable

_EVENTS = (
    events.PRE_TOOL_USE,
    events.PERMISSION_REQUEST,
    events.PERMISSION_DENIED,
    events.POST_TOOL_USE,
    events.POST_TOOL_USE_FAILURE,
    events.USER_PROMPT_SUBMIT.but(hosted="no-context"),
    events.STOP,
    events.STOP_FAILURE,
    events.SUBAGENT_START.but(hosted="observes"),
    events.SUBAGENT_STOP.but(hosted="observes"),
    events.SESSION_START.but(hosted="no-context"),
    events.SESSION_END,
    events.NOTIFICATION,
    events.PRE_COMPACT,
    events.POST_COMPACT,
    events.CWD_CHANGED,
    events.CONFIG_CHANGE,
    events.POST_MODEL_SWITCH.but(hosted="no-context"),
)
_TOOLS = (
    tools.BASH.but(doc="Runs a shell command. Deleting a file or folder also arrives here, as `rm`."),
    tools.READ,
    tools.WRITE,
    tools.EDIT,
    tools.GREP,
    tools.GLOB,
    *tools.CONVERSATION,
    tools.WEB_FETCH.but(hooked_when_hosted=False),
    tools.WEB_SEARCH.but(hooked_when_hosted=False),
)

ABACUS = Host(
    name="abacus",
    title="Abacus.AI",
    events={event.name: event for event in _EVENTS},
    handler_types={"command": handlers.COMMAND},
    tools={tool.name: tool for tool in _TOOLS},
    tools_complete=False,  # a local provider hooks every tool, and the reference names only some
    variables=(
        Variable("ABACUS_PROJECT_DIR", "The workspace folder.", "project"),
        Variable("CLAUDE_PROJECT_DIR", "The workspace folder.", "project"),
    ),
    common_inputs=inputs.COMMON,
    common_outputs=outputs.COMMON,
    settings=(handlers.DISABLE_ALL,),
    folder=".abacusai",
    locations=(
        Location(Scope.USER, "config.json", "Hooks for every project."),
        Location(Scope.PROJECT, ".abacusai/config.json", "Hooks for this project, once it is trusted."),
    ),
    dormant_events=(
        "PostToolBatch",
        "UserPromptExpansion",
        "PreModelSwitch",
        "InstructionsLoaded",
        "DirectoryAdded",
        "WorktreeCreate",
        "WorktreeRemove",
        "FileChanged",
        "MessageDisplay",
        "TaskCreated",
        "TaskCompleted",
        "TeammateIdle",
        "Setup",
        "Elicitation",
        "ElicitationResult",
    ),
    dormant_types=("http", "mcp_tool", "prompt", "agent"),
    retired_tools=("MultiEdit",),
    removed_variables=("ABACUS_API_KEY", "ROUTELLM_API_KEY"),
    merges_identical_only=True,
    shell="bash",
    runs_in_cwd=False,
    invalid_json_is_text=True,
    ignored_decisions=("defer",),
)
