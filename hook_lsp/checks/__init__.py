"""Findings, a file per topic. Nothing here runs what a hook file names."""

from hook_lsp.checks import keys
from hook_lsp.config.hooks import HookFile
from hook_lsp.findings import Finding


def check(file: HookFile) -> list[Finding]:
    return sorted([*file.findings, *keys.check(file)], key=lambda finding: finding.span)
