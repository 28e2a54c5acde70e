"""What each agent product does: a folder for each, and `claude_format` for what three of them share."""

from collections.abc import Mapping

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import listed, quoted
from hook_lsp.hosts.abacus import ABACUS
from hook_lsp.hosts.claude import CLAUDE
from hook_lsp.hosts.codex import CODEX
from hook_lsp.hosts.copilot import COPILOT
from hook_lsp.hosts.cursor import CURSOR
from hook_lsp.hosts.gemini import GEMINI
from hook_lsp.hosts.hipmmcode import HIPMMCODE
from hook_lsp.model.host import Host

HOSTS: Mapping[str, Host] = {
    host.name: host for host in (ABACUS, CLAUDE, HIPMMCODE, GEMINI, CODEX, COPILOT, CURSOR)
}

DEFAULT_HOST: Host = CLAUDE
"""Assumed where nothing tells the host, as most others have adopted its tool names or its format."""
FIRST_CHOICES: tuple[Host, ...] = (ABACUS, CLAUDE, HIPMMCODE)
"""Without `--host`, a command takes another host only where none of these has hooks. Scripts rely on that."""


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InputError(f"There is no host {quoted(name)}. Choose {listed(HOSTS)}.")
    return HOSTS[name]


def calling_host(env: Mapping[str, str]) -> Host | None:
    """Which host has started a hook that got this environment."""
    for host in sorted(HOSTS.values(), key=lambda each: each is CLAUDE):  # the others set its variable too
        if host.project_variable in env:
            return host
    return CLAUDE if "CLAUDECODE" in env else None
