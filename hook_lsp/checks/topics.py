"""Every topic's findings, taken together."""

from hook_lsp.checks import across, commands, conditions, fields, keys, matchers, scripts, speech
from hook_lsp.checks.context import Context
from hook_lsp.findings import Finding

_TOPICS = (keys, matchers, conditions, fields, commands, scripts, speech, across)
_MISREAD_PATH = ("backslash-path", "exec-form", "quoted-variable", "shell-syntax")
_ABOUT_PATH = ("missing-script", "missing-program", "relative-path")


def all_findings(context: Context) -> list[Finding]:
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
