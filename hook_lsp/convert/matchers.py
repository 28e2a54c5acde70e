"""A matcher or an `if`, rewritten to select the same calls in another host."""

import re
from dataclasses import dataclass, field, replace

from hook_lsp.base.text import listed, quoted
from hook_lsp.convert.mcp import translate_mcp
from hook_lsp.convert.tools import tool_names
from hook_lsp.matching.matchers import Matcher, RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.counterparts import tool_counterpart
from hook_lsp.model.event import Event, Role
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
    name = tool_counterpart(tool, source, target)
    if name is None and source.tool(tool) and target.knows_all("tools"):
        raise NoCounterpart(f"{target.title} does not hook {tool}.")
    return (name or tool) + condition[len(tool) :]


def exact_names(matcher: Matcher) -> tuple[str, ...]:
    """Gives the names that a matcher selects, if it is a plain list of them."""
    found = _WHOLE_WORDS.fullmatch(matcher.regex) if matcher.kind == "regex" else None
    return tuple((found[1] or found[2]).split("|")) if found else matcher.names


@dataclass
class MatcherTranslation:
    matcher: Matcher
    host: Host
    event: Event
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if (old := self.matcher).is_whole:
            self.matcher = replace(old, regex=f"^(?:{old.regex})$", is_whole=False)

    def texts(self) -> list[str]:
        """Gives several matchers where the target compares a matcher with one value by equality."""
        old = self.matcher
        if old.kind == "invalid":
            raise NoCounterpart("Its matcher is not a valid regular expression.")
        if old.kind == "names" and not old.names:
            raise NoCounterpart("Its matcher names nothing.")
        if old.kind == "everything":
            return [old.text.strip() if self._read(old.text).kind in ("everything", "ignored") else ""]
        try:
            texts = self._from_ignored() if old.kind == "ignored" else self._from_selective()
        except RunawayMatcher as error:
            cause = "is past hook-lsp's limits" if error.is_long else "backtracks for too long"
            raise NoCounterpart(f"Its matcher {cause}.") from None
        if error_text := next(filter(None, (self._read(each).error for each in texts)), None):
            raise NoCounterpart(f"{self.host.regex.NAME} rejects its matcher: {error_text}.")
        return texts

    def _from_ignored(self) -> list[str]:
        """Translates an ignored matcher.

        The old event may fire for fewer causes than the new one, which the new matcher then has to name.
        """
        old = self.matcher
        if not self.event.matches:
            return [old.text if self._read(old.text).kind == "ignored" else ""]
        causes = _causes(old.host, old.event)
        words = [word for cause in causes if (word := self.event.word_for(cause))]
        is_narrower = words and len(words) < len(self.host.matcher_values(self.event))
        return self._spelt(words) if is_narrower else [""]

    def _from_selective(self) -> list[str]:
        old = self.matcher
        if old.event.fixed_subject:
            if not old.selects(old.event.fixed_subject):
                raise NoCounterpart("Its matcher selects nothing.")
            return [""]
        if not _same_subject(old.event, self.event):
            words = [old.event.word_for(cause) for cause in _causes(self.host, self.event)]
            if words and not self.event.matches and all(word and old.selects(word) for word in words):
                return [""]
            raise NoCounterpart(f"{self.host.title} cannot select {self.event.name} by {old.event.matches}.")
        names = exact_names(old)
        if odd := [name for name in names if not re.fullmatch(r"[\w :-]+", name)]:
            raise NoCounterpart(f"{old.host.title} compares {quoted(odd[0])} as plain text, so it never ran.")
        if names and not (old.kind == "regex" and self._mcp(old.regex) != old.regex):
            return self._names(names)
        if self._read("(?:.)").kind != "regex":
            known = old.host.matcher_values(old.event)
            selected = old.select(known)
            return [""] if known and len(selected) == len(known) else self._names(tuple(selected))
        if names:
            return [self._exact_mcp_names(names)]
        return self._fragments() if re.fullmatch(_WORDS, old.regex, re.ASCII) else [self._regex()]

    def _new_names(self, name: str) -> list[str]:
        """Gives a name's counterparts. There are none if the new host is not known to have one."""
        old = self.matcher
        if self.event.on_tool:
            if old.host.mcp.split(name):
                self._note_servers(name)
            return tool_names(name, old.host, self.host, self.event)
        values = self.event.matched.shape if self.event.matched else None
        lacking = values and values.choices and not values.open and name not in values.choices
        return [] if lacking and name in old.host.matcher_values(old.event) else [name]

    def _renamed(self, names: list[str]) -> list[str]:
        lacking = [name for name in names if not self._new_names(name)]
        uncertain = self.event.on_tool and not self.host.knows_all("tools")
        if lacking and uncertain:
            self.notes.append(f"Whether {self.host.title} has {listed(lacking)} is undocumented.")
        elif lacking:
            self.notes.append(f"{self.host.title} fires no {self.event.name} for {listed(lacking)}.")
        new = (each for name in names for each in self._new_names(name) or ([name] if uncertain else []))
        return list(dict.fromkeys(new))

    def _names(self, old_names: tuple[str, ...]) -> list[str]:
        names = self._renamed(list(old_names))
        if not names:
            raise NoCounterpart(self.notes[-1] if self.notes else "Its matcher selects nothing.")
        return self._spelt(names)

    def _spelt(self, names: list[str]) -> list[str]:
        for text in (self.matcher.text, "|".join(names)):
            if list(exact_names(self._read(text))) == names:
                return [text]
        return [_whole(names)] if self._read(_whole(names)).kind == "regex" else names

    def _exact_mcp_names(self, names: tuple[str, ...]) -> str:
        mcp = [name for name in names if self.matcher.host.mcp.split(name)]
        others = self._renamed([name for name in names if name not in mcp])
        return "|".join([*([_whole(others)] if others else []), *(self._mcp(f"^{name}$") for name in mcp)])

    def _fragments(self) -> list[str]:
        """Translates bare words that the old host looks for anywhere in a name."""
        old, names, fragments = self.matcher, [], []
        values = old.host.matcher_values(old.event)
        for word in old.regex.split("|"):
            known = replace(old, regex=word).select(values)
            if known or word in self.host.matcher_values(self.event):
                names += known or [word]
            if known and word not in values and self.event.on_tool:
                self.notes.append(f"MCP tools with {quoted(word)} in their name are no longer selected.")
            is_mcp = self.event.on_tool and old.host.mcp.split(word)
            if is_mcp or not (known or word in self.host.matcher_values(self.event)):
                fragments.append(self._mcp(f"{word}.*"))
        if not fragments:
            return self._names(tuple(names))
        names = self._renamed(names)
        return ["|".join([_whole(names), *fragments] if names else fragments)]

    def _regex(self) -> str:
        old, new_values = self.matcher, self.host.matcher_values(self.event)
        text = self._mcp(old.regex)
        if self._read(text).is_whole:
            text = _anywhere(text, is_begun=text != old.regex)
        text = text if self._read(text).kind == "regex" else f"(?:{text})"
        known = old.host.matcher_values(old.event)
        selected = old.select(known)
        if len(selected) == len(known) and len(self._read(text).select(new_values)) == len(new_values):
            return text
        wanted = self._renamed(selected)
        now = self._read(text).select({*wanted, *new_values})
        if extra := sorted(set(now) - set(wanted)):
            self.notes.append(f"In {self.host.title}, {quoted(text)} also selects {listed(extra, 'and')}.")
        missing = [name for name in wanted if name not in now]
        return f"{text}|{_whole(missing)}" if missing else text

    def _mcp(self, pattern: str) -> str:
        new = translate_mcp(pattern, self.matcher.host.mcp, self.host.mcp) if self.event.on_tool else pattern
        if new != pattern:
            self._note_servers(pattern)
        elif self.event.on_tool and not self.matcher.host.mcp.prefix and self.matcher.host.mcp.split(pattern):
            example = self.host.mcp.name("SERVER", "TOOL")
            self.notes.append(f"If {quoted(self.matcher.text)} is for MCP tools, rewrite it for {example}.")
        return new

    def _note_servers(self, text: str) -> None:
        if self.matcher.host.mcp.separator and not self.host.mcp.separator:
            self.notes.append(
                f"{self.host.title} names no server, so {quoted(text)} now selects on every one."
            )

    def _read(self, text: str) -> Matcher:
        return read_matcher(self.host, self.event, text)


def _same_subject(old: Event, new: Event) -> bool:
    if not (old.matched and new.matched) or new.fixed_subject:
        return old.matches == new.matches
    return old.matches == new.matches or (
        old.matched.role is not None and old.matched.role is new.matched.role
    )


def _causes(host: Host, event: Event) -> list[str]:
    """Lists every cause for which the event fires, in our words. It is empty where they are not all known."""
    member = event.roles.get(Role.CAUSE)
    if member is None or member.field.shape.open or not host.knows_all("inputs"):
        return []
    return [member.field.terms.get(word, word) for word in member.field.shape.choices]


def _anywhere(pattern: str, *, is_begun: bool) -> str:
    """Fits each whole name in which the pattern is found. `is_begun` says that it is found at the start."""
    if "|" in pattern:
        return f".*(?:{pattern}).*"
    before = "" if is_begun or pattern.startswith(("^", ".*")) else ".*"
    return before + pattern + ("" if pattern.endswith(("$", ".*")) else ".*")


def _whole(names: list[str]) -> str:
    return f"^{names[0]}$" if len(names) == 1 else f"^({'|'.join(names)})$"
