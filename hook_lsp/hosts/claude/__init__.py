"""Claude Code, as version 2.1.358 behaves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING

from hook_lsp.base.shapes import OBJECT, STRINGS, Field, Shape
from hook_lsp.hosts.claude import environment
from hook_lsp.hosts.claude_format import DISABLE_ALL, MANAGED_ONLY, PERMISSIONS, ClaudeFormat
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.files import KnownFile, Leniency, Scope, Setting, Settings
from hook_lsp.model.handler import HandlerType
from hook_lsp.model.tool import Tool
from hook_lsp.model.variable import Variable

if TYPE_CHECKING:
    from pathlib import Path

    from hook_lsp.base.wire import Json
    from hook_lsp.model.handler import Command
    from hook_lsp.model.installed import PluginSearch, PluginSetup
    from hook_lsp.model.output import Reading
    from hook_lsp.model.payload import Payload
    from hook_lsp.model.plugin import Plugin
    from hook_lsp.model.transcript import TranscriptFormat
    from hook_lsp.model.verdict import Outcome, Verdict

_BARS_ONLY = ("StopFailure", "FileChanged")
"""Events on which only `|` separates exact names: a comma, space or hyphen makes the matcher a regex."""
_PREVIEW = 2_000
_PLUGINS_ONLY = "strictPluginOnlyCustomization"


class Claude(ClaudeFormat):
    name = "claude"
    title = "Claude Code"
    docs = ("https://code.claude.com/docs/en/hooks", "https://code.claude.com/docs/en/permissions")
    incomplete = ()

    folder = ".claude"
    locations = (
        KnownFile(Scope.USER, "settings.json", "Hooks for every project."),
        KnownFile(Scope.PROJECT, ".claude/settings.json", "Hooks for this project, shared with the team."),
        KnownFile(
            Scope.LOCAL,
            ".claude/settings.local.json",
            "Hooks for this project, on this machine.",
            at_checkout=True,
        ),
        KnownFile(Scope.MANAGED, "managed-settings.json", "Hooks and switches set by an administrator."),
        KnownFile(Scope.MANAGED, "managed-settings.d/*.json", "More managed settings, in order of name."),
    )
    root_variables = ("CLAUDE_CONFIG_DIR",)
    managed_folders = MappingProxyType(
        {
            "linux": "/etc/claude-code",
            "darwin": "/Library/Application Support/ClaudeCode",
            "win32": r"C:\Program Files\ClaudeCode",
        }
    )
    attachments = (Scope.PLUGIN, Scope.SKILL, Scope.AGENT)
    plugin_manifest = ".claude-plugin"
    settings = (
        DISABLE_ALL.but(
            doc="`true` turns hooks off, other than managed ones. "
            "Local settings and `--settings` can undo it."
        ),
        MANAGED_ONLY,
        Field(
            "allowedHttpHookUrls",
            STRINGS,
            "When set, `http` hooks may post only to these. `*` is a wildcard.",
            role=Setting.ALLOWED_URLS,
        ),
        Field(
            "httpHookAllowedEnvVars",
            STRINGS,
            "When set, the only variables that any hook's headers may use.",
            role=Setting.HEADER_VARIABLES,
        ),
        Field(
            "env",
            OBJECT,
            "Environment variables for the conversation, which hooks get too.",
            role=Setting.ENV,
        ),
    )
    plugin_settings = ("enabledPlugins", "extraKnownMarketplaces")
    opaque_settings = ("env", "mcpServers", "lspServers", "pluginConfigs", *plugin_settings)
    permissions = replace(
        PERMISSIONS,
        bypass_skips_protection=True,
        plan_guards_edits=True,
        allows_by_family_only=True,
        project_modes=("default", "acceptEdits", "plan", "dontAsk"),
    )

    once_scopes = (Scope.SKILL,)
    stop_spares_call = True
    retired_tools = ("MultiEdit", "LS", "NotebookRead", "TodoRead", "SlashCommand", "BashOutput", "KillShell")

    variables = (
        Variable("CLAUDE_PROJECT_DIR", "The folder in which the conversation began.", "project"),
        Variable(
            "CLAUDE_PLUGIN_ROOT", "The plugin's own folder.", "root", scopes=(Scope.PLUGIN, Scope.SKILL)
        ),
        Variable(
            "CLAUDE_PLUGIN_DATA",
            "A folder that outlasts plugin updates.",
            "data",
            folder="plugins/data/{root}-inline",
            scopes=(Scope.PLUGIN,),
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
    )
    removed_variables = ("OTEL_*",)
    shell = "/bin/sh"
    runs_in_cwd = True
    checks_rewrites = True

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.claude.events import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.claude.tools import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        from hook_lsp.hosts.claude_format import handlers

        command = replace(handlers.COMMAND, fields=(*handlers.COMMAND.fields, *handlers.REWAKE))
        return command, handlers.HTTP, handlers.MCP_TOOL, handlers.PROMPT, handlers.AGENT

    def load_strict_settings(self) -> Mapping[str, Shape]:
        from hook_lsp.hosts.claude.settings import STRICT_SETTINGS

        return STRICT_SETTINGS

    def load_transcripts(self) -> TranscriptFormat:
        from hook_lsp.hosts.claude.transcripts import ClaudeTranscripts

        return ClaudeTranscripts()

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        if scope is Scope.PLUGIN:
            return ("empty-file",)
        return ("byte-order-mark", "empty-file") if scope.attached else super().leniencies(scope)

    def installed_plugins(self, search: PluginSearch) -> Iterable[Plugin]:
        from hook_lsp.hosts.claude.installed.enabled import enabled_plugins

        return enabled_plugins(search)

    def plugin_setup(
        self, root: Path, plugin: Plugin, files: Sequence[Settings], command: Command
    ) -> PluginSetup:
        from hook_lsp.hosts.claude.installed.options import plugin_setup

        return plugin_setup(root, plugin, files, command)

    def is_name_list(self, event: Event, text: str) -> bool:
        return super().is_name_list(event, text) and not (event.name in _BARS_ONLY and set(text) & set(", -"))

    def reads_json_on(self, exit_code: int | None) -> bool:
        return True

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.claude.exit_rule import read_outcome

        return read_outcome(self, event, outcome, fails_closed=fails_closed)

    def output_fault(self, event: Event, fields: Json) -> str | None:
        from hook_lsp.hosts.claude_format.outputs import SPECIFIC

        takes_it = event.outputs or event.kind is EventKind.NOTIFICATION
        return f'{event.name} takes no "{SPECIFIC}"' if SPECIFIC in fields and not takes_it else None

    def coerce_input(self, tool: Tool, arguments: Json) -> Json:
        from hook_lsp.hosts.claude.tools import coerce_input

        return coerce_input(tool, arguments)

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        reason = super().switched_off(files, scope, safe_mode=safe_mode and scope is not Scope.MANAGED)
        return reason or _locked_to_plugins(files, scope) or environment.switched_off(files, scope)

    def variables_in(self, file: Settings) -> Mapping[str, str]:
        return environment.variables_in(file)

    def wrapped_line(self, line: str, env: Mapping[str, str]) -> str:
        return environment.with_prefix(line, env)

    def disabling_file(self, files: Sequence[Settings], scope: Scope) -> Settings | None:
        """The switch follows precedence, and only managed settings turn managed hooks off."""
        for file in files[::-1]:
            if DISABLE_ALL.name in file.values and (
                scope is not Scope.MANAGED or file.scope is Scope.MANAGED
            ):
                if file.values[DISABLE_ALL.name] is True:
                    return file
                if file.scope is not Scope.PROJECT:  # a repository cannot undo it
                    return None
        return None

    def start_error(self, command: str, own: Mapping[str, str]) -> str | None:
        for each in self.variables:
            if each.is_path and each.name not in own and f"${{{each.name}}}" in command:
                return f"only a plugin's hooks have ${{{each.name}}}"
        return None

    def fit_result(self, payload: Payload, verdict: Verdict) -> Verdict:
        from hook_lsp.hosts.claude.results import fit_verdict

        return fit_verdict(self.tool(payload.tool) or Tool(payload.tool, ""), payload, verdict)

    def late_output(self, answer: Verdict) -> tuple[list[str], list[str]]:
        return [*answer.context, *answer.messages], []

    def preview(self, context: str, keep: Callable[[str], str | None]) -> str | None:
        place = keep(context)
        return place and f"{context[:_PREVIEW]}\n… The whole text is in {place}"


def _locked_to_plugins(files: Sequence[Settings], scope: Scope) -> str | None:
    if scope in (Scope.MANAGED, Scope.PLUGIN):
        return None
    for file in files:
        locked = file.values.get(_PLUGINS_ONLY) if file.scope is Scope.MANAGED else None
        if locked is True or locked == "hooks" or (isinstance(locked, list) and "hooks" in locked):
            return f"{_PLUGINS_ONLY} is set in {file.path}."
    return None


CLAUDE = Claude()
