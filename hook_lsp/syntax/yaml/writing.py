"""Values as YAML text, and changes to a scalar that keep its style."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Edit, Node, Span
from hook_lsp.syntax.yaml.reader import Invalid, excerpt, read
from hook_lsp.syntax.yaml.scalars import resolve

_PLAIN = re.compile(r"[\w$./(][^\x00-\x1f\x7f-\x9f]*")
_WORD = re.compile(r"\w+|.", re.DOTALL)
_MAX_COMPARED = 2_000


def block_lines(value: Any, kept: Mapping[str, str]) -> list[str]:
    """`kept` has the text to use for some strings. The lines after the first are indented relative to it."""
    if not (value and isinstance(value, dict | list)):
        if isinstance(value, str) and value in kept:
            return kept[value].split("\n")
        return [value if isinstance(value, str) and _can_be_plain(value) else quoted(value)]
    lines: list[str] = []
    for key, item in value.items() if isinstance(value, dict) else ((None, each) for each in value):
        first, *rest = block_lines(item, kept)
        lead = "-" if key is None else f"{key if _can_be_plain(key) else quoted(key)}:"
        if key is not None and item and isinstance(item, dict | list):
            rest = [first, *rest]
        else:
            lead += f" {first}"
        lines += [lead, *(f"  {line}" if line else "" for line in rest)]
    return lines


def quoted(value: Any) -> str:
    """One line of JSON is YAML too. Single quotes spare a command its backslashes."""
    is_simpler = (
        isinstance(value, str) and value.isprintable() and "'" not in value and re.search(r'["\\]', value)
    )
    return f"'{value}'" if is_simpler else edits.inline(value)


def block_scalars(text: str, root: Node) -> dict[str, str]:
    """The text of each folded or literal string, without its indentation."""
    found = {}
    for node in (each for each in root.walk() if each.text and text[each.start] in "|>"):
        header, *lines = re.split(r"\r?\n", text[node.start : node.end])
        if lines:
            indent = _indent(lines)
            written = "\n".join([header, *(line[len(indent) :] for line in lines)])
            if _reads_as(written.replace("\n", "\n ") + "\n", node.text):
                found[node.text] = written
    return found


def restyled(text: str, node: Node, value: str, *, in_flow: bool) -> str:
    """`value` in the style of the string that it replaces, with its line breaks where it can keep them."""
    following = re.compile(r"\s*").match(text, node.end)
    assert following
    for written in _attempts(text, node, value):
        if _reads_as(f"[{written}]" if in_flow else written + following[0], [value] if in_flow else value):
            return written
    return quoted(value)


def _attempts(text: str, node: Node, value: str) -> Iterator[str]:
    written = text[node.start : node.end]
    if node.offsets:
        yield edits.apply(written, _differences(node, value, written[:1]))
    header, *lines = re.split(r"\r?\n", written)
    if header.startswith(("|", ">")) and lines:
        gap = edits.newline(text) + _indent(lines)
        comment = header.lstrip("|>+-0123456789")
        body = value.rstrip("\n") if header[0] == "|" else re.sub(r"\n+", "\n\\g<0>", value.rstrip("\n"))
        yield header[0] + ("" if value.endswith("\n") else "-") + comment + gap + body.replace("\n", gap)


def _differences(node: Node, value: str, style: str) -> Iterator[Edit]:
    old, new = _WORD.findall(node.text), _WORD.findall(value)
    starts = [0, *accumulate(map(len, old))]
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) > _MAX_COMPARED)
    for tag, first, last, new_first, new_last in matcher.get_opcodes():
        if tag != "equal":
            words = "".join(new[new_first:new_last])
            words = (
                edits.escape(words) if style == '"' else words.replace("'", "''") if style == "'" else words
            )
            start, end = node.part(starts[first], starts[last])
            yield Edit(Span(start - node.start, end - node.start), words)


def _indent(lines: list[str]) -> str:
    first = next((line for line in lines if line.strip()), "")
    return first[: len(first) - len(first.lstrip())]


def _can_be_plain(value: str) -> bool:
    return bool(
        _PLAIN.fullmatch(value) and not re.search(r":\s|\s#|[:\s]$", value) and resolve(value) == value
    )


def _reads_as(written: str, value: Any) -> bool:
    # Leading tabs count as the host's second try has them.
    entry = "key: " + re.sub(r"(?<=\n)\t+", lambda tabs: "  " * len(tabs[0]), written)
    try:
        node = read(excerpt(entry, 0, len(entry)))
    except Invalid:
        return False
    return node is not None and node.data() == {"key": value}
