"""Builds an event that a handler's matcher and `if` select."""

import re
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload

_WORD = "example"
# In order, each on the result of the one before.
_REGEX_STEPS = (
    (r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\[bB]|(?<![\\[])[$^]", ""),
    (r"(?:(?<!\\)\.|\\[wS]|\[\^[^\]]*\])[*+]\??", _WORD),
    (r"\\d", "1"),
    (r"\\[wS]|\[\^[^\]]*\]", "x"),
    (r"(?<!\\)\[(\\?.)[^\]]*\]", r"\1"),
    (r"\(\?(?::|<\w+>)", "("),
    (r"(\\?[^)])\{(\d{1,2})[\d,]*\}", lambda found: found[1] * int(found[2])),
    (r"(?<!\\)[*+?]", ""),
)
_GROUP = re.compile(r"(?<!\\)\(([^()|]*)[^()]*\)")
_GLOB_STEPS = (
    (r"\*\*/", ""),
    (r"(?:\*\*|(?<=/)\*|(?<=/))$", f"{_WORD}.txt"),
    (r"\*+", _WORD),
    (r"\?|\[[!^][^\]]*\]", "x"),
    (r"\[(.)[^\]]*\]", r"\1"),
)


def matching_subject(hook: Hook, project: Path) -> Json:
    """The field that the matcher is compared with. A matcher that selects nothing gets no such field."""
    event, host = hook.event, hook.host
    matcher, known = read_matcher(host, event, hook.group.matcher), host.matcher_values(event)
    if event.on_tool and hook.condition:
        return Payload.of(event, {Role.TOOL: read_rule(hook.condition).tool}).data
    if event.matches is None or matcher.kind == "everything":
        return {}
    written = sorted(matcher.names, key=lambda name: name not in known)
    if matcher.kind == "regex":
        written = [*known, *_regex_examples(matcher.regex)]
    with suppress(RunawayMatcher):
        for subject in matcher.select(filter(None, written)):
            return {event.matches: str(project / subject) if event.matches_file_name else subject}
    return {}


def matching_arguments(hook: Hook, project: Path) -> Json:
    """The tool's argument that the `if` is compared with."""
    rule = read_rule(hook.condition)
    tool = hook.host.tool(rule.tool)
    if not (rule.content and tool and tool.subject):
        return {}
    kind, field = tool.subject
    pattern = rule.content.strip()
    if kind == "path":
        return {field: str(_path_example(pattern, project))}
    if kind == "command":
        pattern = re.sub(r":\*$", " *", pattern)
    # A star that stands for a whole word becomes one, and any other becomes nothing.
    pattern = re.sub(r"(?<![^ /])\*(?![^ .])", _WORD, pattern)
    return {field: re.sub(r"(?<!\\)\*", "", pattern).replace("\\*", "*")}


def _regex_examples(pattern: str) -> list[str]:
    """Guesses a matching text for each alternative of a regex. The matcher itself then tests them."""
    for old, new in _REGEX_STEPS:
        pattern = re.sub(old, new, pattern)
    while (simpler := _GROUP.sub(r"\1", pattern)) != pattern:
        pattern = simpler
    return [re.sub(r"\\(.)", r"\1", each) for each in pattern.split("|")]


def _path_example(pattern: str, project: Path) -> Path:
    for old, new in _GLOB_STEPS:
        pattern = re.sub(old, new, pattern)
    if pattern.startswith("~/"):
        return Path.home() / pattern[2:]
    return absolute(pattern.removeprefix("/"), project)
