"""The outline of a hook file, and the scripts that it leads to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import printable, shorten
from hook_lsp.config.hooks import Document, HookFile, describe
from hook_lsp.config.layouts import MATCHER
from hook_lsp.config.manifests import declarations, leaves
from hook_lsp.config.sources import entry_source
from hook_lsp.model.handler import Option
from hook_lsp.syntax.tree import Node, Span, Tree


@frozen
class Link:
    span: Span
    path: Path


@frozen
class Symbol:
    kind: Literal["event", "group", "handler", "test"]
    name: str
    detail: str
    span: Span
    name_span: Span
    children: tuple["Symbol", ...] = ()


def links(file: HookFile) -> list[Link]:
    from hook_lsp.scripts.invocations import calls  # not needed to start

    named = (Link(call.span, call.path) for hook in file.hooks for call in calls(hook) if call.path)
    return [link for link in dict.fromkeys((*_hook_files(file.document), *named)) if _is_text(link.path)]


def _hook_files(document: Document) -> Iterator[Link]:
    source = document.source
    if source.manifest == "manifest":
        for node in declarations(source.host, source.manifest, document.tree.root):
            if node.text and not leaves(source.root, node.text):
                yield Link(node.part(0, len(node.text)), absolute(node.text, source.root))


def outline(document: Document) -> list[Symbol]:
    """Builds the outline from the syntax tree, so that entries which the host skips are listed too."""
    tree, fields = document.tree, document.source.host.handler_types["command"].by_option
    condition = fields[Option.CONDITION].name if Option.CONDITION in fields else None
    tables = declarations(document.source.host, document.source.manifest, tree.root)
    return [
        _symbol(
            tree,
            "event",
            event,
            event.name or "",
            entry_source(document.source, event).entry,
            event.name_span,
            tuple(_entries(tree, event, condition)),
        )
        for events in tables
        for event in (events.children if events.kind == "object" else ())
        if event.name not in document.source.host.beside_events
    ]


def extent(tree: Tree, node: Node) -> Span:
    """The node's own text. A YAML block would run on to where the next entry starts."""
    is_block = tree.format != "json" and node.children and tree.text[node.end - 1] not in "]}"
    end = max(extent(tree, child).end for child in node.children) if is_block else node.end
    return Span(node.start, node.start + len(tree.text[node.start : end].rstrip()))


def _entries(tree: Tree, holder: Node | None, condition: str | None) -> Iterator[Symbol]:
    """Tells groups from handlers by their keys, since a handler may lack its group, and a group its list."""
    entries = [] if holder is None else holder.children if holder.kind == "array" else [holder]
    for node in (each for each in entries if each.kind == "object"):
        texts = {name: member.text for name, member in node.members().items()}
        name = describe(node.data())
        if "hooks" in texts or (MATCHER in texts and not name):
            handlers = tuple(_entries(tree, node.get("hooks"), condition))
            matcher = node.get(MATCHER) or node
            yield _symbol(tree, "group", node, matcher.text or "*", "", matcher.label, handlers)
        else:
            kind = texts.get("type", "")
            detail = f"{kind} if {texts[condition]}" if condition and texts.get(condition) else kind
            detail = f"{detail} on {texts[MATCHER]}".lstrip() if texts.get(MATCHER) else detail
            yield _symbol(tree, "handler", node, name or kind, detail, node.label)


def _symbol(
    tree: Tree,
    kind: Literal["event", "group", "handler"],
    node: Node,
    name: str,
    detail: str,
    name_span: Span,
    children: tuple[Symbol, ...] = (),
) -> Symbol:
    # Editors refuse a symbol that has no name, or whose name lies outside it.
    ends = (*extent(tree, node), *name_span)
    name, detail = printable(shorten(name)) or f"({kind})", printable(shorten(detail))
    return Symbol(kind, name, detail, Span(min(ends), max(ends)), name_span, children)


def _is_text(path: Path) -> bool:
    """Whether the file is text. A link to a binary, such as /usr/bin/python3, would be useless."""
    try:
        if not path.is_file():  # opening a FIFO would wait for ever
            return False
        with path.open("rb") as file:
            return b"\0" not in file.read(1024)
    except OSError:
        return False
