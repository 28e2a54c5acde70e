"""What each agent product does, as data."""

from collections.abc import Mapping

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import listed, quoted
from hook_lsp.hosts.abacus import ABACUS
from hook_lsp.hosts.claude import CLAUDE
from hook_lsp.hosts.hipmmcode import HIPMMCODE
from hook_lsp.model.host import Host

HOSTS: Mapping[str, Host] = {host.name: host for host in (ABACUS, CLAUDE, HIPMMCODE)}


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InputError(f"There is no host {quoted(name)}. Choose {listed(HOSTS)}.")
    return HOSTS[name]


def calling_host(env: Mapping[str, str]) -> Host | None:
    """Which host has started a hook that got this environment."""
    for host in (ABACUS, HIPMMCODE, CLAUDE):  # the others set Claude Code's variable too
        if host.project_variable in env:
            return host
    return CLAUDE if "CLAUDECODE" in env else None


LINGUA_FRANCA = CLAUDE
"""The host whose format the others have adopted."""
