"""The one rule for what a shell is given to run: a text after `-c`, a script, or its stdin."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hook_lsp.shell.parsing import Command, Script, parse_shell
from hook_lsp.shell.wrappers import layers

SHELLS = ("sh", "bash", "dash", "zsh", "ksh")
_LONG_WITH_VALUE = ("--rcfile", "--init-file", "--emulate")


class ShellStart(NamedTuple):
    """A command line that starts a shell."""

    flags: str
    """The letters that it switches on, such as `euc`."""
    options: tuple[str, ...]
    """The values of `-o`, and the long options."""
    operand: int | None
    """The index of the first word that is no option."""

    @property
    def text(self) -> int | None:
        """The index of the text that it runs."""
        return self.operand if "c" in self.flags else None

    @property
    def script(self) -> int | None:
        """The index of the file that it runs."""
        return None if set(self.flags) & set("cs") else self.operand

    @property
    def runs_stdin(self) -> bool:
        if set(self.flags) & set("cn") or {"--version", "--help"} & set(self.options):
            return False
        return self.script is None


def shell_start(argv: Sequence[str]) -> ShellStart | None:
    """Parses a shell's options, or returns None if `argv` starts no shell.

    `-c` may stand anywhere among them, as in `-ce`.
    """
    if not argv or argv[0].rpartition("/")[2] not in SHELLS:
        return None
    flags, options, index = "", [], 1
    while index < len(argv) and (word := argv[index]).startswith(("-", "+")):
        index += 1
        if word in ("-", "--"):
            break
        if word.startswith("--"):
            options.append(word)
            index += word in _LONG_WITH_VALUE
        else:
            values = word.lower().count("o")  # -o and -O each take the next word
            flags += word[1:] if word[0] == "-" else "c" * ("c" in word)  # +c runs a text too
            options += argv[index : index + values] if word[0] == "-" else ()
            index += values
    return ShellStart(flags, tuple(options), index if index < len(argv) else None)


def inline_text(argv: Sequence[str]) -> str | None:
    """The shell text that this very command runs: a shell's, `su`'s or `flock`'s `-c`, or `eval`'s."""
    if start := shell_start(argv):
        return None if start.text is None else argv[start.text]
    name = argv[0].rpartition("/")[2] if argv else ""
    if name in ("su", "flock"):
        return next((text for flag, text in pairwise(argv) if _is_command_flag(flag)), None)
    return " ".join(argv[1:]) if name == "eval" else None


def inner_scripts(command: Command) -> Iterator[Script]:
    """The shell texts that a command runs, also behind wrappers such as `sudo`."""
    texts = map(inline_text, layers(command.argv))
    return (parse_shell(text) for text in texts if text is not None)


def _is_command_flag(word: str) -> bool:
    return word == "--command" or (word[:1] == "-" and word[1:].isalpha() and "c" in word)
