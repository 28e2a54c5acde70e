"""Whether a project's files are still the ones that the person agreed to.

A file is trusted through its facts: a line for each thing in it that can run something or let
something through. The lines are stored and compared, so their wording is part of the store's format.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, stamp
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source, identify
from hook_lsp.hosts import HOSTS
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.runtime.trust.store import Version, record_trust, store_path, trusted_versions, update_versions

_NOTHING: Json = {"facts": [], "guards": []}
_ENTRY = ", plugin "
PLUGINS = "Plugins"
"""The name of the entry that stands for no file, but for what the project decides about plugins."""


@frozen
class Trust:
    """The state of trust in one project, for one host."""

    host: Host
    project: Path
    now: Mapping[str, Json]
    """Each file's current facts, which are what the person would agree to."""
    agreed: Mapping[str, Json]
    """The version that was trusted last."""
    holds: bool
    error: str | None = None
    restricted: bool = False
    earlier: Sequence[Version] = ()
    only_plugins: bool = False
    """The project's own hooks and permissions are not in question."""

    @property
    def subject(self) -> str:
        return "plugins" if self.only_plugins else "hooks and permissions"

    @property
    def changes(self) -> list[str]:
        """For each file that differs, its name and then a `+` or `-` line for each difference."""
        lines, shown = [], set[tuple[str, str]]()
        for name, entry in self.now.items():
            old, new = self.agreed.get(name, _NOTHING)["facts"], entry["facts"]
            differences = [f"- {fact}" for fact in old if fact not in new]
            differences += [f"+ {fact}" for fact in new if fact not in old]
            mode = entry.get("mode")
            is_new_mode = mode and mode != self.agreed.get(name, _NOTHING).get("mode")
            differences += [f"+ defaultMode {fact_json(mode)}"] if is_new_mode else []
            if is_new_mode or not _matches(self.agreed.get(name, _NOTHING), entry):
                # A marketplace's file is agreed to for each enabled entry, and then as a whole.
                differences = differences or ["  the order of its entries"]
                differences = [each for each in differences if (name, each) not in shown]
                shown |= {(name.partition(_ENTRY)[0], each) for each in differences}
                lines += [f"{name}:", *differences] if differences else []
        return lines

    @property
    def has_changed(self) -> bool:
        """Whether a file that was trusted differs. A file that the person has yet to see does not count."""
        return not all(_matches(self.agreed.get(name, entry), entry) for name, entry in self.now.items())

    @property
    def changed_paths(self) -> list[Path]:
        """The files to read before agreeing: those whose facts differ, and the scripts among those."""
        names = [line[:-1] for line in self.changes if line[0] not in "+- "]
        names = [name.partition(_ENTRY)[0] for name in names]
        if PLUGINS in names:
            names += [line.split()[1] for line in self.changes if line.startswith("+ .")]
        names += [
            line[len("+ script ") :].rpartition(" ")[0]
            for line in self.changes
            if line.startswith("+ script ")
        ]
        return [self.project / name for name in dict.fromkeys(names) if os.path.isfile(self.project / name)]

    @property
    def held_guards(self) -> list[Json]:
        """The guards of tool calls that were trusted, and do not run now."""
        # Any remembered version may be the one that was in force until the change.
        versions = () if self.holds else (self.agreed, *self.earlier)
        entries = (version.get(name, _NOTHING) for version in versions for name in self.now)
        return [guard for entry in entries for guard in entry["guards"]]

    @property
    def warning(self) -> str:
        if self.restricted:
            return f"The editor does not trust {self.project}, so its {self.subject} do not count."
        if self.only_plugins:
            state = "have changed since they were trusted" if self.has_changed else "are not trusted"
            cause = f"The plugins of {self.project} {state}, so it adds no plugin and turns none off."
        else:
            state = "has changed since it was trusted" if self.has_changed else "is not trusted"
            cause = f"{self.project} {state}, so its hooks and permissions do not count."
        advice = f"{cause} See `hook-lsp trust`."
        return f"{self.error} {advice}" if self.error else advice

    def grant(self) -> None:
        record_trust(self.project, self.host.name, self.now)


def needs_trust(source: Source) -> bool:
    if source.scope.attached and source.project:
        return not _is_personal(source, source.project) and any(
            resolve(path).is_relative_to(resolve(source.project))
            for path in (source.path, source.root)
            for resolve in (Path, _real)
        )
    if source.scope is Scope.FLAG and source.project and source.project != Path.home():
        # An agent must not get round trust by naming the project's file for another host.
        return any(
            _real(source.path).is_relative_to(_real(source.project / each.folder)) for each in HOSTS.values()
        )
    return source.scope.in_project


def _is_personal(source: Source, project: Path) -> bool:
    """A plugin that the person has named for this run, or has installed in a home that is the project."""
    plugin, own = source.plugin, config_root(source.host)
    if plugin is None or plugin.enabled_by is None:
        return False
    if plugin.enabled_by is Scope.FLAG and not plugin.name:
        return True
    return own.is_relative_to(project) and (plugin.root.is_relative_to(own) or project == Path.home())


def assess(
    host: Host,
    project: Path,
    files: Mapping[Source, HookFile | None],
    choices: Json | None = None,
    *,
    restricted: bool = False,
) -> Trust:
    """Assesses a project.

    `files` has every file of the conversation, and None for one that does not exist. `choices` is the
    entry for the project's plugins, if they are to be assessed too.
    """
    ours = {name_of(source): file for source, file in files.items() if needs_trust(source)}
    now = {name: _entry(file) for name, file in ours.items()}
    error = None
    try:
        agreed, *earlier = (_with_borrowed(each, ours) for each in trusted_versions(project, host.name))
    except InputError as damage:
        agreed, earlier, error = {}, [], str(damage)

    has_a_say = {name: _has_a_say(file) for name, file in ours.items()}
    if choices and (choices["facts"] or PLUGINS in agreed):
        now[PLUGINS], has_a_say[PLUGINS] = choices, bool(choices["facts"])

    def fits(version: Version) -> bool:
        return all(
            _matches(version[name], entry) if name in version and not restricted else not has_a_say[name]
            for name, entry in now.items()
        )

    # A file that does not load has no facts, and must not pass for a version from before it existed.
    holds = fits(agreed) or (
        any(map(fits, earlier))
        and not any(_is_broken(source, file) for source, file in files.items() if needs_trust(source))
    )
    return Trust(host, project, now, agreed, holds, error, restricted, earlier)


def _with_borrowed(version: Version, files: Mapping[str, HookFile | None]) -> Version:
    """Trust in another host's file carries over, as long as this host runs nothing else from it."""
    result = dict(version)
    for name, file in files.items():
        if not (file and file.source.is_borrowed and file.source.project):
            continue
        owner = identify(file.source.path, file.document.tree.text)
        agreed = trusted_versions(file.source.project, owner.host.name)[0].get(name) if owner else None
        if owner is None or agreed is None:
            continue
        theirs = load(replace(file.source, host=owner.host), file.document.tree)
        is_covered = {each.node for each in file.hooks} <= {each.node for each in theirs.hooks}
        if is_covered and set(_scripts(file)) <= set(_scripts(theirs)) and _matches(agreed, _entry(theirs)):
            result[name] = _entry(file)
        else:
            result.setdefault(name, agreed)  # so that its guards count as held back
    return result


def is_agreed_mode(file: HookFile) -> bool:
    """Whether the person has agreed to the file's mode.

    An unseen mode is ignored, and holds nothing else back.
    """
    source = file.source
    versions = trusted_versions(source.project, source.host.name) if source.project else []
    return any(version.get(name_of(source), _NOTHING).get("mode") == file.mode for version in versions)


def evidence(files: Iterable[HookFile]) -> list[Path]:
    """What `assess` reads, beside the hook files."""
    return [store_path(), *(path for file in files if needs_trust(file.source) for path in _scripts(file))]


def carry_over(before: HookFile, after: HookFile) -> None:
    """Keeps a file trusted across a write of our own, which vouches for that change and no other."""
    source = after.source
    if source.project is None or not needs_trust(source):
        return
    name, old, new = name_of(source), _entry(before), _entry(after)
    removed = [fact for fact in old["facts"] if fact not in new["facts"]]
    added = [fact for fact in new["facts"] if fact not in old["facts"]]

    if before.mode == after.mode:
        old, new = ({key: value for key, value in each.items() if key != "mode"} for each in (old, new))

    def has_old(version: Version) -> bool:
        return _matches(version[name], old) if name in version else not _has_a_say(before)

    def carry(versions: list[Version]) -> list[Version]:
        newest, *earlier = versions
        if name in newest and not any(map(has_old, versions)):  # someone else has changed the file too
            facts = [fact for fact in newest[name]["facts"] if fact not in removed] + added
            return [{**newest, name: newest[name] | {"facts": facts}}, *earlier]
        return [{**each, name: each.get(name, {}) | new} if has_old(each) else each for each in versions]

    if old != new:
        update_versions(source.project, source.host.name, carry)


def expect_rules(file: HookFile, rules: Sequence[str]) -> None:
    """Vouches for allow rules that a file is about to get. It stays trusted with or without them."""
    source = file.source
    if source.project is None or not needs_trust(source) or not rules:
        return
    name = name_of(source)

    def extend(version: Version) -> Version:
        if name not in version and _has_a_say(file):
            return version
        entry = version.get(name, _NOTHING)
        return {**version, name: entry | {"optional": sorted({*entry.get("optional", ()), *rules})}}

    update_versions(source.project, source.host.name, lambda versions: list(map(extend, versions)))


def _matches(agreed: Json, now: Json) -> bool:
    optional = set(
        map(read_rule, agreed.get("optional", ()))
    )  # by meaning: agents differ in what they escape

    def is_required(fact: str) -> bool:
        kind, _, value = fact.partition(" ")
        return not (optional and kind == "allow" and read_rule(json.loads(value)) in optional)

    return list(filter(is_required, agreed["facts"])) == list(filter(is_required, now["facts"]))


def _is_broken(source: Source, file: HookFile | None) -> bool:
    return bool(file.dropped) if file else os.path.lexists(source.path)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def name_of(source: Source) -> str:
    name = _relative(source.path, source)
    return f"{name}{_ENTRY}{source.entry}" if source.entry else name


def _relative(path: Path, source: Source) -> str:
    return Path(os.path.relpath(path, source.project)).as_posix()


def guards_of(file: HookFile) -> list[Json]:
    guards = (each for each in file.hooks if each.event.guards_calls and not each.is_async)
    return [
        {"matcher": each.event.tool_matcher or each.group.matcher, "if": each.condition} for each in guards
    ]


def _has_a_say(file: HookFile | None) -> bool:
    return file is not None and bool(
        _definitions(file) or (file.source.host.permissions and file.settings.get("permissions"))
    )


def _entry(file: HookFile | None) -> Json:
    if file is None or file.dropped:
        return _NOTHING
    scripts = (
        f"script {_relative(path, file.source)} {_digest(path, version)}"
        for path in _scripts(file)
        if (version := stamp(path))
    )
    return {
        "facts": [*_definitions(file), *scripts],
        "guards": guards_of(file),
        **({"mode": file.mode} if file.mode else {}),
    }


@lru_cache(maxsize=64)
def _definitions(file: HookFile) -> tuple[str, ...]:
    return () if file.dropped else (*_hook_facts(file), *_setting_facts(file))


def _hook_facts(file: HookFile) -> Iterator[str]:
    for hook in sorted(file.hooks, key=lambda each: each.event.name):
        matcher = f" {fact_json(hook.group.matcher)}" if hook.group.matcher else ""
        # As written, not as understood: a later release may understand more of the fields.
        yield f"{hook.event.name}{matcher} {fact_json(hook.node.data())}"
    yield from sorted({f"no {each.event} hook runs" for each in file.lost if each.takes_event})


def _setting_facts(file: HookFile) -> Iterator[str]:
    for name in file.source.host.trusted_settings:
        outer, _, key = name.rpartition(".")
        holder = file.settings.get(outer) if outer else file.settings
        if isinstance(holder, dict) and key in holder:
            yield f"{name} {fact_json(holder[key])}"
    for name in ("allow", "additionalDirectories"):
        yield from sorted({f"{name} {fact_json(item)}" for item in file.permissions(name)})


def fact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


@lru_cache(maxsize=64)
def _scripts(file: HookFile) -> list[Path]:
    from hook_lsp.scripts.trusted import project_scripts  # tree-sitter is slow to import

    scripts, source = {path for hook in file.hooks for path in project_scripts(hook)}, file.source
    if source.project and source.scope.in_project and file.hooks:  # a variable can make a shell run anything
        scripts |= {source.project / name for name in source.host.env_files}
    is_installed = source.plugin and source.plugin.enabled_by
    if is_installed and source.project and not source.root.is_relative_to(source.project):
        # The plugin is reached through a link, so its scripts do not look like the project's.
        linked = load(replace(source, project=source.root), file.document.tree)
        scripts |= {path for hook in linked.hooks for path in project_scripts(hook)}
    return sorted(scripts)


@lru_cache(maxsize=1024)
def _digest(path: Path, _version: Stamp) -> str:
    if not os.path.isfile(path):
        return "special"
    try:
        with path.open("rb") as file:
            return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    except OSError:
        return "unreadable"
