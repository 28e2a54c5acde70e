"""Path patterns in rules: gitignore syntax, below an anchor."""

import os
import re
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen
from hook_lsp.shell.limits import MAX_PATH
from hook_lsp.syntax.globs import compile_glob


def tool_path(path: str, cwd: Path) -> Path:
    """The file that a tool's argument names."""
    return absolute(os.path.expanduser(path) if re.match(r"~(/|$)", path) else path, cwd)


@frozen
class PathPattern:
    anchor: str
    """`//` is the file system's root, `~` home, `/` the rule's root, and `.` the current folder."""
    glob: str
    literals: tuple[str, ...]
    """The case-folded text between its wildcards, longest first. A path that matches contains each."""

    @property
    def is_only_anchor(self) -> bool:
        """Such as `~/`, which matches nothing on the host."""
        return self.glob in ("/", "/.")

    def folder(self, cwd: str, root: str) -> str:
        """The folder that the anchor stands for."""
        return (
            os.path.expanduser("~") if self.anchor == "~" else {"//": "/", "/": root, ".": cwd}[self.anchor]
        )

    def fits(self, path: str, folder: str, *, exact_case: bool = False) -> bool:
        """Whether the path matches. As in git, a pattern that matches a folder matches everything in it."""
        if not is_within(path, folder, exact_case=exact_case) or not (
            regex := _compile(self.glob, exact_case)
        ):
            return False
        name = path[len(folder) :].lstrip("/")
        above = accumulate(name.split("/")[:-1], "{}/{}".format)
        if any(map(regex.search, [name or ".", *(each + slash for each in above for slash in ("", "/"))])):
            return True
        return bool(name and regex.search(f"{name}/") and os.path.isdir(path))


def read_pattern(text: str) -> PathPattern:
    text = text.strip()
    if text.startswith(("//", "~/")):
        anchor, glob = "~" if text[0] == "~" else "//", text[1:]
    else:
        anchor, glob = "/" if text.startswith("/") else ".", text.removeprefix("./")
    pieces = re.split(r"[*?]|[\[\\].*", glob.casefold(), flags=re.DOTALL)
    return PathPattern(anchor, glob, tuple(sorted((x.strip("/ ") for x in pieces), key=len, reverse=True)))


def path_fits(text: str, path: Path, cwd: Path, root: Path) -> bool:
    """Whether the path matches, as written or with its symlinks resolved.

    A link in the pattern is not followed.
    """
    pattern = read_pattern(text)
    folder = pattern.folder(str(cwd), str(root))
    # The path may have come through a symlink that the anchor did not, or the other way round.
    paths, folders = ({each, os.path.realpath(each)} for each in (str(path), folder))
    return any(pattern.fits(each, anchor) for each in paths for anchor in folders)


def is_within(path: str, folder: str, *, exact_case: bool = False) -> bool:
    """Whether the path is inside the folder. Case is ignored by default, as some disks ignore it."""
    folder = folder.rstrip("/") + "/"
    start = f"{path}/"[: len(folder)]
    return start == folder or (not exact_case and start.casefold() == folder.casefold())


def fixed_start(pattern: str) -> str:
    """A path pattern up to the folder that holds its first wildcard."""
    return re.sub(r"(?<![^/])[^/]*[*?\[{].*", "", pattern, flags=re.DOTALL)


def escape(path: str) -> str:
    """The glob that fits just this path."""
    return re.sub(r"[*?\[\\]|\s\Z", r"[\g<0>]", path)


@lru_cache(maxsize=4096)
def _compile(pattern: str, exact_case: bool) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern  # slow to import

    if len(pattern) > MAX_PATH:
        return None
    try:
        expression, includes = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        return compile_glob(expression, exact_case=exact_case) if expression and includes else None
    except (ValueError, re.error):
        return None
