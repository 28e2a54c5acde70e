"""`hook-lsp list`"""

import json
import os
from argparse import Namespace
from collections.abc import Iterable
from itertools import groupby

from hook_lsp.base.files import absolute
from hook_lsp.base.text import counted, shorten
from hook_lsp.base.wire import dump
from hook_lsp.cli.conversations import WRONG_FOLDER, conversations
from hook_lsp.cli.terminal import place, say, section, short_paths
from hook_lsp.config.manifests import manifest_path
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.manifests import FILES
from hook_lsp.runtime.listing import list_projects
from hook_lsp.runtime.listing.hooks import ListedHook
from hook_lsp.runtime.listing.rules import ListedRule

_MARKETPLACE = (
    "This is a marketplace, whose plugins count only once they are enabled. "
    "`hook-lsp check` checks them all, and --plugin DIR lists the hooks of one."
)


def main(options: Namespace) -> int:
    listing, _ = list_projects(conversations(options))
    if options.format == "json":
        print(json.dumps(dump(listing), indent=2))
        return 0
    own = [each for each in listing.hooks if not each.relay]
    for (host, event), hooks in groupby(sorted(own, key=_heading), _heading):
        say((event, "bold"), (f" ({HOSTS[host].title})", "dim"))
        for hook in hooks:
            _show_hook(hook)
    for host, relays in groupby((each for each in listing.hooks if each.relay), lambda each: each.host):
        say(("Connected", "bold"), (f" ({HOSTS[host].title})", "dim"))
        for same in _by_file(relays):
            _show_relay(same)
    project = absolute(options.project)
    is_marketplace = any(os.path.isfile(manifest_path(host, project, "catalogue")) for host in FILES)
    if not listing.hooks:
        say("No hooks are configured here.", "" if listing.rules or is_marketplace else f" {WRONG_FOLDER}")
    if is_marketplace and not options.plugin:
        say(_MARKETPLACE)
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
    _show_problems(hook.problems)


def _by_file(relays: Iterable[ListedHook]) -> Iterable[list[ListedHook]]:
    """Entries in different states stay apart, so that one which is dead is seen."""
    rows: dict[object, list[ListedHook]] = {}
    for each in relays:
        rows.setdefault((each.source.uri, each.relay, each.state), []).append(each)
    return rows.values()


def _show_relay(entries: list[ListedHook]) -> None:
    first = entries[0]
    say(f"{first.relay}, on {counted(len(entries), 'event')}", indent=2)
    say((f"{first.scope}, {place(first.source)}", "dim"), indent=4)
    for each in {each.reason: each for each in entries}.values():
        _show_state(each)
    _show_problems(problem for each in entries for problem in each.problems)


def _show_problems(problems: Iterable[str]) -> None:
    for problem in dict.fromkeys(problems):
        say((f"Problem: {short_paths(problem)}", "yellow"), indent=4)


def _show_rule(rule: ListedRule) -> None:
    origin = f"  {rule.scope}, {place(rule.source)}"
    say((f"{rule.decision:5}", "cyan"), f" {shorten(rule.rule)}", (origin, "dim"), indent=2)
    _show_state(rule)


def _show_state(entry: ListedHook | ListedRule) -> None:
    if entry.reason:
        color = "red" if entry.state == "dead" else "yellow"
        say((f"{entry.state.capitalize()}: {short_paths(entry.reason)}", color), indent=4)
