"""A command as the host itself reads it, which is less than can be told from its text."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.shell import allowable, read_only
from hook_lsp.shell.effects import Step
from hook_lsp.shell.inline import inline_text
from hook_lsp.shell.lines import Line
from hook_lsp.shell.parsing import source
from hook_lsp.shell.wrappers import layers, unwrap

_LOOKED_THROUGH = ["timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob", "env"]
_SEARCHES = ["grep", "egrep", "fgrep", "git grep", "rg", "awk", "jq", "sed"]
_READERS = [
    *_SEARCHES,
    *(name for name in allowable.READS_OPERANDS if name != "du"),
    *["expand", "fmt", "fold", "git diff", "pr", "tsort", "unexpand"],
]
_SAFE_VARIABLES = re.compile(r"PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|GOOS|GOARCH|CGO_ENABLED|COLUMNS")
_WILDCARD = re.compile(r"[*?\[]")
_OPERATORS = ("|", "|&", "||", "&&", ";", "&")


@frozen
class HostStep(Step):
    @property
    def inner(self) -> Sequence[str]:
        """The command whose files are checked. Behind `sudo`, or named by its path, it has none."""
        return next((argv for argv in layers(self.part.argv) if argv[0] not in _LOOKED_THROUGH), [""])

    @property
    def program(self) -> str:
        return self.inner[0]

    @property
    def plain(self) -> Sequence[str] | None:
        argv = super().plain
        if not (argv and (inner := unwrap(argv))):
            return argv
        is_bare_xargs = [*argv] == ["xargs", *inner] and inner[0] not in allowable.CHANGES_OPERANDS
        return inner if is_bare_xargs or [*argv] == ["command", "-p", *inner] else argv

    def is_harmless_variable(self, name: str) -> bool:
        return super().is_harmless_variable(name) or bool(_SAFE_VARIABLES.fullmatch(name))

    @property
    def acts_unseen(self) -> bool:
        is_runner = self.program in ("watch", "setsid", "ionice", "flock")
        return is_runner or (self.program == "find" and super().acts_unseen)

    @property
    def operands(self) -> list[str]:
        """The files that it names, without its pattern and the values of its options."""
        if self.program == "find":
            words = self.inner[1:]
            end = next((at for at, word in enumerate(words) if re.match(r"-[^HLP]|[(!]", word)), len(words))
            named = (after for word, after in pairwise(words) if re.match("-(path|.?newer)", word))
            return [*(word for word in words[:end] if word[:1] != "-"), *named]
        name, options, operands = self._arguments
        files = [value for option, value in options if option in ("-f", "--file") and value]
        if name not in _SEARCHES:
            return operands or (["~"] if name == "cd" else [])
        has_pattern = not files and all(option != "-e" for option, _ in options)
        return [*files, *operands[has_pattern:]]

    @property
    def reads(self) -> list[Path]:
        """No glob is expanded: it stands for the folder that holds it."""
        names = self.operands if self._arguments.name in _READERS else []
        names = self.operands[:-1] if self.program in ("cp", "mv") else names
        folders = [re.sub(r"(?<![^/])[^/]*[*?\[].*", "", name, flags=re.DOTALL) or "." for name in names]
        return [*self.inputs, *self.paths(folders)]

    @property
    def changes(self) -> list[str]:
        is_editor = self.program == "sed" and not read_only.sed_only_prints(self.inner)
        return self.operands if is_editor or self.program in allowable.CHANGES_OPERANDS else []

    @property
    def writes(self) -> list[Path]:
        names = self.changes
        if self.program in ("cp", "mv") and names:  # the target may be a folder, whatever the disk says
            *sources, target = names
            copies = [f"{target}/{os.path.basename(name.rstrip('/'))}" for name in sources]
            names = [target, *copies, *(sources if self.program == "mv" else ())]
        return [*self.paths([name for name in names if not _WILDCARD.search(name)]), *self.redirected]

    @property
    def only_reads(self) -> bool:
        argv, command = self.part.argv, self.part.command
        while argv and argv[0] in ("timeout", "command", "builtin", "noglob") and unwrap(argv):
            if argv[1].startswith("-"):
                return False
            argv = unwrap(argv)
        if (
            not allowable.is_bare(self)
            or self.acts_unseen
            or any(x.operator == "&>" for x in command.redirects)
        ):
            return False
        return read_only.is_read_only(argv, has_glob=any(word.has_glob for word in command.words))

    @property
    def only_edits(self) -> bool:
        is_sed = allowable.is_bare(self) and self.part.argv[0] == "sed"
        return read_only.sed_substitutes(self.part.argv) if is_sed else allowable.only_edits(self)

    @property
    def spellings(self) -> Iterator[str]:
        """What deny and ask rules are compared with. The text of `sh -c` or `eval` is not among it."""
        yield from self.part.spellings
        for argv in layers(self.part.argv):
            yield " ".join([argv[0].rpartition("/")[2], *argv[1:]])
            if argv[0] == "flock" and (text := inline_text(argv)):
                yield text

    @property
    def _arguments(self) -> read_only.Arguments:
        argv = self.inner
        return read_only.read_arguments(["git", *argv[3:]] if tuple(argv[:2]) == ("git", "-C") else argv)


def is_understood(line: Line) -> bool:
    """Whether the host checks the line's files. Otherwise no path rule applies to any part of it."""
    open_parts = (source(part.command.node) for part in line.parts if part.open_arguments)
    return line.known and not any(re.search(r"`|\$(?!PWD\b|HOME\b)", text) for text in open_parts)


def without_redirects(line: Line) -> str:
    """The line's commands and the operators between them, a space apart."""
    nodes = [*(part.command.node for part in line.parts), *line.script.find(*_OPERATORS)]
    return " ".join(map(source, sorted(nodes, key=lambda node: node.start_byte)))
