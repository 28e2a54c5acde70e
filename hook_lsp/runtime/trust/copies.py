"""Private copies of trusted scripts, from which a later change can be shown line by line.

A copy is named by its digest and checked against it. It never decides what is trusted.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import decode, read_bytes
from hook_lsp.base.storage import locked, state_folder, write_whole
from hook_lsp.runtime.trust.facts import script_in
from hook_lsp.runtime.trust.store import newest_facts

MAX_SCRIPT = 128 * 1024
MAX_TOTAL = 8 * 1024 * 1024
_HASH = "sha256:"


def may_hold_secrets(path: Path) -> bool:
    return path.name.startswith(".env") or path.suffix == ".env"


def read_script(path: Path, digest: str) -> bytes | None:
    """The file's bytes, if they have that digest and are fit to be shown and kept."""
    if may_hold_secrets(path):
        return None
    try:
        data = read_bytes(path, MAX_SCRIPT)
    except InputError:
        return None
    return data if digest == _HASH + hashlib.sha256(data).hexdigest() and "\0" not in decode(data) else None


def read_copy(digest: str) -> bytes | None:
    return read_script(_path(digest), digest)


def keep(texts: Mapping[str, bytes]) -> None:
    """Adds copies, by digest, and drops those that are no longer trusted. Trust holds even if this fails."""
    with suppress(InputError), locked(_folder()):
        _folder().mkdir(0o700, exist_ok=True)
        for digest, data in texts.items():
            if read_copy(digest) is None:
                write_whole(_path(digest), data, 0o600)
        wanted = {_path(found[1]) for found in map(script_in, newest_facts()) if found}
        room = MAX_TOTAL
        for path in sorted(_folder().iterdir(), key=lambda each: -each.lstat().st_mtime_ns):
            room -= path.lstat().st_size if path in wanted else 0
            if path not in wanted or room < 0:
                path.unlink()


def _folder() -> Path:
    return state_folder() / "trusted-scripts"


def _path(digest: str) -> Path:
    return _folder() / digest.removeprefix(_HASH)
