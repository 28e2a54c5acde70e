"""The permission rules and folders of a conversation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hook_lsp.config.hooks import HookFile
from hook_lsp.hosts.model import Scope
from hook_lsp.matching.rules import Rule, read_rule

DIRECTORIES = "additionalDirectories"


@dataclass
class Grants:
    """What was granted for this conversation alone."""

    may_bypass: bool
    """The agent itself chose `bypassPermissions` at some point, so a hook may go back to it."""
    lists: dict[str, list[str]] = field(default_factory=dict)
    """As under `permissions` in a file."""


@dataclass(frozen=True)
class PlacedRule:
    rule: Rule
    root: Path
    """Where a pattern that starts with one slash starts."""


def placed_rules(name: str, files: Iterable[HookFile], grants: Grants, project: Path) -> Iterator[PlacedRule]:
    for file in files:
        beside_file = file.source.scope in (Scope.USER, Scope.FLAG)
        root = file.source.path.parent if beside_file else project
        yield from (PlacedRule(read_rule(text.strip()), root) for text in file.permissions(name))
    yield from (PlacedRule(read_rule(text), project) for text in grants.lists.get(name, ()))
