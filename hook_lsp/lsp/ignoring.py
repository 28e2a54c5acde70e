"""The quick fixes that silence a finding."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.checks.ignoring.commenting import comment_in_hook_file, comment_in_script
from hook_lsp.checks.ignoring.unused import UNUSED
from hook_lsp.checks.ignoring.writing import Entry, addition, entry_for, options_file, save
from hook_lsp.checks.options import FILE_NAME
from hook_lsp.config.ids import digest
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.convert import to_diagnostic
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.offers import APPLY_EDIT, IGNORE, workspace_edit
from hook_lsp.lsp.protocol import ACTION_LITERALS, Server
from hook_lsp.lsp.writer import apply_edits
from hook_lsp.model.finding import Finding
from hook_lsp.service.params import FixParams
from hook_lsp.syntax.tree import Edit


@frozen
class _Offer:
    title: str
    edit: tuple[OpenFile, Edit] | None = None
    entry: tuple[Path, Entry] | None = None
    """For an options file that is not open. It is written to the disk, where it counts at once."""


class Ignoring:
    def __init__(self, server: Server, documents: Documents, checker: Checker) -> None:
        self._server, self._documents, self._checker = server, documents, checker

    def actions(
        self, document: OpenFile, findings: list[Finding]
    ) -> Iterator[types.CodeAction | types.Command]:
        has_literals = self._server.client_can(ACTION_LITERALS)
        offers = {offer: finding for finding in findings for offer in self._offers(document, finding)}
        for offer, finding in offers.items():
            arguments = [{"uri": document.uri, "fix": _name(offer, finding)}]
            command = types.Command(title=offer.title, command=IGNORE, arguments=arguments)
            if has_literals:
                yield types.CodeAction(
                    offer.title,
                    types.CodeActionKind.QuickFix,
                    [to_diagnostic(self._server, document.lines, finding)],
                    edit=self._workspace_edit(offer),
                    command=None if offer.edit else command,
                )
            elif self._server.client_can(APPLY_EDIT):
                yield command

    async def apply(self, params: FixParams) -> bool:
        if (document := self._documents.get(params.uri)) is None:
            raise InputError(f"{params.uri} is not an open hook file or script.")
        findings = await self._checker.findings(document)
        meant = (each for each in findings if params.fix.startswith(digest(each)))
        offers = (x for each in meant for x in self._offers(document, each) if _name(x, each) == params.fix)
        if (offer := next(offers, None)) is None or self._documents.get(params.uri) is not document:
            raise InputError("That fix no longer applies: the hook file or its script has changed.")
        if offer.entry:
            path, entry = offer.entry
            await anyio.to_thread.run_sync(save, path, [entry])
        elif offer.edit:
            await apply_edits(self._server, offer.edit[0], [offer.edit[1]])
        return True

    def _offers(self, document: OpenFile, finding: Finding) -> Iterator[_Offer]:
        if finding.code == UNUSED:
            return
        workspace = self._checker.workspace
        if isinstance(document, OpenHookFile):
            source, entry = document.source, entry_for(document.file, finding)
            comment = comment_in_hook_file(document.file, finding)
        elif use := next(iter(workspace.uses(document.real_path)), None):
            source, entry = use.hook.source, Entry(finding.code, use.path)
            comment = use.language and comment_in_script(document.text, use.language, finding)
        else:
            return
        if comment:
            yield _Offer(f"Ignore {finding.code} on this line", (document, comment))
        path = options_file(source, self._documents.options(source.path), self._server.folders)
        title = f"Ignore {finding.code} {'here' if entry.command else 'in this file'}, in {FILE_NAME}"
        if (opened := self._documents.at(path)) is None:
            yield _Offer(title, entry=(path, entry))
        else:
            with suppress(InputError):  # it is half typed
                yield _Offer(title, (opened, addition(path, opened.text, [entry])))

    def _workspace_edit(self, offer: _Offer) -> types.WorkspaceEdit | None:
        return workspace_edit(self._server, offer.edit[0], [offer.edit[1]]) if offer.edit else None


def _name(offer: _Offer, finding: Finding) -> str:
    return digest(finding) + digest(offer.title)
