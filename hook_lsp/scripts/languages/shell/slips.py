"""A space too many or too few, which the grammar passes over and the shell does not."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from hook_lsp.scripts.facts import Defect
from hook_lsp.scripts.languages.shell.state import State
from hook_lsp.shell.parsing import source


def note_brackets(state: State, node: Node) -> None:
    """For `["$a" = b]`."""
    text = source(node)
    if text.startswith(('["', "[$", "[-", '[["', "[[$", "[[-")) or text.endswith('"]'):
        problem = "A bracket touches the word beside it, so this test fails whatever it is given."
        _report(state, node, problem, "Put a space inside each bracket.")


def note_assignment(state: State, node: Node, argv: Sequence[str]) -> None:
    """For `name = value`, where the program goes on to use the variable."""
    name = argv[0]
    is_unset = argv[1:2] == ["="] and name.isidentifier() and state.variable(name) is None
    if is_unset and re.search(rf"\$\{{?{name}\b", state.behaviour.code):
        _report(
            state,
            node,
            f"This runs a command named {name}, and sets nothing.",
            "Take out the spaces around =.",
        )


def _report(state: State, node: Node, problem: str, advice: str) -> None:
    state.behaviour.defects.append(
        Defect(state.place(node), state.flow.conditions, "syntax-error", problem, advice)
    )
