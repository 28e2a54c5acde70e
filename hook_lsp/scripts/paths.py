"""The value of a shell word that works out a path, such as `"$(dirname "$0")/lib.sh"`."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.interpreters import interpreted
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell import parsing
from hook_lsp.shell.parsing import Piece, Word, source

_EXPANSION = Regex(r"\s*\$\{(\w+)(?:\[0\])?(?:(:?[-=?]|%/\*(?=\})|%/(?=\})).*)?\}", re.DOTALL)
_MAX_DEPTH = 8


@frozen
class PathScope:
    """What is known at one point of a shell text."""

    variable: Callable[[str], str | None]
    """None for one that may be unset, and a text with a `HOLE` for one that is set to something unknown."""
    cwd: Path | None
    project: Path | None
    """Stands for the repository's root where no `.git` is found."""
    exists: Callable[[Path], bool]
    depth: int = 0

    def word(self, word: Word) -> str | None:
        """None where it is not settled."""
        value = self._joined(word.pieces)
        if value and re.match(r"~(/|$)", source(word.node)):
            home = self.variable("HOME")
            return home and home + value[1:]
        return value

    def piece(self, piece: Piece) -> str | None:
        if piece.kind == "text":
            return piece.text
        if self.depth > _MAX_DEPTH:
            return None
        inner = replace(self, depth=self.depth + 1)
        if piece.kind == "output":
            value = inner._output(piece.node.named_children)
        elif found := _EXPANSION.fullmatch(source(piece.node)):
            value = inner._expansion(piece.node, found[1], found[2] or "")
        else:
            value = self._variable(piece.text) if piece.kind == "variable" else None
        return None if value is None or HOLE in value else value

    def moved(self, target: str | None) -> Path | None:
        """The folder after `cd target`."""
        if not target or target == "-" or not (self.cwd or os.path.isabs(target)):
            return None
        return Path(os.path.normpath(os.path.join(self.cwd or "", target)))

    def _joined(self, pieces: Sequence[Piece]) -> str | None:
        parts = []
        for piece in pieces:
            if (part := self.piece(piece)) is None:
                return None
            parts.append(part)
        return "".join(parts)

    def _variable(self, name: str) -> str | None:
        if name == "PWD":
            return self.cwd.as_posix() if self.cwd else None
        return self.variable(name)

    def _expansion(self, node: Node, name: str, operator: str) -> str | None:
        value = self._variable(name)
        if operator.startswith("%"):
            return value and (posixpath.dirname(value) if "*" in operator else value.removesuffix("/"))
        if value or not operator.endswith(("-", "=")) or (value == "" and ":" not in operator):
            return value
        default = self._joined(
            [each for part in node.named_children[1:] for each in parsing.word(part).pieces]
        )
        if value == "" or not default:
            return default if value == "" else None
        # The user may have set the variable, so a default counts only where it names something real.
        if "/" not in default and default != ".":
            return default if interpreted([default]) else None
        path = self.moved(default)
        return path.as_posix() if path and self.exists(path) and not path.is_relative_to("/dev") else None

    def _output(self, nodes: Sequence[Node]) -> str | None:
        """What some statements print. A fallback after `||` does not run, as what is followed succeeds."""
        scope, pending = self, list(nodes)
        while pending:
            node = pending.pop(0)
            if node.type == "redirected_statement":
                pending.insert(0, node.children[0])
            elif node.type == "list":
                pending[:0] = node.named_children[: 1 if node.children[1].type == "||" else None]
            elif node.type != "command" or (command := parsing.command(node)).name not in _PRINTERS:
                return None
            elif command.name == "cd":
                scope = replace(scope, cwd=scope.moved(scope.word(command.words[-1])))
            else:
                values = [scope.word(each) for each in command.words[1:]]
                is_known = not pending and None not in values
                return scope._printed(command.name, [each or "" for each in values]) if is_known else None
        return None

    def _printed(self, name: str, arguments: list[str]) -> str | None:
        operands = [each for each in arguments if not each.startswith("-")]
        path = None
        if name == "dirname" and len(operands) == 1:
            return posixpath.dirname(operands[0].rstrip("/")) or "."
        if name == "pwd":
            path = self.cwd
        elif (name == "realpath" and operands == arguments) or (name, arguments[:1]) == ("readlink", ["-f"]):
            path = self.moved(operands[0]) if len(operands) == 1 else None
            path = path and Path(os.path.realpath(path))
        elif name == "git" and arguments[-2:] == ["rev-parse", "--show-toplevel"]:
            path = self._repository(self.moved(arguments[1]) if arguments[0] == "-C" else self.cwd)
        return path.as_posix() if path else None

    def _repository(self, folder: Path | None) -> Path | None:
        folders = (folder, *folder.parents) if folder else ()
        found = next((each for each in folders if self.exists(each / ".git")), None)
        return found or (self.project if self.project in folders else None)


_PRINTERS = ("cd", "pwd", "dirname", "realpath", "readlink", "git")
