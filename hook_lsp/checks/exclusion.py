"""Keeping a search for hook files out of what `exclude` names."""

from collections.abc import Callable
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.checks.options import Options


def not_excluded(root: Path, options_for: Callable[[Path], Options]) -> Callable[[Path, bool], bool]:
    """A test of a path below `root`, and whether it is a folder. An excluded `root` is searched in full."""
    by_folder: dict[Path, Options] = {}

    def is_excluded(path: Path, is_folder: bool) -> bool:
        if path.parent not in by_folder:
            try:
                by_folder[path.parent] = options_for(path)
            except InputError:  # it is told with the files that it applies to
                by_folder[path.parent] = Options()
        return by_folder[path.parent].excludes(path, is_folder=is_folder)

    if is_excluded(root, True):
        return lambda _path, _is_folder: True
    return lambda path, is_folder: not is_excluded(path, is_folder)
