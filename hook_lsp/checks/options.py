"""What a project or an editor may say about checking."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, absolute, read_text, stamp
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Span

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FILE_NAME = ".hook-lsp.toml"


@frozen
class Patterns:
    """Lines as in `.gitignore`, for the paths below `folder`, or below any if that is None."""

    folder: Path | None
    lines: tuple[str, ...]
    spec: GitIgnoreSpec = field(compare=False)

    def match(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """False if a `!` takes the path back, and None if no line is about it."""
        folder = self.folder or Path(path.anchor)
        if folder not in path.parents:
            return None
        return self.spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include


@frozen
class Ignore:
    """One `[[ignore]]`."""

    code: str
    path: Patterns | None
    command: str | None
    file: Path
    span: Span
    """The span of its first line in `file`."""

    @property
    def named(self) -> Path | None:
        """Its path, read as a file's name and not as a pattern."""
        return absolute(self.path.lines[0].lstrip("/"), self.file.parent) if self.path else None

    def covers(self, path: Path) -> bool:
        return self.path is None or path == self.named or bool(self.path.match(path))


@frozen
class Options:
    severity: Mapping[str, Severity | Literal["off"]] = field(default_factory=dict)
    """By code."""
    tools: tuple[str, ...] = ()
    """Tool names beyond the host's own."""
    hosts: tuple[tuple[Patterns, Host], ...] = ()
    exclude: tuple[Patterns, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    heeds_comments: bool = False
    """Whether a `hook-lsp: ignore` comment silences a finding."""
    files: Mapping[Path, str] = field(default_factory=dict)
    """The options files that were read, from the farthest to the nearest, with their texts."""
    seen: Mapping[Path, Stamp] = field(default_factory=dict, compare=False)
    """The files that were looked for, whether or not they exist."""

    def host_of(self, path: Path) -> Host | None:
        """By the last pattern that matches."""
        return next((host for patterns, host in reversed(self.hosts) if patterns.match(path)), None)

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        answers = (each.match(path, is_folder=is_folder) for each in reversed(self.exclude))
        return next((each for each in answers if each is not None), False)

    def rated(self, findings: Iterable[Finding]) -> list[Finding]:
        """With the severities that are set, and without the codes that are off."""
        levels = ((each, self.severity.get(each.code, each.severity)) for each in findings)
        return [replace(each, severity=level) for each, level in levels if level != "off"]

    def plus(self, nearer: Options) -> Options:
        return replace(
            self,
            severity={**self.severity, **nearer.severity},
            tools=self.tools + nearer.tools,
            hosts=self.hosts + nearer.hosts,
            exclude=self.exclude + nearer.exclude,
            ignores=self.ignores + nearer.ignores,
            files={**self.files, **nearer.files},
        )


DEFAULTS = Options(heeds_comments=True)


def options_for(path: Path, overrides: Json | None = None, buffers: Buffers | None = None) -> Options:
    """From the options files above `path`, with an editor's settings on top."""
    options = options_in([path.parent], buffers)
    if not overrides:
        return options
    from hook_lsp.checks.options_parser import parse_settings

    return options.plus(parse_settings(overrides))


def options_in(folders: Sequence[Path], buffers: Buffers | None = None) -> Options:
    """From the options files that apply in any of the folders. Those of a later folder win."""
    nearest_first = dict(each for folder in reversed(folders) for each in _looked_for(folder))
    seen = dict(reversed(nearest_first.items()))
    options = replace(DEFAULTS, seen=seen)
    for path, version in seen.items():
        if version:
            options = options.plus(_read(path, version, buffers.text(path) if buffers else None))
    return options


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _looked_for(start: Path) -> Iterator[tuple[Path, Stamp]]:
    """Upwards to the repository's root, and past it only as far as the first file."""
    has_file = is_outside = False
    for folder in (start, *start.parents):
        yield (path := folder / FILE_NAME), (version := stamp(path))
        has_file = has_file or version is not None
        is_outside = is_outside or is_repository(folder)
        if has_file and is_outside:
            return


def _read(path: Path, version: Stamp, typed: str | None) -> Options:
    if typed is not None:
        with suppress(InputError):  # while it is half typed, the saved file counts
            return _parsed(path, typed)
    return _saved(path, version)


@lru_cache(maxsize=32)
def _saved(path: Path, _version: Stamp) -> Options:
    return _parsed(path, read_text(path))


@lru_cache(maxsize=4)
def _parsed(path: Path, text: str) -> Options:
    from hook_lsp.checks.options_parser import parse_file  # most projects have no options file

    return parse_file(path, text)
