"""Claude Code, as version 2.1.358 behaves."""

from dataclasses import replace

from hook_lsp.base.shapes import OBJECT, STRING, STRINGS, Field
from hook_lsp.hosts.claude.events import EVENTS
from hook_lsp.hosts.claude.settings import OPAQUE_SETTINGS, STRICT_SETTINGS
from hook_lsp.hosts.claude.tools import TOOLS
from hook_lsp.hosts.claude_format import handlers, inputs, outputs
from hook_lsp.hosts.claude_format.inputs import maybe
from hook_lsp.model.host import Host, Location, Scope, Variable

_HANDLER_TYPES = (
    replace(handlers.COMMAND, fields=(*handlers.COMMAND.fields, *handlers.REWAKE)),
    handlers.HTTP,
    handlers.MCP_TOOL,
    handlers.PROMPT,
    handlers.AGENT,
)

CLAUDE = Host(
    name="claude",
    title="Claude Code",
    events={event.name: event for event in EVENTS},
    handler_types={each.name: each for each in _HANDLER_TYPES},
    tools={tool.name: tool for tool in TOOLS},
    retired_tools=("MultiEdit", "LS", "NotebookRead", "TodoRead", "SlashCommand", "BashOutput", "KillShell"),
    variables=(
        Variable("CLAUDE_PROJECT_DIR", "The folder in which the conversation began.", "project"),
        Variable(
            "CLAUDE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=(Scope.PLUGIN, Scope.SKILL)
        ),
        Variable(
            "CLAUDE_PLUGIN_DATA", "A folder that outlasts plugin updates.", "data", scopes=(Scope.PLUGIN,)
        ),
        Variable("CLAUDE_CODE_SESSION_ID", "Identifies the conversation.", "session"),
        Variable("CLAUDECODE", "Always `1`, so that a script can tell who started it.", "one"),
        Variable("CLAUDE_EFFORT", "How hard the model is set to think.", "effort"),
        Variable(
            "CLAUDE_ENV_FILE",
            "A file for `export` lines, which later shell commands inherit.",
            "env-file",
            events=("SessionStart", "Setup", "CwdChanged", "FileChanged"),
        ),
    ),
    removed_variables=("OTEL_*",),
    common_inputs=(
        *(each.but(required=each is not inputs.PERMISSION_MODE) for each in inputs.COMMON),
        maybe("prompt_id", "Identifies the prompt that is being worked on."),
        maybe("agent_id", "Identifies the subagent, inside one."),
        maybe("agent_type", "The name of the subagent, inside one."),
        maybe("effort", "Its `level` says how hard the model is set to think.", OBJECT),
        inputs.MODEL,
        maybe("context_window", "Its `context_window_size` is the model's limit in tokens.", OBJECT),
    ),
    common_outputs=(
        *outputs.COMMON,
        Field("terminalSequence", STRING, "A bell, title or notification code for the host's terminal."),
    ),
    settings=(
        handlers.DISABLE_ALL.but(
            doc="`true` turns hooks off, other than managed ones. "
            "Local settings and `--settings` can undo it."
        ),
        handlers.MANAGED_ONLY,
        Field(
            "allowedHttpHookUrls",
            STRINGS,
            "When set, `http` hooks may post only to these. `*` is a wildcard.",
        ),
        Field(
            "httpHookAllowedEnvVars", STRINGS, "When set, the only variables that any hook's headers may use."
        ),
        Field("env", OBJECT, "Environment variables for the conversation, which hooks get too."),
    ),
    strict_settings=STRICT_SETTINGS,
    opaque_settings=OPAQUE_SETTINGS,
    folder=".claude",
    locations=(
        Location(Scope.USER, "settings.json", "Hooks for every project."),
        Location(Scope.PROJECT, ".claude/settings.json", "Hooks for this project, shared with the team."),
        Location(
            Scope.LOCAL,
            ".claude/settings.local.json",
            "Hooks for this project, on this machine.",
            at_checkout=True,
        ),
        Location(Scope.MANAGED, "managed-settings.json", "Hooks and switches set by an administrator."),
        Location(Scope.MANAGED, "managed-settings.d/*.json", "More managed settings, in order of name."),
    ),
    root_variables=("CLAUDE_CONFIG_DIR",),
    managed_folders={
        "linux": "/etc/claude-code",
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": r"C:\Program Files\ClaudeCode",
    },
    attachments=(Scope.PLUGIN, Scope.SKILL, Scope.AGENT),
    disable_by_layer=True,
    safe_mode_spares_managed=True,
    once_scopes=(Scope.SKILL,),
    json_on_any_exit=True,
    checks_rewrites=True,
    excuses_missing_stop_script=True,
    refuses_foreign_placeholders=True,
    async_reaches_model=True,
    preview=2_000,
    bypass_skips_protection=True,
    plan_guards_edits=True,
    allows_by_family_only=True,
    project_modes=("default", "acceptEdits", "plan", "dontAsk"),
)
