"""Names that hook scripts use for a field, from memory or from another agent, by the field's role."""

import re
from collections.abc import Mapping

from hook_lsp.base.lazy import Regex
from hook_lsp.model.event import Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Argument

_ERROR = ("tool_response", "tool_error", "error_message", "error")
INPUTS: Mapping[str | None, tuple[str, ...]] = {
    Role.TOOL: ("tool", "name", "tool_name", "toolName"),
    Role.ARGUMENTS: (
        "input",
        "params",
        "parameters",
        "args",
        "arguments",
        "tool_args",
        "tool_params",
        "tool_input",
        "toolInput",
        "toolArgs",
    ),
    Role.RESULT: ("tool_result", "tool_response", "tool_output", "result", "output", "response"),
    Role.PROMPT: ("user_prompt", "user_message", "user_input", "message", "text", "content", "input"),
    Role.EVENT: ("event", "event_name", "event_type", "hook_event", "hook_type", "hook_name"),
    Role.AGENT_TYPE: ("agent_name", "subagent_type", "subagent_name"),
    Role.LAST_MESSAGE: ("response", "message", "last_message", "assistant_message", "last_assistant_message"),
    Role.CAUSE: ("type",),
    Role.CWD: ("working_directory", "project_dir", "workspace"),
    Role.FILE: ("file", "path"),
    Role.ERROR: _ERROR,
    Role.ERROR_KIND: _ERROR,
}
RESULT_PARTS = ("stdout", "stderr", "output", "content", "result", "text")
"""Read inside a tool's result, where the host wraps the result in an object of its own."""
SHELL_RESULTS: Mapping[str, str] = {
    **dict.fromkeys(("exit_code", "exitCode", "exit_status", "exitStatus", "code", "status", "success"), ""),
    **dict.fromkeys(("returncode", "return_code", "returnCode", "is_error", "isError"), ""),
    **dict.fromkeys(("output", "content", "result", "text"), "stdout"),
    "error": "stderr",
}
"""What people expect in the result of a shell command, each with the field that may hold it instead."""
ARGUMENTS: Mapping[str, tuple[str, ...]] = {
    Argument.PATH: (
        "path",
        "file_path",
        "file",
        "filename",
        "filePath",
        "filepath",
        "file_paths",
        "files",
        "command",
    ),
    Argument.COMMAND: ("cmd", "script", "file_path"),
    Argument.CONTENT: ("new_string", "contents", "file_text", "text"),
    Argument.NEW_TEXT: ("content", "new_str", "new_text", "new_content"),
    Argument.OLD_TEXT: ("old_str", "old_text"),
    Argument.FOLDER: ("path",),
    Argument.EVERY_MATCH: ("replace_all",),
    Argument.BACKGROUND: ("run_in_background",),
}
"""The tables list only a tool's main arguments, so no other name counts as a mistake."""

OUTPUTS: Mapping[str, Effect] = {
    "permissionDecision": Effect.DECISION,
    "permissionDecisionReason": Effect.REASON,
    "updatedInput": Effect.INPUT,
}
"""Output keys that one host reads, and that scripts carry over to the others."""
OUTPUT_KEY = Regex(
    r"\b(?:hookSpecificOutput|(?:permissionD|d)ecision|continue|systemMessage|additionalContext)\W{0,2}:"
)
"""Shows that a text is meant as a hook's JSON output."""
DECISION_KEYS = frozenset({"permissionDecision", "decision", "behavior"})
CONTEXT_KEYS = frozenset({"feedback", "context", "reminder", "instructions", "warning", "suggestion"})
"""Keys of a script's own whose text is meant to be read."""
TEXT_KEYS = frozenset({"message", "output", "text", "content", "result", "prompt", "note", "response"})
"""Keys of a script's own whose text may also be a log."""
NO, YES = frozenset({"block", "deny"}), frozenset({"approve", "allow"})

HOST_TEST = Regex(r"PLUGIN_ROOT|CLAUDECODE|ABACUS_|HIPMMCODE_|(?:^|\$\{?)(?i:host|platform|harness)\b")
"""A condition by which a script finds out which agent runs it."""
_AGENTS = {
    # A cursor is also a thing in terminals and databases, so that word counts only as a name.
    "cursor": r"""CURSOR_(?:AGENT|VERSION|PROJECT|PLUGIN|TRACE|HOOK)|\.cursor/|["']cursor["']"""
    r"|Cursor\b|is_cursor",
    **{name: f"(?i:{name})" for name in ("copilot", "codex", "gemini", "windsurf", "opencode")},
}
"""How a script names each agent."""


def names_other_agent(text: str, host: Host) -> bool:
    return bool(re.search("|".join(each for name, each in _AGENTS.items() if name != host.name), text))


def detects_host(condition: str, host: Host) -> bool:
    """Whether a condition asks if one of the host's own variables is set."""
    lookup = rf"(?:-[nz] +\"?\$\{{?|(?:environ(?:\.get)?|getenv|\.env(?:\.get)?)\W+){host.name.upper()}_"
    return host.name in _AGENTS and bool(re.search(lookup, condition))
