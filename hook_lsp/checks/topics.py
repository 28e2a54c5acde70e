"""Every topic's findings, taken together."""

from collections.abc import Iterator

from hook_lsp.checks import behaviour
from hook_lsp.checks.across import files
from hook_lsp.checks.commands import lines
from hook_lsp.checks.context import Context
from hook_lsp.checks.fields import keys, values
from hook_lsp.checks.permissions import rules
from hook_lsp.checks.plugins import manifests
from hook_lsp.checks.scripts import programs
from hook_lsp.checks.selection import conditions, matchers
from hook_lsp.config.failures import failure
from hook_lsp.model.finding import Finding

_TOPICS = {
    "the keys": keys,
    "the matchers": matchers,
    "the conditions": conditions,
    "the fields": values,
    "the commands": lines,
    "the scripts": programs,
    "the hooks' behaviour": behaviour,
    "the permission rules": rules,
    "the plugin": manifests,
    "this file against the others": files,
}
_MISREAD_PATH = ("backslash-path", "exec-form", "quoted-variable", "shell-syntax", "unset-variable")
_ABOUT_PATH = ("missing-script", "missing-program", "relative-path")


def all_findings(context: Context) -> list[Finding]:
    found = _findings(context)
    if context.file.lost:
        from hook_lsp.checks.misspelt import under_misspelt_events

        found += under_misspelt_events(context, _findings)
    return found


def _findings(context: Context) -> list[Finding]:
    file, root = context.file, context.tree.root
    unread = [] if file.source.is_read else [files.unread(file)]
    if unread and not (root and root.get("hooks")):  # with "hooks", it may be meant for --settings
        return unread
    found = [*unread, *file.findings, *_by_topic(context)]
    # A YAML alias makes several hooks of one text.
    found = list({(each.span, each.code, each.message): each for each in found}.values())
    # A path that is misread is not also missing: one cause gives one finding.
    causes = [each.span for each in found if each.code in _MISREAD_PATH and each.disables]
    return [
        each
        for each in found
        if each.code not in _ABOUT_PATH
        or not any(span.start < each.span.end and each.span.start < span.end for span in causes)
    ]


def _by_topic(context: Context) -> Iterator[Finding]:
    """A topic that fails keeps what it has found, and the others still run."""
    for subject, topic in _TOPICS.items():
        try:
            yield from topic.check(context)
        except Exception as error:
            yield failure(f"check {subject}", error)
