"""A script's statements by their indentation, which holds in any language and in half-typed text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

_LONG_STRING = re.compile(
    r"""(?<!<)<<-? ?['"]?([A-Za-z_]+)\b(?s:.{0,20000}?)^\t*\1$|\"{3}(?s:.*?)\"{3}|(?<=[=(] |.[=(])`[^`]*`""",
    re.MULTILINE,
)
_CONTINUES = re.compile(r"\s*(?:$|#|//|[)\]}{]|'(?!\w)|(?:else|elif|except|finally|then|do|done|fi|esac)\b)")
_FUNCTION = re.compile(
    r"\s*(?:(?:export|default|async) +)*(?:(?:def|function|class) +(\w+)"
    r"|(?:const|let) +(\w+) *(?::[^=]*)?=(?= *(?:async *)?(?:function\b|\(.*=>|\w+ *=>))"
    r"|(\w+) *\(\) *\{)"
)


@dataclass(eq=False)
class Block:
    """A statement: its first line, the lines indented below it, and those that continue or close it."""

    script: Lines
    numbers: range
    parent: Block | None = field(repr=False)

    @property
    def text(self) -> str:
        return "\n".join(self.script.lines[self.numbers.start : self.numbers.stop])

    @cached_property
    def function(self) -> str | None:
        """The name of the function or class that it defines."""
        found = _FUNCTION.match(self.script.lines[self.numbers.start])
        return found[found.lastindex or 0] if found else None

    @cached_property
    def children(self) -> list[Block]:
        return list(self.script.blocks(self.numbers[1:], self))


class Lines:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        flat = _LONG_STRING.sub(lambda found: "x" + "\n" * found[0].count("\n") + "#", text).split("\n")
        self._indents = [
            len(each) - len(each.lstrip()) if each.strip()[:1] not in "#" else None for each in flat
        ]
        """None for a line that is blank, a comment, or inside a string."""

    def blocks(self, numbers: range, parent: Block | None = None) -> Iterator[Block]:
        """The statements in these lines. A line that continues `parent`, such as `else`, is in none."""
        floor = (self._indents[parent.numbers.start] or 0) if parent else -1
        start, level = None, 0
        for number in numbers:
            indent = self._indents[number]
            if indent is None or (start is not None and indent > level):
                continue
            if start is not None and indent == level and _CONTINUES.match(self.lines[number]):
                continue
            if start is not None:
                yield Block(self, range(start, number), parent)
            start, level = number if indent > floor else None, indent
        if start is not None:
            yield Block(self, range(start, numbers.stop), parent)

    @cached_property
    def top(self) -> Sequence[Block]:
        return list(self.blocks(range(len(self.lines))))

    def around(self, number: int) -> Iterator[Block]:
        """The statements that hold a line, the outermost first."""
        blocks = self.top
        while block := next((each for each in blocks if number in each.numbers), None):
            yield block
            blocks = block.children
