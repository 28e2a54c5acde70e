"""`hook-lsp list`"""

import json
from argparse import Namespace
from itertools import groupby

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import dump
from hook_lsp.cli.conversations import WRONG_FOLDER, conversations
from hook_lsp.cli.terminal import place, say, section, short_paths
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.listing import ListedHook, list_hooks


def main(options: Namespace) -> int:
    listing = list_hooks([Configuration(each).view() for each in conversations(options)])
    if options.format == "json":
        print(json.dumps(dump(listing), indent=2))
        return 0
    for (host, event), hooks in groupby(sorted(listing.hooks, key=_heading), _heading):
        say((event, "bold"), (f" ({HOSTS[host].title})", "dim"))
        for hook in hooks:
            filters = " if ".join(filter(None, (hook.matcher or "*", hook.if_))) if hook.type else "?"
            say((f"[{filters}]", "cyan"), f" {shorten(hook.command)}", indent=2)
            say((f"{hook.scope}, {place(hook.source)}", "dim"), indent=4)
            if hook.skipped:
                say((f"Skipped: {short_paths(hook.skipped)}", "yellow"), indent=4)
    if not listing.hooks:
        say(f"No hooks are configured here. {WRONG_FOLDER}")
    section("Warnings", listing.warnings, "yellow")
    return 0


def _heading(hook: ListedHook) -> tuple[str, str]:
    return hook.host, hook.event
