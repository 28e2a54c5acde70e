"""Mistakes in a rule's text that an `if` and a permission rule have in common."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.lazy import Regex
from hook_lsp.checks.context import Context
from hook_lsp.checks.selection.names import ENDINGS, PROGRAMS

PREFIX_AT_END = ":* stands for the arguments only at the very end."
_BETWEEN_RULES = Regex(r"(?<=\))\s*(?:\|\|?|[,;]|&&|\b(?:or|OR|and|AND)\b|\s)\s*(?=[A-Z]\w*(?:\(|$))")
_REGEX = Regex(r"^\^|\\[sbwd.]|\$$|\.[*+]\\|\.\+|\(\w+\|\w+")
_ROOT_FOLDERS = ("home", "Users", "Volumes", "etc", "tmp", "var", "usr", "opt", "root", "mnt", "proc")


class Miss(NamedTuple):
    """Why a pattern misses what it is meant for."""

    why: str
    meant: Sequence[str] = ()
    """The patterns to write instead, each in a rule of its own."""


def several_rules(text: str) -> list[str]:
    """The rules in a text that strings several together. Empty for any other text."""
    pieces = _BETWEEN_RULES.split(text) if "(" in text else re.split(r"\s*(?:\|\|?|,)\s*", text)
    return pieces if pieces[1:] and all(re.fullmatch(r"\w+(?:\(.*\))?", each) for each in pieces) else []


def wrapped(pattern: str, field: str) -> Miss | None:
    """A sound pattern with something around it, which the host takes for a part of it."""
    if found := re.fullmatch(rf"{field} ?[:=] ?(?!\*$)(.+)", pattern):
        return Miss(
            f"The pattern is compared with the {field} itself, and takes no field's name.", [found[1]]
        )
    if found := re.fullmatch(r"""(["'])([^"'*]*\*[^"']*)\1""", pattern):
        return Miss("The quotes count as part of the pattern.", [found[2]])
    if re.fullmatch(r"[^()]*\*\)", pattern):
        return Miss("It has one closing parenthesis too many.", [pattern[:-1]])
    return None


def braces(pattern: str) -> Miss | None:
    found = re.fullmatch(r"([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)", pattern)
    if found is None:
        return None
    return Miss("A pattern has no braces.", [found[1] + x.strip() + found[3] for x in found[2].split(",")])


def command_regex(pattern: str) -> Miss | None:
    if not (
        _REGEX.search(pattern)
        or re.match(r"\S*\w\.\*", pattern)
        or re.match(r"\.\*\w|(?:git|npm|gh)\b(?! (?:add|checkout|restore) ).* \.\*", pattern)
    ):
        return None
    return Miss("The pattern is not a regular expression: * is its only wildcard.", _without_regex(pattern))


def bare_program(pattern: str) -> Miss | None:
    if pattern not in PROGRAMS:
        return None
    return Miss(
        f"Without a wildcard, it matches {pattern} only when that has no arguments.", [f"{pattern} *"]
    )


def check_path(pattern: str) -> Miss | None:
    if re.search(rf"\.[*+]\\\.|\\\.\(|^\\\.(?:{ENDINGS})$|^\^|[\w)]\$$", pattern):
        why = "A path is matched as in .gitignore, not as a regular expression."
        return Miss(why, _without_regex(pattern.replace("\\.", ".")))
    if found := braces(pattern):
        return found
    if re.fullmatch(rf"\.(?:{ENDINGS})", pattern):
        why = f"Without a wildcard, it matches only a file whose whole name is {pattern}."
        return Miss(why, [f"*{pattern}"])
    if re.search(r"\w\\[\w*]|^~\\", pattern):
        return Miss("Folders are separated by slashes, on Windows too.", [pattern.replace("\\", "/")])
    if re.search(r"\||,\s*[*.~]|\*,", pattern):
        pieces = [] if "(" in pattern else [each.strip() for each in re.split(r"[|,]", pattern)]
        return Miss("A path pattern has no alternatives.", pieces if all(pieces) else [])
    if variable := re.match(r"\$\{?([A-Z][A-Z_]*)\}?(?=/)", pattern):
        name, rest = variable[1], pattern[variable.end() :]
        meant_here = [f"~{rest}"] if name == "HOME" else [rest] if re.search("PROJECT|WD$", name) else []
        return Miss("Variables are not filled in here.", meant_here)
    return None


def one_slash(context: Context, pattern: str, root: Path | None) -> Miss | None:
    """An absolute path, which the host looks for below `root`."""
    top = pattern.split("/")[1] if pattern.startswith("/") else ""
    known = (os.path.join(each, "") for each in (root, Path.home()) if each and each != each.parent)
    if not top or not (top in _ROOT_FOLDERS or pattern.startswith(tuple(known))):
        return None
    if root and context.exists(root / top):
        return None
    start = "the project" if root == context.file.source.project else "the folder of this file"
    return Miss(f"One slash starts at {start}. An absolute path needs two.", ["/" + pattern])


def _without_regex(pattern: str) -> list[str]:
    plain = pattern.replace(".*", "*").strip("^$")
    return [] if re.search(r"[\\|(+]", plain) else [plain]
