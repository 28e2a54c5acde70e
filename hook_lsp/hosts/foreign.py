"""Names that people bring along from other agents, or guess, and what they mean here."""

from hook_lsp.base.text import closest
from hook_lsp.model.host import Host

_EVENTS = {
    "BeforeTool": "PreToolUse",
    "BeforeToolUse": "PreToolUse",
    "BeforeShellExecution": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterToolUse": "PostToolUse",
    "AfterFileEdit": "PostToolUse",
    "BeforeAgent": "UserPromptSubmit",
    "BeforeSubmitPrompt": "UserPromptSubmit",
    "AfterAgent": "Stop",
    "AgentStop": "Stop",
    "PreCompress": "PreCompact",
}


def event_meant(name: str, host: Host) -> str | None:
    known = {
        **{key: value for key, value in _EVENTS.items() if value in host.events},
        **{e: e for e in host.events},
    }
    found = closest(name, known)
    return known[found] if found else None


# Each row holds names for one job. The first that a host has is its own.
_TOOLS = (
    (
        "Bash",
        "Shell",
        "Terminal",
        "Command",
        "Exec",
        "Run",
        "RunShellCommand",
        "RunCommand",
        "ExecuteCommand",
    ),
    ("Edit", "FileEdit", "MultiEdit", "EditFile", "Update", "ApplyPatch", "StrReplace", "StrReplaceEditor"),
    ("Write", "FileWrite", "WriteFile", "Create", "CreateFile", "WriteToFile"),
    ("Read", "FileRead", "ReadFile", "View"),
    ("WebFetch", "Fetch"),
    ("Agent", "Subagent"),
)


def tool_meant(name: str, host: Host) -> str | None:
    for row in (*_TOOLS, *((tool,) for tool in host.tools)):
        if closest(name.removesuffix("Tool"), row, cutoff=1):
            return next((each for each in row if each in host.tools), None)
    return None


FIELDS = {
    "background": "async",
    "condition": "if",
    "filter": "if",
    "match": "matcher",
    "onError": "onFailure",
    "on_error": "onFailure",
    "pattern": "matcher",
    "timeoutMs": "timeout",
    "timeoutSec": "timeout",
    "timeout_ms": "timeout",
    "timeout_seconds": "timeout",
    "tool": "matcher",
    "tools": "matcher",
    "when": "if",
}
SWITCHES = ("enabled", "disabled")


def is_note(key: str) -> bool:
    """JSON has no comments, so people write keys that are meant to be ignored."""
    return key.startswith(("_", "$", "//", "#")) or key in (
        "comment",
        "description",
        "id",
        "name",
        "note",
        "notes",
    )
