"""The YAML frontmatter of a Markdown file, read as the host reads it, as the tree that JSON parses to."""

import re
from dataclasses import replace
from typing import NamedTuple

from hook_lsp.syntax.tree import MAX_DEPTH, Edit, Node, ParseError, Span, Tree, past_limit
from hook_lsp.syntax.yaml.fences import DASHES, Fences, find_fences, second_fences
from hook_lsp.syntax.yaml.mistakes import entries, is_hooks
from hook_lsp.syntax.yaml.reader import MAX_NODES, TooLarge
from hook_lsp.syntax.yaml.recovery import parse_block

_MENTION = re.compile(r"""hooks["']?[ \t]*:""", re.IGNORECASE)


class _Lookalike(NamedTuple):
    """A character that an editor shows just as the one that the host needs."""

    sign: re.Pattern[str]
    """Matches where it costs the hooks. The first group is what to mark."""
    wrong: re.Pattern[str]
    right: str
    problem: str
    title: str


_LOOKALIKES = (
    _Lookalike(
        re.compile(r"\A\ufeff?(---)[ \t]*\r(?!\s*\n)"),
        re.compile(r"\r(?!\n)"),
        "\n",
        "The lines end in a carriage return alone, so the frontmatter is not recognised",
        "End the lines with line feeds",
    ),
    _Lookalike(
        re.compile(r"^hooks:[ \t]*\r?\n(\xa0+)", re.MULTILINE),
        re.compile(r"\xa0"),
        " ",
        "The hooks are indented with no-break spaces, which YAML reads as text",
        "Write plain spaces",
    ),
)


def parse_frontmatter(text: str) -> Tree:
    """A file without hooks has neither a root nor errors, however bad its YAML is."""
    fences = find_fences(text)
    if tree := next(filter(None, (_as_it_looks(text, fences, each) for each in _LOOKALIKES)), None):
        return tree
    tree = _within(text, fences)
    if fences and not (tree.root or tree.parse_errors) and (second := second_fences(text, fences)):
        late = _within(text, second)
        return late if _has_groups(late.root) and late.parse_errors == (second.fault,) else tree
    return tree


def _as_it_looks(text: str, fences: Fences | None, lookalike: _Lookalike) -> Tree | None:
    """The hooks that the author sees, with the error for which the host sees none."""
    end = fences.meant.end if fences and not fences.fault else len(text)
    if not (sign := lookalike.sign.search(text, 0, end)):
        return None
    plain = lookalike.wrong.sub(lookalike.right, text[:end])
    tree = _within(plain + text[end:], find_fences(plain + text[end:]))
    edits = (Edit(Span(0, end), plain),)
    error = ParseError(Span(*sign.span(1)), lookalike.problem, edits=edits, title=lookalike.title)
    return replace(tree, text=text, parse_errors=(error,)) if tree.root else None


def _within(text: str, fences: Fences | None) -> Tree:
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


def _has_groups(root: Node | None) -> bool:
    """Other tools keep something else under `hooks`."""
    hooks = root and root.get("hooks")
    return bool(hooks and any(group.get("hooks") for event in hooks.children for group in event.children))


def _early_end(text: str, fences: Fences) -> ParseError:
    assert fences.cut
    edits = [
        Edit(Span(*dashes.span()), "--")
        for entry in entries(text, fences.meant)
        for dashes in DASHES.finditer(text, *entry)
        if not is_hooks(text, entry)
    ]
    problem = "Three dashes end the frontmatter wherever they appear, even in a value or a comment"
    return ParseError(fences.cut, problem, edits=tuple(edits), title="Write two dashes")
