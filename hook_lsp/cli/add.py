"""`hook-lsp add`"""

import shlex
from argparse import Namespace
from pathlib import Path

from hook_lsp.base.text import listed
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, short_paths, shown
from hook_lsp.config.discovery import nearest_project
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host
from hook_lsp.recipes.adding import plan
from hook_lsp.recipes.catalog import RECIPES


def main(options: Namespace) -> int:
    hosts = [HOSTS[name] for name in options.host]
    if options.recipe is None:
        return _list(hosts)
    project = project_folder(options.project) if options.project else nearest_project(Path.cwd())
    addition = plan(options.recipe, project, hosts)
    what = f"{options.recipe} for {listed([host.title for host in addition.hosts], 'and')}"
    if not addition.changes:
        say(f"The project has {what} already.")
    elif options.dry_run:
        for change in addition.changes:
            show_diff(change.path, change.old, change.new)
        say(f"\nWould add {what}.")
    else:
        addition.write()
        say(f"Added {what}.")
        for change in addition.changes:
            say(
                ("created " if change.action == "create" else "changed ", "dim"), shown(change.path), indent=2
            )
    for note in addition.notes:
        say((short_paths(note), "yellow"))
    if addition.changes and not options.dry_run:
        say("\nNext:" if project == Path.cwd() else f"\nNext, in {shlex.quote(shown(project))}:")
        say("hook-lsp trust        ", ("review the hooks, and let hook-lsp run them", "dim"), indent=2)
        say("hook-lsp test --vary  ", ("see it at work", "dim"), indent=2)
    return 0


def _list(hosts: list[Host]) -> int:
    offered = [each for each in RECIPES.values() if all(map(each.works_on, hosts))]
    width = max(len(each.name) for each in offered)
    for recipe in offered:
        say((recipe.name.ljust(width), "bold"), "  ", recipe.doc)
    say("\nAdd one, with its script and its tests: hook-lsp add RECIPE")
    return 0
