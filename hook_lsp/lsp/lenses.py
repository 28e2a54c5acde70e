"""Code lenses: over each handler and each test, and at the top of a script that hooks run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.text import shorten
from hook_lsp.checks.script_findings import hook_title
from hook_lsp.config.ids import fingerprint
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.convert import to_range
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.offers import RUN, TEST, hook_command, hook_commands
from hook_lsp.lsp.protocol import Server
from hook_lsp.syntax.tree import Span

if TYPE_CHECKING:
    from hook_lsp.checks.open_scripts import ScriptUse


def register(server: Server, documents: Documents, checker: Checker) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        document = documents.get(params.text_document.uri)
        if isinstance(document, OpenHookFile):
            return await anyio.to_thread.run_sync(_over_handlers, document)
        if document and document.is_test_file:
            has_view = server.client_declares("testView")
            return None if has_view else await anyio.to_thread.run_sync(_over_tests, document)
        if document is None or not (uses := await checker.uses(document)):
            return None
        top = to_range(document.lines, Span(0, 0))
        return [types.CodeLens(top, command) for command in script_commands(documents, uses)]


def _over_handlers(document: OpenHookFile) -> list[types.CodeLens]:
    return [
        types.CodeLens(to_range(document.lines, hook.node.label), command)
        for hook in document.file.hooks
        for command in hook_commands(document.uri, hook, "Run", "Edit sample")
    ]


def _over_tests(document: OpenFile) -> list[types.CodeLens]:
    return [
        types.CodeLens(to_range(document.lines, Span(span.start, span.start)), command)
        for span, commands in test_commands(document, "Run test", "Run with variations")
        for command in commands
    ]


def test_commands(document: OpenFile, run: str, vary: str) -> Iterator[tuple[Span, list[types.Command]]]:
    """For each test, its commands under those two titles. Only a blocked call has variations."""
    from hook_lsp.config.test_files import parse_test_file
    from hook_lsp.lsp.test_ids import ids_of

    for test, name in ids_of(parse_test_file(document.path, document.text)).items():
        titles = {run: False, vary: True} if test.expect == "block" else {run: False}
        given = {"uri": document.uri, "only": [name]}
        yield (
            test.span,
            [
                types.Command(title=title, command=TEST, arguments=[given | {"vary": titles[title]}])
                for title in titles
            ],
        )


def script_commands(documents: Documents, uses: "list[ScriptUse]") -> Iterator[types.Command]:
    """A command that runs each hook. A handler that several hosts read is one."""
    hooks = {(use.hook.source.path, fingerprint(use.hook)): use.hook for use in uses}
    for (path, _), hook in hooks.items():
        document = documents.hook_files.get(path)
        title = f"Run {shorten(hook_title(hook))} from {path.parent.name}/{path.name}"
        yield hook_command(RUN, title, document.uri if document else path.as_uri(), hook)
