"""Tests of a field of the event against words, in `[ ]`, `[[ ]]` and `case`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Comparison, Input
from hook_lsp.scripts.languages.shell.state import State
from hook_lsp.scripts.languages.shell.stdin import note_patterns
from hook_lsp.scripts.languages.shell.values import Extracted, Text, spelled
from hook_lsp.scripts.templates import HOLE

_WHOLE_WORDS = Regex(r"\^(?:\(([\w|]+)\)|(\w+))\$")
_ANCHORED = Regex(r"\^(\w+)(?![*?{\w])[^|]*|[^|]*?(?<![\\\w])(\w+)\$")
_IGNORES_CASE = Regex(r"nocasematch|\b(?:declare|typeset|local) +-\w*[lu]")


def note_test(state: State, node: Node, values: Sequence[Text]) -> None:
    for left, operator, right in zip(values, values[1:], values[2:], strict=False):
        if operator in ("=", "==", "!="):
            subject, word = (left, right) if isinstance(left, Extracted) else (right, left)
            note_comparison(state, node, subject, [spelled(word)])
        elif operator == "=~" and left == Input() and "BASH_REMATCH" in state.behaviour.code:
            note_patterns(state, node, [spelled(right)])
        elif operator == "=~" and (found := _WHOLE_WORDS.fullmatch(spelled(right))):
            note_comparison(state, node, left, (found[1] or found[2]).split("|"))
        elif operator == "=~":
            note_search(state, node, left, spelled(right))


def note_search(state: State, node: Node, subject: Text, pattern: str) -> None:
    """For a regular expression, whose anchor meets a quote in a field that is still JSON text."""
    if isinstance(subject, Extracted) and subject.is_quoted and (found := _ANCHORED.fullmatch(pattern)):
        note_comparison(state, node, subject, [found[1] or found[2]])


def note_comparison(state: State, node: Node, subject: Text, patterns: Sequence[str]) -> None:
    if not isinstance(subject, Extracted):
        return
    if not subject.is_quoted and _ignores_case(state.behaviour.code):
        return
    words = [each for each in patterns if each and HOLE not in each and each != subject.default]
    if subject.is_quoted:  # a pattern that is fixed at one end meets a quote there too
        words = [each for each in words if '"' not in each and re.search(r"^[\w./]|\w$", each)]
    elif any(re.search(r"\w.*[*?\[]|[*?\[].*\w", each) for each in words):
        return  # it accepts more than words
    if words := [each for each in words if each != "*"]:
        state.behaviour.comparisons.append(
            Comparison(
                state.place(node),
                state.flow.conditions,
                subject.path,
                tuple(words),
                subject.is_quoted,
                subject.origin,
            )
        )


@lru_cache(maxsize=1)
def _ignores_case(code: str) -> bool:
    """Each comparison of a script asks this."""
    return bool(_IGNORES_CASE.search(code))
