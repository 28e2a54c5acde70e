"""Where trust is kept: one private file, outside every project."""

import json
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from hook_lsp.config.files import Stamp, read_bytes, stamp
from hook_lsp.errors import InputError
from hook_lsp.hosts.shapes import NUMBER, STRING, STRINGS, Field, Shape, list_of, mismatches, record
from hook_lsp.runtime.storage import locked, state_folder, write_whole
from hook_lsp.wire import Json

VERSION = 1
_MAX_BYTES = 64 * 1024 * 1024


def _map_of(values: Shape) -> Shape:
    return Shape(("object",), items=values)


_GUARD = record(Field("matcher", STRING, "", required=True), Field("if", STRING, "", required=True))
_FILE = record(
    Field("facts", STRINGS, "What the person agreed to.", required=True),
    Field("guards", list_of(_GUARD), "Which calls its PreToolUse hooks see.", required=True),
)
_STORE = record(
    Field("version", NUMBER, "Of this format.", required=True),
    Field("projects", _map_of(_map_of(_map_of(_FILE))), "By folder, host and file.", required=True),
)


class DamagedStore(InputError):
    pass


def store_path() -> Path:
    return state_folder() / "trust.json"


def trusted_files(project: Path, host: str) -> Mapping[str, Json]:
    path = store_path()
    hosts: Mapping[str, Json] = _read(path, stamp(path)).get(os.path.realpath(project), {})
    return hosts.get(host, {})


def record_trust(project: Path, host: str, files: Mapping[str, Json]) -> None:
    key = os.path.realpath(project)
    with locked(store_path()):
        projects = _read_for_writing()
        hosts = projects.get(key, {})
        _write({**projects, key: {**hosts, host: {**hosts.get(host, {}), **files}}})


def revoke_trust(project: Path) -> bool:
    """Whether there was any."""
    key = os.path.realpath(project)
    with locked(store_path()):
        projects = _read_for_writing()
        if key in projects:
            _write({name: hosts for name, hosts in projects.items() if name != key})
        return key in projects


@lru_cache(maxsize=1)
def _read(path: Path, version: Stamp) -> Json:
    if version is None:
        return {}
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
    projects: Json = store["projects"]
    return projects


def _read_for_writing() -> Json:
    path = store_path()
    _read.cache_clear()
    try:
        return _read(path, stamp(path))
    except DamagedStore:
        os.replace(path, path.with_suffix(".damaged"))  # kept, in case it can be mended by hand
        return {}


def _write(projects: Json) -> None:
    write_whole(
        store_path(), json.dumps({"version": VERSION, "projects": projects}, indent=1).encode(), 0o600
    )
