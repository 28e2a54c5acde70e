"""Whether one permission rule matches every call that another does.

The narrower rule is written out as calls, with a character that no rule holds for each wildcard. Only
a wildcard can match that, so a rule that matches them all matches whatever else might stand there.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import Generic, TypeVar

from hook_lsp.base.frozen import frozen
from hook_lsp.config.sources import Source
from hook_lsp.matching.paths import PathPattern
from hook_lsp.matching.permissions import (
    DOMAIN,
    Form,
    command_literal,
    domain_fits,
    form_of,
    rule_pattern,
    rule_root,
    tool_pattern,
)
from hook_lsp.matching.rules import Rule, command_fits, wildcard
from hook_lsp.model.host import Host

_T = TypeVar("_T")
_ANY = "\ue000"
_STAR = re.compile(r"(?<!\\)\*")
_KEY_WORDS = 3
_UNKNOWN_FOLDER = "/\ue001"


@frozen
class _Restriction(Generic[_T]):
    content: str
    source: Source
    label: _T

    @cached_property
    def literal(self) -> str:
        return command_literal(self.content)

    @cached_property
    def pattern(self) -> PathPattern:
        return rule_pattern(self.content, restricts=True)

    @cached_property
    def folder(self) -> str:
        return _folder(self.pattern, self.source)


class Restrictions(Generic[_T]):
    """Deny or ask rules, each with a label, indexed so that thousands of rules can be held against them."""

    def __init__(self, host: Host, rules: Iterable[tuple[Rule, Source, _T]]) -> None:
        self._host = host
        self._whole: dict[str, _T] = {}
        self._by_key: dict[tuple[str, ...], list[_Restriction[_T]]] = defaultdict(list)
        self._with_exceptions: set[str] = set()
        for rule, source, label in rules:
            name, form = self._name(rule), form_of(host.tool(rule.tool))
            if rule.content is None:
                self._whole.setdefault(name, label)
            elif form == "path" and rule.content.startswith("!"):
                self._with_exceptions.add(name)
            else:
                self._by_key[_key(name, form, rule.content)].append(_Restriction(rule.content, source, label))
        self._wildcards = [name for name in self._whole if "*" in name]

    def covering(self, rule: Rule, source: Source) -> _T | None:
        """The label of a restriction that matches all that an allow rule does. None in doubt."""
        name, form = self._name(rule), form_of(self._host.tool(rule.tool))
        # A path rule also covers the other tools of its family, which a bare name does not.
        if name in self._whole and not (form == "path" and rule.content):
            return self._whole[name]
        if wider := next((each for each in self._wildcards if wildcard(each, name)), None):
            return None if form == "path" and rule.content and wider != "*" else self._whole[wider]
        if rule.content is None or name in self._with_exceptions:
            return None
        key = _key(name, form, rule.content)
        candidates = [each for end in range(len(key)) for each in self._by_key.get(key[: end + 1], ())]
        if not candidates:
            return None
        covers = _test(form, rule.content, source)
        return next((each.label for each in candidates if covers(each)), None)

    def _name(self, rule: Rule) -> str:
        return tool_pattern(self._host.names_of(rule.tool)[0], self._host.mcp)


def _test(form: Form | None, content: str, source: Source) -> Callable[[_Restriction[_T]], bool]:
    if form == "command":
        lines = _commands(content)
        return lambda x: x.literal in lines[0] and all(command_fits(x.content, line) for line in lines)
    if form == "path":
        pattern = rule_pattern(content, restricts=False)
        folder = _folder(pattern, source)
        paths = [f"{folder.rstrip('/')}/{each}" for each in _paths(pattern.glob)]
        first = paths[0].casefold() if paths else ""
        return lambda x: (
            (x.content == content and x.folder == folder)
            or (
                bool(paths)
                and x.pattern.literals[0] in first
                and not re.search(r"[?\[]", x.content)
                and all(x.pattern.fits(path, x.folder) for path in paths)
            )
        )
    if form == "domain":
        name = content.removeprefix(DOMAIN).lower().rstrip(".")
        names = [name.replace("*", _ANY), re.sub(r"^\*(?=\.|$)", "*.*.*", name).replace("*", _ANY)]
        return lambda x: all(domain_fits(x.content, each) for each in names)
    return lambda x: x.content == content


def _key(tool: str, form: Form | None, content: str) -> tuple[str, ...]:
    """The tool, and the first few words of every command that fits."""
    words = (
        content.strip().removesuffix(":*").split(" ", _KEY_WORDS)[:_KEY_WORDS] if form == "command" else ()
    )
    return tool, *takewhile(lambda word: "*" not in word, words)


def _commands(pattern: str) -> list[str]:
    pattern = re.sub(r":\*$", " *", pattern.strip())
    bare = [pattern[:-2]] if pattern.endswith(" *") and "*" not in pattern[:-2] else []
    return [_STAR.sub(_ANY, pattern).replace("\\*", "*"), *bare]


def _paths(glob: str) -> Iterator[str]:
    if re.search(r"[?\[\\]|^!", glob):
        return
    glob = glob if "/" in glob.rstrip("/") else f"**/{glob}"
    parts = (f"{glob}*" if glob.endswith("/") else re.sub(r"(?<![^/])\*\*$", "**/*", glob)).split("/")
    for depth in (0, 1, 3):
        names = (name for part in parts for name in (["*"] * depth if part == "**" else [part]) if name)
        yield "/".join(names).replace("*", _ANY)


def _folder(pattern: PathPattern, source: Source) -> str:
    """The agent is taken to start in the project."""
    return pattern.folder(str(source.project or _UNKNOWN_FOLDER), str(rule_root(source) or _UNKNOWN_FOLDER))
