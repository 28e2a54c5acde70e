"""Takes the ignored findings out of one file's, and keeps count of the ignores that did it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.buffers import real_path
from hook_lsp.checks.ignoring.comments import Comment, comments_in
from hook_lsp.checks.ignoring.subjects import subjects
from hook_lsp.checks.ignoring.unused import unused_comments
from hook_lsp.checks.options import Ignore, Options
from hook_lsp.config.sources import SUFFIXES
from hook_lsp.model.finding import Finding, Fix, InScript, Unchecked
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Span, Tree


class Silencer:
    def __init__(self, path: Path, tree: Tree, options: Options) -> None:
        self._path, self._options, self._tree, self._lines = path, options, tree, Lines(tree.text)
        self.needed: set[Ignore | Comment] = set()
        self._own = self._comments(path, self._tree.text)
        if self._own and self._tree.format == "frontmatter":  # below it is prose
            end = self._tree.text.find("\n---", 1)
            self._own = tuple(each for each in self._own if each.span.start < end)
        self._is_partial = False
        """A part of the file was not parsed, or a check of it failed."""
        self._named: list[Span] = []
        """The commands by which ignores have found their findings."""

    def unsilenced(self, findings: list[Finding]) -> list[Finding]:
        self._is_partial = any(each.code in ("not-checked", "syntax-error") for each in findings)
        places = [(each.code, at) for each in findings for at in each.in_script]
        in_scripts = {
            path: self._silenced(
                self._comments(real_path(path), text),
                {(code, at.line) for code, at in places if at.path == path},
            )
            for path, text in {at.path: at.text for _, at in places}.items()
        }
        if not (self._options.ignores or self._own or any(in_scripts.values())):
            return findings
        own = self._silenced(self._own, {(each.code, self._line(each)) for each in findings})
        kept = []
        for each in findings:
            left = [
                at
                for at in each.in_script
                if not self._is_ignored(each, at.path) and (each.code, at.line) not in in_scripts[at.path]
            ]
            if self._is_ignored(each, self._path) or (each.code, self._line(each)) in own:
                continue
            if left or not each.in_script:
                kept.append(_only_at(each, left))
        return [replace(each, fixes=tuple(map(self._guarded, each.fixes))) for each in kept]

    def script_comments(self, texts: Mapping[Path, str]) -> tuple[Comment, ...]:
        with_any = {path: text for path, text in texts.items() if self._comments(path, text)}
        return tuple(
            each for path, text in with_any.items() for each in self._comments(real_path(path), text)
        )

    def spare(
        self, unchecked: Sequence[Unchecked], in_scripts: Iterable[Comment], *, is_lost: bool = False
    ) -> None:
        """Counts as needed whatever might match in a part that was not judged."""
        comments = (*self._own, *in_scripts)
        if not (self._options.ignores or comments):
            return
        if self._is_partial or is_lost:
            self.needed.update(comments, [each for each in self._options.ignores if self._may_cover(each)])
        elif unchecked:
            from hook_lsp.checks.behaviour.codes import CODES  # long, and seldom needed

            codes = {each.name for each in CODES}
            names = {node.text for each in unchecked for node in subjects(self._tree, each.span.start)}
            self.needed.update(each for each in comments if each.code in codes)
            self.needed.update(
                each
                for each in filter(self._may_cover, self._options.ignores)
                if each.code in codes and each.command in (None, *names)
            )

    def unused_comments(self) -> list[Finding]:
        """Those in the hook file itself."""
        return unused_comments(self._own, self.needed, self._options)

    def _may_cover(self, ignore: Ignore) -> bool:
        """An ignore that names another file may be for a script that was not read."""
        return ignore.covers(self._path) or bool(
            (named := ignore.named) and named.suffix not in SUFFIXES and os.path.isfile(named)
        )

    def _comments(self, path: Path, text: str) -> tuple[Comment, ...]:
        return comments_in(path, text) if self._options.heeds_comments else ()

    def _line(self, finding: Finding) -> int:
        return self._lines.position(finding.span.start)[0]

    def _silenced(self, comments: Iterable[Comment], found: set[tuple[str, int]]) -> set[tuple[str, int]]:
        """Which of the codes and lines in `found` the comments are about."""
        silenced = set()
        for comment in comments:
            if hits := [(comment.code, line) for line in comment.lines if (comment.code, line) in found]:
                silenced.add(hits[0])
                self.needed.add(comment)
        return silenced

    def _is_ignored(self, finding: Finding, path: Path) -> bool:
        ignores = [each for each in self._options.ignores if each.code == finding.code and each.covers(path)]
        if any(each.command for each in ignores):
            commands = {each.command for each in ignores}
            named = [each for each in subjects(self._tree, finding.span.start) if each.text in commands]
            ignores = [each for each in ignores if each.command in (None, *(node.text for node in named))]
            self._named += (each.span for each in named)
        self.needed.update(ignores)
        return bool(ignores)

    def _guarded(self, fix: Fix) -> Fix:
        """A change to a command would part it from its ignores, so it is not made unasked."""
        spans = (edit.span for edit in fix.edits)
        parts = any(one.start < other.end and other.start < one.end for one in spans for other in self._named)
        return replace(fix, safe=False) if parts else fix


def _only_at(finding: Finding, left: list[InScript]) -> Finding:
    """A finding with several places in scripts, of which some may be silenced."""
    if len(left) == len(finding.in_script):
        return finding
    gone = {(at.path, at.line) for at in finding.in_script} - {(at.path, at.line) for at in left}
    return replace(
        finding,
        message=f"{left[0].path.name}:{left[0].line + 1}: {left[0].message}",
        related=tuple(each for each in finding.related if (each.path, each.line) not in gone),
        in_script=tuple(left),
    )
