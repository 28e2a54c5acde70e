"""Code lenses: over each handler of a hook file, and at the top of a script that hooks run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.text import shorten
from hook_lsp.checks.script_findings import hook_title
from hook_lsp.config.ids import fingerprint
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.convert import to_range
from hook_lsp.lsp.documents import Documents, OpenHookFile
from hook_lsp.lsp.offers import RUN, hook_command, hook_commands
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


def script_commands(documents: Documents, uses: "list[ScriptUse]") -> Iterator[types.Command]:
    """A command that runs each hook. A handler that several hosts read is one."""
    hooks = {(use.hook.source.path, fingerprint(use.hook)): use.hook for use in uses}
    for (path, _), hook in hooks.items():
        document = documents.hook_files.get(path)
        title = f"Run {shorten(hook_title(hook))} from {path.parent.name}/{path.name}"
        yield hook_command(RUN, title, document.uri if document else path.as_uri(), hook)
