"""Changing a file that other programs read and write too."""

import codecs
import errno
import glob
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import decode, read_bytes

_LOCK_SECONDS = 10
_DRAFT = ".hook-lsp-draft"


def state_folder() -> Path:
    return platformdirs.user_state_path("hook-lsp")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other hook-lsp processes from writing `path`. The lock file stays out of the project."""
    from filelock import FileLock  # slow to import, and only writers need it

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]
    try:
        state_folder().mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(state_folder() / "locks" / name, timeout=_LOCK_SECONDS):
            yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def check_writable(path: Path) -> None:
    """Raises `InputError` where it is plain beforehand that `write_whole` would fail, or should not try."""
    target = Path(os.path.realpath(path))
    folder = next(each for each in target.parents if os.path.exists(each))
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {path}: {folder} is not a writable folder.")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")


def write_whole(path: Path, data: bytes, new_mode: int = 0o644) -> None:
    """A reader sees the old content or the new, never a part. The mode and a symlink survive.

    Call it while `path` is `locked`: any other draft is then one that a killed writer has left.
    """
    target = Path(os.path.realpath(path))
    if os.path.islink(target):
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
    target.parent.mkdir(parents=True, exist_ok=True)
    for draft in target.parent.glob(f".{glob.escape(target.name)}.*{_DRAFT}"):
        with suppress(OSError):
            draft.unlink()
    descriptor, temporary = tempfile.mkstemp(_DRAFT, f".{target.name}.", target.parent)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if target.exists():
            shutil.copymode(target, temporary)
        else:
            os.chmod(temporary, new_mode)
        os.replace(temporary, target)
    finally:
        Path(temporary).unlink(missing_ok=True)


def rewrite(path: Path, old: str, new: str, new_mode: int = 0o644) -> None:
    """Replaces the text `old`, which is empty for a file that does not exist yet."""
    new = new.encode(errors="backslashreplace").decode()  # a lone surrogate has no form but its JSON escape
    with locked(path):
        exists = os.path.exists(path)
        original = read_bytes(path) if exists else b""
        if decode(original) != old:
            problem = "another program has just changed it"
        elif encode_like(original, old) != original:
            problem = "some of its bytes are not valid text and would be lost. Save it as UTF-8"
        elif exists and not os.access(path, os.W_OK):
            problem = "it is read-only"
        else:
            return write_whole(path, encode_like(original, new), new_mode)
    raise InputError(f"Cannot write {path}: {problem}.")


def encode_like(original: bytes, text: str) -> bytes:
    """In the encoding that the file was read in."""
    if original.startswith(codecs.BOM_UTF16_BE):  # Python's UTF-16 would write this machine's byte order
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    return text.encode(json.detect_encoding(original))
