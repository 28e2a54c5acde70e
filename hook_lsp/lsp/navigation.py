"""Definitions, links, the outline and inlay hints."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator

import anyio.to_thread
from lsprotocol import types

from hook_lsp.config.hooks import Hook
from hook_lsp.ide.hints import hints
from hook_lsp.ide.navigation import Symbol, links, outline
from hook_lsp.lsp.convert import line_location, to_range
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.verdict import Run
from hook_lsp.runtime.history import History, locate_hook

_KINDS = {
    "event": types.SymbolKind.Event,
    "group": types.SymbolKind.Namespace,
    "handler": types.SymbolKind.Function,
    "test": types.SymbolKind.Method,
}


def register(server: Server, documents: Documents, history: History) -> None:
    @documents.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(document: OpenHookFile, params: types.DefinitionParams) -> list[types.Location] | None:
        at, found = document.offset(params.position), links(document.file)
        # With the cursor elsewhere in a command, such as on its interpreter, it is the command's scripts.
        root = document.file.document.tree.root
        spans = [each.span for each in found if each.span.start <= at <= each.span.end]
        if not spans and root and (node := root.at(at)).kind == "string":
            spans = [each.span for each in found if node.start <= each.span.start < node.end]
        return [line_location(each.path) for each in found if each.span in spans] or None

    @documents.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def document_links(document: OpenHookFile, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        targets = {each.span: each.path for each in reversed(links(document.file))}  # links may not overlap
        return [
            types.DocumentLink(to_range(document.lines, span), targets[span].as_uri())
            for span in sorted(targets)
        ]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="Hooks"))
    async def symbols(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
        document = documents.get(params.text_document.uri)
        return await anyio.to_thread.run_sync(_symbols, server, document) if document else None

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        if (document := documents.hook_file(params.text_document.uri)) is None:
            return None
        file = await anyio.to_thread.run_sync(lambda: document.file)
        if document.has_new_run:
            # Neovim keeps the old hints on screen if it redraws before this answer, until the next refresh.
            document.has_new_run = False
            asyncio.get_running_loop().call_later(0, server.refresh, types.WORKSPACE_INLAY_HINT_REFRESH)
        start, end = document.span(params.range)
        return [
            types.InlayHint(
                types.Position(*document.lines.position(each.offset)), each.text, padding_left=True
            )
            for each in hints(file, _last_runs(document, history, server.encoding))
            if start <= each.offset <= end
        ]


def _symbols(
    server: Server, document: OpenFile
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    if isinstance(document, OpenHookFile):
        found = outline(document.file.document)
    elif document.is_test_file:
        from hook_lsp.ide.test_file import reading  # few projects need its parser

        found = reading.outline(document.text)
    else:
        return None
    if server.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_nested(server, document, each) for each in found]
    return list(_flat(server, document, found))


def _kind(server: Server, symbol: Symbol) -> types.SymbolKind:
    kinds = "text_document.document_symbol.symbol_kind"
    return server.known_kind(kinds, _KINDS[symbol.kind], types.SymbolKind.Property)


def _nested(server: Server, document: OpenFile, symbol: Symbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        symbol.name,
        _kind(server, symbol),
        to_range(document.lines, symbol.span),
        to_range(document.lines, symbol.name_span),
        detail=symbol.detail or None,
        children=[_nested(server, document, each) for each in symbol.children] or None,
    )


def _flat(
    server: Server, document: OpenFile, symbols: Iterable[Symbol], container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        location = types.Location(document.uri, to_range(document.lines, symbol.span))
        yield types.SymbolInformation(location, symbol.name, _kind(server, symbol), container_name=container)
        yield from _flat(server, document, symbol.children, symbol.name)


def _last_runs(document: OpenHookFile, history: History, encoding: str) -> dict[Hook, Run]:
    """A handler is known by its command, as lines move. Among equal commands, its place decides."""
    hooks, uri = document.file.hooks, document.source.path.as_uri()
    runs = [each for each in history.past().runs if each.run.source.uri == uri]
    counts = Counter((hook.event.name, hook.label) for hook in hooks)
    return {
        hook: past.run
        for past in runs
        for hook in hooks
        if (hook.event.name, hook.label) == (past.event, past.run.command)
        and (counts[past.event, hook.label] == 1 or locate_hook(hook, encoding) == past.run.source)
    }
