"""Whether a project's files are still the ones that the user agreed to."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path

from hook_lsp.base.errors import InputError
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
from hook_lsp.runtime.trust import copies
from hook_lsp.runtime.trust.facts import (
    IN_ENTRY,
    NOTHING,
    PLUGINS,
    definitions,
    entry_of,
    name_of,
    script_in,
    scripts_of,
)
from hook_lsp.runtime.trust.store import (
    Version,
    record_trust,
    replace_facts,
    store_path,
    trusted_versions,
    update_versions,
)

NOT_TRUSTED = "The project is not trusted."


@frozen
class Trust:
    """The state of trust in one project, for one host."""

    host: Host
    project: Path
    now: Mapping[str, Json]
    """Each file's current facts."""
    agreed: Mapping[str, Json]
    """The version that was trusted last."""
    holds: bool
    error: str | None = None
    restricted: bool = False
    earlier: Sequence[Version] = ()
    only_plugins: bool = False
    """The project's own hooks and permissions are not in question."""
    broken: Sequence[str] = ()
    """The files that were trusted, and do not load now."""
    files: Mapping[str, HookFile | None] = field(default_factory=dict, compare=False)

    @property
    def subject(self) -> str:
        return "plugins" if self.only_plugins else "hooks and permissions"

    @cached_property
    def offered(self) -> Version:
        """What the user would agree to. A broken file keeps the trust that it had, for when it is fixed."""
        unknown = {*self.broken, PLUGINS} if self.broken else ()
        return {name: entry for name, entry in self.now.items() if name not in unknown}

    @cached_property
    def differing(self) -> Version:
        """The entries of `offered` that are not as they were trusted."""

        def is_same(old: Json, new: Json) -> bool:
            return _matches(old, new) and new.get("mode") in (None, old.get("mode"))

        return {name: x for name, x in self.offered.items() if not is_same(self.agreed.get(name, NOTHING), x)}

    @property
    def can_be_granted(self) -> bool:
        """False where a yes would change nothing."""
        return not self.restricted and bool(self.differing or not self.broken)

    @property
    def is_granted(self) -> bool:
        """Whether the facts that differ have been trusted since they were assessed."""
        newest = trusted_versions(self.project, self.host.name)[0]
        return all(_matches(newest.get(name, NOTHING), entry) for name, entry in self.differing.items())

    @property
    def has_changed(self) -> bool:
        """Whether a file that was trusted differs. A file that the user has yet to see does not count."""
        return not all(_matches(self.agreed.get(name, entry), entry) for name, entry in self.offered.items())

    @cached_property
    def script_edits(self) -> Mapping[str, str]:
        """The new fact for each old one, where nothing has changed but the text of trusted scripts."""
        edits: dict[str, str] = {}
        for name, entry in self.differing.items():
            old = self.agreed.get(name, NOTHING)
            scripts = {found[0]: fact for fact in entry["facts"] if (found := script_in(fact))}
            edited = {
                fact: scripts.get(found[0], fact) for fact in old["facts"] if (found := script_in(fact))
            }
            facts = [edited.get(fact, fact) for fact in old["facts"]]
            if not _matches(old | {"facts": facts}, entry) or entry.get("mode") not in (
                None,
                old.get("mode"),
            ):
                return {}
            edits |= {before: after for before, after in edited.items() if before != after}
        return edits

    @cached_property
    def other_hosts(self) -> list[Host]:
        """Those for which the edited scripts were trusted too. The same answer holds for them."""

        def has_script(host: Host) -> bool:
            entries = trusted_versions(self.project, host.name)[0].values()
            return any(fact in self.script_edits for entry in entries for fact in entry["facts"])

        others = (each for each in HOSTS.values() if each is not self.host)
        return list(filter(has_script, others)) if self.script_edits else []

    @cached_property
    def script_texts(self) -> Mapping[str, bytes]:
        """By digest. They are read once, so that the copy that is kept is of the text that was shown."""
        scripts = filter(None, (script_in(x) for entry in self.offered.values() for x in entry["facts"]))
        read = ((digest, copies.read_script(self.project / name, digest)) for name, digest in set(scripts))
        return {digest: data for digest, data in read if data is not None}

    @property
    def held_guards(self) -> list[Json]:
        """The guards of tool calls that were trusted, and do not run now."""
        # Any remembered version may be the one that was in force until the change.
        versions = () if self.holds else (self.agreed, *self.earlier)
        entries = (version.get(name, NOTHING) for version in versions for name in self.now)
        return [guard for entry in entries for guard in entry["guards"]]

    @property
    def reason(self) -> str:
        """Why a hook or a rule is held back, in a few words."""
        if self.restricted:
            return "The editor is in Restricted Mode."
        return f"{self._fault}." if self.broken else NOT_TRUSTED

    @property
    def warning(self) -> str:
        host, project = self.host.title, self.project
        if self.restricted:
            return (
                f"The editor does not trust {project} (Restricted Mode), so hook-lsp ignores its {host} "
                f"{self.subject}. Trust the folder in the editor first."
            )
        if self.broken:
            held = f"the trusted {host} {self.subject} of {project}"
            return f"{self._fault}. Until it is fixed, hook-lsp holds back {held}."
        if self.only_plugins:
            state = "have changed since they were trusted" if self.has_changed else "are not trusted"
            cause = f"The {host} plugins of {project} {state}, so it adds no plugin and turns none off."
        else:
            state = "has changed since it was trusted" if self.has_changed else "is not trusted"
            cause = f"{project} {state} for {host}, so hook-lsp ignores its hooks and permissions."
        advice = f"{cause} See `hook-lsp trust`."
        return f"{self.error} {advice}" if self.error else advice

    @property
    def _fault(self) -> str:
        name, file = self.broken[0].partition(IN_ENTRY)[0], self.files[self.broken[0]]
        if file is None:
            return f"{name} cannot be read"
        if errors := file.document.tree.parse_errors:
            return (
                f"{name} does not parse, at line {file.document.lines.position(errors[0].span.start)[0] + 1}"
            )
        return f"{name} does not load"

    def grant(self) -> None:
        texts, others = self.script_texts, self.other_hosts
        record_trust(self.project, self.host.name, self.offered)
        for host in others:
            replace_facts(self.project, host.name, self.script_edits)
        copies.keep(texts)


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
    """A plugin that the user has named for this run, or has installed in a home that is the project."""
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
    now = {name: entry_of(file) for name, file in ours.items()}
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

    if fits(agreed):
        return Trust(host, project, now, agreed, True, error, restricted, earlier, files=ours)
    # A file that does not load has no facts, and must not pass for a version from before it existed.
    broken = [name_of(each) for each, file in files.items() if needs_trust(each) and _is_broken(each, file)]
    holds = not broken and any(map(fits, earlier))
    broken = [name for name in broken if agreed.get(name, NOTHING)["facts"]]
    return Trust(host, project, now, agreed, holds, error, restricted, earlier, broken=broken, files=ours)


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
        if (
            is_covered
            and set(scripts_of(file)) <= set(scripts_of(theirs))
            and _matches(agreed, entry_of(theirs))
        ):
            result[name] = entry_of(file)
        else:
            result.setdefault(name, agreed)  # so that its guards count as held back
    return result


def is_agreed_mode(file: HookFile) -> bool:
    """Whether the user has agreed to the file's mode.

    An unseen mode is ignored, and holds nothing else back.
    """
    source = file.source
    versions = trusted_versions(source.project, source.host.name) if source.project else []
    return any(version.get(name_of(source), NOTHING).get("mode") == file.mode for version in versions)


def evidence(files: Iterable[HookFile]) -> list[Path]:
    """What `assess` reads, beside the hook files."""
    return [store_path(), *(path for file in files if needs_trust(file.source) for path in scripts_of(file))]


def carry_over(before: HookFile, after: HookFile) -> None:
    """Keeps a file trusted across a write of our own, which vouches for that change and no other."""
    source = after.source
    if source.project is None or not needs_trust(source):
        return
    name, old, new = name_of(source), entry_of(before), entry_of(after)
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
        entry = version.get(name, NOTHING)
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


def _has_a_say(file: HookFile | None) -> bool:
    return file is not None and bool(
        definitions(file) or (file.source.host.permissions and file.settings.get("permissions"))
    )
