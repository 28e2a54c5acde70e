"""What can be told about the commands in a shell line without running it.

The line between "known" and "unknown" is where Claude Code draws it, as recorded in the
conformance cases. Whatever is unknown runs the hook, and never satisfies an allow rule.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from hook_lsp.base.frozen import frozen
from hook_lsp.shell import parsing
from hook_lsp.shell.limits import is_expanded, is_too_intricate
from hook_lsp.shell.parsing import Command, Piece, Redirect, Script, Word, source
from hook_lsp.shell.wrappers import layers, unwrap

MAX_LENGTH = 10_000

_BEYOND_US = {
    "ansi_c_string",
    "array",
    "brace_expression",
    "c_style_for_statement",
    "case_statement",
    "compound_statement",
    "expansion",
    "function_definition",
    "process_substitution",
    "translated_string",
}
# The shell sets these itself, so they cannot smuggle in a command.
_SHELL_VARIABLES = re.compile(
    r"PWD|OLDPWD|PATH|USER|LOGNAME|SHELL|TMPDIR|HOSTNAME|UID|EUID|RANDOM|[0-9?$!#@*-]"
)


@frozen
class Part:
    """One simple command."""

    command: Command
    argv: Sequence[str]
    """The words, with the variables that the line itself sets filled in."""
    open_arguments: bool
    """An argument is only known at run time."""
    targets: tuple[tuple[Redirect, str], ...]
    """Each redirect, and what it names."""

    @property
    def spellings(self) -> Iterator[str]:
        """Each text that a rule may be written against."""
        yield source(self.command.node)
        yield from (" ".join(argv) for argv in layers(self.argv))


@frozen
class Line:
    script: Script
    parts: tuple[Part, ...]
    known: bool
    """False where `parts` may not be all that runs."""
    is_too_large: bool = False
    """The line is past a limit, so none of it was read."""


class _Unknown(Exception):
    pass


@lru_cache(maxsize=256)
def read_line(text: str) -> Line:
    script = parsing.parse_shell(text)
    if script.is_too_large:
        return Line(script, (), known=False, is_too_large=True)
    known = (
        len(text) <= MAX_LENGTH and not script.root.has_error and not any(map(_is_beyond_us, script.nodes))
    )
    known = known and not _reads_bound_variable(script)
    variables = _variables(script)
    parts = []
    for command in script.commands:
        if command.node.parent and _quoted_text(command.node.parent.parent) is not None:
            continue
        try:
            parts.append(_part(command, variables))
        except _Unknown:
            known = False
            parts.append(_unsettled(command))
    try:
        for node in script.find("variable_assignment"):
            _settle(parsing.word(node), variables)
    except _Unknown:
        known = False
    patterns = (word.text for command in script.commands for word in _words(command) if word.has_glob)
    if is_too_intricate([part.argv for part in parts]) or not all(map(is_expanded, patterns)):
        return Line(script, (), known=False, is_too_large=True)
    return Line(script, tuple(parts), known)


def _words(command: Command) -> list[Word]:
    return [*command.words, *(each.target for each in command.redirects if each.target)]


def _is_beyond_us(node: Node) -> bool:
    if node.type == "heredoc_redirect":  # expands its body, or has more on its line
        plain = all(child.type.startswith(("<<", "heredoc_")) for child in node.children)
        return not (plain and re.search(r"""['"\\]""", source(node.children[1])))
    if node.type == "file_redirect":
        return len(node.children_by_field_name("destination")) > 1
    if node.type == "word":
        return bool(re.search(r"\\[ \t]", source(node)))
    return node.type in _BEYOND_US


def _variables(script: Script) -> dict[str, str | None]:
    """What the line assigns: the value, or None where that is output or depends on the path taken."""
    variables: dict[str, str | None] = {}
    for node in script.find("variable_assignment"):
        if node.parent and node.parent.type != "command":
            name, value = source(node.children[0]), node.child_by_field_name("value")
            certain = name not in variables and node.parent.type in ("program", "list", "declaration_command")
            variables[name] = parsing.word(value).literal if value and certain else None
    return variables


def _reads_bound_variable(script: Script) -> bool:
    """Whether the line reads a variable that a loop or `read` sets, which can have any value at all."""
    bound = {source(node.child_by_field_name("variable")) for node in script.find("for_statement")}
    bound |= {name for command in script.commands if command.name == "read" for name in command.argv[1:]}
    return any(source(node).strip()[1:] in bound for node in script.find("simple_expansion"))


def _quoted_text(node: Node | None) -> str | None:
    """The text in `$(cat <<'END' … END)`, which is how agents write a commit message."""
    is_output = node is not None and node.type == "command_substitution"
    found = is_output and re.fullmatch(
        r"\$\(cat <<-? ?'(\w+)'\n((?:(?!\n\1\n).)*)\n\1\s*\)", source(node), re.DOTALL
    )
    return found[2] if found else None


def _part(command: Command, variables: dict[str, str | None]) -> Part:
    values = [_settle(word, variables) for word in command.words]
    targets = {each: _settle(each.target, variables) for each in command.redirects if each.target}
    argv = [word.text if value is None else value for word, value in zip(command.words, values, strict=True)]
    is_open = None in values and command.node.type != "declaration_command"
    if None in (*values[:1], *targets.values()) or (
        is_open and (argv[0] in ("cd", "[", "[[") or unwrap(argv))
    ):
        raise _Unknown
    return Part(command, argv, is_open, tuple((each, text or "") for each, text in targets.items()))


def _unsettled(command: Command) -> Part:
    targets = tuple((each, each.target.text) for each in command.redirects if each.target)
    return Part(command, command.argv, True, targets)


def _settle(word: Word, variables: dict[str, str | None]) -> str | None:
    """The word's text, or None where it may turn out to be any argument at all."""
    if word.has_braces:
        raise _Unknown
    if word.node.type == "simple_expansion" and word.pieces[0].text not in (*variables, "HOME"):
        return None
    # Beside text in one pair of quotes, an expansion cannot become an argument of its own.
    framed = any(piece.kind == "text" and piece.quote == '"' and piece.text.strip() for piece in word.pieces)
    texts = [_settle_piece(piece, variables, framed=framed and bool(piece.quote)) for piece in word.pieces]
    return None if None in texts else "".join(text or "" for text in texts)


def _settle_piece(piece: Piece, variables: dict[str, str | None], *, framed: bool) -> str | None:
    if piece.kind == "text":
        return piece.text
    if piece.kind == "output" and piece.quote and (text := _quoted_text(piece.node)) is not None:
        return text
    if piece.kind == "variable" and piece.text in variables:
        value = variables[piece.text]
        if value is not None and (piece.quote or not re.search(r"[\s*?\[]", value)):
            return value
        if not framed:
            raise _Unknown
    elif piece.kind == "variable" and piece.text != "HOME" and not _SHELL_VARIABLES.fullmatch(piece.text):
        raise _Unknown
    return source(piece.node) if framed or piece.kind == "other" or piece.text == "HOME" else None
