"""Completion in the YAML frontmatter of a skill or subagent."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from hook_lsp.config.hooks import Document
from hook_lsp.config.sources import Source
from hook_lsp.ide import snippets
from hook_lsp.ide.items import Completion, first_value, missing_fields
from hook_lsp.ide.places import place_of
from hook_lsp.ide.words import words
from hook_lsp.syntax.json.edits import escape, inline
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Node, Span
from hook_lsp.syntax.yaml.frontmatter import parse_frontmatter

_PROBE = "hooklspprobe"
_LINE = re.compile(r"(?P<lead>[ -]*)(?:(?P<key>\w+): +(?P<value>.*)|(?P<word>\w*))")
_FLOW = re.compile(
    r"""(?:.*[{,])? *(?:["']?(?P<key>\w+)["']?: +(?P<value>"[^"]*|'[^']*|[^,{}[\]"']*)|(?P<word>\w*))"""
)
_FLOW_SCALAR = re.compile(r""""(?:\\.|[^"\\\r\n])*"|'(?:''|[^'\r\n])*'|[^,{}[\]\r\n]*""")


def complete_frontmatter(source: Source, text: str, offset: int) -> list[Completion]:
    """Parses the text with a marker in place of what is being typed, and looks where that lands."""
    return _in_braces(source, text, offset) or _in_block(source, text, offset)


def _in_block(source: Source, text: str, offset: int) -> list[Completion]:
    line = _LINE.fullmatch(text, line_start(text, offset), offset)
    if line is None:
        return []
    end = offset + len(re.split(r"[\r\n]", text[offset:], maxsplit=1)[0])
    start = line.start("value" if line["key"] else "word")
    probed, node = _probe(source, text, Span(start, end), "" if line["key"] else ": x")
    if node is None or node.parent is None:
        return []
    if line["key"]:
        return list(_values(probed, node, node.parent, text[start:end].rstrip(), Span(start, end), offset))
    indent = " " * (len(line["lead"]) - _indent(line["lead"]))
    return _keys(probed, node.parent, _name_at(text, start), partial(_member, indent=indent))


def _in_braces(source: Source, text: str, offset: int) -> list[Completion]:
    """Completes inside YAML's flow style, such as `{matcher: Bash, hooks: […]}`."""
    line = _FLOW.fullmatch(text, line_start(text, offset), offset)
    scalar = line and _FLOW_SCALAR.match(text, line.start("value" if line["key"] else "word"))
    if not (line and scalar):
        return []
    name, has_value = _name_at(text, scalar.start())
    span = Span(*scalar.span()) if line["key"] else name
    probed, node = _probe(source, text, span, "" if line["key"] or has_value else ": x")
    if node is None or node.parent is None or text[node.parent.start] != "{":
        return []
    if line["key"]:
        return list(_values(probed, node, node.parent, scalar[0].rstrip(), span, offset))
    return _keys(
        probed, node.parent, (name, has_value), lambda value: f": {snippets.render(value, spread=False)}"
    )


def _probe(source: Source, text: str, span: Span, tail: str) -> tuple[Document, Node | None]:
    probed = Document(source, parse_frontmatter(f"{text[: span.start]}{_PROBE}{tail}{text[span.end :]}"))
    nodes = probed.tree.root.walk() if probed.tree.root else ()
    return probed, next((each for each in nodes if _PROBE in (each.name, each.value)), None)


def _name_at(text: str, start: int) -> tuple[Span, bool]:
    """The key that starts here, and whether it has its colon."""
    end = start + len(re.split(r"\W", text[start:], maxsplit=1)[0])
    return Span(start, end), text.startswith(":", end)


def _keys(
    document: Document, parent: Node, name: tuple[Span, bool], member: Callable[[Any], str]
) -> list[Completion]:
    span, has_value = name
    return [
        Completion(field.name, kind, doc, span, field.name + ("" if has_value else member(value)), field.name)
        for field, kind, doc in missing_fields(document, parent)
        for value in [first_value(document, parent, field)]
    ]


def _values(
    document: Document, node: Node, parent: Node, written: str, span: Span, offset: int
) -> Iterator[Completion]:
    place = place_of(document, node)
    if place.field and place.shape.kinds == ("boolean",):
        yield from (
            Completion(word, "value", place.field.doc, span, word, word) for word in ("true", "false")
        )
    quote = written[:1] if written[:1] in ("'", '"') else ""
    text, base = written.removeprefix(quote).removesuffix(quote), span.start + len(quote)
    for word in words(document.source, place, parent, text, min(max(offset - base, 0), len(text))):
        new, edit = word.text or word.label, Span(base + word.start, max(base + word.end, offset))
        if quote:
            new = escape(new) if quote == '"' else new.replace("'", "''")
        elif word.start == 0 and not re.match(r"[\w$./]", new):  # YAML would read it as something else
            new, edit = inline(new + text[word.end :]), span
        yield Completion(word.label, word.kind, word.doc, edit, snippets.escape(new), word.label)


def _indent(lead: str) -> int:
    return len(lead) - len(lead.lstrip())


def _member(value: Any, indent: str) -> str:
    """Writes the YAML that follows a key. The editor adds the line's own indentation to each new line."""
    stops = count(1)

    def block(item: Any, indent: str) -> str:
        if isinstance(item, dict) and item:
            return "".join(f"\n{indent}{key}:{block(each, indent + '  ')}" for key, each in item.items())
        if isinstance(item, list) and item and isinstance(item[0], dict):
            return f"\n{indent}- {block(item[0], indent + '  ').lstrip()}"
        return " " + snippets.render(item, spread=False, stops=stops)

    return ":" + block(value, indent + "  ")
