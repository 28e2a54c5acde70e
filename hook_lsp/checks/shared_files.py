"""The findings for a file that several hosts read, as one list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from hook_lsp.checks.borrowed_files import with_borrower
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding, Fix, Related, Severity
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Span

_RANK = get_args(Severity).index


def merge_findings(by_host: Mapping[Context, list[Finding]]) -> list[Finding]:
    """`by_host` has the same text as each host loads it."""
    owners = {each.file: found for each, found in by_host.items() if not each.file.source.is_borrowed}
    merged = _among_owners(owners) if len(owners) > 1 else [x for found in owners.values() for x in found]
    for context, found in by_host.items():
        if context.file.source.is_borrowed:
            merged = with_borrower(merged, next(iter(owners)).source.host, context, found)
    return merged


def _among_owners(by_file: Mapping[HookFile, list[Finding]]) -> list[Finding]:
    in_use = {group.node.path()[1] for file in by_file for group in file.groups}
    same: dict[tuple[Span, str, tuple[Related, ...]], dict[Host, Finding]] = {}
    for file, findings in by_file.items():
        events = file.document.tree.root.get("hooks") if file.document.tree.root else None
        theirs = {each.name_span for each in (events.children if events else ()) if each.name in in_use}
        for each in findings:
            # An event that only another host knows is there for that host.
            if not (each.span in theirs and each.disables == "hook" and each.code.endswith("-event")):
                same.setdefault((each.span, each.code, each.related), {}).setdefault(file.source.host, each)
    return [_merged(found, len(by_file)) for found in same.values()]


def _merged(found: dict[Host, Finding], hosts: int) -> Finding:
    host, worst = min(found.items(), key=lambda pair: _RANK(pair[1].severity))
    prefix = f"In {host.title}: " if len(found) < hosts and host.title not in worst.message else ""

    def is_safe(fix: Fix) -> bool:
        return fix.safe and (not fix.edits or sum(fix in each.fixes for each in found.values()) == hosts)

    return replace(
        worst,
        message=prefix + worst.message,
        fixes=tuple(replace(fix, safe=is_safe(fix)) for fix in worst.fixes),
        in_script=tuple(replace(each, message=prefix + each.message) for each in worst.in_script),
    )
