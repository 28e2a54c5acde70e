"""Names that people bring along from other agents, or guess, and what they mean here."""

import re
from collections.abc import Iterator

from hook_lsp.base.shapes import Field
from hook_lsp.base.text import closest
from hook_lsp.hosts import HOSTS
from hook_lsp.model.counterparts import event_counterpart, tool_counterpart
from hook_lsp.model.event import EventKind
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.tool import ToolKind

# The names in these two tables are in no host's own. Those that are go through `counterparts`.
_EVENTS = {
    "BeforeToolUse": EventKind.BEFORE_TOOL,
    "BeforeShellExecution": EventKind.BEFORE_TOOL,
    "AfterToolUse": EventKind.AFTER_TOOL,
    "AfterFileEdit": EventKind.AFTER_TOOL,
    "BeforeSubmitPrompt": EventKind.PROMPT,
    "AgentStop": EventKind.STOP,
}
_TOOLS = {
    ToolKind.SHELL: ("Shell", "Terminal", "Command", "Exec", "Run", "RunCommand", "ExecuteCommand"),
    ToolKind.EDIT: (
        "FileEdit",
        "MultiEdit",
        "EditFile",
        "Update",
        "ApplyPatch",
        "StrReplace",
        "StrReplaceEditor",
    ),
    ToolKind.WRITE: ("FileWrite", "Create", "CreateFile", "WriteToFile"),
    ToolKind.READ: ("FileRead", "View"),
    ToolKind.GREP: ("SearchFileContent",),
    ToolKind.LIST: ("LS",),
    ToolKind.WEB_FETCH: ("Fetch",),
    ToolKind.SUBAGENT: ("Subagent",),
}


def event_meant(name: str, host: Host) -> str | None:
    if name in host.events:
        return name
    events = {key: host.event_of(kind) for key, kind in _EVENTS.items()}
    for other in HOSTS.values():
        events |= {each.name: event_counterpart(each, host) for each in other.events.values()}
    known = {key: event.name for key, event in (events | dict(host.events)).items() if event}
    found = name if name in events else closest(name, known)
    return known.get(found or "")


def tool_meant(name: str, host: Host) -> str | None:
    bare = name.removesuffix("Tool")
    for other in dict.fromkeys((host, *HOSTS.values())):
        found = closest(bare, (each for tool in other.tools for each in other.names_of(tool)), cutoff=1)
        if found and (meant := tool_counterpart(found, other, host)):
            return host.names_of(meant)[0]
    kind = next((kind for kind, names in _TOOLS.items() if closest(bare, names, cutoff=1)), None)
    tool = host.tool_of(kind) if kind else None
    return tool.name if tool else None


def tool_owner(name: str, host: Host) -> Host | None:
    """The other host that has this tool, where `host` is known never to have had it."""
    if host.tool(name) or name in host.retired_tools or not host.knows_all("tools"):
        return None
    return next((other for other in HOSTS.values() if other.tool(name)), None)


def mcp_pattern_meant(pattern: str, host: Host) -> str | None:
    """The pattern in the host's MCP naming, if it is in another that merely starts alike."""
    own = host.mcp
    for theirs in (other.mcp for other in HOSTS.values()):
        if len(theirs.prefix) > len(own.prefix) and pattern.lstrip("^(").startswith(theirs.prefix):
            if not own.separator:
                return re.sub(f"{theirs.prefix}[^|]*?{theirs.separator}", own.prefix, pattern).replace(
                    theirs.prefix, own.prefix
                )
            return pattern.replace(theirs.prefix, own.prefix).replace(theirs.separator, own.separator)
    return None


def command_fields(name: str) -> dict[Host, Field]:
    """The hosts whose command handlers have a field of this name."""
    fields = ((host, field) for host in HOSTS.values() for field in host.handler_types["command"].fields)
    return {host: field for host, field in fields if field.name == name}


def command_keys() -> Iterator[str]:
    """The keys under which any host has a handler's command."""
    fields = (field for host in HOSTS.values() for field in host.handler_types["command"].fields)
    return (each.name for each in fields if each.role in (Option.COMMAND, Option.POWERSHELL))


FIELDS = {
    "background": Option.ASYNC,
    "condition": Option.CONDITION,
    "filter": Option.CONDITION,
    "match": Option.MATCHER,
    "onError": Option.ON_FAILURE,
    "on_error": Option.ON_FAILURE,
    "pattern": Option.MATCHER,
    "timeoutMs": Option.TIMEOUT,
    "timeoutSec": Option.TIMEOUT,
    "timeout_ms": Option.TIMEOUT,
    "timeout_seconds": Option.TIMEOUT,
    "tool": Option.MATCHER,
    "tools": Option.MATCHER,
    "when": Option.CONDITION,
}
PLUGIN_OPTION_PREFIX = "CLAUDE_PLUGIN_OPTION_"
USER_VARIABLES = (
    "CURSOR_TRANSCRIPT_PATH",
    "GEMINI_MODEL",
)
"""These look like a host's own, and people set them to configure it, or it sets them only at times."""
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
