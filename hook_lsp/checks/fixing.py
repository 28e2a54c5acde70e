"""Applying fixes."""

import os
import stat
from bisect import bisect, insort
from collections.abc import Callable

from hook_lsp.base.cache import Memo
from hook_lsp.base.errors import InputError
from hook_lsp.checks import check
from hook_lsp.checks.options import Options
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source
from hook_lsp.model.finding import FileChange, Finding, Fix
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.tree import Span

_MAX_ROUNDS = 20


def fix_all(source: Source, text: str, options: Options) -> str:
    memo = Memo()
    return with_safe_fixes(text, lambda each: check(load(source, each), options, memo).findings)


def with_safe_fixes(text: str, findings_in: Callable[[str], list[Finding]]) -> str:
    """One fix can uncover or overlap another, so it goes in rounds."""
    findings = findings_in(text)
    for _ in range(_MAX_ROUNDS):
        if not (fixes := _apart(findings)):
            break
        # Two misspellings of one key can each be renamed, but not both: then one goes alone.
        for batch in (fixes, fixes[:1]):
            fixed = apply(text, [edit for fix in batch for edit in fix.edits])
            after = findings_in(fixed)
            if _repeated_keys(after) <= _repeated_keys(findings):
                break
        text, findings = fixed, after
    return text


def apply_file_change(change: FileChange) -> None:
    path = change.path
    try:
        if change.content is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(change.content.encode())
        mode = stat.S_IMODE(path.stat().st_mode)
        os.chmod(path, mode | (mode & 0o444) >> 2)  # whoever may read it may run it
    except OSError as error:
        verb = "change the mode of" if change.content is None else "create"
        raise InputError(f"Cannot {verb} {path}: {error.strerror}.") from None


def _apart(findings: list[Finding]) -> list[Fix]:
    """The first safe text fix of each finding, unless it touches one already chosen."""
    chosen: list[Fix] = []
    taken: list[Span] = []
    for finding in findings:
        fix = next((each for each in finding.fixes if each.safe and each.edits and not each.file), None)
        if fix and not any(_touches(edit.span, taken) for edit in fix.edits):
            chosen.append(fix)
            for edit in fix.edits:
                insort(taken, edit.span)
    return chosen


def _touches(span: Span, taken: list[Span]) -> bool:
    at = bisect(taken, span)
    return any(each.start <= span.end and span.start <= each.end for each in taken[max(at - 1, 0) : at + 1])


def _repeated_keys(findings: list[Finding]) -> int:
    """In TOML, one is a syntax error."""
    return sum(each.code in ("duplicate-key", "syntax-error") for each in findings)
