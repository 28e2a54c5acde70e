"""The regexes and conversions of the hosts that run on JavaScript. No pattern can hang the server."""

import json
import re
import sys
from functools import lru_cache

import regress

NAME = "JavaScript"
TIME_LIMIT = 1.0
MAX_LENGTH = 2_000
"""A longer pattern could overflow the stack of the engine, so only the worker compiles it."""

# regress holds the GIL and cannot be interrupted, but faulthandler's watchdog needs no GIL.
_WORKER = f"""
import faulthandler, json, sys, regress
pattern, subjects = json.load(sys.stdin)
faulthandler.dump_traceback_later({TIME_LIMIT}, exit=True)
regex = regress.Regex(pattern)
print(json.dumps([regex.find(subject) is not None for subject in subjects]))
"""


def error(pattern: str) -> str | None:
    """Why JavaScript rejects the pattern, if it is known to."""
    return None if _limit(pattern) else _compile_error(pattern)


def _limit(pattern: str) -> str | None:
    """The limit of ours that the pattern is past."""
    if len(pattern) > MAX_LENGTH:
        return f"is longer than {MAX_LENGTH:,} characters"
    return "has too many nested groups" if "deeply nested" in (_compile_error(pattern) or "") else None


@lru_cache(maxsize=4096)
def _compile_error(pattern: str) -> str | None:
    try:
        regress.Regex(pattern)
    except (regress.RegressError, UnicodeError) as cause:
        return str(cause)
    return None


@lru_cache(maxsize=4096)
def is_quick(pattern: str, length: int) -> bool:
    """Whether backtracking is sure to end at once on a subject of that length."""
    if _limit(pattern):
        return False
    bare = re.sub(r"\\[^1-9k]|\[(?:\\.|[^\]\\])*\]|(?<=\()\?", "", pattern)
    if re.search(r"\)[*+{]|\\", bare):  # a repeated group or a backreference
        return False
    # Alternatives that no group encloses are tried one after the other, so their costs only add up.
    branches = [bare] if "(" in bare else bare.split("|")
    paths = max(
        (length + 1) ** (1 + len(re.findall(r"[*+{]", branch))) * (bare.count("|") + 1) ** branch.count("(")
        << branch.count("?")
        for branch in branches
    )
    return bool(paths <= 2_000_000)


@lru_cache(maxsize=4096)
def search(pattern: str, subjects: tuple[str, ...]) -> tuple[bool, ...] | None:
    """For each subject, whether `pattern` is found in it. None if the worker gives no answer."""
    subjects = tuple(subject.encode(errors="replace").decode() for subject in subjects)
    if is_quick(pattern, max(map(len, subjects), default=0)):
        regex = regress.Regex(pattern)
        return tuple(regex.find(subject) is not None for subject in subjects)
    import subprocess  # slow to import, and few patterns come this far

    # -P: a project's own json.py must not be imported.
    command = [sys.executable, "-P", "-c", _WORKER]
    done = subprocess.run(
        command, input=json.dumps([pattern, subjects]), capture_output=True, text=True, check=False
    )
    return tuple(json.loads(done.stdout)) if done.returncode == 0 else None


def why_undecided(pattern: str) -> str:
    if limit := _limit(pattern):
        return f"{limit}, and hook-lsp could not evaluate it"
    return f"was still backtracking after {TIME_LIMIT:g} s, which is hook-lsp's limit"


def as_text(value: object) -> str:
    """A JSON value as JavaScript's `String` gives it."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float():
            return str(value).removesuffix(".0")
        case list():
            return ",".join("" if each is None else as_text(each) for each in value)
        case dict():
            return "[object Object]"
    return str(value)
