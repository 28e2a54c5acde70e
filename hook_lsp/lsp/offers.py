"""Commands and edits, as lenses and code actions offer them."""

from collections import deque
from collections.abc import Iterable

from lsprotocol import types

from hook_lsp.base.text import printable
from hook_lsp.config.hooks import Hook
from hook_lsp.config.ids import digest, fingerprint
from hook_lsp.lsp.convert import to_edits
from hook_lsp.lsp.documents import OpenFile
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.finding import Fix
from hook_lsp.syntax.tree import Edit, Span

APPLY_FIX, RUN, EDIT_SAMPLE = "hook-lsp.applyFix", "hook-lsp.run", "hook-lsp.editSample"
IGNORE, TEST = "hook-lsp.ignore", "hook-lsp.test"
APPLY_EDIT = "workspace.apply_edit"


def fix_command(document: OpenFile, fix: Fix) -> types.Command:
    arguments = [{"uri": document.uri, "fix": digest(fix)}]
    return types.Command(title=printable(fix.title), command=APPLY_FIX, arguments=arguments)


def hook_command(command: str, title: str, uri: str, hook: Hook) -> types.Command:
    """`uri` is that of the hook's file."""
    arguments = [{"uri": uri, "hook": fingerprint(hook)}]
    return types.Command(title=printable(title), command=command, arguments=arguments)


def hook_commands(uri: str, hook: Hook, run: str, edit_sample: str) -> list[types.Command]:
    """Under those two titles."""
    return [hook_command(RUN, run, uri, hook), hook_command(EDIT_SAMPLE, edit_sample, uri, hook)]


def workspace_edit(server: Server, document: OpenFile, edits: Iterable[Edit]) -> types.WorkspaceEdit:
    changes = to_edits(document.lines, edits)
    if not server.client_can("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit({document.uri: changes})
    version = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(version, changes)])


def difference(old: str, new: str) -> Edit:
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
