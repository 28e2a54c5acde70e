"""hipmmcode, after its hooks page. Where that is silent, as Claude Code."""

from hook_lsp.hosts.claude_format import events, handlers, inputs, outputs, tools
from hook_lsp.model.host import Host, Location, Scope, Variable

_EVENTS = (
    events.SESSION_START,
    events.USER_PROMPT_SUBMIT,
    events.PRE_TOOL_USE,
    events.POST_TOOL_USE.but(block=None),
    events.STOP.but(block=None),
    events.SESSION_END,
)
_TOOLS = (tools.BASH, tools.EDIT.but(name="FileEdit"), tools.WRITE.but(name="FileWrite"))
_PLUGIN = (Scope.PLUGIN,)

HIPMMCODE = Host(
    name="hipmmcode",
    title="hipmmcode",
    events={event.name: event for event in _EVENTS},
    handler_types={"command": handlers.COMMAND},
    tools={tool.name: tool for tool in _TOOLS},
    tools_complete=False,
    inputs_complete=False,
    variables=(
        Variable("HIPMMCODE_PROJECT_DIR", "The project folder.", "project"),
        Variable("HIPMMCODE_SESSION_ID", "Identifies the conversation.", "session"),
        Variable("HIPMMCODE_TURN", "The number of the current turn.", "turn"),
        Variable("HIPMMCODE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=_PLUGIN),
        Variable("HIPMMCODE_PLUGIN_DATA", "A folder that outlasts plugin updates.", "data", scopes=_PLUGIN),
        Variable("CLAUDE_PROJECT_DIR", "The project folder.", "project"),
        Variable("CLAUDE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=_PLUGIN),
        Variable("CLAUDE_PLUGIN_DATA", "A folder that outlasts plugin updates.", "data", scopes=_PLUGIN),
    ),
    common_inputs=inputs.COMMON,
    common_outputs=(*outputs.COMMON, outputs.CONTEXT),
    settings=(handlers.DISABLE_ALL, handlers.MANAGED_ONLY),
    folder=".hipmmcode",
    locations=(
        Location(Scope.USER, "config.json", "Hooks for every project."),
        Location(Scope.PROJECT, ".hipmmcode/settings.json", "Hooks for this project."),
        Location(Scope.MANAGED, "managed-settings.json", "Hooks and switches set by an administrator."),
    ),
    locations_complete=False,
    root_variables=("HIPMMCODE_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "HIPMMCODE_HOME"),
    attachments=_PLUGIN,
    dormant_types=("http", "mcp_tool", "prompt", "agent"),
    merges_identical_only=True,  # undocumented, and this way no guard is lost
    once_scopes=(),
    exact_matchers=False,
)
