"""Completion and hover inside a hook's script: the keys and values of the event, and of the output."""

import re
from dataclasses import dataclass
from pathlib import Path

from hook_lsp.config.hooks import Hook
from hook_lsp.ide import snippets
from hook_lsp.ide.hover import Hover
from hook_lsp.ide.items import Completion
from hook_lsp.ide.scripts.names import is_known, names_for
from hook_lsp.ide.scripts.repairs import MARKER
from hook_lsp.ide.scripts.slots import Slot, find_slot
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.syntax.tree import Span

_MAX_WORD = 200


@dataclass(frozen=True)
class HookScript:
    path: Path
    text: str
    language: LanguageName
    hooks: tuple[Hook, ...]
    """Those that run it, of any events and hosts."""
    surroundings: Surroundings


def complete(script: HookScript, offset: int) -> list[Completion]:
    span = _word_at(script.text, offset)
    if (slot := _slot(script, span)) is None:
        return []
    kind = "field" if slot.is_key else "value"
    return [
        Completion(name, kind, doc, span, snippets.escape(slot.quote + name + slot.quote), name)
        for name, doc in names_for(script.hooks, slot).items()
        if name not in slot.siblings
    ]


def hover(script: HookScript, offset: int) -> Hover | None:
    span = _word_at(script.text, offset)
    word = script.text[span.start : span.end]
    slot = _slot(script, span) if is_known(script.hooks, word) else None
    if slot is None or slot.quote:  # without its quotes, the word is one of the script's own names
        return None
    doc = names_for(script.hooks, slot).get(word)
    return Hover(span, doc) if doc else None


def _word_at(text: str, offset: int) -> Span:
    before, after = text[max(0, offset - _MAX_WORD) : offset], text[offset : offset + _MAX_WORD]
    return Span(offset - len(re.split(r"\W", before)[-1]), offset + len(re.split(r"\W", after)[0]))


def _slot(script: HookScript, span: Span) -> Slot | None:
    if not script.hooks or MARKER in script.text:
        return None
    marked = script.text[: span.start] + MARKER + script.text[span.end :]
    return find_slot(script.language, marked.replace("\r\n", "\n"), script.surroundings)
