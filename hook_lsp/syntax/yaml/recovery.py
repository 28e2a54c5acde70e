"""Reads the YAML between the dashes, and where the host gives up, the parts that are valid."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Node, ParseError, Span, Tree
from hook_lsp.syntax.yaml.mistakes import Mistake, entries, explain, is_hooks, mistakes, problem_in
from hook_lsp.syntax.yaml.reader import Invalid, excerpt, read
from hook_lsp.syntax.yaml.retry import quoted_from, rewritten

_KEYLESS_HOOKS = re.compile(r"""\A\s*(?:\{|[\w-]+:)(?=.*?\btype["']?:)""", re.DOTALL)
_FREE_FORM = "metadata"
"""The key for an author's own data, which the host does not look into."""
_MAX_MISTAKES = 25


def parse_block(text: str, block: Span) -> Tree:
    """Where the host reads nothing, the sound entries still make a tree, to be checked and completed."""
    try:
        return Tree(text, _with_hooks(_as_the_host(text, block)), format="frontmatter")
    except Invalid as error:
        cause = error
    if not _may_have_hooks(text, block):
        return Tree(text, None, format="frontmatter")
    found = list(islice(mistakes(text, block), _MAX_MISTAKES))
    for blamed in ([each for each in found if not each.is_forgiven], found):
        with suppress(Invalid):
            root = _with_hooks(_read_around(text, block, blamed))
            return Tree(text, root, _errors(text, block, blamed), format="frontmatter")
    entry = next((each for each in entries(text, block) if cause.offset < each.end), block)
    return Tree(
        text, None, _errors(text, block, found) or (explain(text, entry, cause),), format="frontmatter"
    )


def _as_the_host(text: str, block: Span) -> Node | None:
    """Raises the error of the first try if the second fails too, or makes a string of the hooks."""
    source = excerpt(text, *block)
    try:
        return read(source)
    except Invalid:
        if not any(is_hooks(text, each) and _gets_quotes(text, each) for each in entries(text, block)):
            with suppress(Invalid):
                return read(rewritten(source))
        raise


def _gets_quotes(text: str, entry: Span) -> bool:
    return quoted_from(re.split(r"[\r\n]", text[entry.start : entry.end], maxsplit=1)[0]) is not None


def _read_around(text: str, block: Span, found: list[Mistake]) -> Node | None:
    """Reads the block without its mistakes. Of the hooks, only the broken line goes if that is enough."""
    in_hooks = [each.error.span.start for each in found if is_hooks(text, each.entry)]
    if in_hooks:
        lines = [
            Span(line_start(text, at), text.find("\n", at, block.end) + 1 or block.end) for at in in_hooks
        ]
        others = [each.entry for each in found if not is_hooks(text, each.entry)]
        with suppress(Invalid):
            root = _as_the_host(_without(text, [*lines, *others]), block)
            if root and (hooks := root.get("hooks")) and hooks.kind == "object":
                for at in in_hooks:
                    _damage([each for each in hooks.children if each.name_span.start <= at][-1:])
                return root
    return _as_the_host(_without(text, [each.entry for each in found]), block)


def _damage(events: list[Node]) -> None:
    """A missing line can change what all of its event means, so none of that is judged."""
    for event in events:
        if event.kind != "array":
            event.kind, event.children = "missing", []
        for node in event.walk():
            node.damaged = True


def _without(text: str, spans: list[Span]) -> str:
    return apply(text, [Edit(span, " " * (span.end - span.start - 1) + "\n") for span in spans])


def _errors(text: str, block: Span, found: list[Mistake]) -> tuple[ParseError, ...]:
    """Where the same mistake does no harm in other files, the message says what is different here."""
    ruined = next((each for each in entries(text, block) if _is_ruined(text, each)), None)
    if ruined is None:
        return tuple(each.error for each in found)
    key = text[ruined.start : text.index(":", ruined.start)]
    why = f'That is often tolerated, but not with "{key}" written as it is here'
    return tuple(
        replace(each.error, message=f"{each.error.message}. {why}") if each.is_forgiven else each.error
        for each in found
    )


def _is_ruined(text: str, entry: Span) -> bool:
    """Whether the entry is sound, and the second try spoils it."""
    part = excerpt(text, *entry)
    if not _gets_quotes(text, entry) or problem_in(part):
        return False
    return bool(is_hooks(text, entry) or re.search(r"[ \[{]&\w", part.text) or problem_in(rewritten(part)))


def _may_have_hooks(text: str, block: Span) -> bool:
    """For text that does not parse. What follows a code fence is an example in the body."""
    fence = text.find("\n```", *block)
    block = Span(block.start, block.end if fence < 0 else fence + 1)
    parts = entries(text, block)
    if len(parts) == 1 and _KEYLESS_HOOKS.match(text[block.start : block.end]):  # in braces, or all indented
        return not text[block.start].isalpha() or is_hooks(text, block)
    return any(is_hooks(text, each) for each in parts)


def _with_hooks(root: Node | None) -> Node | None:
    """The root if it has hooks, be they under the wrong key."""
    if root is None or root.kind != "object":
        return None
    for entry in root.children:
        if entry.name == _FREE_FORM:
            entry.kind, entry.children = "missing", []
    has_handler = any(
        node.get("type") and node.parent and node.parent.name == "hooks" for node in root.walk()
    )
    has_capital = any(name.lower() == "hooks" and node.members() for name, node in root.members().items())
    return root if has_handler or root.get("hooks") or has_capital else None
