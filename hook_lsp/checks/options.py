"""What a project or an editor may say about checking."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_text, stamp
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.model.finding import Severity
from hook_lsp.model.host import Host

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FILE_NAME = ".hook-lsp.toml"
_VERSION = 1
_KEYS = ("version", "severity", "tools", "hosts")
_LEVELS = (*get_args(Severity), "off")


@dataclass(frozen=True)
class _Claim:
    """The files below `folder` that `pattern` matches are hook files of `host`."""

    folder: Path | None
    pattern: "GitIgnoreSpec"
    host: Host

    def covers(self, path: Path) -> bool:
        folder = self.folder or path.anchor
        return path.is_relative_to(folder) and self.pattern.match_file(path.relative_to(folder))


@dataclass(frozen=True)
class Options:
    severity: Mapping[str, Severity | Literal["off"]] = field(default_factory=dict)
    """By code."""
    tools: tuple[str, ...] = ()
    """Tool names beyond the host's own."""
    hosts: tuple[_Claim, ...] = ()
    seen: Mapping[Path, Stamp] = field(default_factory=dict, compare=False)
    """The files that were looked for, whether or not they exist."""

    def host_of(self, path: Path) -> Host | None:
        """By the last pattern that matches."""
        return next((claim.host for claim in reversed(self.hosts) if claim.covers(path)), None)


def options_for(path: Path, overrides: Json | None = None) -> Options:
    """From the nearest options file above `path`, with an editor's settings on top."""
    saved, seen = Options(), dict[Path, Stamp]()
    for candidate in (folder / FILE_NAME for folder in path.parents):
        seen[candidate] = stamp(candidate)
        if seen[candidate]:
            saved = _saved(candidate, seen[candidate])
            break
    if not overrides:
        return replace(saved, seen=seen)
    extra = _parse(overrides, "The editor's hook-lsp settings", None)
    severity = {**saved.severity, **extra.severity}
    return Options(severity, saved.tools + extra.tools, saved.hosts + extra.hosts, seen)


@lru_cache(maxsize=32)
def _saved(path: Path, _version: Stamp) -> Options:
    import tomllib  # most projects have no options file

    try:
        return _parse(tomllib.loads(read_text(path)), str(path), path.parent)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None


def _parse(data: Any, origin: str, folder: Path | None) -> Options:
    try:
        data = _table(data, "the top level")
        if (version := data.get("version", _VERSION)) != _VERSION or version is True:
            raise InputError(f"this release reads version {_VERSION}, not {quoted(version)}.")
        for key in data:
            _require(key, _KEYS, "option")
        severity, hosts = (_table(data.get(key, {}), quoted(key)) for key in ("severity", "hosts"))
        if isinstance((severity | hosts).get("tools"), list):  # in TOML, a key below a heading belongs to it
            raise InputError('"tools" must come before the first [heading].')
        claims = tuple(_claim(folder, glob, name) for glob, name in hosts.items())
        return Options(_severity(severity), _tools(data.get("tools", [])), claims)
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def _severity(levels: Json) -> Json:
    for code, level in levels.items():
        from hook_lsp.checks.codes import CODES  # long, and seldom needed

        _require(code, CODES, "code")
        _require(level, _LEVELS, "severity")
    return levels


def _tools(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) and name for name in value):
        raise InputError(f'"tools" must be a list of names, not {quoted(value)}.')
    return tuple(value)


def _claim(folder: Path | None, glob: str, name: Any) -> _Claim:
    from pathspec import GitIgnoreSpec  # slow to import

    if isinstance(name, dict):  # TOML splits a bare key at its dots
        raise InputError(f"the pattern that starts with {quoted(glob)} needs quotes.")
    _require(name, HOSTS, "host")
    # An editor's settings belong to no folder, so their patterns may start at any.
    line = glob.removeprefix("./") if folder or os.path.isabs(glob) else f"**/{glob.removeprefix('./')}"
    try:
        return _Claim(folder, GitIgnoreSpec.from_lines([line]), HOSTS[name])
    except ValueError:
        raise InputError(f"{quoted(glob)} is not a valid pattern.") from None


def _table(value: Any, what: str) -> Json:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a table of keys and values, not {quoted(value)}.")
    return value


def _require(value: Any, known: Collection[str], noun: str) -> None:
    if not (isinstance(value, str) and value in known):
        choices = f" Choose {listed(known)}." if len(known) < 10 else " `hook-lsp explain` lists them."
        advice = did_you_mean(closest(str(value), known, 0.7)) or choices
        raise InputError(f"there is no {noun} {quoted(value)}.{advice}")
