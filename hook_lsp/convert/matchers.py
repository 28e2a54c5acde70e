"""A matcher or an `if`, rewritten to select the same calls in another host."""

import re
from dataclasses import dataclass, field, replace

from hook_lsp.base.text import listed, quoted
from hook_lsp.matching.matchers import Matcher, RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host

_WORDS = r"[\w-]+(?:\|[\w-]+)*"
_WHOLE_WORDS = re.compile(rf"\^([\w-]+)\$|\^\((?:\?:)?({_WORDS})\)\$", re.ASCII)


class NoCounterpart(Exception):
    """Why a hook cannot be carried over."""


def counterpart(name: str, source: Host, target: Host) -> str | None:
    """The target's name for a tool. Under two names, a tool is known by its input."""
    if target.tool(name):
        return name
    tool = source.tool(name)
    same = (each for each in target.tools.values() if tool and tool.subject and each.input == tool.input)
    return next((each.name for each in same), None)


def translate_condition(condition: str, source: Host, target: Host) -> str:
    tool = read_rule(condition).tool
    name = counterpart(tool, source, target)
    if name is None and source.tool(tool) and target.knows_all("tools"):
        raise NoCounterpart(f"{target.title} does not hook {tool}.")
    return (name or tool) + condition[len(tool) :]


def exact_names(matcher: Matcher) -> tuple[str, ...]:
    """All that the matcher selects, where it spells that out."""
    found = _WHOLE_WORDS.fullmatch(matcher.text) if matcher.kind == "regex" else None
    return tuple((found[1] or found[2]).split("|")) if found else matcher.names


@dataclass
class MatcherTranslation:
    matcher: Matcher
    host: Host
    event: Event
    notes: list[str] = field(default_factory=list)

    def text(self) -> str:
        old = self.matcher
        if old.kind == "invalid":
            raise NoCounterpart("Its matcher is not a valid regular expression.")
        if old.kind == "names" and not old.names:
            raise NoCounterpart("Its matcher names nothing.")
        if old.kind == "everything":
            return old.text
        if old.kind == "ignored":
            return "" if self.event.matches else old.text
        if old.event.matches != self.event.matches:
            raise NoCounterpart(f"{self.host.title} cannot select {self.event.name} by {old.event.matches}.")
        try:
            if names := exact_names(old):
                return self._names(names)
            return self._fragments() if re.fullmatch(_WORDS, old.text, re.ASCII) else self._regex()
        except RunawayMatcher as error:
            cause = "is past hook-lsp's limits" if error.is_long else "backtracks for too long"
            raise NoCounterpart(f"Its matcher {cause}.") from None

    def _new_name(self, name: str) -> str | None:
        """None for what the old host has and the new one is not known to have."""
        old = self.matcher
        if self.event.on_tool:
            return counterpart(name, old.host, self.host) or (None if old.host.tool(name) else name)
        values = self.event.matched.shape if self.event.matched else None
        lacking = values and values.choices and not values.open and name not in values.choices
        return None if lacking and name in old.host.matcher_values(old.event) else name

    def _renamed(self, names: list[str]) -> list[str]:
        lacking = [name for name in names if self._new_name(name) is None]
        uncertain = self.event.on_tool and not self.host.knows_all("tools")
        if lacking and uncertain:
            self.notes.append(f"Whether {self.host.title} has {listed(lacking)} is undocumented.")
        elif lacking:
            self.notes.append(f"{self.host.title} fires no {self.event.name} for {listed(lacking)}.")
        new = (self._new_name(name) or (name if uncertain else None) for name in names)
        return list(dict.fromkeys(filter(None, new)))

    def _names(self, old_names: tuple[str, ...]) -> str:
        names = self._renamed(list(old_names))
        if not names:
            raise NoCounterpart(self.notes[-1])
        candidates = (self.matcher.text, "|".join(names))
        return next(
            (each for each in candidates if list(exact_names(self._read(each))) == names), _whole(names)
        )

    def _fragments(self) -> str:
        """Bare words that the old host looks for anywhere in a name."""
        old, names, fragments = self.matcher, [], []
        for word in old.text.split("|"):
            known = replace(old, text=word).select(old.host.matcher_values(old.event))
            if known or word in self.host.matcher_values(self.event):
                names += known or [word]
            else:
                fragments.append(f"{word}.*")
        if not fragments:
            return self._names(tuple(names))
        names = self._renamed(names)
        return "|".join([_whole(names), *fragments] if names else fragments)

    def _regex(self) -> str:
        old = self.matcher
        text = old.text if self._read(old.text).kind == "regex" else f"(?:{old.text})"
        known = old.host.matcher_values(old.event)
        selected = old.select(known)
        if len(selected) == len(known):
            return text
        wanted = self._renamed(selected)
        now = self._read(text).select({*wanted, *self.host.matcher_values(self.event)})
        if extra := sorted(set(now) - set(wanted)):
            self.notes.append(f"In {self.host.title}, {quoted(text)} also selects {listed(extra, 'and')}.")
        missing = [name for name in wanted if name not in now]
        return f"{text}|{_whole(missing)}" if missing else text

    def _read(self, text: str) -> Matcher:
        return read_matcher(self.host, self.event, text)


def _whole(names: list[str]) -> str:
    return f"^{names[0]}$" if len(names) == 1 else f"^({'|'.join(names)})$"
