"""Cuts a long script down to the statements that bear on the cursor, so that reading it stays quick."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from hook_lsp.ide.scripts.blocks import Block, Lines
from hook_lsp.ide.scripts.repairs import MARKER

_SHORT_SCRIPT = 200
_SHORT_BLOCK = 40
"""A statement of up to this many lines is kept or dropped whole."""
_MAX_DEPTH = 20
_ENOUGH = 3
"""How many of a name's assignments, or of its uses, are kept."""
_WORD = re.compile(r"[A-Za-z_]\w*")
_TARGETS = re.compile(
    r"(?m)^[ \t]*(?:(?:const|let|var) +([^=;]+)|(\w+)[\[.:][^=(\n]*=(?!=))|\b(\w+) ?\+?=(?!=)|\bread (.*)"
)
"""The names in a declaration, before an assignment to them or to their member, and after `read`."""


def versions(text: str) -> Iterator[str]:
    """The texts to read for a script with the marker: all of it if it is short, and then the excerpt.

    The excerpt is also free of most syntax errors and exits that have nothing to do with the cursor.
    """
    if is_short := text.count("\n") <= _SHORT_SCRIPT:
        yield text
    excerpt = _Excerpt(Lines(text), text.count("\n", 0, text.index(MARKER))).text()
    if MARKER in excerpt and not (is_short and excerpt.strip() == text.strip()):
        yield excerpt


class _Excerpt:
    def __init__(self, script: Lines, cursor: int) -> None:
        self.script, self.cursor = script, cursor
        self.own: dict[Block, list[int]] = {}
        """The lines of each statement, without those of the statements that a long one is split into."""
        self.uses: dict[str, list[Block]] = defaultdict(list)
        self.kept: set[Block] = set()
        self._targets: dict[Block, set[str]] = {}
        self._index(script.top, 0)

    def text(self) -> str:
        start = [each for each, numbers in self.own.items() if self.cursor in numbers]
        needed = [
            *self._with_users(start),
            *self.uses["stdin"][:_ENOUGH],
            *self.uses["import"][:_SHORT_BLOCK],
        ]
        while needed:
            if (block := needed.pop()) not in self.kept:
                self.kept.add(block)
                needed += [*self._definitions(block), *filter(None, [block.parent])]
        numbers = {number for block in self.kept for number in self._frame(block)}
        return "".join(self.script.lines[number] + "\n" for number in sorted(numbers))

    def _index(self, blocks: Iterable[Block], depth: int) -> None:
        for block in blocks:
            children = block.children if len(block.numbers) > _SHORT_BLOCK and depth < _MAX_DEPTH else []
            inner = {number for child in children for number in child.numbers}
            self.own[block] = [number for number in block.numbers if number not in inner]
            for word in set(_WORD.findall(self._own_text(block))):
                self.uses[word].append(block)
            self._index(children, depth + 1)

    def _with_users(self, start: list[Block]) -> list[Block]:
        """Adds the statements that use what these assign, and those that lead to a call of their function."""
        found = list(start)
        names = [name for block in start for name in self._assigned(block)]
        names += _WORD.findall(self.script.lines[self.cursor])[:1]  # a half-typed assignment has no `=` yet
        found += [each for name in names for each in self._nearest(self.uses[name])]
        for block in found:  # the list grows
            callers = self._nearest(self.uses[block.function]) if block.function else []
            found += [each for each in (*callers, block.parent) if each and each not in found]
        return found

    def _definitions(self, block: Block) -> list[Block]:
        """The statements in its scope that give a value to the names that it uses.

        Of a long function, the last statement is taken too, which is the likeliest to return the value.
        """
        scopes: list[Block | None] = [block]
        while scope := scopes[-1]:
            scopes.append(scope.parent)
        found: list[Block] = []
        for name in set(_WORD.findall(self._own_text(block))):
            visible = (each for each in self.uses[name] if each.parent in scopes)
            found += self._nearest(
                [
                    each
                    for each in visible
                    if (each.function == name if each.function else name in self._assigned(each))
                ]
            )
        called = [each for each in found if each.function and self.cursor not in each.numbers]
        return found + [last for each in called for last in each.children[-1:] if last in self.own]

    def _frame(self, block: Block) -> list[int]:
        """A statement's own lines, and the first statement of each body, since a body cannot be empty."""
        own = self.own[block]
        heads = set(own)
        firsts = [each for each in block.children if each in self.own and each.numbers.start - 1 in heads]
        return [*own, *(number for each in firsts for number in self._frame(each))]

    def _nearest(self, blocks: list[Block]) -> list[Block]:
        return (
            blocks[:1] + sorted(blocks[1:], key=lambda each: abs(each.numbers.start - self.cursor))[:_ENOUGH]
        )

    def _assigned(self, block: Block) -> set[str]:
        if block not in self._targets:
            targets = " ".join(map("".join, _TARGETS.findall(self._own_text(block))))
            self._targets[block] = set(_WORD.findall(targets))
        return self._targets[block]

    def _own_text(self, block: Block) -> str:
        return "\n".join(self.script.lines[number] for number in self.own[block])
