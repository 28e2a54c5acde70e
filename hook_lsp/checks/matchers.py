"""Matchers that select nothing, or not what was meant."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hook_lsp.base.text import did_you_mean, quoted
from hook_lsp.checks import patterns
from hook_lsp.checks.context import Context
from hook_lsp.checks.names import ENDINGS, Dead, dead_name
from hook_lsp.checks.patterns import Part
from hook_lsp.checks.rules import rule_fault
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group
from hook_lsp.hosts.javascript import error as regex_error
from hook_lsp.matching.matchers import Matcher, RunawayMatcher, read_matcher
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.syntax.tree import Node

# Names as long as those of real MCP tools, with an ending that makes a pattern try every way to match.
_LONG_NAMES = ("mcp__some_long_server_name__and_a_long_tool_name_of_many_words-", "a" * 48 + "-")
_NAME = re.compile(r"\^?([\w-]+)(?:\.?\*)?\$?")


def check(context: Context) -> Iterator[Finding]:
    for group in context.file.groups:
        yield from faults(context, group)


def faults(context: Context, group: Group) -> list[Finding]:
    node = group.node.get("matcher")
    if node is None or node.damaged:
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

    def findings(self) -> Iterator[Finding]:
        kind, text = self.matcher.kind, self.node.text
        if kind == "ignored" and text not in ("", "*", ".*"):
            message = (
                f"{self.event.name} has nothing to match, so {self.host.title} runs these hooks every time."
            )
            fixes = edits.remove(self.tree, self.node, "Remove the matcher")
            yield Finding(self.node.span, "ignored-matcher", "warning", message, None, fixes)
        if kind in ("ignored", "everything"):
            return
        parts = patterns.names(text) if kind == "names" else patterns.alternatives(text)
        if kind == "regex" and self.matcher.may_be_slow(_LONG_NAMES[0]):
            self.matcher.select(_LONG_NAMES)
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
        else:
            yield from self._dead(parts) if parts else [self._never(Dead("It holds no name."))]
            yield from self._unhooked(parts)

    def _read(self, text: str) -> Matcher:
        return read_matcher(self.host, self.event, text)

    def _selects(self, text: str) -> bool:
        known = [*self.host.matcher_values(self.event)]
        known += self.context.options.tools if self.event.on_tool else ()
        return bool(self._read(text).select(known))

    def _rules(self, parts: list[Part]) -> list[Rule]:
        """The alternatives that are written as permission rules, such as `Bash(git *)`."""
        rules = [(part, read_rule(part.text.strip())) for part in parts] if self.event.on_tool else []
        tools = (*self.host.retired_tools, *self.context.options.tools)
        return [
            rule
            for part, rule in rules
            if rule.content
            and (self.host.tool(rule.tool) or rule.tool in tools)
            and not self._selects(part.text)
        ]

    def _rules_in_matcher(self, parts: list[Part], rules: list[Rule]) -> Finding:
        message = (
            f"A matcher is compared with the tool's name alone, so {quoted(str(rules[0]))} selects no call. "
            'Keep the name here, and put the rule in the handler\'s "if".'
        )
        whole = len(rules) == len(parts)
        dead = whole or self.matcher.kind == "invalid"
        fixes = self._move_to_if(rules) if whole else ()
        severity: Severity = "error" if dead else "warning"
        return Finding(self.node.span, "rule-in-matcher", severity, message, "hook" if dead else None, fixes)

    def _move_to_if(self, rules: list[Rule]) -> edits.Fixes:
        rules = [rule for rule in rules if rule.tool not in self.host.retired_tools]
        handlers = self.group.node.follow(("hooks",))
        free = all(each.kind == "object" and not each.get("if") for each in handlers.children)
        if not (rules and free) or any(rule_fault(self.context, self.event, str(rule)) for rule in rules):
            return ()
        if len(rules) == 1:
            moves = [edits.add(self.tree, each, "if", str(rules[0]), "") for each in handlers.children]
        else:  # an "if" holds one rule
            copies = [{**each.data(), "if": str(rule)} for each in handlers.children for rule in rules]
            moves = [edits.replace(self.tree, handlers, copies, "")]
        tools = "|".join(dict.fromkeys(rule.tool for rule in rules))
        return edits.together('Move to "if"', [edits.replace(self.tree, self.node, tools, ""), *moves])

    def _invalid(self) -> Finding:
        text = self.node.text
        message = (
            f"JavaScript rejects this regular expression ({regex_error(text)}), so these hooks never run."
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

    def _dead(self, parts: list[Part]) -> Iterator[Finding]:
        dead = {part: why for part in parts if (why := self._why_dead(part.text))}
        never = len(dead) == len(parts)
        if dead and (meant := self._other_notation()):
            why = Dead(f"{self.host.title} reads every character of it as part of a name.", meant)
            finding = self._never(why)
            yield finding if never else replace(finding, severity="warning", message=str(why), disables=None)
        elif never and len(dead) > 1 and not all(why.meant for why in dead.values()):
            yield self._never(replace(dead[parts[0]], meant=None))
        elif never:
            yield self._all_dead(dead)
        else:
            yield from (self._partly(part, why) for part, why in dead.items() if not why.harmless)

    def _why_dead(self, text: str) -> Dead | None:
        if self.matcher.kind == "names":
            return dead_name(self.context, self.event, text)
        if self._selects(pattern := f"(?:{text})") or regex_error(pattern):
            return None
        if foreign := re.search(r"(?<!\\)\\[AZz]", text):
            meant = re.sub(r"\\[Zz]", "$", text.replace(r"\A", "^"))
            return Dead(f"In JavaScript, {foreign[0]} is just a letter.", meant)
        if re.match(r"\^?mcp__[\w-]*\*__\w", text):
            return Dead("In a regular expression, any text is written .*", re.sub(r"(?<!\.)\*", ".*", text))
        field = self.event.matched
        if name := _NAME.fullmatch(text):
            why = dead_name(self.context, self.event, name[1])
            # Unless it is anchored, the name of a server is found in the names of its tools.
            is_prefix = not self.node.text.endswith("$") or ".*" in text
            return None if is_prefix and re.match(r"mcp(_?$|__)", name[1]) else why
        if field and field.shape.choices and not field.shape.open:
            return dead_name(self.context, self.event, text)
        return self._aimed_at_input(text) if self.event.on_tool else None

    def _aimed_at_input(self, text: str) -> Dead | None:
        advice = 'A matcher is compared with the tool\'s name alone: filter by its input with "if".'
        if character := patterns.impossible_character(text):
            return Dead(f"No tool has {quoted(character)} in its name. {advice}", certain=False)
        tool = re.match(r"\^?(\w+)(?:\.[*+]|[:\[])\W*\w", text)
        is_file = re.fullmatch(rf"(?:\.\*)?\.(?:{ENDINGS}|env)\$?", text)
        return Dead(advice, certain=False) if is_file or (tool and self.host.tool(tool[1])) else None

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
                or re.match(r"mcp__.*(?:__.|\*)", part.text)
                or part.text in self.host.retired_tools
            )
            for part in parts
        )
        return meant if meant != text and sound else None

    def _never(self, why: Dead) -> Finding:
        fixes = (
            edits.replace(self.tree, self.node, why.meant, f"Write {quoted(why.meant)}") if why.meant else ()
        )
        severity: Severity = "error" if why.certain and not why.harmless else "warning"
        return Finding(
            self.node.span, "dead-matcher", severity, f"These hooks never run. {why}", "hook", fixes
        )

    def _all_dead(self, dead: dict[Part, Dead]) -> Finding:
        (part, why), *others = dead.items()
        if others:
            return self._never(replace(why, meant=self._respelt(dead)))
        return replace(self._never(why), fixes=self._respell(part, why))

    def _partly(self, part: Part, why: Dead) -> Finding:
        span = self.node.part(part.start, part.end)
        return Finding(
            span,
            "dead-matcher",
            "warning",
            f"This part selects nothing. {why}",
            None,
            self._respell(part, why),
        )

    def _respell(self, part: Part, why: Dead) -> edits.Fixes:
        if why.meant is None:
            return ()
        text = self._respelt({part: why})
        safe = edits.same_letters(text, self.node.text)
        return edits.replace(self.tree, self.node, text, f"Write {quoted(text)}", safe=safe)

    def _respelt(self, dead: dict[Part, Dead]) -> str:
        text = self.node.text
        for part, why in reversed(dead.items()):
            meant = why.meant or part.text
            name = _NAME.fullmatch(part.text)
            start, end = name.span(1) if name and "*" not in meant else (0, len(part.text))
            text = text[: part.start + start] + meant + text[part.start + end :]
        if self.matcher.kind == "names" and self._read(text).kind != "names":
            # One pattern makes the whole list a regular expression, in which a name must be anchored.
            names = [each.text for each in patterns.names(text)]
            return "*" if "*" in names else "|".join(each if "*" in each else f"^{each}$" for each in names)
        return text

    def _unhooked(self, parts: list[Part]) -> Iterator[Finding]:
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
