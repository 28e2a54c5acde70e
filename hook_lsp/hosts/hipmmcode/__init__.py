"""hipmmcode, after its hooks page. Where that is silent, as Claude Code."""

from collections.abc import Sequence

from hook_lsp.hosts.claude_format import DISABLE_ALL, MANAGED_ONLY, ClaudeFormat
from hook_lsp.hosts.claude_format.permissions import ADOPTED
from hook_lsp.model.event import Event
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.handler import HandlerType
from hook_lsp.model.tool import Tool
from hook_lsp.model.variable import Variable

_PLUGIN = (Scope.PLUGIN,)


class Hipmmcode(ClaudeFormat):
    name = "hipmmcode"
    title = "hipmmcode"
    docs = ()
    incomplete = ("files", "tools", "inputs")

    folder = ".hipmmcode"
    locations = (
        KnownFile(Scope.USER, "config.json", "Hooks for every project."),
        KnownFile(Scope.PROJECT, ".hipmmcode/settings.json", "Hooks for this project."),
        KnownFile(Scope.MANAGED, "managed-settings.json", "Hooks and switches set by an administrator."),
    )
    root_variables = ("HIPMMCODE_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "HIPMMCODE_HOME")
    attachments = _PLUGIN
    settings = (DISABLE_ALL, MANAGED_ONLY)
    permissions = ADOPTED

    dormant_types = ("http", "mcp_tool", "prompt", "agent")

    variables = (
        Variable("HIPMMCODE_PROJECT_DIR", "The project folder.", "project"),
        Variable("HIPMMCODE_SESSION_ID", "Identifies the conversation.", "session"),
        Variable("HIPMMCODE_TURN", "The number of the current turn.", "turn"),
        Variable("HIPMMCODE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=_PLUGIN),
        Variable(
            "HIPMMCODE_PLUGIN_DATA",
            "A folder that outlasts plugin updates.",
            "data",
            folder="plugins/data/{root}-inline",
            scopes=_PLUGIN,
        ),
        Variable("CLAUDE_PROJECT_DIR", "The project folder.", "project"),
        Variable("CLAUDE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=_PLUGIN),
        Variable(
            "CLAUDE_PLUGIN_DATA",
            "A folder that outlasts plugin updates.",
            "data",
            folder="plugins/data/{root}-inline",
            scopes=_PLUGIN,
        ),
    )
    shell = "/bin/sh"
    runs_in_cwd = True
    checks_rewrites = False

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.hipmmcode.tables import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.hipmmcode.tables import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        from hook_lsp.hosts.claude_format.handlers import DISTINCT_COMMAND

        return (DISTINCT_COMMAND,)

    def is_name_list(self, event: Event, text: str) -> bool:
        return False


HIPMMCODE = Hipmmcode()
