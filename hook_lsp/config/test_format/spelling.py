"""Keys and values that the format does not have."""

from collections.abc import Iterator, Mapping

from hook_lsp.base.shapes import Mismatch, Shape, mismatches
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.config import edits
from hook_lsp.config.test_format.keys import FILE, TEST
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.syntax.toml.parser import has_heading
from hook_lsp.syntax.tree import Edit, Node, Span, Tree

_KEYS_MEANT = {
    **dict.fromkeys(("cmd", "run", "shell", "bash"), "command"),
    **dict.fromkeys(("description", "title"), "name"),
    **dict.fromkeys(("outcome", "result", "decision", "should"), "expect"),
    **dict.fromkeys(("arguments", "args", "payload"), "input"),
    "environment": "env",
}
_EXPECTATIONS_MEANT = {
    **dict.fromkeys(("deny", "denied", "refuse", "reject"), "block"),
    **dict.fromkeys(("approve", "accept"), "allow"),
    "ok": "pass",
}


def mistake(span: Span, message: str, fixes: edits.Fixes = ()) -> Finding:
    return Finding(span, "test-mistake", "error", message, fixes=fixes)


def key_meant(shape: Shape, name: str) -> str | None:
    """The key itself, if the table has it."""
    if name in shape.by_name:
        return name
    known: Mapping[str, str] = {each: each for each in shape.by_name} | (_KEYS_MEANT if shape is TEST else {})
    return known.get(closest(name, known, 0.7) or "")


def misspellings(tree: Tree, table: Node, shape: Shape) -> Iterator[Finding]:
    """Finds the mistakes in the file's own keys, or in one test's."""
    misplaced = [name for name in table.members() if name in TEST.by_name and name not in shape.by_name]
    for name, node in table.members().items():
        if name in misplaced[1:]:  # one missing heading is their one cause
            continue
        if name not in shape.by_name:
            yield _unknown_key(tree, node, name, shape)
        elif name == "test" and node.kind == "object":
            yield _single_brackets(tree, node)
        elif name != "test":
            for each in mismatches(shape.by_name[name].shape, node.data(), (name,)):
                yield wrong_value(tree, table.follow(each.path), each)
        elif node.kind != "array" or any(each.kind != "object" for each in node.children):
            yield mistake(node.label, "Each test is a table under a heading of its own: [[test]].")


def _unknown_key(tree: Tree, node: Node, name: str, shape: Shape) -> Finding:
    if shape is TEST and name in FILE.by_name and name != "test":
        return mistake(node.name_span, f"{quoted(name)} is for the whole file. Put it above the first test.")
    if shape is FILE and name in TEST.by_name:
        advice = f"Write [test.{name}]." if has_heading(tree.text, node) else "Put [[test]] above it."
        return mistake(node.name_span, f"{quoted(name)} belongs to a test. {advice}")
    meant = key_meant(shape, name)
    advice = did_you_mean(meant) or f" It has {listed(shape.by_name, 'and')}."
    message = f"{'A test' if shape is TEST else 'A test file'} has no key {quoted(name)}.{advice}"
    return mistake(node.name_span, message, _renamed(tree, node, meant))


def _renamed(tree: Tree, node: Node, name: str | None) -> edits.Fixes:
    """A list of tables has its key in each heading."""
    headed = [each for each in node.children if node.kind == "array" and has_heading(tree.text, each)]
    if not (headed and name and node.key):
        return edits.rename(tree, node, name)
    written = tree.text[node.key.start : node.key.end]
    starts = (tree.text.find(written, each.start) for each in headed)
    renames = tuple(Edit(Span(start, start + len(written)), name) for start in starts if start >= 0)
    return (Fix(f"Rename to {quoted(name)}", renames),)


def _single_brackets(tree: Tree, node: Node) -> Finding:
    span = node.name_span
    fix = Fix("Write [[test]]", (Edit(span, "[test]"),), safe=True)
    is_plain = tree.text[span.start - 1 : span.end + 1] == "[test]"
    return mistake(span, "A test needs a heading with two brackets: [[test]].", (fix,) if is_plain else ())


def wrong_value(tree: Tree, node: Node, mismatch: Mismatch) -> Finding:
    found, fixes = mismatch.found, edits.retype(tree, node, mismatch)
    if mismatch.path == ("expect",) and (meant := _EXPECTATIONS_MEANT.get(node.text.lower())):
        fixes = edits.replace(tree, node, meant, f"Write {quoted(meant)}")
    elif isinstance(found, int | float) and "string" in mismatch.shape.kinds and not mismatch.shape.choices:
        written = tree.text[node.start : node.end]
        fixes = edits.replace(tree, node, written, f"Write {quoted(written)}", safe=True)
    return mistake(node.label, f"{mismatch}.", fixes)
