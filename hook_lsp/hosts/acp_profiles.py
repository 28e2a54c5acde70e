"""How agents differ over ACP, as data. Each row was read off the real agent."""

from collections.abc import Mapping
from dataclasses import field

from hook_lsp.base.frozen import frozen
from hook_lsp.hosts.claude import CLAUDE
from hook_lsp.hosts.gemini import GEMINI
from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host


@frozen
class Profile:
    """The defaults are for an agent of which only the protocol is known."""

    modes: Mapping[str, str] = field(default_factory=dict)
    """Its mode ids, where hooks know them by another name."""
    tools_of: Host = CLAUDE
    """The host whose names it has for its tools."""
    fires_itself: tuple[EventKind, ...] = ()
    """The events for which it runs that host's hooks under ACP, where it does not run them all."""
    name_ends_at: str | None = None
    """A call's id begins with the name of its tool, up to this."""
    title_is_command: bool = False
    """A shell call's title is the whole command."""
    folder_pattern: str | None = None
    """Finds a shell call's folder in its text."""
    mcp_meta: tuple[str, ...] = ()
    """Where a call has `mcp_keys`."""
    mcp_keys: tuple[str, str] = ("server_name", "tool_name")
    runs_hooks_of: Host | None = None
    """It runs this host's hooks itself, and so can run the relay."""
    settings_meta: tuple[str, ...] = ()
    """Where a request for a conversation takes more settings for that host."""


PROFILES: Mapping[str, Profile] = {
    "@agentclientprotocol/claude-agent-acp": Profile(
        runs_hooks_of=CLAUDE, settings_meta=("_meta", "claudeCode", "options", "settings")
    ),
    "gemini-cli": Profile(
        modes={"autoEdit": "acceptEdits", "yolo": "bypassPermissions"},
        tools_of=GEMINI,
        fires_itself=(EventKind.PROMPT, EventKind.STOP, EventKind.SESSION_END),
        name_ends_at="__",
        title_is_command=True,
        folder_pattern=r"\[in (.+?)\](?: \(| \[background\]|$)",
        mcp_meta=("_meta", "gemini-cli", "mcp"),
    ),
}
"""By the `agentInfo.name` that answers `initialize`."""
