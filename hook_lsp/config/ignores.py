"""What git ignores. Git itself is not asked, as a repository's config can make it run a program."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.config.checkouts import git_folders
from hook_lsp.syntax.globs import compile_glob

_END = "/\0"
"""A suffix for each pattern and path.

Without it, pathspec lets `!*/` take back every file in every folder.
"""


@frozen
class _Rule:
    start: int
    """Where the part of a path begins that is below the rule's folder."""
    regex: re.Pattern[str]
    folders_only: bool
    ignores: bool


@frozen
class Ignores:
    rules: tuple[_Rule, ...] = ()
    """The rules, from the highest precedence down."""

    @classmethod
    def above(cls, root: Path) -> Ignores:
        """Collects the rules from the repository's top down to `root`.

        None apply in an ignored folder that is asked for by name.
        """
        way = [root, *root.parents]
        top = next((index for index, folder in enumerate(way) if os.path.lexists(folder / ".git")), 0)
        ignores = cls()
        for index in range(top, 0, -1):
            ignores = ignores.entering(str(way[index]))
            if ignores.covers(str(way[index - 1]), is_folder=True):
                return cls()
        return ignores

    def entering(self, folder: str) -> Ignores:
        base, rules = os.path.join(folder, ""), self.rules
        if os.path.lexists(base + ".git"):  # a repository of its own, which the outer rules do not reach
            rules = _rules(base, git_folders(Path(base)).shared / "info" / "exclude")
        if os.path.lexists(base + ".gitignore"):
            rules = _rules(base, Path(base, ".gitignore")) + rules
        return Ignores(rules)

    def covers(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether the entry itself is ignored. Callers never ask about what is inside an ignored folder."""
        path = path.replace(os.sep, "/") + _END
        for rule in self.rules:
            if (is_folder or not rule.folders_only) and rule.regex.search(path[rule.start :]):
                return rule.ignores
        return False


def _rules(base: str, path: Path) -> tuple[_Rule, ...]:
    try:
        lines = read_text(path).splitlines()
    except InputError:
        return ()
    return tuple(rule for line in reversed(lines) if (rule := _rule(base, line)))


def _rule(base: str, line: str) -> _Rule | None:
    """Parses one line. Returns None for a comment, and for a line that is blank or malformed."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern  # slow to import

    glob = line.removeprefix("!") if line.endswith("\\ ") else line.removeprefix("!").rstrip(" ")
    name = glob.removesuffix("/")
    if not name or line.startswith("#"):
        return None
    whole = (
        name.removesuffix("/**") + "/*/**" if name.endswith("/**") else name if "/" in name else f"**/{name}"
    )
    try:
        expression, _ = GitIgnoreBasicPattern.pattern_to_regex(f"/{whole.removeprefix('/')}{_END}")
        regex = compile_glob(expression or "(?!)")
    except (ValueError, re.error):
        return None
    return _Rule(len(base), regex, folders_only=glob != name, ignores=not line.startswith("!"))
