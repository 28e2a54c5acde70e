"""Saving a changed hook file as it was saved before."""

import codecs
import os
from pathlib import Path

from hook_lsp.config.files import decode, read_bytes
from hook_lsp.errors import InputError
from hook_lsp.runtime.storage import encode_like, locked, write_whole


def rewrite(path: Path, old: str, new: str, new_mode: int = 0o644) -> None:
    """Replaces the text `old`, which is empty for a file that does not exist yet."""
    new = new.encode(errors="backslashreplace").decode()  # a lone surrogate has no form but its JSON escape
    with locked(path):
        exists = os.path.exists(path)
        original = read_bytes(path) if exists else b""
        if decode(original) != old:
            problem = "another program has just changed it"
        elif _encode(original, old) != original:
            problem = "some of its bytes are not valid text and would be lost. Save it as UTF-8"
        elif exists and not os.access(path, os.W_OK):
            problem = "it is read-only"
        else:
            return write_whole(path, _encode(original, new), new_mode)
    raise InputError(f"Cannot write {path}: {problem}.")


def _encode(original: bytes, text: str) -> bytes:
    if original.startswith(codecs.BOM_UTF16_BE):  # Python's UTF-16 would write this machine's byte order
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    return encode_like(original, text)
