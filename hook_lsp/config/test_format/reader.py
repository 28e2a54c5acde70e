"""A test file's text to its tests and its mistakes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_lsp.base.text import printable, quoted, shorten
from hook_lsp.config.test_files import HookTest, Mistake, TestFile
from hook_lsp.config.test_format.keys import FILE, TEST, VERSION, named_hosts, subjects
from hook_lsp.config.test_format.names import unknown_names
from hook_lsp.config.test_format.purpose import checks_nothing, gaps
from hook_lsp.config.test_format.spelling import misspellings, mistake
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.model.host import Host
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.toml.parser import parse_toml
from hook_lsp.syntax.tree import Node, ParseError, Span, Tree


def read(path: Path, project: Path, text: str, usual_hosts: Sequence[Host]) -> TestFile:
    """`usual_hosts` are those that names are checked against if the file lists none."""
    tree, lines = parse_toml(text), Lines(text)
    root = tree.root or Node("object", 0, 0, damaged=True)
    found, tests, hosts = list(map(_syntax, tree.parse_errors)), [], named_hosts(root)
    version = root.get("version")
    if version and version.kind == "number" and version.value != VERSION:  # its keys may mean anything
        message = f"This release of hook-lsp reads version {VERSION}, not {quoted(version.value)}."
        found = [mistake(version.span, message)]
    else:
        found += _of_file(tree, root)
        for node in test_nodes(root):
            found += (own := list(_of_test(tree, node, hosts or usual_hosts)))
            if subjects(node) and not node.damaged and all(each.severity != "error" for each in own):
                tests.append(_test(node, lines.position(node.start)[0] + 1))
    found.sort(key=lambda each: each.span)
    placed = [Mistake(**vars(each), line=lines.position(each.span.start)[0] + 1) for each in found]
    errors = tuple(each for each in placed if each.severity == "error")
    warnings = tuple(each for each in placed if each.severity != "error")
    return TestFile(path, project, tree, hosts, tuple(tests), errors, warnings)


def test_nodes(root: Node) -> list[Node]:
    tests = root.get("test")
    return (
        [each for each in tests.children if each.kind == "object"] if tests and tests.kind == "array" else []
    )


def name_of(test: Node) -> str:
    if (name := test.get("name")) and name.text.strip():
        return name.text
    for kind, node in subjects(test):
        first, *more = node.children or [node]
        words = first.text if kind in ("command", "tool", "event") else f"{kind} {first.text}"
        return (shorten(words, 60) or kind) + (f" and {len(more)} more" if more else "")
    return "test"


def _syntax(error: ParseError) -> Finding:
    fixes = (Fix(error.title, error.edits),) if error.edits else ()
    return Finding(error.span, error.kind, "error", f"{printable(error.message)}.", fixes=fixes)


def _of_file(tree: Tree, root: Node) -> Iterator[Finding]:
    yield from (found := list(misspellings(tree, root, FILE)))
    if (hosts := root.get("hosts")) and hosts.data() == []:
        yield checks_nothing(hosts.span, '"hosts" is an empty list, so no test would run.')
    if not (found or root.damaged or test_nodes(root)):
        yield checks_nothing(Span(0, 0), "This file has no [[test]].", is_error=False)


def _of_test(tree: Tree, test: Node, hosts: Sequence[Host]) -> Iterator[Finding]:
    yield from misspellings(tree, test, TEST)
    yield from gaps(tree, test, hosts)
    yield from unknown_names(tree, test, hosts)


def _test(node: Node, line: int) -> HookTest:
    [(kind, subject)] = subjects(node)
    values = tuple(each.text for each in subject.children or [subject])
    rest = {key: each.data() for key, each in node.members().items() if key not in ("name", kind)}
    return HookTest(name_of(node), line, node.span, kind, values, **rest)
