"""Code actions and code lenses."""

from collections import deque
from collections.abc import Iterator

from lsprotocol import types

from hook_lsp.checks.fixing import fix_all
from hook_lsp.config.hooks import Hook
from hook_lsp.ide.navigation import extent
from hook_lsp.lsp.convert import to_diagnostic, to_range
from hook_lsp.lsp.documents import Documents, Open
from hook_lsp.lsp.offers import APPLY_EDIT, fix_command, hook_commands, workspace_edit
from hook_lsp.lsp.protocol import ACTION_LITERALS, Server
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Span

_Kind = types.CodeActionKind
Action = types.CodeAction | types.Command


def register(server: Server, documents: Documents) -> None:
    @documents.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_Kind.QuickFix, _Kind.SourceFixAll])
    )
    def code_actions(document: Open, params: types.CodeActionParams) -> list[Action]:
        return list(_actions(server, document, params))

    @documents.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lenses(document: Open, params: types.CodeLensParams) -> list[types.CodeLens]:
        return [
            types.CodeLens(to_range(document.lines, hook.node.label), command)
            for hook in document.file.hooks
            for command in hook_commands(document, hook, "Run", "Edit sample")
        ]


def _actions(server: Server, document: Open, params: types.CodeActionParams) -> Iterator[Action]:
    span, only, findings = document.span(params.range), params.context.only, document.report().findings
    has_literals = server.client_can(ACTION_LITERALS)
    # What is offered unasked lights a bulb, which should mean that something here is wrong.
    is_menu = not only and params.context.trigger_kind != types.CodeActionTriggerKind.Automatic

    def is_named(kind: types.CodeActionKind) -> bool:
        return any(f"{kind.value}.".startswith(f"{getattr(each, 'value', each)}.") for each in only or ())

    if not only or is_named(_Kind.QuickFix):
        for finding in _findings_at(document, findings, span):
            for fix in finding.fixes:
                if fix.edits and (fix.file or not has_literals) and not server.client_can(APPLY_EDIT):
                    continue  # its command could not make the edit
                yield (
                    _quick_fix(server, document, finding, fix) if has_literals else fix_command(document, fix)
                )
    has_safe_fix = any(fix.safe for finding in findings for fix in finding.fixes)
    if has_literals and has_safe_fix and (is_menu or is_named(_Kind.SourceFixAll)):
        fixed = fix_all(document.source, document.text, document.options)
        if fixed != document.text:
            edit = workspace_edit(server, document, [_difference(document.text, fixed)])
            yield types.CodeAction("Apply every safe hook fix", _Kind.SourceFixAll, edit=edit)
    if is_menu and (hook := _hook_at(document, span.start)):  # some editors show no lenses
        yield from hook_commands(document, hook, "Run this hook", "Edit this hook's sample event")


def _hook_at(document: Open, offset: int) -> Hook | None:
    """The handler under the cursor, or else the next one on its line."""
    hooks, tree = document.file.hooks, document.file.document.tree
    ahead = next((each for each in hooks if offset <= extent(tree, each.node).end), None)
    return ahead if ahead and line_start(document.text, ahead.node.start) <= offset else None


def _findings_at(document: Open, findings: list[Finding], span: Span) -> list[Finding]:
    """Those under the cursor, or else those on its line."""
    lines = document.lines
    first, last = (lines.position(offset)[0] for offset in span)
    for start, end in (span, (lines.offset(first, 0), lines.offset(last, 0) + len(lines.line(last)))):
        if found := [each for each in findings if each.span.start <= end and start <= each.span.end]:
            break
    return found


def _quick_fix(server: Server, document: Open, finding: Finding, fix: Fix) -> types.CodeAction:
    command = fix_command(document, fix)
    ranks = server.client_can("text_document.code_action.is_preferred_support")
    return types.CodeAction(
        command.title,
        _Kind.QuickFix,
        [to_diagnostic(server, document.lines, finding)],
        is_preferred=(fix.safe or len(finding.fixes) == 1) if ranks else None,
        # A client makes the edit before it sends the command, and by then the fix would be on offer no more.
        edit=None if fix.file else workspace_edit(server, document, fix.edits),
        command=command if fix.file else None,
    )


def _difference(old: str, new: str) -> Edit:
    """From the first line that differs to the last, so that the editor's marks on the others stay."""
    before, after = (deque(text.splitlines(keepends=True)) for text in (old, new))
    start = 0
    while before and after and before[0] == after[0]:
        start += len(before.popleft())
        after.popleft()
    while before and after and before[-1] == after[-1]:
        before.pop()
        after.pop()
    return Edit(Span(start, start + sum(map(len, before))), "".join(after))
