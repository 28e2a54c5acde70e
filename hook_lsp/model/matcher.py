"""What a host makes of a matcher's text."""

from typing import Literal, NamedTuple, Protocol

MatcherKind = Literal["ignored", "everything", "names", "regex", "invalid"]


class Pattern(NamedTuple):
    kind: MatcherKind
    regex: str = ""
    names: tuple[str, ...] = ()
    is_whole: bool = False
    """The regex must match all of a name."""


class RegexEngine(Protocol):
    """A module with these names will do."""

    NAME: str
    """As in "NAME rejects this regular expression"."""
    MAX_LENGTH: int
    """The length of the longest pattern that the engine is sure to handle."""

    def error(self, pattern: str) -> str | None:
        """Why the engine rejects the pattern, if it is known to."""

    def is_quick(self, pattern: str, length: int) -> bool:
        """Whether a search in a subject of that length is sure to end at once."""

    def search(self, pattern: str, subjects: tuple[str, ...]) -> tuple[bool, ...] | None:
        """For each subject, whether the pattern is found in it. None if that could not be told."""

    def why_undecided(self, pattern: str) -> str:
        """Why `search` gave None, as the rest of "The matcher …"."""
