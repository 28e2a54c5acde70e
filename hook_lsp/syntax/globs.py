"""The regular expressions that pathspec makes of gitignore patterns."""

_STAR = "[^/]*"


def without_backtracking(expression: str) -> str:
    """Text between two stars is taken where it first fits. Trying each place, `*a*a*a…` would never end."""
    first, *rest = expression.split(_STAR)
    inner = (
        f"{_STAR}{part}" if "/" in part.replace("[^/]", "") else f"(?>{_STAR}?{part})" for part in rest[:-1]
    )
    return "".join([first, *inner, *(f"{_STAR}{part}" for part in rest[-1:])])
