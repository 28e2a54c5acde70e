"""The YAML frontmatter of a Markdown file, read as the host reads it, as the tree that JSON parses to."""

import re
from dataclasses import replace

from hook_lsp.syntax.tree import MAX_DEPTH, Edit, Node, ParseError, Span, Tree, past_limit
from hook_lsp.syntax.yaml.fences import DASHES, Fences, find_fences
from hook_lsp.syntax.yaml.mistakes import entries, is_hooks
from hook_lsp.syntax.yaml.reader import MAX_NODES, TooLarge
from hook_lsp.syntax.yaml.recovery import parse_block

_MENTION = re.compile(r"""hooks["']?[ \t]*:""", re.IGNORECASE)


def parse_frontmatter(text: str) -> Tree:
    """A file without hooks has neither a root nor errors, however bad its YAML is."""
    fences = find_fences(text)
    mention = fences and _MENTION.search(text, *fences.meant)
    if not (fences and mention):
        return Tree(text, None, format="frontmatter")
    try:
        return _parse(text, fences)
    except TooLarge:
        limit = f"{MAX_DEPTH} levels of nesting or {MAX_NODES:,} values"
        return Tree(text, None, (past_limit(Span(*mention.span()), limit),), format="frontmatter")


def _parse(text: str, fences: Fences) -> Tree:
    tree = parse_block(text, fences.meant)
    if fences.cut and not fences.fault:
        seen = parse_block(text, Span(fences.meant.start, fences.cut.start))
        if _hooks(seen.root) and not seen.parse_errors:
            meant = _hooks(tree.root)
            return replace(seen, cut=fences.cut if meant and meant != _hooks(seen.root) else None)
        if not tree.root:
            return seen if seen.parse_errors else tree
        tree = replace(tree, parse_errors=(_early_end(text, fences), *tree.parse_errors))
    if fences.fault and (tree.root or tree.parse_errors):
        tree = replace(tree, parse_errors=(fences.fault, *tree.parse_errors))
    if tree.root and tree.root.get("hooks") and not _hooks(tree.root):
        return replace(tree, parse_errors=())
    return tree


def _hooks(root: Node | None) -> object:
    hooks = root and root.get("hooks")
    return hooks and hooks.data()


def _early_end(text: str, fences: Fences) -> ParseError:
    assert fences.cut
    edits = [
        Edit(Span(*dashes.span()), "--")
        for entry in entries(text, fences.meant)
        for dashes in DASHES.finditer(text, *entry)
        if not is_hooks(text, entry)
    ]
    problem = "Three dashes end the frontmatter wherever they stand, even in a value or a comment"
    return ParseError(fences.cut, problem, edits=tuple(edits), title="Write two dashes")
