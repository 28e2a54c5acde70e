"""Adds a recipe's script, hooks and tests to a project. All of it is worked out before any is written."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, takewhile
from pathlib import Path

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.changes import Change, changes_to, current_text
from hook_lsp.base.errors import InputError
from hook_lsp.base.storage import check_writable
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.additions import add_entries
from hook_lsp.config.checkouts import folders_above
from hook_lsp.config.discovery import TEST_FILE
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.relay_command import relay_command
from hook_lsp.config.sources import Source, files_at, location_path
from hook_lsp.config.test_files import parse_test_file
from hook_lsp.config.test_format import writing
from hook_lsp.config.test_format.reader import test_nodes
from hook_lsp.hosts import DEFAULT_HOST, HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.recipes.catalog import RECIPES, Recipe, own_locations
from hook_lsp.syntax.json.edits import apply


@dataclass
class Addition:
    recipe: Recipe
    hosts: list[Host]
    buffers: Buffers
    changes: list[Change] = field(default_factory=list)
    """The script comes first, so that no hook ever lacks it."""
    notes: list[str] = field(default_factory=list)

    def write(self) -> None:
        for change in self.changes:
            check_writable(change.path)
        for change in self.changes:
            change.write()

    def change(self, path: Path, old: str, new: str) -> None:
        self.changes += changes_to(path, old, new)


def plan(name: str, project: Path, named: Sequence[Host] = (), buffers: Buffers | None = None) -> Addition:
    """For the hosts that are named, or else for those that the project has files for."""
    if (recipe := RECIPES.get(name)) is None:
        hint = did_you_mean(closest(name, RECIPES)) or f" Choose {listed(RECIPES)}."
        raise InputError(f"There is no recipe {quoted(name)}.{hint}")
    wanted = list(dict.fromkeys(named)) or _hosts_of(project)
    addition = Addition(recipe, [host for host in wanted if recipe.works_on(host)], buffers or Buffers())
    addition.notes += [f"{host.title} cannot run {name}." for host in wanted if host not in addition.hosts]
    if addition.notes and (named or not addition.hosts):
        raise InputError(" ".join(addition.notes))
    _require_own_files({host: settings_path(host, project) for host in addition.hosts})
    script = _add_script(addition, project)
    for host in addition.hosts:
        _add_hook(addition, _settings(host, project, addition.buffers), script)
    addition.notes += _host_notes(addition.hosts, project)
    _add_tests(addition, project / TEST_FILE)
    addition.notes += _failing_notes(addition, project, script) if named else ()
    return addition


def settings_path(host: Host, project: Path) -> Path:
    """The host's usual file, unless the project keeps its hooks in another of a fixed name."""
    usual, *others = own_locations(host)
    for other in () if os.path.exists(project / usual.new_path) or "*" in usual.path else others:
        with suppress(InputError):
            if _load(host, project / other.new_path, project, Buffers()).hooks:
                return project / other.new_path
    return project / usual.new_path


def _host_notes(hosts: Sequence[Host], project: Path) -> Iterator[str]:
    paths = {settings_path(each, project): each for each in hosts}
    for host in hosts:
        borrowed = (
            project / each.path for each in host.locations if each.is_borrowed and each.scope.in_project
        )
        for path in filter(paths.__contains__, borrowed):
            yield f"{host.title} also runs the hooks of {path}, so it may run this one twice."


def _require_own_files(paths: Mapping[Host, Path]) -> None:
    for one, other in combinations(paths.values(), 2):
        if os.path.realpath(one) == os.path.realpath(other):
            raise InputError(f"{one} and {other} are the same file. Name the host that it is written for.")
    for host, path in paths.items():
        personal = (location_path(host, each, None) for each in host.locations if each.scope is Scope.USER)
        if os.path.realpath(path) in map(os.path.realpath, filter(None, personal)):
            # A guard that cannot start refuses every call.
            raise InputError(
                f"{path} serves all your projects, where the hook would not find its script."
                " Add the recipe to one project."
            )


def _hosts_of(project: Path) -> list[Host]:
    """A host's folder alone counts only where no host has settings."""
    with_folders = [host for host in HOSTS.values() if os.path.isdir(project / host.folder)]
    return _hosts_with_files(project) or with_folders or [DEFAULT_HOST]


def _hosts_with_files(project: Path) -> list[Host]:
    hosts = HOSTS.values()
    own = ((host, x) for host in hosts for x in host.locations if x.scope.in_project and not x.is_borrowed)
    found = (host for host, each in own if any(map(os.path.exists, files_at(host, each, project))))
    return list(dict.fromkeys(found))


def _add_script(addition: Addition, project: Path) -> str:
    """Gives its path below the project. A copy that any host has already serves the others too."""
    recipe, buffers = addition.recipe, addition.buffers
    places = map(recipe.script_path, HOSTS.values())
    ours = next((each for each in places if _is_ours(recipe, project, each, buffers)), None)
    script = ours or recipe.script_path(DEFAULT_HOST if DEFAULT_HOST in addition.hosts else addition.hosts[0])
    path = project / script
    typed = buffers.text(path) or ""
    if not (os.path.lexists(path) or typed.strip()):
        addition.change(path, typed, recipe.script)
    elif not ours:
        raise InputError(f"{path} is another script. Rename it first: nothing was changed.")
    elif current_text(path, buffers).splitlines() != recipe.script.splitlines():
        addition.notes.append(f"{path} differs from the recipe's script, and stays as it is.")
    return script


def _is_ours(recipe: Recipe, project: Path, script: str, buffers: Buffers) -> bool:
    """Whether it says where it came from, or a hook runs it with the very command that the recipe writes."""
    with suppress(InputError):
        if f"hook-lsp add {recipe.name}" in current_text(project / script, buffers):
            return True
    for host in HOSTS.values():
        with suppress(InputError):  # this host may not have been asked for
            if recipe.command(host, script) in map(_line, _settings(host, project, buffers).hooks):
                return True
    return False


def _add_hook(addition: Addition, file: HookFile, script: str) -> None:
    recipe, source, old = addition.recipe, file.source, file.document.tree.text
    if file.dropped:
        raise InputError(f"{file.dropped} Fix that first: nothing was changed.")
    above = folders_above(source.project) if source.project and not source.host.project_variable else []
    below = source.project.relative_to(above[0]) if source.project and above else Path()
    [(event, entries)] = recipe.file(source.host, (below / script).as_posix())["hooks"].items()
    others = [each for each in file.hooks if each.event.name == event]
    # The user may have tuned its matcher or its command since.
    if any(script in _line(each) for each in others):
        return
    new = add_entries(source, old, event, entries)
    if len((added := load(source, new)).hooks) != len(file.hooks) + 1:
        raise InputError(f"{source.host.title} would not load the new hook in {source.path}.")
    addition.change(source.path, old, new)
    if Layers(source.host, (added,)).approval_notes():
        addition.notes.append(f"{source.host.title} skips the new hook until you approve it there.")
    addition.notes += [
        f"{each.place}: This looks like an earlier form of the recipe. Remove it, or both will run."
        for each in others
        if each.handler.status == recipe.status or each.handler.name == recipe.name
    ]


def _add_tests(addition: Addition, path: Path) -> None:
    old = current_text(path, addition.buffers)
    file = parse_test_file(path, old)
    there = [each.data() for each in test_nodes(file.tree.root)] if file.tree.root else []
    new: list[Json] = []
    for test in (each for host in addition.hosts for each in _tests(addition.recipe, host)):
        if not any(_is_same(test, each) for each in (*there, *new)):
            new.append(test)
    if new:
        edit, _ = writing.addition(path, old, new)
        addition.change(path, old, apply(old, [edit]))
    addition.notes += [
        f'{path} leaves {host.title} untested. Add {quoted(host.name)} to its "hosts".'
        for host in addition.hosts
        if file.hosts and host not in file.hosts
    ]


def _failing_notes(addition: Addition, project: Path, script: str) -> Iterator[str]:
    """A host that borrows the hook's file counts too, as it may read the hook's answer in another way."""
    path, recipe, buffers = project / TEST_FILE, addition.recipe, addition.buffers
    hooks: dict[Host, Sequence[Hook]] = {}
    for host in HOSTS.values():
        with suppress(InputError):  # this host was not asked for
            hooks[host] = _settings(host, project, buffers).hooks
    having = {host.name for host in addition.hosts}
    having |= {host.name for host in hooks if any(script in _line(each) for each in hooks[host])}
    relayed = {host.name for host in hooks for x in map(relay_command, hooks[host]) if x and x.run in having}
    tests = [test for host in addition.hosts for test in recipe.tests(host)]
    tested = parse_test_file(path, current_text(path, buffers)).hosts or _hosts_with_files(project)
    others = (host for host in tested if host.name not in having | relayed and recipe.works_on(host))
    if titles := [host.title for host in others if any(each in tests for each in recipe.tests(host))]:
        yield (
            f"The tests also run on {listed(titles, 'and')}, where they may fail without the hook. "
            f'Add it there too, or list the hosts to test in the "hosts" of {path}.'
        )


def _tests(recipe: Recipe, host: Host) -> Iterator[Json]:
    """Two hosts may spell an event or a tool alike, and still need different tests, each with a name."""
    earlier = filter(recipe.works_on, takewhile(lambda each: each is not host, HOSTS.values()))
    others = [test for each in earlier for test in recipe.tests(each)]
    for test in recipe.tests(host):
        is_taken = any(each["name"] == test["name"] and each != test for each in others)
        yield test | {"name": f"{test['name']}, on {host.title}"} if is_taken else test


def _is_same(test: Json, other: Json) -> bool:
    """By its name, or by all the rest, as the user may have changed either."""
    return test["name"] == other.get("name") or test == other | {"name": test["name"]}


def _line(hook: Hook) -> str:
    return " ".join([hook.command.line, *(hook.command.args or ())]) if hook.command else ""


def _settings(host: Host, project: Path, buffers: Buffers) -> HookFile:
    return _load(host, settings_path(host, project), project, buffers)


def _load(host: Host, path: Path, project: Path, buffers: Buffers) -> HookFile:
    return load(Source(host, path, Scope.PROJECT, project), current_text(path, buffers))
