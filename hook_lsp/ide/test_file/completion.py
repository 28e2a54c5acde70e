"""Completion in a test file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_lsp.base.shapes import Field
from hook_lsp.config.test_format.keys import ONLY_WITH, SUBJECTS, TEST, events_for, subjects
from hook_lsp.config.test_format.purpose import can_give
from hook_lsp.ide.describe import describe_field
from hook_lsp.ide.items import Completion
from hook_lsp.ide.snippets import escape
from hook_lsp.ide.test_file.places import fields_in, likely_hosts, shapes_of, values_at
from hook_lsp.ide.toml_cursor import Cursor, cursor_at
from hook_lsp.model.event import Role
from hook_lsp.model.host import Host
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.toml.edits import inline, write_key
from hook_lsp.syntax.tree import Node, Span

_WHOLE_TESTS = {
    "a command": 'command = "${1:git push --force}"\nexpect = "${2:block}"',
    "a file that is written": 'write = "${1:.env}"\nexpect = "${2:block}"',
    "a prompt": 'prompt = "${1:Hello}"\nexpect = "${2:pass}"',
    "an event": 'event = "${1}"\nexpect = "${2:pass}"',
}
_TEST = re.compile(r"^[ \t]*\[\[", re.MULTILINE)
_NEW_HEADING = re.compile(r"[ \t]*(\[{0,2}\w*\]{0,2})[ \t]*(?=\r?\n|\Z)")
_FILLED_IN = (Role.EVENT, Role.SESSION, Role.TRANSCRIPT, Role.CWD, Role.MODE, Role.TIME, Role.CALL_ID)
"""By the run, or from the test's own keys."""


def complete(path: Path, text: str, offset: int) -> list[Completion]:
    line = _NEW_HEADING.match(text, line_start(text, offset))
    alone = Span(*line.span(1)) if line and line.start(1) <= offset <= line.end(1) else None
    if alone and text.startswith("[", *alone):
        return list(_whole_tests(alone, "[[test]]"))
    if (cursor := cursor_at(text, offset, _TEST)) is None:
        return []
    hosts = likely_hosts(path, cursor.root)
    if not cursor.on_key:
        return list(_values(text, cursor, hosts))
    return [*_keys(cursor, hosts), *(_whole_tests(alone, "test") if alone else ())]


def _whole_tests(span: Span, filter_text: str) -> Iterator[Completion]:
    for subject, body in _WHOLE_TESTS.items():
        label, doc = f"[[test]] of {subject}", f"A whole test of {subject}."
        yield Completion(label, "snippet", doc, span, f"[[test]]\n{body}", filter_text)


def _keys(cursor: Cursor, hosts: Sequence[Host]) -> Iterator[Completion]:
    table = cursor.node.parent
    assert table
    is_test = shapes_of(table, hosts) == [TEST]
    for name, field in fields_in(table, hosts).items():
        is_heading = table is cursor.root and name == "test"
        if (
            table.get(name)
            or is_heading
            or field.role in _FILLED_IN
            or (is_test and not _fits(table, name, hosts))
        ):
            continue
        snippet = escape(write_key(name)) + ("" if cursor.has_value else f" = {_blank(field)}")
        yield Completion(name, "field", describe_field(field), cursor.span, snippet, name)


def _fits(test: Node, word: str, hosts: Sequence[Host]) -> bool:
    """Whether a key, or a value of `expect`, goes with the subject that the test has."""
    for kind, node in subjects(test)[:1]:
        events = events_for(kind, node.text, hosts)
        is_possible = not events or any(can_give(each, word) for each in events)
        return is_possible and word not in SUBJECTS and kind in ONLY_WITH.get(word, SUBJECTS)
    return True


def _blank(field: Field) -> str:
    match field.shape.kinds[:1]:
        case ("object",):
            return "{ ${1} \\}"
        case ("array",):
            return '["${1}"]' if field.shape.items and field.shape.items.kinds == ("string",) else "[${1}]"
        case ("boolean",):
            return "${1:true}"
        case ("number",):
            return f"${{1:{field.default or 1}}}"
    return '"${1}"'


def _values(text: str, cursor: Cursor, hosts: Sequence[Host]) -> Iterator[Completion]:
    node, span, parent = cursor.node, cursor.span, cursor.node.parent
    assert parent
    quote = text[span.start] if text.startswith(("'", '"'), span.start, span.end) else ""
    is_expectation = node.name == "expect" and shapes_of(parent, hosts) == [TEST]
    taken = [each.text for each in parent.children] if parent.kind == "array" else []
    for value, doc in values_at(node, hosts).items():
        if value not in taken and (not is_expectation or _fits(parent, value, hosts)):
            kind = "event" if node.name == "event" else "value"
            written = f"'{value}'" if quote == "'" else inline(value)
            yield Completion(value, kind, doc, span, escape(written), quote + value + quote)
    if not quote and any(each.kinds == ("boolean",) for each in shapes_of(node, hosts)):
        yield from (Completion(each, "value", "", span, each, each) for each in ("true", "false"))
