"""Patterns that take a JSON string to end at the first quote, escaped or not."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Condition, Defect, Place

_KEY = Regex(r'"(\w+)\\?"')
_UP_TO_QUOTE = Regex(r'\[\^\\?"\]\\?[*+]|\.[*+]\?\\?\)?(?:\(\?=)?"')


def cut_at_quote(pattern: str, place: Place, conditions: tuple[Condition, ...], advice: str) -> list[Defect]:
    """The defect of a pattern that is matched against the text of the event, if it has one."""
    key = _KEY.search(pattern)
    if not (key and _UP_TO_QUOTE.search(pattern, key.end())) or re.search(r'\\\\[."]', pattern):
        return []
    problem = (
        f'This pattern ends "{key[1]}" at the first quote in it, though that one is escaped. '
        "Whatever follows a quote is never looked at."
    )
    return [Defect(place, conditions, "cut-at-quote", problem, advice, key=key[1])]
