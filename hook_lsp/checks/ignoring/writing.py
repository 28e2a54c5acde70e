"""Adding an `[[ignore]]` to an options file. What is there stays as it is written."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.lazy import Regex
from hook_lsp.base.storage import rewrite
from hook_lsp.base.wire import Json
from hook_lsp.checks.ignoring.subjects import subjects
from hook_lsp.checks.options import FILE_NAME, Options, is_repository
from hook_lsp.checks.options_parser import parse_file
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.toml.edits import append_tables
from hook_lsp.syntax.tree import Edit

_SURROGATE = Regex("[\ud800-\udfff]")


class Entry(NamedTuple):
    code: str
    path: Path
    command: str | None = None


def entry_for(file: HookFile, finding: Finding) -> Entry:
    """The narrowest that silences the finding."""
    names = subjects(file.document.tree, finding.span.start)
    # A personal file's commands may hold secrets, and the options file is shared.
    is_named = names and file.source.scope is not Scope.LOCAL and not _SURROGATE.search(names[0].text)
    return Entry(finding.code, file.source.path, names[0].text if is_named else None)


def options_file(source: Source, options: Options, folders: Iterable[Path]) -> Path:
    """The nearest that applies. Else a new one, at the top of the repository or of one of the `folders`."""
    if not (options.files or source.project) and (own := config_root(source.host)) in source.path.parents:
        return own / FILE_NAME
    return options_file_in(source.project or source.root, source.path, options, folders)


def options_file_in(project: Path, path: Path, options: Options, folders: Iterable[Path]) -> Path:
    """As `options_file`, for any file of a project."""
    if options.files:
        return [*options.files][-1]
    above = path.parents
    tops = (*filter(is_repository, above), *(each for each in folders if each in above))
    # A file in the home folder would apply to every project.
    top = next((each for each in tops if not Path.home().is_relative_to(each)), None)
    return (top or project) / FILE_NAME


def save(file: Path, entries: Iterable[Entry]) -> None:
    text = read_text(file) if os.path.lexists(file) else ""
    rewrite(file, text, apply(text, [addition(file, text, entries)]))


def addition(file: Path, text: str, entries: Iterable[Entry]) -> Edit:
    """The edit that adds the entries to `text`, which is that of the options file."""
    tables = [_table(each, file.parent) for each in dict.fromkeys(entries)]
    parse_file(file, text)  # a mistake there gets its own error
    if edit := append_tables(text, "ignore", tables, "version = 1\n"):
        return edit
    raise InputError(f"Cannot add an [[ignore]] to {file}: its list of ignores is written in another way.")


def _table(entry: Entry, folder: Path) -> Json:
    path = Path(os.path.relpath(entry.path, folder)).as_posix()
    if _SURROGATE.search(path):
        raise InputError(f"Cannot add an [[ignore]] for {entry.path}: its name is not valid text.")
    if not path.startswith("../"):  # no pattern reaches above the folder, so that is a plain name
        path = re.sub(r"[\\*?\[\]]|^[!#]| $", r"\\\g<0>", path)
    return {"code": entry.code, "path": path if "/" in path else f"/{path}", "command": entry.command or None}
