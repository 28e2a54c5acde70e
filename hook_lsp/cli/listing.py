"""`hook-lsp list`"""

import json
from argparse import Namespace
from itertools import groupby

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import dump
from hook_lsp.cli.conversations import WRONG_FOLDER, conversations
from hook_lsp.cli.terminal import place, say, section, short_paths
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.listing import list_projects
from hook_lsp.runtime.listing.hooks import ListedHook
from hook_lsp.runtime.listing.rules import ListedRule


def main(options: Namespace) -> int:
    listing = list_projects(conversations(options))
    if options.format == "json":
        print(json.dumps(dump(listing), indent=2))
        return 0
    for (host, event), hooks in groupby(sorted(listing.hooks, key=_heading), _heading):
        say((event, "bold"), (f" ({HOSTS[host].title})", "dim"))
        for hook in hooks:
            _show_hook(hook)
    if not listing.hooks:
        say("No hooks are configured here.", "" if listing.rules else f" {WRONG_FOLDER}")
    for host, rules in groupby(listing.rules, lambda each: each.host):
        say()
        say(("Permission rules", "bold"), (f" ({HOSTS[host].title})", "dim"))
        for rule in rules:
            _show_rule(rule)
    section("Warnings", listing.warnings, "yellow")
    return 0


def _heading(hook: ListedHook) -> tuple[str, str]:
    return hook.host, hook.event


def _show_hook(hook: ListedHook) -> None:
    filters = " if ".join(filter(None, (hook.matcher or "*", hook.if_))) if hook.type else "?"
    say((f"[{filters}]", "cyan"), f" {shorten(hook.command)}", indent=2)
    origin = f"{hook.scope} {hook.plugin}" if hook.plugin else hook.scope
    say((f"{origin}, {place(hook.source)}", "dim"), indent=4)
    _show_state(hook)
    for problem in hook.problems:
        say((f"Problem: {short_paths(problem)}", "yellow"), indent=4)


def _show_rule(rule: ListedRule) -> None:
    origin = f"  {rule.scope}, {place(rule.source)}"
    say((f"{rule.decision:5}", "cyan"), f" {shorten(rule.rule)}", (origin, "dim"), indent=2)
    _show_state(rule)


def _show_state(entry: ListedHook | ListedRule) -> None:
    if entry.reason:
        color = "red" if entry.state == "dead" else "yellow"
        say((f"{entry.state.capitalize()}: {short_paths(entry.reason)}", color), indent=4)
