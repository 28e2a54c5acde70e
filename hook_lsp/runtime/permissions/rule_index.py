"""A list of permission rules, compiled once for each version of it and indexed by tool."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from hook_lsp.config.hooks import HookFile
from hook_lsp.matching.paths import PathPattern, fixed_start, read_pattern
from hook_lsp.matching.permissions import command_literal, may_allow, rule_pattern, rule_root, tool_pattern
from hook_lsp.matching.rules import Rule, read_rule, wildcard
from hook_lsp.model.host import Host
from hook_lsp.model.tool import McpNaming
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.grants import Grants
from hook_lsp.shell.limits import MAX_PATH


@dataclass(frozen=True, slots=True)
class CompiledRule:
    """A rule, with its content read both as a command and as a path: the call decides which it is."""

    rule: Rule
    root: str
    """The folder that a pattern with one leading slash is relative to."""
    literal: str
    """Text that is in every command that fits."""
    pattern: PathPattern
    start: str
    """The path below the anchor that the pattern names before any wildcard."""
    rest: str
    """The pattern after `start`."""
    text: str
    """As it was written."""


class RuleIndex:
    """The compiled rules by tool. It never changes once built, so threads may share it."""

    def __init__(self, rules: Iterable[CompiledRule], mcp: McpNaming) -> None:
        self._by_tool: dict[str, list[CompiledRule]] = {}
        for each in rules:
            self._by_tool.setdefault(tool_pattern(each.rule.tool, mcp), []).append(each)
        self._wildcards = [tool for tool in self._by_tool if "*" in tool]

    def written_for(self, *tools: str) -> list[CompiledRule]:
        """The rules that name one of the tools outright."""
        return [each for tool in dict.fromkeys(tools) for each in self._by_tool.get(tool, ())]

    def selecting(self, names: Sequence[str]) -> list[CompiledRule]:
        """Gives the rules that name one of the tools, or whose wildcard matches one of the names."""
        matching = (tool for tool in self._wildcards if any(wildcard(tool, name) for name in names))
        return self.written_for(*names, *matching)


def rule_index(name: str, files: Iterable[HookFile], grants: Grants, conversation: Conversation) -> RuleIndex:
    """Gives the index of the `allow`, `ask` or `deny` rules."""
    project = conversation.project
    lists = [(str(rule_root(file.source) or project), tuple(file.permissions(name))) for file in files]
    return _index(name, conversation.host, (*lists, (str(project), tuple(grants.lists.get(name, ())))))


@lru_cache(maxsize=64)
def _index(name: str, host: Host, lists: tuple[tuple[str, tuple[str, ...]], ...]) -> RuleIndex:
    # A faulty restriction counts as well as it can be read. A faulty allow rule grants nothing.
    restricts = name != "allow"
    rules = ((text, root) for root, texts in lists for text in texts if restricts or may_allow(host, text))
    return RuleIndex((_compile(text, root, restricts) for text, root in rules), host.mcp)


@lru_cache(maxsize=8192)  # adding one rule leaves the others compiled
def _compile(text: str, root: str, restricts: bool) -> CompiledRule:
    rule = read_rule(text.strip())
    content = (rule.content or "").strip()
    glob = read_pattern(content).glob.lstrip("/")
    start = fixed_start(glob).rstrip("/") if len(glob) <= MAX_PATH else ""
    pattern = rule_pattern(content if restricts else content.removeprefix("!"), restricts=restricts)
    return CompiledRule(
        rule,
        root,
        command_literal(content),
        pattern,
        re.sub(r"\\(.)", r"\1", start),
        glob[len(start) :],
        text,
    )
