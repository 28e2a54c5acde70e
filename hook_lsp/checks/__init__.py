"""Findings, a file per topic. Nothing here runs what a hook file names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hook_lsp.checks import across, commands, conditions, fields, keys, matchers, scripts, speech
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.config.files import Stamp, stamp
from hook_lsp.config.hooks import HookFile
from hook_lsp.findings import Finding
from hook_lsp.memo import Memo

_TOPICS = (keys, matchers, conditions, fields, commands, scripts, speech, across)
_MISREAD_PATH = ("backslash-path", "exec-form", "quoted-variable", "shell-syntax")
_ABOUT_PATH = ("missing-script", "missing-program", "relative-path")


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    seen: Mapping[Path, Stamp]
    """The other files that the findings depend on, whether or not they exist."""

    @property
    def is_stale(self) -> bool:
        return any(stamp(path) != version for path, version in self.seen.items())


def check(file: HookFile, options: Options | None = None, memo: Memo | None = None) -> Report:
    context = Context(file, options or Options())
    with (memo or Memo()).use():
        found = _all(context)
    findings = []
    for finding in found:
        severity = context.options.severity.get(finding.code, finding.severity)
        if severity != "off":
            findings.append(replace(finding, severity=severity))
    return Report(sorted(findings, key=lambda finding: finding.span), context.seen)


def _all(context: Context) -> list[Finding]:
    file, root = context.file, context.tree.root
    unread = [] if file.source.is_read else [across.unread(file)]
    if unread and not (root and root.get("hooks")):  # with "hooks", it may be meant for --settings
        return unread
    found = [*unread, *file.findings, *(each for topic in _TOPICS for each in topic.check(context))]
    # A path that is misread is not also missing: one cause gives one finding.
    causes = [each.span for each in found if each.code in _MISREAD_PATH and each.disables]
    return [
        each
        for each in found
        if each.code not in _ABOUT_PATH
        or not any(span.start < each.span.end and each.span.start < span.end for span in causes)
    ]
