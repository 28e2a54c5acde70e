"""Reads a group's `matcher`, and tells which names it selects."""

from collections.abc import Iterable
from functools import lru_cache

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import quoted
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.matcher import MatcherKind


class RunawayMatcher(Exception):
    """The regex engine gave no answer within our limits."""

    def __init__(self, message: str, *, is_long: bool) -> None:
        super().__init__(message)
        self.is_long = is_long


@frozen
class Matcher:
    host: Host
    event: Event
    text: str
    """The matcher as it is written."""
    kind: MatcherKind
    regex: str = ""
    names: tuple[str, ...] = ()
    is_whole: bool = False

    @property
    def error(self) -> str | None:
        """Why the host's regex engine rejects it."""
        return self.host.regex.error(self.regex) if self.kind == "invalid" else None

    def selects(self, subject: str) -> bool:
        return bool(self.select([subject]))

    def select(self, subjects: Iterable[str]) -> list[str]:
        """Those of the subjects that it selects. May raise `RunawayMatcher`."""
        if self.kind in ("ignored", "everything", "invalid"):
            return [] if self.kind == "invalid" else list(subjects)
        aliases = {subject: self._names_of(subject) for subject in subjects}
        hits, engine = set(self.names), self.host.regex
        if self.kind == "regex":
            names = tuple(name for each in aliases.values() for name in each)
            found = engine.search(f"^(?:{self.regex})$" if self.is_whole else self.regex, names)
            if found is None:
                message = f"the matcher {quoted(self.text)} {engine.why_undecided(self.regex)}"
                raise RunawayMatcher(message, is_long=len(self.regex) > engine.MAX_LENGTH)
            hits = {name for name, hit in zip(names, found, strict=True) if hit}
        return [subject for subject, names in aliases.items() if hits.intersection(names)]

    def may_be_slow(self, subject: str) -> bool:
        length = max(map(len, self._names_of(subject)))
        return self.kind == "regex" and not self.host.regex.is_quick(self.regex, length)

    def _names_of(self, subject: str) -> tuple[str, ...]:
        return self.host.matched_names(self.event, subject, self.kind)


@lru_cache(maxsize=4096)
def read_matcher(host: Host, event: Event, text: str) -> Matcher:
    if not (event.matches or event.fixed_subject):
        return Matcher(host, event, text, "ignored")
    return Matcher(host, event, text, *host.read_matcher(event, text))
