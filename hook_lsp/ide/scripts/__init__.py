"""Completion and hover inside a hook's script: the keys and values of the event, and of the output."""

import re
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook
from hook_lsp.ide import snippets
from hook_lsp.ide.hover import Hover
from hook_lsp.ide.items import Completion
from hook_lsp.ide.scripts.names import is_known, names_for
from hook_lsp.ide.scripts.repairs import MARKER, open_quote
from hook_lsp.ide.scripts.slots import Slot, find_slots
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Span

_MAX_WORD = 200


@frozen
class HookScript:
    path: Path
    text: str
    language: LanguageName
    hooks: tuple[Hook, ...]
    """Those that run it, of any events and hosts."""
    surroundings: Surroundings


def complete(script: HookScript, offset: int) -> list[Completion]:
    span = _word_at(script.text, offset)
    if (found := _names_at(script, span)) is None:
        return []
    slot, names = found
    kind = "field" if slot.is_key else "value"
    return [
        Completion(name, kind, doc, span, snippets.escape(slot.quote + name + slot.quote), name)
        for name, doc in names.items()
        if name not in slot.siblings
    ]


def may_end_line(script: HookScript, offset: int) -> bool:
    """Whether Enter may follow the key that was just typed, and would accept an item from a list."""
    line = script.text[line_start(script.text, offset) : offset]
    if line.endswith(('"', "'")):
        return not open_quote(line).endswith(line[-1])
    return script.language == "shell" and line.endswith(" .") and not open_quote(line)  # `jq .`


def hover(script: HookScript, offset: int) -> Hover | None:
    span = _word_at(script.text, offset)
    word = script.text[span.start : span.end]
    if not is_known(script.hooks, word) or (found := _names_at(script, span)) is None:
        return None
    slot, names = found
    # A word that lacks the quotes that it needs is one of the script's own names.
    return Hover(span, names[word]) if word in names and not slot.quote else None


def _word_at(text: str, offset: int) -> Span:
    before, after = text[max(0, offset - _MAX_WORD) : offset], text[offset : offset + _MAX_WORD]
    return Span(offset - len(re.split(r"\W", before)[-1]), offset + len(re.split(r"\W", after)[0]))


def _names_at(script: HookScript, span: Span) -> tuple[Slot, dict[str, str]] | None:
    if not script.hooks or MARKER in script.text:
        return None
    marked = script.text[: span.start] + MARKER + script.text[span.end :]
    slots = find_slots(script.language, marked.replace("\r\n", "\n"), script.surroundings)
    return next(((slot, names) for slot in slots if (names := names_for(script.hooks, slot))), None)
