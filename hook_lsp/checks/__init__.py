"""Findings, in a package for each topic. Nothing here runs what a hook file names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.cache import Memo
from hook_lsp.base.files import Stamp
from hook_lsp.base.frozen import frozen
from hook_lsp.checks.ignoring.comments import Comment
from hook_lsp.checks.options import Ignore, Options
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding, Unchecked

if TYPE_CHECKING:
    from hook_lsp.checks.context import Context
    from hook_lsp.checks.open_scripts import ScriptUse


@frozen
class Report:
    findings: list[Finding]
    seen: Mapping[Path, Stamp]
    """The other files that the findings depend on, whether or not they exist."""
    unchecked: tuple[Unchecked, ...] = ()
    handlers: int = 0
    judged: int = 0
    """How many of the handlers have nothing in `unchecked`."""
    texts: Mapping[Path, str] = field(default_factory=dict)
    """The scripts as they were read, which the spans of `Finding.in_script` count in."""
    uses: tuple[ScriptUse, ...] = ()
    """Only of the scripts that are open."""
    comments: tuple[Comment, ...] = ()
    """The ignore comments in its scripts. Another hook file may need one that this file does not."""
    needed: frozenset[Ignore | Comment] = frozenset()
    """The ignores that match a finding, or that might in a part which could not be judged."""

    def is_stale(self, buffers: Buffers) -> bool:
        return any(buffers.stamp(path) != version for path, version in self.seen.items())


def check(
    file: HookFile, options: Options | None = None, memo: Memo | None = None, buffers: Buffers | None = None
) -> Report:
    # An editor may start the server and open no hook file.
    from hook_lsp.checks.context import Context
    from hook_lsp.checks.ignoring.silencer import Silencer
    from hook_lsp.checks.open_scripts import script_uses
    from hook_lsp.checks.unchecked import coverage

    context = Context(file, options or Options(), buffers)
    with (memo or Memo()).use():
        contexts = [context, *map(context.for_host, filter(context.is_read_by, file.source.other_hosts))]
        found = _for_every_host(contexts)
        silencer = Silencer(file.source.path, context.tree, context.options)
        kept = silencer.unsilenced(found)
        covered = coverage(contexts, [*kept, *(each for each in found if each.code == "not-checked")])
        uses = tuple(use for each in contexts for use in script_uses(each))
    for other in contexts[1:]:
        context.seen |= other.seen
        context.texts |= other.texts
    if "utf-16" not in context.host.leniencies(file.source.scope):
        context.exists(file.source.path)  # a save can add or remove the mark, and leave the text as it is
    comments = silencer.script_comments(context.texts)
    silencer.spare(covered.unchecked, comments, is_lost=bool(file.dropped and not file.hooks))
    findings = context.options.rated([*kept, *silencer.unused_comments()])
    findings.sort(key=lambda finding: finding.span)
    return Report(
        findings,
        context.seen,
        covered.unchecked,
        covered.handlers,
        covered.judged,
        context.texts,
        uses,
        comments,
        frozenset(silencer.needed),
    )


def _for_every_host(contexts: list[Context]) -> list[Finding]:
    from hook_lsp.checks.topics import all_findings

    if len(contexts) == 1:
        return all_findings(contexts[0])
    from hook_lsp.checks.shared_files import merge_findings

    return merge_findings({each: all_findings(each) for each in contexts})
