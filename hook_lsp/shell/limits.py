"""Limits on the commands that rules are matched against.

A larger call would take too long, so the user is asked.
"""

from collections.abc import Sequence
from itertools import islice

from hook_lsp.shell.wrappers import layers

MAX_PATH = 4096
_MAX_FOLDERS = 100
_MAX_HANDED_ON = 32


def is_expanded(pattern: str) -> bool:
    return len(pattern) <= MAX_PATH and pattern.count("/") <= _MAX_FOLDERS


def is_too_intricate(commands: Sequence[Sequence[str]]) -> bool:
    moves = sum(argv[0] in ("cd", "pushd") for argv in commands if argv)
    return moves > _MAX_FOLDERS or any(_handed_on(argv) > _MAX_HANDED_ON for argv in commands)


def _handed_on(argv: Sequence[str]) -> int:
    """How many other commands this one runs, as `sudo` and `find -exec` do."""
    wrapped = list(islice(layers(argv), 1, _MAX_HANDED_ON + 2))
    return len(wrapped) + sum(word in ("-exec", "-execdir", "-ok", "-okdir") for word in argv)
