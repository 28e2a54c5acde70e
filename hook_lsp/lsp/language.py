"""Completion and hover, in hook files, their scripts and their tests."""

from typing import TYPE_CHECKING, Any

import anyio.to_thread
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from hook_lsp.base.files import path_of
from hook_lsp.config.discovery import TEST_FILE
from hook_lsp.ide import snippets
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.ide.items import Completion
from hook_lsp.lsp.checker import Checker
from hook_lsp.lsp.convert import to_edits, to_range
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.protocol import Server

if TYPE_CHECKING:
    from hook_lsp.ide.scripts import HookScript

_IS_HOOK_SCRIPT = "hookLsp/isHookScript"
_TRIGGERS = ['"', "|", "$", "/"]
_SCRIPT_TRIGGERS = [".", "'"]
_ITEM = "text_document.completion.completion_item"
_OUR_MARK = types.CompletionItemLabelDetails(description="hook-lsp")
_KINDS = {
    "event": types.CompletionItemKind.Event,
    "field": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "snippet": types.CompletionItemKind.Snippet,
    "variable": types.CompletionItemKind.Variable,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
}


def register(server: Server, documents: Documents, checker: Checker) -> None:
    options = types.CompletionOptions(trigger_characters=[*_TRIGGERS, *_SCRIPT_TRIGGERS])

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def completion(params: types.CompletionParams) -> types.CompletionList | None:
        document = documents.get(params.text_document.uri)
        trigger = params.context and params.context.trigger_character
        if isinstance(document, OpenHookFile):
            if trigger in _SCRIPT_TRIGGERS:
                return None
            found = complete(document.source, document.text, document.offset(params.position))
        elif document and document.is_test_file:
            from hook_lsp.ide.test_file import completion as tests

            offset = document.offset(params.position)
            found = await anyio.to_thread.run_sync(tests.complete, document.path, document.text, offset)
        elif document and (script := await _hook_script(checker, document)):
            found = await _in_script(script, document.offset(params.position), is_unasked=bool(trigger))
        else:
            return None
        items = [_item(server, document, each, rank) for rank, each in enumerate(found)]
        # In a hook file the editor must ask again at each key, or it would match free text loosely.
        return types.CompletionList(isinstance(document, OpenHookFile), items)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        if (document := documents.get(params.text_document.uri)) is None:
            return None
        found, offset = None, document.offset(params.position)
        if isinstance(document, OpenHookFile):
            found = await anyio.to_thread.run_sync(lambda: hover(document.file, offset))
        elif document.is_test_file:
            from hook_lsp.ide.test_file import reading

            found = await anyio.to_thread.run_sync(reading.hover, document.path, document.text, offset)
        elif script := await _hook_script(checker, document):
            from hook_lsp.ide import scripts

            found = await anyio.to_thread.run_sync(scripts.hover, script, offset)
        if found is None:
            return None
        text = _markup(server, "text_document.hover.content_format", found.markdown)
        return types.Hover(text, to_range(document.lines, found.span))

    @server.feature(_IS_HOOK_SCRIPT)
    async def is_hook_script(params: Any) -> bool:
        """Lets a client leave every other script alone. The file need not be open."""
        uri = params.get("uri") if isinstance(params, dict) else None
        if not isinstance(uri, str):
            raise JsonRpcInvalidParams("uri: it must be the URI of a file.")
        path = path_of(uri)
        return bool(path and path.name != TEST_FILE and await checker.check_readers(path))


async def _in_script(script: "HookScript", offset: int, *, is_unasked: bool) -> list[Completion]:
    from hook_lsp.ide import scripts

    if is_unasked and scripts.may_end_line(script, offset):
        return []
    return await anyio.to_thread.run_sync(scripts.complete, script, offset)


async def _hook_script(checker: Checker, document: OpenFile) -> "HookScript | None":
    uses = await checker.uses(document)
    first = next((each for each in uses if each.language), None)
    if not (first and first.language):
        return None
    from hook_lsp.ide.scripts import HookScript  # it loads the readers, which would lengthen the start

    hooks = tuple(each.hook for each in uses)
    return HookScript(first.path, document.text, first.language, hooks, checker.workspace.surroundings(first))


def _markup(server: Server, formats: str, markdown: str) -> types.MarkupContent | str:
    """A client that renders no Markdown gets it as text, which reads well enough."""
    known = server.capability(formats) or ()
    kind = next(
        (each for each in (types.MarkupKind.Markdown, types.MarkupKind.PlainText) if each in known), None
    )
    return types.MarkupContent(kind, markdown) if kind and markdown else markdown


def _item(server: Server, document: OpenFile, completion: Completion, rank: int) -> types.CompletionItem:
    can_expand = server.client_can(f"{_ITEM}.snippet_support")
    plain = snippets.plain(completion.snippet)
    # An editor indents the lines of plain text too, or does not. With a snippet there is no doubt.
    is_snippet = can_expand and ("\n" in plain or snippets.escape(plain) != completion.snippet)
    text = (
        completion.snippet if is_snippet else snippets.indented(plain, document.text, completion.span.start)
    )
    return types.CompletionItem(
        completion.label,
        # A JSON schema lists many of the same names.
        label_details=_OUR_MARK if server.client_can(f"{_ITEM}.label_details_support") else None,
        kind=server.known_kind(f"{_ITEM}_kind", _KINDS[completion.kind], types.CompletionItemKind.Value),
        documentation=_markup(server, f"{_ITEM}.documentation_format", completion.doc) or None,
        sort_text=f"{rank:04}",
        filter_text=completion.filter,
        insert_text_format=types.InsertTextFormat.Snippet if is_snippet else types.InsertTextFormat.PlainText,
        text_edit=types.TextEdit(to_range(document.lines, completion.span), text),
        additional_text_edits=to_edits(document.lines, completion.also) or None,
    )
