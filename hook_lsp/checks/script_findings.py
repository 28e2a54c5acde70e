"""The findings of hook files, as they are shown in the script that has the fault."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import get_args

from hook_lsp.base.buffers import real_path
from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.model.finding import Finding, InScript, Related, Severity
from hook_lsp.syntax.tree import Span

_RANK = get_args(Severity).index


@frozen
class _Sighting:
    """A fault in a script, as the finding on one hook has it."""

    file: HookFile
    finding: Finding
    place: InScript


def script_findings(script: Path, findings: Iterable[tuple[HookFile, Finding]]) -> list[Finding]:
    """A fault that several hooks share is one finding, with the hooks as its related lines."""
    by_hook: dict[tuple[Span, str, HookFile, Span], dict[str, _Sighting]] = {}
    for file, finding in findings:
        for place in finding.in_script:
            if real_path(place.path) == script:
                key = place.span, finding.code, file, finding.span
                by_hook.setdefault(key, {})[place.message] = _Sighting(file, finding, place)
    # The words of one fault differ with the host and the event. Two messages for one hook are two faults.
    faults: dict[tuple[Span, str, int], list[_Sighting]] = {}
    for (span, code, *_), sightings in by_hook.items():
        for index, each in enumerate(sightings.values()):
            faults.setdefault((span, code, index), []).append(each)
    return [_merged(faults[key]) for key in sorted(faults)]


def hook_title(hook: Hook) -> str:
    """Tells a hook from the others that run the same script."""
    matcher = f" ({hook.group.matcher})" if hook.group.matcher else ""
    return f"{hook.event.name}{matcher}"


def _merged(sightings: list[_Sighting]) -> Finding:
    worst = min(sightings, key=lambda each: _RANK(each.finding.severity))
    fixes = dict.fromkeys(fix for each in sightings for fix in each.place.fixes)
    scripts = {each.path for each in worst.finding.in_script}
    return Finding(
        worst.place.span,
        worst.finding.code,
        worst.finding.severity,
        worst.place.message,
        worst.finding.disables,
        tuple(
            replace(fix, safe=fix.safe and all(fix in each.place.fixes for each in sightings))
            for fix in fixes
        ),
        (
            *(_hook_line(each, worst.place.message) for each in sightings),
            *(each for each in worst.finding.related if each.path not in scripts),
        ),
    )


def _hook_line(sighting: _Sighting, shown: str) -> Related:
    file, start, own = sighting.file, sighting.finding.span.start, sighting.place.message
    hook = next((each for each in file.hooks if each.node.start <= start < each.node.end), None)
    message = f"Run by this {hook_title(hook)} hook." if hook else "Run from here."
    line = file.document.lines.position(start)[0]
    return Related(file.source.path, line, message if own == shown else f"{message} {own}")
