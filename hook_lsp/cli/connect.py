"""`hook-lsp connect`"""

import json
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, section, shown
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.relay.command import relay_command
from hook_lsp.relay.coverage import Coverage
from hook_lsp.relay.entries import blank_file, entries, relays, with_entries
from hook_lsp.relay.overlap import in_force, saved_layers
from hook_lsp.relay.places import relay_file
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import carry_over
from hook_lsp.runtime.trust.store import is_recorded


def main(options: Namespace) -> int:
    host, run = HOSTS[options.host], HOSTS.get(options.run)
    if run is host:
        raise InputError(f"{host.title} runs its own hooks: --run names another host.")
    wanted = {} if options.remove else entries(host, run, shared=options.shared)
    if not (wanted or options.remove):
        raise InputError(
            f"{host.title} has no event for a notification or a permission prompt, so there is nothing to "
            "show in an editor. With --run HOST, it can run another host's hooks."
        )
    project = project_folder(options.project)
    target = relay_file(
        host, project, Scope.USER if options.user else Scope.PROJECT if options.shared else None
    )
    before = _read(target)
    if wanted and not options.shared and any(map(_is_shared, relays(before))):
        raise InputError(
            f"{shown(target.path)} has the team's relay. Change it with --shared, or use --remove."
        )
    after = with_entries(before, wanted)
    old, new = before.document.tree.text, after.document.tree.text

    layers = _layers(after, project)
    notes = list(_notes(after, layers, shared=options.shared))
    if new != old:
        if not options.dry_run:
            notes += _save(before, after)
        show_diff(target.path, old, new)
        say()
    if wanted and run:
        _show_coverage(host, run, project)
    for note in notes:
        say((note, "yellow"))
    say(_outcome(options, host, shown(target.path), changed=new != old))
    for step in (
        _steps(after, layers, run, project, shared=options.shared) if wanted and not options.dry_run else ()
    ):
        say(step)
    return 0


def _read(source: Source) -> HookFile:
    return load(source, read_text(source.path) if os.path.exists(source.path) else "")


def _is_shared(hook: Hook) -> bool:
    return bool((command := relay_command(hook)) and command.is_shared)


def _layers(target: HookFile, project: Path) -> Layers:
    """The agent's files, as they are after the change."""
    sources, files = settings_files(target.source.host, project), []
    for source in sources if target.source in sources else [*sources, target.source]:
        with suppress(InputError):  # it was not asked for
            files.append(target if source == target.source else _read(source))
    return Layers(target.source.host, tuple(files))


def _save(before: HookFile, after: HookFile) -> Iterator[str]:
    path, new = after.source.path, after.document.tree.text
    rewrite(path, before.document.tree.text, new)
    if _is_as_created(after.source):
        path.unlink()
    try:
        if after.source.project and is_recorded(after.source.project):
            carry_over(before, after)
    except InputError as error:
        yield f"{error} See `hook-lsp trust`."


def _is_as_created(source: Source) -> bool:
    """What is left of a file that `connect` made, once the relay is out of it."""
    blank = f"{json.dumps(blank_file(source.host), indent=2)}\n".encode()
    return not source.path.is_symlink() and source.path.read_bytes() == blank


def _show_coverage(host: Host, run: Host, project: Path) -> None:
    coverage = Coverage(host, run)
    section(f"What holds of {run.title}'s hooks on {host.title}", list(coverage.holds()), "green")
    section("What does not", list(coverage.gaps()), "yellow")
    dead = ((hook, coverage.never_runs(hook)) for hook in in_force(saved_layers(run, project)))
    section("Your hooks that will not run", [f"{hook.place}: {why}" for hook, why in dead if why], "yellow")
    say()


def _notes(target: HookFile, layers: Layers, *, shared: bool) -> Iterator[str]:
    for file in layers.files:
        if file is not target and not (file.dropped or file.source.is_borrowed) and relays(file):
            twice = ", so the agent may start it twice" if relays(target) else ""
            yield f"{shown(file.source.path)} has the relay{' too' if twice else ''}{twice}."
    if not relays(target):
        return
    if reason := layers.switched_off(target):
        yield f"The relay will not run. {reason}"
    if shared and not shutil.which("hook-lsp"):
        yield "hook-lsp is not on your own PATH, where the shared entries look for it."
    if target.source.scope is Scope.PROJECT and not shared:
        yield (
            f"{shown(target.source.path)} is the project's shared file, and the path to hook-lsp is this "
            "machine's. Do not commit the change, or connect with --shared or --user instead."
        )


def _outcome(options: Namespace, host: Host, file: str, *, changed: bool) -> str:
    if not changed:
        return f"There is no relay in {file}." if options.remove else f"{file} has the relay already."
    if options.remove:
        return f"{'Would remove' if options.dry_run else 'Removed'} the relay from {file}."
    return f"{'Would connect' if options.dry_run else 'Connected'} {host.title} in {file}."


def _steps(
    target: HookFile, layers: Layers, run: Host | None, project: Path, *, shared: bool
) -> Iterator[str]:
    host, steps = layers.host, []
    if run and target.source.scope is Scope.USER:
        steps.append(f"In each project with {run.title} hooks of its own, run `hook-lsp trust`.")
    elif run and Configuration(Conversation(run, project)).view().distrust:
        steps.append(f"Run `hook-lsp trust`: until then the project's {run.title} hooks do not run there.")
    where = "" if run else " in your editor's terminal"
    asks = ", and trust this folder if it asks" if target.source.scope.in_project else ""
    steps.append(f"Start {host.title} anew{where}{asks}.")
    if any(map(layers.unapproved, relays(target))):
        steps.append(f"Approve the relay's hooks there, with /hooks. Until then {host.title} skips them.")
    if shared:
        steps.append(
            f"Commit {shown(target.source.path)}. Each colleague needs hook-lsp, and the same steps."
        )
    if steps[1:]:
        yield "Next:"
        yield from (f"  {number}. {step}" for number, step in enumerate(steps, 1))
    else:
        yield f"Next, {steps[0][0].lower()}{steps[0][1:]}"
