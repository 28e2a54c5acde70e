"""Document sync, completion and hover."""

from lsprotocol import types

from hook_lsp.ide import snippets
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.ide.items import Completion
from hook_lsp.lsp.convert import to_edits, to_range
from hook_lsp.lsp.documents import Documents, Open
from hook_lsp.lsp.protocol import Server

_TRIGGERS = ['"', "|", "$", "/"]
_ITEM = "text_document.completion.completion_item"
_KINDS = {
    "event": types.CompletionItemKind.Event,
    "field": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "snippet": types.CompletionItemKind.Snippet,
    "variable": types.CompletionItemKind.Variable,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
}


def register(server: Server, documents: Documents) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        documents.put(params.text_document.uri, params.text_document.version, params.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            documents.put(params.text_document.uri, params.text_document.version, change.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        documents.close(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=_TRIGGERS))
    def completion(params: types.CompletionParams) -> types.CompletionList | None:
        if (document := documents.get(params.text_document.uri)) is None:
            return None
        found = complete(document.source, document.text, document.offset(params.position))
        return types.CompletionList(
            False, [_item(server, document, each, rank) for rank, each in enumerate(found)]
        )

    @documents.feature(types.TEXT_DOCUMENT_HOVER)
    def on_hover(document: Open, params: types.HoverParams) -> types.Hover | None:
        found = hover(document.file, document.offset(params.position))
        if found is None:
            return None
        text = _markup(server, "text_document.hover.content_format", found.markdown)
        return types.Hover(text, to_range(document.lines, found.span))


def _markup(server: Server, formats: str, markdown: str) -> types.MarkupContent | str:
    """A client that renders no Markdown gets it as text, which reads well enough."""
    known = server.capability(formats) or ()
    kind = next(
        (each for each in (types.MarkupKind.Markdown, types.MarkupKind.PlainText) if each in known), None
    )
    return types.MarkupContent(kind, markdown) if kind and markdown else markdown


def _item(server: Server, document: Open, completion: Completion, rank: int) -> types.CompletionItem:
    can_expand = server.client_can(f"{_ITEM}.snippet_support")
    plain = snippets.plain(completion.snippet)
    # An editor indents the lines of plain text too, or does not. With a snippet there is no doubt.
    is_snippet = can_expand and ("\n" in plain or snippets.escape(plain) != completion.snippet)
    text = (
        completion.snippet if is_snippet else snippets.indented(plain, document.text, completion.span.start)
    )
    return types.CompletionItem(
        completion.label,
        kind=server.known_kind(f"{_ITEM}_kind", _KINDS[completion.kind], types.CompletionItemKind.Value),
        documentation=_markup(server, f"{_ITEM}.documentation_format", completion.doc) or None,
        sort_text=f"{rank:04}",
        filter_text=completion.filter,
        insert_text_format=types.InsertTextFormat.Snippet if is_snippet else types.InsertTextFormat.PlainText,
        text_edit=types.TextEdit(to_range(document.lines, completion.span), text),
        additional_text_edits=to_edits(document.lines, completion.also) or None,
    )
