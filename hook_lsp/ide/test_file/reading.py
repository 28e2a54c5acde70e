"""Hover and the outline in a test file."""

from pathlib import Path

from hook_lsp.base.text import printable, shorten
from hook_lsp.config.test_format.keys import FILE
from hook_lsp.config.test_format.reader import name_of, test_nodes
from hook_lsp.ide.describe import describe_field
from hook_lsp.ide.hover import Hover
from hook_lsp.ide.navigation import Symbol
from hook_lsp.ide.test_file.places import EVERY_HOST, fields_in, likely_hosts, values_at
from hook_lsp.syntax.toml.parser import has_heading, heading, parse_toml


def hover(path: Path, text: str, offset: int) -> Hover | None:
    if (root := parse_toml(text).root) is None:
        return None
    hosts = [*dict.fromkeys((*likely_hosts(path, root), *EVERY_HOST))]
    for test in test_nodes(root):
        if has_heading(text, test) and test.start <= offset <= (span := heading(text, test)).end:
            return Hover(span, f"**[[test]]**\n\n{FILE.by_name['test'].doc}")
    for node in root.walk():
        if node.parent and node.key and node.key.start <= offset <= node.key.end:
            field = fields_in(node.parent, hosts).get(node.key.text)
            return Hover(node.key.span, describe_field(field)) if field else None
        if node.text and node.start <= offset <= node.end:
            doc = values_at(node, hosts).get(node.text)
            return Hover(node.span, doc) if doc else None
    return None


def outline(text: str) -> list[Symbol]:
    root = parse_toml(text).root
    return [
        Symbol(
            "test",
            printable(shorten(name_of(test))),
            printable(shorten(expect.text)) if (expect := test.get("expect")) else "",
            test.span,
            heading(text, test),
        )
        for test in (test_nodes(root) if root else ())
    ]
