"""`hook-lsp check`"""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.checks import check
from hook_lsp.cli.check_formats import Checked, as_json
from hook_lsp.config.files import absolute, read_text
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.errors import InputError
from hook_lsp.hosts import HOSTS
from hook_lsp.text import printable


def main(options: Namespace) -> int:
    results, failed = [], False
    for path, named in _files(options.paths).items():
        try:
            if result := _check(path, named, options):
                results.append(result)
            elif named and options.format == "text":
                _note(f"{path} is not a hook file, by its path. --host reads it as one.")
        except InputError as error:
            failed = True
            _note(str(error))
    if options.format == "text":
        from hook_lsp.cli.check_report import report  # rich is slow to import

        report(results)
    else:
        print(json.dumps(as_json(results), indent=2))
    failing = ("error", "warning") if options.strict else ("error",)
    return (
        2 if failed else int(any(each.severity in failing for result in results for each in result.findings))
    )


def _files(names: list[str]) -> dict[Path, bool]:
    """Each file, and whether it was asked for by name."""
    files: dict[Path, bool] = {}
    for path in map(absolute, names):
        files |= (
            {each: False for each in _below(path) if each not in files}
            if os.path.isdir(path)
            else {path: True}
        )
    return files


def _below(folder: Path) -> Iterator[Path]:
    from hook_lsp.config.discovery import candidates  # pathspec is slow to import

    return filter(may_hold_hooks, candidates(folder))


def _check(path: Path, named: bool, options: Namespace) -> Checked | None:
    text, host = read_text(path), HOSTS.get(options.host)
    source = identify(path, text, host if named else None)
    if source is None or host not in (None, source.host):
        return None
    file = load(source, text)
    return (
        Checked(file, check(file).findings)
        if named or file.document.tree.root or not source.is_markdown or file.findings
        else None
    )


def _note(text: str) -> None:
    print(f"hook-lsp: {printable(text)}", file=sys.stderr)
