"""Findings that say the same thing, taken together for the user to read."""

import re
from collections.abc import Iterator

from hook_lsp.cli.check_results import Located
from hook_lsp.cli.terminal import shown

_AMOUNT = re.compile(r"(?<= )\d[\d,.]* [a-z]+")
_QUOTED = re.compile(r"""("[^"]*"|`[^`]*`)""")


def folded(findings: list[Located]) -> list[list[Located]]:
    """Findings are repeats if their code, severity and first sentence agree, amounts apart."""
    folds: dict[tuple[str, str, str], list[Located]] = {}
    for each in findings:
        parts = _QUOTED.split(_sentences(each.finding.message)[0])
        parts[::2] = (_AMOUNT.sub("", part) for part in parts[::2])
        folds.setdefault((each.finding.code, each.finding.severity, "".join(parts)), []).append(each)
    return list(folds.values())


def repeats(first: Located, others: list[Located]) -> Iterator[tuple[str, list[str]]]:
    """For each wording: what it adds to that of `first`, and its lines in each file."""
    wordings: dict[str, dict[str, dict[int, None]]] = {"": {}}
    for each in others:
        opening, rest = _sentences(each.finding.message)
        if each.finding.message == first.finding.message:
            rest = ""
        elif opening != _sentences(first.finding.message)[0]:
            rest = each.finding.message
        line = each.lines.position(each.finding.span.start)[0] + 1
        wordings.setdefault(rest, {}).setdefault(shown(each.path), {})[line] = None
    for wording, files in wordings.items():
        if files:
            yield wording, [f"{name}:{', '.join(map(str, lines))}" for name, lines in files.items()]


def _sentences(message: str) -> tuple[str, str]:
    """The first, and the rest."""
    first, *rest = re.split(r"(?<=\.) ", message, maxsplit=1)
    return first, "".join(rest)
