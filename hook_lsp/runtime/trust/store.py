"""Where trust is kept: one private file, outside every project."""

import json
import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_bytes, stamp
from hook_lsp.base.shapes import NUMBER, STRING, STRINGS, Field, Shape, list_of, mismatches, record
from hook_lsp.base.storage import locked, state_folder, write_whole
from hook_lsp.base.wire import Json

VERSION = 1
_MAX_BYTES = 64 * 1024 * 1024
_KEPT = 8
"""The number of versions kept of one project, for one host."""

Version = Mapping[str, Json]
"""The entries of files that were trusted together, by file name."""


def _map_of(values: Shape) -> Shape:
    return Shape(("object",), items=values)


_GUARD = record(Field("matcher", STRING, "", required=True), Field("if", STRING, "", required=True))
_FILE = record(
    Field("facts", STRINGS, "What the user agreed to.", required=True),
    Field("guards", list_of(_GUARD), "Which calls its guards see.", required=True),
    Field("mode", STRING, "The permission mode that it starts conversations in."),
    Field("optional", STRINGS, "Allow rules that the user granted, which the file may have or lack."),
)
_STORE = record(
    Field("version", NUMBER, "Of this format.", required=True),
    Field("projects", _map_of(_map_of(_map_of(_FILE))), "By folder, host and file.", required=True),
    Field("earlier", _map_of(_map_of(list_of(_map_of(_FILE)))), "Older versions, by folder and host."),
)
_EMPTY: Json = {"version": VERSION, "projects": {}, "earlier": {}}


class DamagedStore(InputError):
    pass


def store_path() -> Path:
    return state_folder() / "trust.json"


def is_recorded(project: Path) -> bool:
    """Whether the project was ever trusted, for any host."""
    path = store_path()
    return os.path.realpath(project) in _read(path, stamp(path))["projects"]


def trusted_versions(project: Path, host: str) -> list[Version]:
    """Lists the trusted versions, the newest first. A project that was never trusted has none."""
    path = store_path()
    return _versions(_read(path, stamp(path)), os.path.realpath(project), host)


def record_project(project: Path) -> None:
    """Records trust in a project that has nothing to agree to yet."""
    with locked(store_path()):
        store = _read_for_writing()
        _write(store | {"projects": {os.path.realpath(project): {}} | store["projects"]})


def record_trust(project: Path, host: str, files: Version) -> None:
    update_versions(project, host, lambda old: [{**old[0], **files}, *old])


def replace_facts(project: Path, host: str, edits: Mapping[str, str]) -> None:
    """Trusts the newest version with these facts in place of the old ones."""

    def edited(entry: Json) -> Json:
        return entry | {"facts": [edits.get(fact, fact) for fact in entry["facts"]]}

    update_versions(project, host, lambda old: [{name: edited(x) for name, x in old[0].items()}, *old])


def newest_facts() -> set[str]:
    """Those of the version that was trusted last, of every project and host."""
    path = store_path()
    versions = (each for hosts in _read(path, stamp(path))["projects"].values() for each in hosts.values())
    return {fact for version in versions for entry in version.values() for fact in entry["facts"]}


def update_versions(project: Path, host: str, change: Callable[[list[Version]], list[Version]]) -> None:
    key = os.path.realpath(project)
    with locked(store_path()):
        store = _read_for_writing()
        old = _versions(store, key, host)
        if (new := change(old)) == old:
            return
        earlier = [each for index, each in enumerate(new) if index and each and each not in new[:index]]
        for section, value in (("projects", new[0]), ("earlier", earlier[: _KEPT - 1])):
            store = store | {section: store[section] | {key: store[section].get(key, {}) | {host: value}}}
        _write(store)


def revoke_trust(project: Path) -> bool:
    """Forgets every version, and returns whether there was any."""
    key = os.path.realpath(project)
    with locked(store_path()):
        store = _read_for_writing()
        if key not in store["projects"]:
            return False
        for section in ("projects", "earlier"):
            store = store | {section: {name: hosts for name, hosts in store[section].items() if name != key}}
        _write(store)
        return True


def _versions(store: Json, key: str, host: str) -> list[Version]:
    newest = store["projects"].get(key, {}).get(host)
    return [newest, *store["earlier"].get(key, {}).get(host, ())] if newest else [{}]


@lru_cache(maxsize=1)
def _read(path: Path, version: Stamp) -> Json:
    if version is None:
        return _EMPTY
    try:
        store = json.loads(read_bytes(path, _MAX_BYTES))
    except (InputError, ValueError, RecursionError) as error:
        cause = str(error).removeprefix(f"Cannot read {path}: ").rstrip(".")
        raise DamagedStore(
            f"The trust store {path} is damaged ({cause}), so no project is trusted."
        ) from None
    if isinstance(store, dict) and isinstance(store.get("version"), int) and store["version"] > VERSION:
        raise InputError(f"The trust store {path} is from a newer hook-lsp, so no project is trusted.")
    if mismatch := next(mismatches(_STORE, store), None):
        raise DamagedStore(f"The trust store {path} is damaged ({mismatch}), so no project is trusted.")
    return {**_EMPTY, **store}


def _read_for_writing() -> Json:
    path = store_path()
    _read.cache_clear()
    try:
        return _read(path, stamp(path))
    except DamagedStore:
        os.replace(path, path.with_suffix(".damaged"))  # kept, in case it can be repaired by hand
        return _EMPTY


def _write(store: Json) -> None:
    write_whole(store_path(), json.dumps(store, indent=1).encode(), 0o600)
