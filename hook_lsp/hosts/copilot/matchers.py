"""A matcher is a regex for the whole name. A PascalCase tool event also takes Claude Code's forms."""

import re
from collections.abc import Iterable, Mapping

from hook_lsp.hosts import javascript
from hook_lsp.model.event import Event
from hook_lsp.model.matcher import MatcherKind, Pattern
from hook_lsp.model.tool import Tool


def read_matcher(event: Event, text: str) -> Pattern:
    if _has_claudes_rules(event):
        text = text.strip()
        if text in ("*", "**"):
            return Pattern("everything")
    if not text:  # it is left out: an empty one does not load
        return Pattern("everything")
    if re.fullmatch(r"[\w|]+", text, re.ASCII):
        return Pattern("names", names=tuple(filter(None, text.split("|"))))
    return Pattern("invalid" if javascript.error(f"^(?:{text})$") else "regex", text, is_whole=True)


def matched_names(event: Event, names: tuple[str, ...], subject: str, kind: MatcherKind) -> tuple[str, ...]:
    """`names` has a tool's own name, and then Claude Code's names for it."""
    if not _has_claudes_rules(event):
        return (subject,)
    return names if kind == "names" else names[1:2] or names


def tool_names(event: Event, tools: Iterable[Tool]) -> Mapping[str, str]:
    """Each tool by the name that the event's hooks are told."""
    if not event.spelling_of or event.matches != "tool_name":
        return {each.name: each.doc for each in tools}
    names: dict[str, str] = {}
    for each in tools:
        names.setdefault(next(iter(each.aliases), each.name), each.doc)
    return names


def _has_claudes_rules(event: Event) -> bool:
    return event.on_tool and event.spelling_of is not None
