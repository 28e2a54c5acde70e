"""Path patterns in rules: gitignore syntax, below an anchor."""

import os
import re
from functools import lru_cache
from pathlib import Path

from hook_lsp.config.files import absolute
from hook_lsp.matching.limits import MAX_PATH
from hook_lsp.syntax.globs import without_backtracking


def tool_path(path: str, cwd: Path) -> Path:
    """The file that a tool's argument names."""
    return absolute(os.path.expanduser(path) if re.match(r"~(/|$)", path) else path, cwd)


def path_fits(pattern: str, path: Path, cwd: Path, root: Path, *, exact_case: bool = False) -> bool:
    """`//x` starts at the file system's root, `~/x` at home, `/x` at `root`, and the rest at `cwd`."""
    pattern = pattern.strip()
    if pattern.startswith("//"):
        anchor, pattern = Path(path.anchor), pattern[1:]
    elif pattern.startswith("~/"):
        anchor, pattern = Path.home(), pattern[1:]
    else:
        anchor, pattern = root if pattern.startswith("/") else cwd, pattern.removeprefix("./")
    regex = _compile(pattern, exact_case)
    # The path may have come through a symlink that the anchor did not, or the other way round.
    anchors = (each for each in {anchor, Path(os.path.realpath(anchor))} if path.is_relative_to(each))
    names = (name for each in anchors for name in _with_folders(path.relative_to(each), os.path.isdir(path)))
    return regex is not None and any(map(regex.search, names))


def _with_folders(path: Path, is_folder: bool) -> list[str]:
    """As in git, a pattern that fits a folder fits everything in it."""
    folders = [*([path] if is_folder and path.parts else []), *path.parents[:-1]]
    return [path.as_posix(), *(each.as_posix() + slash for each in folders for slash in ("", "/"))]


@lru_cache(maxsize=1024)
def _compile(pattern: str, exact_case: bool) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern  # slow to import

    if len(pattern) > MAX_PATH:
        return None
    try:
        expression, includes = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        return (
            re.compile(without_backtracking(expression), re.DOTALL | (0 if exact_case else re.I))
            if expression and includes
            else None
        )
    except (ValueError, re.error):
        return None
