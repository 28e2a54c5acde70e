"""Completion in the YAML frontmatter of a skill or subagent."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import file_shape
from hook_lsp.config.sources import Source
from hook_lsp.ide import snippets
from hook_lsp.ide.describe import describe_field
from hook_lsp.ide.items import Completion, first_value, missing_fields
from hook_lsp.ide.places import place_of
from hook_lsp.ide.words import words
from hook_lsp.ide.yaml_scalars import Scalar, can_stay_plain, inside_quotes, scalar_at
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Node, Span
from hook_lsp.syntax.yaml.fences import find_fences
from hook_lsp.syntax.yaml.frontmatter import parse_frontmatter

_PROBE = "hooklspprobe"
_LINE = re.compile(r"(?P<lead>[ -]*)(?:(?P<key>\w+): +(?P<value>.*)|(?P<word>\w*))")
_BLOCK_HEADER = re.compile(r"(?P<lead>[ -]*)(?P<key>[^#]*?: +)?[|>][+\-\d]*(?:\s+#.*)?\s*")
_FLOW = re.compile(
    r"""(?:.*[{,])? *(?:["']?(?P<key>\w+)["']?: +"""
    r"""(?P<value>"(?:\\.|[^"\\])*|'(?:''|[^'])*|[^,{}[\]"']*)|(?P<word>\w*))"""
)
_FLOW_SCALAR = re.compile(r""""(?:\\.|[^"\\\r\n])*"|'(?:''|[^'\r\n])*'|[^,{}[\]\r\n]*""")


def complete_frontmatter(source: Source, text: str, offset: int) -> list[Completion]:
    """Parses the text with a marker in place of what is being typed, and looks where that lands."""
    if _is_in_block_scalar(text, offset):
        return []
    return (
        _hooks_key(source, text, offset)
        or _in_braces(source, text, offset)
        or _in_block(source, text, offset)
    )


def _is_in_block_scalar(text: str, offset: int) -> bool:
    """By indentation alone, as YAML decides it: the text around the cursor may not parse."""
    start = line_start(text, offset)
    line, *below = text[start:].split("\n")
    following = next((each for each in below if each.strip()), "")
    depth = _indent(line) if line.strip() else max(offset - start, _indent(following))
    for above in reversed(text[:start].splitlines()):
        if above.strip() and _indent(above) < depth:
            if (header := _BLOCK_HEADER.fullmatch(above)) and (
                not header["key"] or len(header["lead"]) < depth
            ):
                return True
            depth = _indent(above)
    return False


def _hooks_key(source: Source, text: str, offset: int) -> list[Completion]:
    """For a file that has no hooks yet, which is therefore not parsed."""
    start = line_start(text, offset)
    typed = text[start:].partition("\n")[0].rstrip()
    if not "hooks".startswith(typed) or offset > start + len(typed):
        return []
    probed = f"{text[:start]}{_PROBE}: {text[start:]}"  # with no closing dashes yet, only keys count
    fences = find_fences(probed)
    if not (fences and fences.meant.start <= start < fences.meant.end):
        return []
    if re.search(r"^hooks *:", probed[slice(*fences.meant)], re.MULTILINE):
        return []
    field = file_shape(source.host, source.scope, source.format).by_name["hooks"]
    span = Span(start, start + len(typed))
    return [Completion(field.name, "field", describe_field(field), span, "hooks:\n  ", field.name)]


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
        return list(_values(probed, node, scalar_at(text, Span(start, end), offset), offset))
    if not re.fullmatch(r"\w*(?::.*|\s*(?:#.*)?)", text[start:end]):  # free text, not a key
        return []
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
        return list(_values(probed, node, scalar_at(text, span, offset), offset))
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


def _values(document: Document, node: Node, scalar: Scalar, offset: int) -> Iterator[Completion]:
    place, parent, text, at = place_of(document, node), node.parent, scalar.text, scalar.index_of(offset)
    if parent is None or at is None:
        return
    whole = Span(scalar.span.start, max(scalar.span.end, offset))
    if place.field and place.shape.kinds == ("boolean",):
        yield from (Completion(x, "value", place.field.doc, whole, x, x) for x in ("true", "false"))
    in_flow = document.tree.text[parent.start] == "{"
    for word in words(document.source, place, parent, text, at):
        head, new, tail = text[: word.start], word.text or word.label, text[word.end :]
        if scalar.quote or can_stay_plain(head + new + tail, in_flow=in_flow):
            span = Span(scalar.offsets[word.start], scalar.offsets[max(word.end, at)])
            snippet = snippets.escape(inside_quotes(new, scalar.quote))
            yield Completion(word.label, word.kind, word.doc, span, snippet, word.filter)
        else:  # the cursor stays inside the new quotes, to go on typing
            before, after = (snippets.escape(inside_quotes(each, "'")) for each in (head + new, tail))
            yield Completion(
                word.label, word.kind, word.doc, whole, f"'{before}${{0}}{after}'", head + word.filter
            )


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
