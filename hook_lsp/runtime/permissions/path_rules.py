"""Many path rules, matched against the many paths of one call."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hook_lsp.matching.paths import PathPattern, escape, is_within, read_pattern
from hook_lsp.runtime.permissions.links import Links
from hook_lsp.runtime.permissions.rule_index import CompiledRule


class Paths:
    """Paths as written, and where they lead."""

    def __init__(self, paths: Iterable[Path], links: Links) -> None:
        self._links = links
        self._folded = {path: path.casefold() for path in links.both(paths)}
        self._text = "\n".join(self._folded.values())
        self._anchors: dict[tuple[str, Path, str], list[str]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._folded)

    def __len__(self) -> int:
        return len(self._folded)

    def are_allowed(self, rules: Iterable[CompiledRule], cwd: Path, *, exact_case: bool) -> bool:
        """Whether each path matches some rule, and none that starts with `!`.

        A symlink in an allow rule's own path widens nothing.
        """
        left = set(self)
        for rule in rules:
            if (rule.rule.content or "").startswith("!"):
                if self._matching(rule.pattern, self._folders(rule, cwd)):
                    return False
            elif left and rule.rule.content and not rule.pattern.is_only_anchor:
                left.difference_update(
                    self._matching(rule.pattern, self._folders(rule, cwd), exact_case=exact_case)
                )
        return not left

    def meet(self, rule: CompiledRule, cwd: Path, *, follows_rule: bool = True) -> bool:
        """Whether a deny or ask rule fits any of them, as it is written or where its own path leads."""
        folders = self._folders(rule, cwd)
        if any(self._matching(rule.pattern, folders)):
            return True
        if not follows_rule:
            return False
        unmoved = [f"{folder.rstrip('/')}/{rule.start}" for folder in folders]
        moved = (place for place in self._places(rule, cwd) if place not in unmoved)
        return any(any(self._matching(read_pattern(f"/{escape(x)}{rule.rest}"), ["/"])) for x in moved)

    def hold(self, rule: CompiledRule, cwd: Path) -> bool:
        """Whether the path that the rule names exists inside one of these paths."""
        places = (place for place in self._places(rule, cwd) if os.path.lexists(place))
        return any(is_within(place, folder) for place in places for folder in self)

    def _folders(self, rule: CompiledRule, cwd: Path) -> list[str]:
        """The rule's anchor, and where that leads."""
        key = (rule.pattern.anchor, cwd, rule.root)
        if key not in self._anchors:
            self._anchors[key] = self._links.both([rule.pattern.folder(str(cwd), rule.root)])
        return self._anchors[key]

    def _places(self, rule: CompiledRule, cwd: Path) -> list[str]:
        folder = self._folders(rule, cwd)[0].rstrip("/")
        return self._links.both([f"{folder}/{rule.start}"]) if rule.start else []

    def _matching(
        self, pattern: PathPattern, folders: Sequence[str], *, exact_case: bool = False
    ) -> list[str]:
        # Looking for its literal text rules out nearly every pair, and needs no regular expression.
        paths = self._folded if pattern.literals[0] in self._text else {}
        for literal in pattern.literals:
            paths = {path: folded for path, folded in paths.items() if literal in folded}
        return [x for x in paths if any(pattern.fits(x, each, exact_case=exact_case) for each in folders)]
