"""The files that Copilot CLI reads, their order, and how far `disableAllHooks` reaches from each."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.shapes import BOOLEAN, Field, Shape
from hook_lsp.model.files import KnownFile, Rejection, Scope, Setting, Settings
from hook_lsp.syntax.tree import Tree

VERSION = Field("version", Shape(("number",), only=1), "The version of the format. It may be left out.")
SWITCHES, MARKETPLACES = "enabledPlugins", "extraKnownMarketplaces"
DISABLE_ALL = Field(
    "disableAllHooks",
    BOOLEAN,
    "Turns off this file's hooks. In a project's settings, it turns off those of every file.",
    default=False,
    role=Setting.SWITCH,
)


def _settings(scope: Scope, path: str, doc: str) -> KnownFile:
    return KnownFile(
        scope, path, doc, is_strict=True, forgives=("null-event",), ignored_settings=(VERSION.name,)
    )


_PROJECT_SETTINGS = (
    replace(_settings(Scope.PROJECT, ".claude/settings.json", "Claude Code's hooks."), is_borrowed=True),
    replace(
        _settings(Scope.LOCAL, ".claude/settings.local.json", "Your own Claude Code hooks."), is_borrowed=True
    ),
    replace(
        _settings(Scope.PROJECT, ".github/copilot/settings.json", "The project's settings."),
        ranks_as=Scope.LOCAL,
    ),
    _settings(Scope.LOCAL, ".github/copilot/settings.local.json", "Your own settings for this project."),
)
LOCATIONS = (
    KnownFile(Scope.MANAGED, "policy.d/*.json", "Hooks set by an administrator.", is_base=True),
    KnownFile(Scope.USER, "hooks/**/*.json", "Hooks for every project."),
    replace(
        _settings(Scope.USER, "settings.json", "Your settings for every project."),
        forgives=("comment", "trailing-comma", "byte-order-mark", "null-event"),
    ),
    KnownFile(Scope.PROJECT, ".github/hooks/**/*.json", "Hooks for this project."),
    *_PROJECT_SETTINGS,
)
"""In the order in which their hooks run."""


def folder_order(paths: Iterable[Path]) -> list[Path]:
    """Level by level, and within a level from the last name to the first."""
    return sorted(
        paths, key=lambda path: (-len(path.parts), list(map(os.fsencode, path.parts))), reverse=True
    )


def rejections(tree: Tree, events: Container[str]) -> Iterator[Rejection]:
    hooks = tree.root.get("hooks") if tree.root else None
    for name, entries in hooks.members().items() if hooks else ():
        if name in events and entries.kind not in ("array", "missing"):
            yield Rejection(entries, entries.label, "invalid-structure", f"{name} must be a list")
        lists = filter(None, (each.get("hooks") for each in entries.children if name in events))
        for nested in filter(None, (handler.get("hooks") for each in lists for handler in each.children)):
            if nested.kind == "array":
                yield Rejection(nested, nested.name_span, "invalid-structure", "A group cannot hold a group")


def switched_off(files: Sequence[Settings], scope: Scope) -> str | None:
    switches = [each for each in files if is_project_settings(each) and DISABLE_ALL.name in each.values]
    return _why_off(switches[-1]) if switches and scope is not Scope.MANAGED else None


def switches_itself_off(file: Settings) -> str | None:
    return None if is_project_settings(file) else _why_off(file)


def is_project_settings(file: Settings) -> bool:
    return file.scope.in_project and any(each.base_of(file.path) for each in _PROJECT_SETTINGS)


def _why_off(file: Settings) -> str | None:
    return f"{DISABLE_ALL.name} is set in {file.path}." if file.values.get(DISABLE_ALL.name) is True else None
