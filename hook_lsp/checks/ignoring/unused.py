"""The ignores that silence nothing. One is reported only if all that it could match was checked."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hook_lsp.base.buffers import real_path
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.checks.ignoring.comments import Comment, comments_in
from hook_lsp.checks.options import Ignore, Options, is_repository
from hook_lsp.config.sources import identify
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.lines import Lines

if TYPE_CHECKING:
    from hook_lsp.checks import Report

UNUSED = "unused-ignore"
_NEVER_UNUSED = (UNUSED, "bash-syntax", "missing-interpreter", "missing-program", "writable-script")
"""Apart from the first, these depend on the machine, and another may still need the ignore."""


class Judged(NamedTuple):
    """A hook file that was checked."""

    path: Path
    options: Options
    report: Report


class Findings(NamedTuple):
    """What is wrong with one file, with the text that the spans count in."""

    text: str
    found: list[Finding]


def unused_comments(
    comments: Iterable[Comment], needed: Collection[object], options: Options
) -> list[Finding]:
    return [
        Finding(each.span, UNUSED, "hint", _why_unused(each.code))
        for each in comments
        if each not in needed and each.code not in _NEVER_UNUSED and not _is_excused(each.path, options)
    ]


def unused_in_scripts(files: Sequence[Judged], whole: Collection[Path]) -> dict[Path, Findings]:
    """By the script's real path. Every hook file below the folders in `whole` is among `files`."""
    scripts: dict[Path, tuple[Options, dict[Comment, None]]] = {}
    for file in files:
        for comment in file.report.comments:
            if _has_all_readers(comment.path, file.path, whole):
                scripts.setdefault(comment.path, (file.options, {}))[1][comment] = None
    needed = {each for file in files for each in file.report.needed} if scripts else set()
    return {
        path: Findings(next(iter(comments)).text, options.rated(unused_comments(comments, needed, options)))
        for path, (options, comments) in scripts.items()
    }


def unused_in_options(files: Sequence[Judged], whole: Collection[Path]) -> dict[Path, Findings]:
    """By options file. Every hook file below the folders in `whole` is among `files`."""
    ignores = {each: file.options for file in files for each in file.options.ignores}
    if not ignores:
        return {}
    needed = {each for file in files for each in file.report.needed}
    checked = {file.path for file in files}
    read = {path for file in files for path, version in file.report.seen.items() if version}
    unused: dict[Path, Findings] = {}
    for ignore, options in ignores.items():
        if ignore not in needed and _was_tried(ignore, checked, read, whole):
            known = unused.setdefault(ignore.file, Findings(options.files[ignore.file], []))
            known.found.extend(options.rated(_unused_ignore(ignore, known.text, options)))
    return unused


def _was_tried(ignore: Ignore, checked: set[Path], read: set[Path], whole: Collection[Path]) -> bool:
    named = ignore.named
    if ignore.path and named in checked and "/" in ignore.path.lines[0]:  # without one, it is for any folder
        return True
    if not any(map(ignore.file.is_relative_to, whole)):
        return False
    if named is None or named in checked or os.path.isdir(named):
        return True
    source = identify(named, "")
    if os.path.lexists(named):  # a script, or a hook file that was skipped
        return source is None and named in read
    return not (source and source.scope is Scope.LOCAL)  # someone else may have that file


def _unused_ignore(ignore: Ignore, text: str, options: Options) -> Iterator[Finding]:
    if ignore.code in _NEVER_UNUSED or _is_excused(ignore.file, options):
        return
    if comments := [each for each in comments_in(ignore.file, text) if each.code == UNUSED]:
        line = Lines(text).position(ignore.span.start)[0]
        if any(line in each.lines for each in comments):
            return
    where = f" in {quoted(ignore.path.lines[0])}" if ignore.path else ""
    which = f" for {quoted(ignore.command)}" if ignore.command else ""
    message = f"This ignore silences nothing. There is no {ignore.code} finding{which}{where}."
    yield Finding(ignore.span, UNUSED, "hint", message)


def _why_unused(code: str) -> str:
    from hook_lsp.checks.codes import CODES  # long, and seldom needed

    if code not in CODES:
        return f"There is no code {quoted(code)}.{did_you_mean(closest(code, CODES, 0.7))}"
    return f"This comment silences nothing. There is no {code} finding on its line or the next."


def _is_excused(path: Path, options: Options) -> bool:
    return any(each.code == UNUSED and each.covers(path) for each in options.ignores)


def _has_all_readers(script: Path, reader: Path, whole: Collection[Path]) -> bool:
    """Whether the script is in its reader's repository or project, and all of that was checked."""
    home = next(filter(is_repository, reader.parents), None)
    if home is None and (source := identify(reader, "")) and source.scope is not Scope.USER:
        home = source.project or source.root
    return (
        home is not None and script.is_relative_to(real_path(home)) and any(map(home.is_relative_to, whole))
    )
