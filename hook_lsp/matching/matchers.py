"""A group's `matcher`."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from hook_lsp.base.text import quoted
from hook_lsp.hosts.javascript import MAX_LENGTH, TIME_LIMIT, is_quick, regex_error, search
from hook_lsp.model.host import Event, Host


class RunawayMatcher(Exception):
    def __init__(self, pattern: str) -> None:
        self.is_long = len(pattern) > MAX_LENGTH
        cause = (
            f"is longer than {MAX_LENGTH:,} characters, and hook-lsp could not evaluate it"
            if self.is_long
            else f"was still backtracking after {TIME_LIMIT:g} s, which is hook-lsp's limit"
        )
        super().__init__(f"the matcher {quoted(pattern)} {cause}")


@dataclass(frozen=True)
class Matcher:
    host: Host
    event: Event
    text: str
    kind: Literal["ignored", "everything", "names", "regex", "invalid"]
    names: tuple[str, ...] = ()

    def selects(self, subject: str) -> bool:
        return bool(self.select([subject]))

    def select(self, subjects: Iterable[str]) -> list[str]:
        """Those of the subjects that it selects. May raise `RunawayMatcher`."""
        if self.kind in ("ignored", "everything", "invalid"):
            return [] if self.kind == "invalid" else list(subjects)
        aliases = {subject: self._names_of(subject) for subject in subjects}
        hits = set(self.names)
        if self.kind == "regex":
            names = tuple(name for each in aliases.values() for name in each)
            found = search(self.text, names)
            if found is None:
                raise RunawayMatcher(self.text)
            hits = {name for name, hit in zip(names, found, strict=True) if hit}
        return [subject for subject, names in aliases.items() if hits.intersection(names)]

    def may_be_slow(self, subject: str) -> bool:
        return self.kind == "regex" and not is_quick(self.text, max(map(len, self._names_of(subject))))

    def _names_of(self, subject: str) -> tuple[str, ...]:
        return self.host.names_of(subject) if self.event.on_tool else (subject,)


@lru_cache(maxsize=4096)
def read_matcher(host: Host, event: Event, text: str) -> Matcher:
    if not event.matches:
        return Matcher(host, event, text, "ignored")
    if text in ("", "*"):
        return Matcher(host, event, text, "everything")
    if host.exact_matchers and re.fullmatch(r"[\w|]+" if event.bars_only else r"[\w|, -]+", text, re.ASCII):
        names = tuple(filter(None, map(str.strip, re.split(r"[|,]", text))))
        return Matcher(host, event, text, "names", names)
    return Matcher(host, event, text, "invalid" if regex_error(text) else "regex")


def subject_of(event: Event, payload: Mapping[str, Any]) -> str:
    """What the event's matchers are compared with."""
    value = payload.get(event.matches or "")
    if not isinstance(value, str):
        return ""
    return os.path.basename(value) if event.matches_file_name else value
