"""Makes a command's changes: in the buffer of a file that is open, and otherwise on disk."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.changes import Change
from hook_lsp.base.errors import InputError
from hook_lsp.base.storage import check_writable
from hook_lsp.lsp.documents import Documents, OpenFile
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.offers import APPLY_EDIT, difference, workspace_edit
from hook_lsp.lsp.protocol import Server
from hook_lsp.syntax.tree import Edit

_SAVE = "hookLsp/save"


class Writer:
    def __init__(self, server: Server, documents: Documents, editor: Editor) -> None:
        self._server, self._documents, self._editor = server, documents, editor

    async def apply(self, changes: Sequence[Change]) -> list[Path]:
        """Returns the files whose change is only in the editor so far.

        A buffer that had unsaved changes is left unsaved: saving those is the user's decision.
        """
        for change in changes:
            self._check(change)
        unsaved = []
        for change in changes:
            if (document := self._check(change)) is None:
                await anyio.to_thread.run_sync(change.write)
                continue
            may_save = not self.is_unsaved(change.path)
            await apply_edits(self._server, document, [difference(change.old, change.new)])
            if not (may_save and await self._save(document)):
                unsaved.append(change.path)
        return unsaved

    def unsaved_text(self, path: Path) -> str | None:
        return self._documents.buffers.text(path) if self.is_unsaved(path) else None

    async def edit(self, path: Path, old: str, new: str) -> None:
        for unsaved in await self.apply([Change(path, old, new, "edit")]):
            self._editor.tell("warning", save_reminder(unsaved))

    def is_unsaved(self, path: Path) -> bool:
        return self._documents.buffers.is_unsaved(path)

    def _check(self, change: Change) -> OpenFile | None:
        """Returns the file's buffer. Raises `InputError` if the change could not be made."""
        check_writable(change.path)
        document = self._documents.at(change.path)
        if document and not self._server.client_can(APPLY_EDIT):
            if self.is_unsaved(change.path):
                raise InputError(
                    f"This editor takes no edits from a command. Save {change.path}, and try again."
                )
            return None
        if document and document.text != change.old:
            raise InputError(f"{change.path} has just changed in the editor. Try again.")
        return document

    async def _save(self, document: OpenFile) -> bool:
        if self._server.client_declares("save"):
            with suppress(InputError):
                return await self._server.request(_SAVE, {"uri": document.uri}) is True
        return False


async def apply_edits(server: Server, document: OpenFile, edits: Iterable[Edit]) -> None:
    """Has the editor change that version of its buffer. Raises `InputError` if it does not."""
    if not server.client_can(APPLY_EDIT):
        raise InputError(
            f"This editor takes no edits from a command. Close {document.path.name}, and try again."
        )
    params = types.ApplyWorkspaceEditParams(workspace_edit(server, document, edits))
    answer = await server.request(types.WORKSPACE_APPLY_EDIT, params)
    if not (isinstance(answer, dict) and answer.get("applied")):
        raise InputError(f"The editor did not apply the edit to {document.path}.")


def save_reminder(path: Path) -> str:
    return f"Save {path}: the change is only in the editor until then."
