"""Limits on parsed JSON. The relay needs this, so it imports nothing slow."""

import math

MAX_NESTING = 100
MAX_OUTER_NESTING = 2 * MAX_NESTING
"""The limit for JSON that may hold the deepest input inside it: a hook's answer, or an ACP message."""


def integer(digits: str) -> int | float:
    """Parses an integer.

    Python refuses a huge one, and with it the whole text, while JavaScript rounds it.
    """
    return float(digits) if len(digits) > 400 else int(digits)


def broken_limit(value: object, nesting: int = MAX_NESTING) -> str | None:
    """Why a parsed value could not be passed on as JSON, or not be read by a hook."""
    level = [value]
    for _ in range(nesting + 1):
        if any(isinstance(each, float) and not math.isfinite(each) for each in level):
            return "it holds NaN or an infinite number"
        groups = [each for each in level if isinstance(each, dict | list)]
        if not groups:
            return None
        level = [inner for each in groups for inner in (each.values() if isinstance(each, dict) else each)]
    return too_deep(nesting)


def too_deep(nesting: int = MAX_NESTING) -> str:
    return f"it is nested past the limit of {nesting} levels"
