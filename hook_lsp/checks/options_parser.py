"""Reading `.hook-lsp.toml` and an editor's settings. Each mistake gets an error that names it."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks.options import Ignore, Options, Patterns
from hook_lsp.hosts import HOSTS
from hook_lsp.model.finding import Severity
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Span

_VERSION = 1
_SHARED_KEYS = ("version", "severity", "tools", "hosts")
_FILE_KEYS = (*_SHARED_KEYS, "exclude", "ignore")
_IGNORE_KEYS = ("code", "path", "command", "reason")
_LEVELS = (*get_args(Severity), "off")


def parse_file(path: Path, text: str) -> Options:
    try:
        data = tomllib.loads(text)
        options = _shared(data, _FILE_KEYS, path.parent)
        exclude = _names(data, "exclude", "patterns")
        return replace(
            options,
            exclude=(_patterns(path.parent, *exclude),) if exclude else (),
            ignores=tuple(_ignores(data.get("ignore", []), path, text)),
            files={path: text},
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_settings(data: Json) -> Options:
    try:
        return _shared(data, _SHARED_KEYS, None)
    except InputError as error:
        raise InputError(f"The editor's hook-lsp settings: {error}") from None


def _shared(data: Json, keys: Collection[str], folder: Path | None) -> Options:
    if (version := data.get("version", _VERSION)) != _VERSION or version is True:
        raise InputError(f"this release reads version {_VERSION}, not {quoted(version)}.")
    for key in data:
        _require(key, keys, "option")
    severity, hosts = (_table(data.get(key, {}), quoted(key)) for key in ("severity", "hosts"))
    for code, level in severity.items():
        _require_code(code)
        _require(level, _LEVELS, "severity")
    claims = tuple(_claim(folder, glob, name) for glob, name in hosts.items())
    return Options(severity, _names(data, "tools", "names"), claims)


def _ignores(entries: Any, file: Path, text: str) -> Iterator[Ignore]:
    if not isinstance(entries, list):
        raise InputError("each ignore needs a heading with two brackets: [[ignore]].")
    spans = _places(text) if entries else []
    for entry, span in zip(entries, spans, strict=True):
        for key, value in _table(entry, "an [[ignore]]").items():
            _require(key, _IGNORE_KEYS, "[[ignore]] key")
            if not isinstance(value, str) or not (value or key == "reason"):
                raise InputError(f"the {quoted(key)} of an [[ignore]] must be a text, not {quoted(value)}.")
        if "code" not in entry:
            raise InputError('an [[ignore]] needs a "code".')
        _require_code(entry["code"])
        path = _patterns(file.parent, entry["path"]) if "path" in entry else None
        yield Ignore(entry["code"], path, entry.get("command"), file, span)


def _places(text: str) -> list[Span]:
    """An ignore starts at its heading or, in an inline list, at its code."""
    from hook_lsp.syntax.toml.parser import has_heading, heading, parse_toml  # it loads a grammar

    root = parse_toml(text).root
    if not (root and (ignores := root.get("ignore"))):
        raise InputError("it is nested too deeply.")
    return [
        heading(text, each)
        if has_heading(text, each) or not (code := each.get("code"))
        else Span(code.name_span.start, code.end)
        for each in ignores.children
    ]


def _names(data: Json, key: str, noun: str) -> tuple[str, ...]:
    value = data.get(key, [])
    if not isinstance(value, list) or not all(isinstance(name, str) and name for name in value):
        raise InputError(f"{quoted(key)} must be a list of {noun}, not {quoted(value)}.")
    return tuple(value)


def _claim(folder: Path | None, glob: str, name: Any) -> tuple[Patterns, Host]:
    if isinstance(name, dict):  # TOML splits a bare key at its dots
        raise InputError(f"the pattern that starts with {quoted(glob)} needs quotes.")
    _require(name, HOSTS, "host")
    # An editor's settings belong to no folder, so their patterns may start at any.
    line = glob if folder or os.path.isabs(glob) else f"**/{glob.removeprefix('./')}"
    return _patterns(folder, line), HOSTS[name]


def _patterns(folder: Path | None, *globs: str) -> Patterns:
    from pathspec import GitIgnoreSpec  # slow to import

    lines = tuple(each.removeprefix("./") for each in globs)
    with suppress(ValueError, re.error):
        if "\0" not in "".join(lines):
            return Patterns(folder, lines, GitIgnoreSpec.from_lines(lines))
    if globs[1:]:
        raise InputError(f"{quoted(globs)} has a pattern that is not valid.")
    raise InputError(f"{quoted(globs[0])} is not a valid pattern.")


def _table(value: Any, what: str) -> Json:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a table of keys and values, not {quoted(value)}.")
    for key in ("tools", "exclude"):  # in TOML, a key below a heading belongs to it
        if isinstance(value.get(key), list):
            raise InputError(f"{quoted(key)} must come before the first [heading].")
    return value


def _require_code(code: str) -> None:
    from hook_lsp.checks.codes import CODES  # long, and seldom needed

    _require(code, CODES, "code")


def _require(value: Any, known: Collection[str], noun: str) -> None:
    if not (isinstance(value, str) and value in known):
        choices = f" Choose {listed(known)}." if len(known) < 10 else " `hook-lsp explain` lists them."
        advice = did_you_mean(closest(str(value), known, 0.7)) or choices
        raise InputError(f"there is no {noun} {quoted(value)}.{advice}")
