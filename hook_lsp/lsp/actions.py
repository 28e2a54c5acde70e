"""Code actions."""

from collections.abc import Iterator, Sequence

import anyio.to_thread
from lsprotocol import types

from hook_lsp.checks.fixing import fix_all
from hook_lsp.config.hooks import Hook
from hook_lsp.ide.navigation import extent
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.convert import to_diagnostic
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.lenses import script_commands, test_commands
from hook_lsp.lsp.offers import APPLY_EDIT, difference, fix_command, hook_commands, workspace_edit
from hook_lsp.lsp.protocol import ACTION_LITERALS, Server
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Span

_Kind = types.CodeActionKind
Action = types.CodeAction | types.Command


def register(server: Server, documents: Documents, checker: Checker) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_Kind.QuickFix, _Kind.SourceFixAll])
    )
    async def code_actions(params: types.CodeActionParams) -> list[Action] | None:
        if (document := documents.get(params.text_document.uri)) is None:
            return None
        findings, only = await checker.findings(document), params.context.only
        # What is offered unasked lights a bulb, which should mean that something here is wrong.
        is_menu = not only and params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
        span, actions = document.span(params.range), list[Action]()
        if (not only or _names(only, _Kind.QuickFix)) and (here := _findings_at(document, findings, span)):
            from hook_lsp.lsp.ignoring import Ignoring  # slow to import

            actions += _quick_fixes(server, document, here)
            actions += Ignoring(server, documents, checker).actions(document, here)
        if not isinstance(document, OpenHookFile):
            if is_menu and document.is_test_file:
                if not server.client_declares("testView"):
                    actions += await anyio.to_thread.run_sync(_of_test_at, document, span.start)
            elif is_menu:
                actions += script_commands(documents, checker.workspace.uses(document.real_path))
            return actions or None
        has_safe_fix = any(fix.safe for finding in findings for fix in finding.fixes)
        if (
            has_safe_fix
            and server.client_can(ACTION_LITERALS)
            and (is_menu or _names(only, _Kind.SourceFixAll))
        ):
            options = documents.options(document.path)
            fixed = await anyio.to_thread.run_sync(fix_all, document.source, document.text, options)
            if fixed != document.text:
                edit = workspace_edit(server, document, [difference(document.text, fixed)])
                actions.append(types.CodeAction("Apply every safe hook fix", _Kind.SourceFixAll, edit=edit))
        # Some editors show no lenses.
        if is_menu and (hook := await anyio.to_thread.run_sync(_hook_at, document, span.start)):
            actions += hook_commands(document.uri, hook, "Run this hook", "Edit this hook's sample event")
        return actions


def _names(only: Sequence[str] | None, kind: types.CodeActionKind) -> bool:
    return any(f"{kind.value}.".startswith(f"{getattr(each, 'value', each)}.") for each in only or ())


def _quick_fixes(server: Server, document: OpenFile, findings: list[Finding]) -> Iterator[Action]:
    has_literals = server.client_can(ACTION_LITERALS)
    for finding in findings:
        for fix in finding.fixes:
            if fix.edits and (fix.file or not has_literals) and not server.client_can(APPLY_EDIT):
                continue  # its command could not make the edit
            yield _quick_fix(server, document, finding, fix) if has_literals else fix_command(document, fix)


def _hook_at(document: OpenHookFile, offset: int) -> Hook | None:
    """The handler under the cursor, or else the next one on its line."""
    hooks, tree = document.file.hooks, document.file.document.tree
    ahead = next((each for each in hooks if offset <= extent(tree, each.node).end), None)
    return ahead if ahead and line_start(document.text, ahead.node.start) <= offset else None


def _of_test_at(document: OpenFile, offset: int) -> list[types.Command]:
    offered = test_commands(document, "Run this test", "Run this test with variations")
    return next((commands for span, commands in offered if span.start <= offset <= span.end), [])


def _findings_at(document: OpenFile, findings: list[Finding], span: Span) -> list[Finding]:
    """Those under the cursor, or else those on its line."""
    lines = document.lines
    first, last = (lines.position(offset)[0] for offset in span)
    for start, end in (span, (lines.offset(first, 0), lines.offset(last, 0) + len(lines.line(last)))):
        if found := [each for each in findings if each.span.start <= end and start <= each.span.end]:
            break
    return found


def _quick_fix(server: Server, document: OpenFile, finding: Finding, fix: Fix) -> types.CodeAction:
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
