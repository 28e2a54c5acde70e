"""The private temporary folder of a conversation, which holds its transcript."""

import os
import re
import shutil
import tempfile
from contextlib import suppress

from hook_lsp.base import posix

_PREFIX = "hook-lsp-conversation-"


def make_scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=f"{_PREFIX}{os.getpid()}-", ignore_cleanup_errors=True)


def remove_abandoned() -> None:
    """Removes the folders of this user's processes that were killed before they could clean up."""
    with suppress(OSError), os.scandir(tempfile.gettempdir()) as entries:
        for entry in entries:
            owner = re.match(rf"{_PREFIX}(\d+)-", entry.name)
            if owner and not posix.is_running(int(owner[1])):
                with suppress(OSError):
                    if entry.stat(follow_symlinks=False).st_uid == posix.user_id():
                        shutil.rmtree(entry.path)
