"""`hook-tests.toml`: the tests that one holds, and where such files are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from pathlib import Path
from typing import Literal

from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.wire import Json
from hook_lsp.config.discovery import TEST_FILE, candidates, nearest_project
from hook_lsp.config.settings_sources import hosts_in_use
from hook_lsp.model.finding import Finding
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Span, Tree

FILE_NAME = TEST_FILE
SubjectKind = Literal["command", "read", "write", "edit", "prompt", "tool", "event"]
Expectation = Literal["block", "ask", "allow", "pass"]


@frozen_by_identity
class HookTest:
    """One `[[test]]`. It has at least one of `expect`, `reason` and `context`."""

    name: str
    """As written, or else made of the subject."""
    line: int
    """The line of its heading, from 1."""
    span: Span
    kind: SubjectKind
    values: tuple[str, ...]
    """The commands, paths or prompts, at least one. For `tool` and `event`, its one name."""
    input: Json = field(default_factory=dict)
    """The tool's arguments, or the event's fields."""
    content: str | None = None
    cwd: str | None = None
    """As written. A relative one starts at the project."""
    mode: str | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    expect: Expectation | None = None
    reason: str | None = None
    context: str | None = None

    @property
    def tool(self) -> str | None:
        return self.values[0] if self.kind == "tool" else None

    @property
    def event(self) -> str | None:
        return self.values[0] if self.kind == "event" else None


@frozen
class Mistake(Finding):
    line: int = field(kw_only=True)
    """From 1."""


@frozen_by_identity
class TestFile:
    path: Path
    project: Path
    tree: Tree
    hosts: tuple[Host, ...]
    """Those that it names. Empty for every host that the project has files for."""
    tests: tuple[HookTest, ...]
    """Those without a mistake."""
    mistakes: tuple[Mistake, ...]
    """Errors. With one, the file cannot be run as it was meant."""
    warnings: tuple[Mistake, ...]
    """Names that no table has, and that a newer host still might."""


def parse_test_file(path: Path, text: str, hosts: Sequence[Host] = ()) -> TestFile:
    """`path` is absolute. Whatever the text holds, this raises nothing.

    A file that lists no hosts is checked against `hosts`, or else against those in use in its project.
    """
    from hook_lsp.config.test_format.reader import read  # it loads the grammar, and builds the types above

    project = nearest_project(path.parent)
    return read(path, project, text, hosts or hosts_in_use(project))


def read_test_file(path: Path) -> TestFile:
    """Raises `InputError` if the file cannot be read."""
    return parse_test_file(path, read_text(path))


def find_test_files(folder: Path) -> list[Path]:
    """Those below the folder that git does not ignore."""
    return sorted(each for each in candidates(folder, with_tests=True) if each.name == FILE_NAME)
