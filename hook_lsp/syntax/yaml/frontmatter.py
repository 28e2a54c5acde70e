"""The YAML frontmatter of a Markdown file, as the tree that JSON parses to."""

import re

import yaml

from hook_lsp.base.shapes import kind_of
from hook_lsp.syntax.tree import MAX_DEPTH, Node, ParseError, Span, Tree, past_limit

_FRONTMATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_HOOKS = re.compile(r"^hooks[ \t]*:.*\n(?:(?:[ \t#-].*|\r?)\n)*", re.MULTILINE)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_MAX_NODES = 20_000


class _TooLarge(Exception):
    pass


def hooks_block(text: str) -> Span | None:
    """Where the frontmatter's `hooks` entry stands."""
    frontmatter = _FRONTMATTER.match(text)
    found = _HOOKS.search(text, *frontmatter.span(1)) if frontmatter else None
    return Span(*found.span()) if found else None


def parse_frontmatter(text: str) -> Tree:
    """Only `hooks` is read: the host forgives a good deal of loose YAML in the other entries."""
    block = hooks_block(text)
    if block is None:
        return Tree(text, None, format="frontmatter")
    try:
        document = yaml.compose(text[block.start : block.end], yaml.SafeLoader)
        assert document
        return Tree(text, _Converter(text, block.start).node(document, 0), format="frontmatter")
    except (_TooLarge, RecursionError):
        limit = f"{MAX_DEPTH} levels of nesting or {_MAX_NODES:,} values"
        return Tree(
            text, None, (past_limit(Span(block.start, block.start + 1), limit),), format="frontmatter"
        )
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # PyYAML passes any \U escape to chr()
        mark = getattr(error, "problem_mark", None)
        at = min(block.start + (mark.index if mark else 0), block.end - 1)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        return Tree(
            text,
            None,
            (ParseError(Span(at, at + 1), f"This is not valid YAML: {problem}"),),
            format="frontmatter",
        )


class _Converter:
    def __init__(self, text: str, base: int) -> None:
        self._text, self._base, self._count = text, base, 0

    def node(self, source: yaml.Node, depth: int) -> Node:
        self._count += 1
        if depth > MAX_DEPTH or self._count > _MAX_NODES:  # aliases can loop or multiply
            raise _TooLarge
        start, end = self._base + source.start_mark.index, self._base + source.end_mark.index
        if isinstance(source, yaml.ScalarNode):
            return self._scalar(source, start, end)
        node = Node("object" if isinstance(source, yaml.MappingNode) else "array", start, end)
        for entry in source.value:
            key, value = entry if node.kind == "object" else (None, entry)
            name = self.node(key, depth + 1) if key else None
            if name:
                name.value = str(name.value)
            node.add(self.node(value, depth + 1), name)
        if node.children and self._text[start] not in "[{":  # a block's own end is where the next one starts
            node.end = max(start, node.children[-1].end)
        return node

    def _scalar(self, source: yaml.ScalarNode, start: int, end: int) -> Node:
        # The host reads YAML 1.2, in which `yes` and `on` are strings. PyYAML's tags follow 1.1.
        value = source.value
        if source.style is None and value.lower() in _WORDS:
            value = _WORDS[value.lower()]
        elif source.style is None and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", value):
            value = float(value) if "." in value else int(value)
        end = start + len(self._text[start:end].rstrip())
        at = self._text.find(value, start, end) if isinstance(value, str) else -1
        return Node(kind_of(value), start, end, value, range(at, at + len(value) + 1) if at >= 0 else None)
