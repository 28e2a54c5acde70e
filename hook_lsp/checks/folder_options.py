"""The options of each folder of one walk."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from hook_lsp.checks.options import FILE_NAME, Options, is_repository


def inherited(read: Callable[[Path], Options], tops: Collection[Path] = ()) -> Callable[[Path], Options]:
    """Like `read`, which gives a file's options, but most folders just get those of the one above.

    `tops` are the folders that may have settings of their own in an editor. `Options.seen` is not complete.
    """
    known: dict[Path, Options] = {}

    def options_for(path: Path) -> Options:
        if (folder := path.parent) not in known:
            above = known.get(folder.parent)
            may_differ = folder in tops or os.path.lexists(folder / FILE_NAME) or is_repository(folder)
            known[folder] = read(path) if above is None or may_differ else above
        return known[folder]

    return options_for
