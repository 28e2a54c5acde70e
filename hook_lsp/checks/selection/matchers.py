"""Matchers that select nothing, or not what was meant."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import STRING, Mismatch
from hook_lsp.base.text import did_you_mean, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.handler_keys import option_key
from hook_lsp.checks.selection import patterns
from hook_lsp.checks.selection.names import ENDINGS, NoMatch, dead_name, mcp_respelt, sent_name
from hook_lsp.checks.selection.patterns import Alternative
from hook_lsp.checks.selection.rules import check_rule
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group
from hook_lsp.config.layouts import MATCHER
from hook_lsp.hosts.foreign import mcp_pattern_meant, tool_owner
from hook_lsp.matching.matchers import Matcher, RunawayMatcher, read_matcher
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.handler import Option
from hook_lsp.syntax.tree import Node

_NAME = Regex(r"\^?([\w-]+)(?:\.?\*)?\$?")


def check(context: Context) -> Iterator[Finding]:
    for group in context.file.groups:
        yield from group_findings(context, group)


def group_findings(context: Context, group: Group) -> list[Finding]:
    node = group.matcher_node
    if node is None or node.damaged or group.document.source.dialect:  # there, the host rewrites it first
        return []
    try:
        return list(_Check(context, group, node).findings())
    except RunawayMatcher as error:
        if error.is_long:
            return [Finding(node.span, "not-checked", "error", f"This may not be valid: {error}.")]
        message = (
            "This pattern can backtrack for minutes on a long name, and the agent waits for it. "
            "Take the repetition out of the repeated group."
        )
        return [Finding(node.span, "slow-regex", "warning", message)]


class _Check:
    def __init__(self, context: Context, group: Group, node: Node) -> None:
        self.context, self.group, self.node = context, group, node
        self.host, self.event, self.tree = context.host, group.event, context.tree
        self.matcher = self._read(node.text)
        self.condition_key = option_key(self.host, Option.CONDITION)

    def findings(self) -> Iterator[Finding]:
        kind, text = self.matcher.kind, self.node.text
        if kind == "ignored" and text.strip() not in ("", "*", ".*") and self.host.knows_all("matchers"):
            message = (
                f"{self.event.name} has nothing to match, so {self.host.title} runs these hooks every time."
            )
            fixes = edits.remove(self.tree, self.node, "Remove the matcher")
            yield Finding(self.node.span, "ignored-matcher", "warning", message, None, fixes)
        if kind == "everything" and self.node.children and self.group.document.source.layout == "mixed":
            message = f"This is no string, so {self.host.title} ignores it and runs these hooks every time."
            fixes = edits.retype(self.tree, self.node, Mismatch((MATCHER,), STRING, self.node.data()))
            yield Finding(self.node.span, "ignored-matcher", "warning", message, None, edits.unsafe(fixes))
        if kind in ("ignored", "everything"):
            return
        if kind == "names" and not self._takes_lists() and re.search(r"[^\w-]", text.strip()):
            yield self._not_one_value()
            return
        parts = patterns.names(text) if kind == "names" else self._alternatives()
        # As long as a real MCP tool's name, with an ending that makes a pattern try every way to match.
        long_name = self.host.mcp.name("some_long_server_name", "and_a_long_tool_name_of_many_words") + "-"
        if kind == "regex" and self.matcher.may_be_slow(long_name):
            self.matcher.select((long_name, "a" * 48 + "-"))
        if rules := self._rules(parts):
            yield self._rules_in_matcher(parts, rules)
        elif kind == "invalid":
            yield self._invalid()
        elif meant := self._bracketed_list():
            message = "Brackets stand for any one of the letters in them, so this selects nearly everything."
            fixes = edits.replace(self.tree, self.node, meant, f"Write {quoted(meant)}")
            yield Finding(
                self.node.span, "dead-matcher", "warning", message + did_you_mean(meant), None, fixes
            )
        elif meant := self._without_empty(parts):
            yield self._empty_alternative(parts, meant)
        else:
            yield from self._dead(parts) if parts else [self._never(NoMatch("It contains no name."))]
            yield from self._unhooked(parts)

    def _read(self, text: str) -> Matcher:
        return read_matcher(self.host, self.event, text)

    def _alternatives(self) -> list[Alternative]:
        """Splits the pattern as the host reads it, which may be without the spaces around it."""
        at = max(self.node.text.find(self.matcher.regex), 0)
        parts = patterns.alternatives(self.matcher.regex)
        return [Alternative(at + each.start, at + each.end, each.text) for each in parts]

    def _takes_lists(self) -> bool:
        return self._read("a|b").selects("a")

    def _not_one_value(self) -> Finding:
        """For a list or a pattern, where the host compares by equality."""
        text, values = self.node.text, self.host.matcher_values(self.event)
        why = f"{self.host.title} compares a {self.event.name} matcher with one value, letter for letter."
        wanted = [each for each in values if each in re.findall(r"[\w-]+", text)]
        if re.fullmatch(r"[\s^(.]*[*+]+[)$\s]*", text) or len(wanted) == len(values):
            return self._never(NoMatch(why, "*"))
        if not wanted:
            return self._never(NoMatch(f"{why} Write {listed(map(quoted, values))}."))
        if len(wanted) == 1:
            return self._never(NoMatch(why, wanted[0]))
        group = self.group.node
        copies = [{**group.data(), MATCHER: each} for each in wanted[1:]]
        moves = [edits.add(self.tree, group.parent or group, None, each, "") for each in copies]
        fixes = edits.together(
            "Split into a group for each value", [edits.replace(self.tree, self.node, wanted[0], ""), *moves]
        )
        return replace(self._never(NoMatch(f"{why} Give each value a group of its own.")), fixes=fixes)

    def _selects(self, text: str) -> bool:
        known = [*self.host.matcher_values(self.event)]
        known += self.context.options.tools if self.event.on_tool else ()
        return bool(self._read(text).select(known))

    def _rules(self, parts: list[Alternative]) -> list[Rule]:
        """The alternatives that are written as permission rules, such as `Bash(git *)`."""
        rules = [(part, read_rule(part.text.strip())) for part in parts] if self.event.on_tool else []
        tools = (*self.host.retired_tools, *self.context.options.tools)
        return [
            rule
            for part, rule in rules
            if rule.content
            and (self.host.tool(rule.tool) or rule.tool in tools or tool_owner(rule.tool, self.host))
            and not self._selects(part.text)
        ]

    def _rules_in_matcher(self, parts: list[Alternative], rules: list[Rule]) -> Finding:
        key = self.condition_key
        advice = f"put the rule in the handler's {quoted(key)}" if key else "test the input in the hook"
        message = (
            f"A matcher is compared with the tool's name alone, so {quoted(str(rules[0]))} selects no call. "
            f"Keep the name here, and {advice}."
        )
        whole = len(rules) == len(parts)
        dead = whole or self.matcher.kind == "invalid"
        fixes = self._move_to_condition(rules, key) if whole and key else ()
        severity: Severity = "error" if dead else "warning"
        return Finding(self.node.span, "rule-in-matcher", severity, message, "hook" if dead else None, fixes)

    def _move_to_condition(self, rules: list[Rule], key: str) -> edits.Fixes:
        rules = [rule for rule in rules if rule.tool not in self.host.retired_tools]
        if (handlers := self.group.handler_list) is None:
            return ()
        free = all(each.kind == "object" and not each.get(key) for each in handlers.children)
        if not (rules and free) or any(check_rule(self.context, self.event, str(rule)) for rule in rules):
            return ()
        if len(rules) == 1:
            moves = [edits.add(self.tree, each, key, str(rules[0]), "") for each in handlers.children]
        else:  # an "if" holds one rule
            copies = [{**each.data(), key: str(rule)} for each in handlers.children for rule in rules]
            moves = [edits.replace(self.tree, handlers, copies, "")]
        tools = "|".join(dict.fromkeys(rule.tool for rule in rules))
        return edits.together(
            f"Move to {quoted(key)}", [edits.replace(self.tree, self.node, tools, ""), *moves]
        )

    def _invalid(self) -> Finding:
        text = self.node.text
        message = (
            f"{self.host.regex.NAME} rejects this regular expression ({self.matcher.error}), "
            "so these hooks never run."
        )
        meant = re.sub(r"(^|\|)\*+", r"\1.*", text)
        fixes: edits.Fixes = ()
        if meant != text and self._selects(meant):
            message += " In a regular expression, any text is written .*"
            fixes = edits.replace(self.tree, self.node, meant, f"Write {quoted(meant)}")
        return Finding(self.node.span, "invalid-regex", "error", message, "hook", fixes)

    def _bracketed_list(self) -> str | None:
        found = re.fullmatch(r"""\[([\w"', |]+)\]""", self.node.text)
        names = re.findall(r"\w+", found[1]) if found else []
        known = self.host.matcher_values(self.event)
        return "|".join(names) if any(name in known for name in names) else None

    def _without_empty(self, parts: list[Alternative]) -> str | None:
        """The pattern without its empty alternatives, if those are what makes it select everything."""
        kept = [part.text for part in parts if part.text]
        if self.matcher.kind != "regex" or len(kept) in (0, len(parts)):
            return None
        text = self.node.text
        meant = text[: parts[0].start] + "|".join(kept) + text[parts[-1].end :]
        return meant if self.matcher.selects("_") and not self._read(meant).selects("_") else None

    def _empty_alternative(self, parts: list[Alternative], meant: str) -> Finding:
        each = "tool" if self.event.on_tool else self.event.name
        message = f"An empty alternative matches every name, so these hooks run for every {each}."
        fixes: edits.Fixes = ()
        if why := next(filter(None, (self._why_dead(part.text) for part in parts if part.text)), None):
            message += f" {why}"
        else:
            message += did_you_mean(meant)
            fixes = edits.replace(self.tree, self.node, meant, f"Write {quoted(meant)}")
        return Finding(self.node.span, "empty-alternative", "warning", message, None, fixes)

    def _dead(self, parts: list[Alternative]) -> Iterator[Finding]:
        dead = {part: why for part in parts if (why := self._why_dead(part.text))}
        never = len(dead) == len(parts)
        if dead and (meant := self._other_notation()):
            why = NoMatch(f"{self.host.title} reads every character of it as part of a name.", meant)
            finding = self._never(why)
            yield finding if never else replace(finding, severity="warning", message=str(why), disables=None)
        elif never and len(dead) > 1 and not all(why.meant for why in dead.values()):
            yield self._never(replace(dead[parts[0]], meant=None))
        elif never:
            yield self._all_dead(dead)
        else:
            yield from (self._partly(part, why) for part, why in dead.items() if self._matters(part, why))

    def _matters(self, part: Alternative, why: NoMatch) -> bool:
        """Another host's name for a tool is harmless only beside this host's name for it."""
        if why.meant and self.host.tool(part.text) and self.matcher.selects(why.meant):
            return False
        is_foreign = tool_owner(part.text.strip("^$"), self.host) is not None
        return not why.harmless or bool(is_foreign and why.meant and not self.matcher.selects(why.meant))

    def _why_dead(self, text: str) -> NoMatch | None:
        if self.matcher.kind == "names":
            return dead_name(self.context, self.event, text)
        flags = "".join(re.findall(r"\(\?[a-zA-Z-]+\)", self.matcher.regex))  # they reach past a bar
        if self._selects(pattern := f"{flags}(?:{text})") or self.host.regex.error(pattern):
            return None
        foreign = re.search(r"(?<!\\)\\[AZz]", text)
        if foreign and self._read(f"({foreign[0]})x").selects(f"{foreign[0][1]}x"):
            meant = re.sub(r"\\[Zz]", "$", text.replace(r"\A", "^"))
            return NoMatch(f"In {self.host.regex.NAME}, {foreign[0]} is just a letter.", meant)
        mcp = self.host.mcp
        if self.event.on_tool and (hyphen := mcp_respelt(self.host, text)):
            return hyphen
        if self.event.on_tool and (respelt := mcp_pattern_meant(text, self.host)):
            return NoMatch(
                f"{self.host.title} names an MCP tool {mcp.name('SERVER', 'TOOL')}.",
                respelt if respelt != ".*" else None,
            )
        if self.event.on_tool and mcp.prefix and not mcp.separator and mcp.prefix in text:
            return None  # any name may follow
        starred = re.sub(r"(?<!\.)\*", ".*", text)
        is_glob = re.fullmatch(r"\w+\*\w+", text) and self._selects(starred)
        if is_glob or re.match(rf"\^?{mcp.prefix}[\w-]*\*{mcp.separator}\w", text):
            return NoMatch("In a regular expression, any text is written .*", starred)
        field = self.event.matched
        if name := _NAME.fullmatch(text):
            why = dead_name(self.context, self.event, name[1], "regex")
            # Unless it is anchored, the name of a server is found in the names of its tools.
            is_prefix = not self.node.text.endswith("$") or ".*" in text
            starts_alike = name[1].startswith(mcp.prefix) or mcp.prefix.startswith(name[1])
            is_mcp = starts_alike if mcp.prefix else mcp.separator in name[1]
            return None if is_prefix and is_mcp else why
        if field and field.shape.choices and not field.shape.open:
            return dead_name(self.context, self.event, text)
        return self._aimed_at_input(text) if self.event.on_tool else None

    def _aimed_at_input(self, text: str) -> NoMatch | None:
        how = f"with {quoted(self.condition_key)}" if self.condition_key else "in the hook"
        advice = f"A matcher is compared with the tool's name alone: filter by its input {how}."
        unusual = sent_name(self.host, self.event, self.host.mcp.name("a", "b"))
        if (character := patterns.impossible_character(text)) and character not in unusual:
            return NoMatch(f"No tool has {quoted(character)} in its name. {advice}", certain=False)
        tool = re.match(r"\^?(\w+)(?:\.[*+]|[:\[])\W*\w", text)
        is_file = re.fullmatch(rf"(?:\.\*)?\.(?:{ENDINGS}|env)\$?", text)
        return NoMatch(advice, certain=False) if is_file or (tool and self.host.tool(tool[1])) else None

    def _other_notation(self) -> str | None:
        """The matcher without slashes, quotes or spaces that were not meant as part of it."""
        text = self.node.text
        bare = re.sub(r"^/(.*)/[a-z]*$", r"\1", text.strip())
        meant = re.sub(r"\s*(?:\|\|?|[,;/+&]|\sor\s|\sOR\s|\s)\s*", "|", re.sub(r"[\"']", "", bare))
        parts = patterns.alternatives(meant)
        sound = all(
            part.text
            and (
                self._selects(part.text)
                or re.match(rf"{self.host.mcp.prefix}.*(?:{self.host.mcp.separator}.|\*)", part.text)
                or part.text in self.host.retired_tools
            )
            for part in parts
        )
        return meant if meant != text and sound else None

    def _never(self, why: NoMatch) -> Finding:
        why = replace(why, meant=".*") if why.meant == "*" and self._read("*").error else why
        fixes = (
            edits.replace(self.tree, self.node, why.meant, f"Write {quoted(why.meant)}") if why.meant else ()
        )
        severity: Severity = "error" if why.certain and not why.harmless else "warning"
        return Finding(
            self.node.span, "dead-matcher", severity, f"These hooks never run. {why}", "hook", fixes
        )

    def _all_dead(self, dead: dict[Alternative, NoMatch]) -> Finding:
        (part, why), *others = dead.items()
        if others:
            return self._never(replace(why, meant=self._respelt(dead)))
        return replace(self._never(why), fixes=self._respell(part, why))

    def _partly(self, part: Alternative, why: NoMatch) -> Finding:
        span = self.node.part(part.start, part.end)
        return Finding(
            span,
            "dead-matcher",
            "warning",
            f"This part selects nothing. {why}",
            None,
            self._respell(part, why),
        )

    def _respell(self, part: Alternative, why: NoMatch) -> edits.Fixes:
        if why.meant is None:
            return ()
        text = self._respelt({part: why})
        safe = edits.same_letters(text, self.node.text)
        return edits.replace(self.tree, self.node, text, f"Write {quoted(text)}", safe=safe)

    def _respelt(self, dead: dict[Alternative, NoMatch]) -> str:
        text = self.node.text
        for part, why in reversed(dead.items()):
            meant = why.meant or part.text
            name = _NAME.fullmatch(part.text)
            start, end = name.span(1) if name and not re.search(r"[*^$]", meant) else (0, len(part.text))
            text = text[: part.start + start] + meant + text[part.start + end :]
        if self.matcher.kind == "names" and self._read(text).kind != "names":
            # One pattern makes the whole list a regular expression, in which a name must be anchored.
            names = [each.text for each in patterns.names(text)]
            return "*" if "*" in names else "|".join(each if "*" in each else f"^{each}$" for each in names)
        return text

    def _unhooked(self, parts: list[Alternative]) -> Iterator[Finding]:
        where = f"On {self.host.title} models"
        if self.event.hosted == "observes":
            message = f'{where} only "*" matches a subagent, so these hooks run with a local provider alone.'
            yield Finding(self.node.span, "unhooked-tool", "warning", message)
        for part in parts if self.event.on_tool else ():
            if (tool := self.host.tool(part.text.strip("^$"))) and not tool.hooked_when_hosted:
                message = (
                    f"{where} the server runs {tool.name} and no hook fires. Only a local provider hooks it."
                )
                yield Finding(self.node.part(part.start, part.end), "unhooked-tool", "warning", message)
