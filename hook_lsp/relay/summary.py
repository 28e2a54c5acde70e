"""Recognises the relay's entries for the trust page, which shows those of one file as one item."""

import os
import re
import shlex

from hook_lsp.base.wire import Json
from hook_lsp.config.relay_command import MODULE
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host
from hook_lsp.relay.entries import entries
from hook_lsp.runtime.relay_title import relay_title
from hook_lsp.runtime.trust.page import command_key

_START = " relay --host "


def describe_relay(host: Host, event: str, handler: Json) -> str | None:
    """Says what a relay does. That must hide nothing, so the handler must be just as `connect` writes it.

    The path of hook-lsp may differ, and is named.
    """
    line = handler[key := command_key(host)]
    if _START not in line:
        return None
    run = HOSTS.get(found[1]) if (found := re.search(r" --run (\w+)", line)) else None
    title = relay_title(run.name if run else None)
    if handler == entries(host, run, shared=True).get(event):
        return title
    program, _, arguments = line.partition(_START)
    if (local := entries(host, run).get(event)) is None or not _starts_hook_lsp(program):
        return None
    is_same = local[key].endswith(_START + arguments) and handler == local | {key: line}
    return f"{title} through {program}" if is_same else None


def _starts_hook_lsp(program: str) -> bool:
    try:
        first, *rest = shlex.split(program)
    except ValueError:
        return False
    is_ours = rest == MODULE if rest else os.path.basename(first) == "hook-lsp"
    return is_ours and shlex.join([first, *rest]) == program  # nothing in it is for the shell to expand
