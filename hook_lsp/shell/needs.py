"""What shell text needs beyond a plain POSIX shell: bash, or a terminal."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.shell.parsing import Command, Script, Word, source

_BASH_NODES = {
    "herestring_redirect": "<<<",
    "process_substitution": "<(…)",
    "array": "An array",
    "subscript": "An array",
    "ansi_c_string": "$'…'",
    "brace_expression": "{a..b}",
    "c_style_for_statement": "for ((…))",
}
_BASH_TOKENS = ("[[", "&>", "&>>", "|&", "function", "declare", "typeset")
_BASH_COMMANDS = ("source", "pushd", "popd", "shopt", "mapfile", "readarray", "let", "disown")
_BASH_READ = Regex(r"-r?[adnNst]r?")
_BASH_VARIABLES = ("BASH_SOURCE", "BASH_REMATCH", "PIPESTATUS")
_BASH_EXPANSION = Regex(r"\s*\$\{(?:!\w|\w+(?:[/^,]|:[\d ]))")


def bash_only(script: Script) -> Iterator[tuple[Node, str]]:
    """Each construct that a plain POSIX shell fails on or misreads, and what to call it."""
    for node in script.nodes:
        if node.type in _BASH_NODES:
            yield node, _BASH_NODES[node.type]
        elif not node.is_named and node.type in _BASH_TOKENS:
            yield node, node.type
        elif node.type == "((" and node.parent and node.parent.type != "c_style_for_statement":
            yield node, "((…))"
        elif node.type == "+=" and node.parent and node.parent.type == "variable_assignment":
            yield node, "+="
        elif node.type == "variable_name" and source(node) in _BASH_VARIABLES:
            yield node, f"${source(node)}"
        elif node.type == "expansion" and _BASH_EXPANSION.match(source(node)):
            yield node, source(node).strip()
    for command in script.commands:
        argv = command.argv or [""]
        if argv[0] in _BASH_COMMANDS:
            yield command.words[0].node, argv[0]
        elif argv[0] in ("[", "test") and "==" in argv:
            yield command.words[argv.index("==")].node, "== in a test"
        elif argv[0] == "set" and "pipefail" in argv:
            yield command.words[argv.index("pipefail")].node, "pipefail"
        elif argv[0] == "read" and (flag := next(filter(_BASH_READ.fullmatch, argv), None)):
            yield command.words[argv.index(flag)].node, f"read {flag}"
        elif argv[0] != "echo" and (word := next(filter(_lists_names, command.words), None)):
            yield word.node, "{a,b}"


def _lists_names(word: Word) -> bool:
    """Not the count of a regular expression, and not JSON."""
    return word.has_braces and re.search(r"\{[\w./-]*[A-Za-z][\w./-]*,[\w./,-]*\}", word.text) is not None


def terminal(command: Command) -> Word | None:
    """The word with which the command opens the terminal."""
    targets = [each.target for each in command.redirects if each.target and each.operator != "<<<"]
    files = (*targets, *(command.words if command.name == "tee" else ()))
    return next((each for each in files if each.literal == "/dev/tty"), None)
