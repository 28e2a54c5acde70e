"""Abacus.AI, after its hooks reference. Where that is silent, as Claude Code."""

from collections.abc import Sequence

from hook_lsp.hosts.claude_format import DISABLE_ALL, ClaudeFormat
from hook_lsp.hosts.claude_format.permissions import ADOPTED
from hook_lsp.model.event import Event
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.handler import HandlerType
from hook_lsp.model.tool import Tool
from hook_lsp.model.variable import Variable


class Abacus(ClaudeFormat):
    name = "abacus"
    title = "Abacus.AI"
    docs = ()
    incomplete = ("tools",)  # a local provider hooks every tool, and the reference names only some

    folder = ".abacusai"
    locations = (
        KnownFile(Scope.USER, "config.json", "Hooks for every project."),
        KnownFile(Scope.PROJECT, ".abacusai/config.json", "Hooks for this project, once it is trusted."),
    )
    settings = (DISABLE_ALL,)
    permissions = ADOPTED

    once_scopes = tuple(Scope)
    dormant_events = (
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
    )
    dormant_types = ("http", "mcp_tool", "prompt", "agent")
    retired_tools = ("MultiEdit",)

    variables = (
        Variable("ABACUS_PROJECT_DIR", "The workspace folder.", "project"),
        Variable("CLAUDE_PROJECT_DIR", "The workspace folder.", "project"),
    )
    removed_variables = ("ABACUS_API_KEY", "ROUTELLM_API_KEY")
    shell = "bash"
    runs_in_cwd = False
    checks_rewrites = False

    def load_events(self) -> Sequence[Event]:
        from hook_lsp.hosts.abacus.tables import EVENTS

        return EVENTS

    def load_tools(self) -> Sequence[Tool]:
        from hook_lsp.hosts.abacus.tables import TOOLS

        return TOOLS

    def load_handler_types(self) -> Sequence[HandlerType]:
        from hook_lsp.hosts.claude_format.handlers import DISTINCT_COMMAND

        return (DISTINCT_COMMAND,)

    def fails_on_broken_json(self, looks_whole: bool, *, fails_closed: bool) -> bool:
        return fails_closed


ABACUS = Abacus()
