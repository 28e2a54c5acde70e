"""Findings, in a package for each topic. Nothing here runs what a hook file names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hook_lsp.base.cache import Memo
from hook_lsp.base.files import Stamp, stamp
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.model.finding import Finding, Unchecked


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    seen: Mapping[Path, Stamp]
    """The other files that the findings depend on, whether or not they exist."""
    unchecked: tuple[Unchecked, ...] = ()
    handlers: int = 0
    judged: int = 0
    """How many of the handlers have nothing in `unchecked`."""

    @property
    def is_stale(self) -> bool:
        return any(stamp(path) != version for path, version in self.seen.items())


def check(file: HookFile, options: Options | None = None, memo: Memo | None = None) -> Report:
    from hook_lsp.checks.topics import all_findings  # an editor may start the server and open no hook file
    from hook_lsp.checks.unchecked import coverage

    context = Context(file, options or Options())
    with (memo or Memo()).use():
        found = all_findings(context)
        contexts = [context]
        if file.source.other_hosts:
            found = _for_every_host(contexts, found)
        covered = coverage(contexts, found)
    if "byte-order-mark" not in context.host.leniencies(file.source.scope):
        context.exists(file.source.path)  # a save can add or remove the mark, and leave the text as it is
    findings = []
    for finding in found:
        severity = context.options.severity.get(finding.code, finding.severity)
        if severity != "off":
            findings.append(replace(finding, severity=severity))
    findings.sort(key=lambda finding: finding.span)
    return Report(findings, context.seen, covered.unchecked, covered.handlers, covered.judged)


def _for_every_host(contexts: list[Context], found: list[Finding]) -> list[Finding]:
    """Adds the context of each other host to `contexts`, which starts with that of the first."""
    from hook_lsp.checks.shared_files import merge_findings
    from hook_lsp.checks.topics import all_findings

    context = contexts[0]
    by_file = {context.file: found}
    for host in context.file.source.other_hosts:
        other = Context(load(replace(context.file.source, host=host), context.tree), context.options)
        by_file[other.file] = all_findings(other)
        context.seen |= other.seen
        contexts.append(other)
    return merge_findings(by_file)
