"""`hook-lsp check`"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.base.text import printable
from hook_lsp.checks import check
from hook_lsp.checks.options import options_for
from hook_lsp.cli.check_formats import FORMATS, Checked
from hook_lsp.cli.check_progress import Progress
from hook_lsp.cli.check_report import report
from hook_lsp.config.discovery import candidates
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host


def main(options: Namespace) -> int:
    errors: list[str] = []
    progress = Progress()
    with progress.shown() if options.format == "text" and sys.stderr.isatty() else nullcontext():
        results = _results(options, errors, progress)
    if errors and not results and options.format != "json":
        return 2  # "no findings" would read as a pass
    if options.format == "text":
        report(results)
    else:
        sys.stdout.write(FORMATS[options.format](results))
    failing = ("error", "warning") if options.strict else ("error",)
    return (
        2 if errors else int(any(each.severity in failing for result in results for each in result.findings))
    )


def _results(options: Namespace, errors: list[str], progress: Progress) -> list[Checked]:
    files, host = _files(options.paths, errors, progress), HOSTS.get(options.host)
    if options.fix:  # all first, since one file's findings can depend on another
        for number, (path, named) in enumerate(files.items(), 1):
            progress.text = f"Fixing file {number:,} of {len(files):,}"
            with _noting(errors, path):
                _fix(_read(path, named, host))
    results = []
    for number, (path, named) in enumerate(files.items(), 1):
        progress.text = f"Checking file {number:,} of {len(files):,}"
        with _noting(errors, path):
            if file := _read(path, named, host):
                results.append(Checked(file, check(file, options_for(path)).findings))
            elif named and options.format == "text":
                _note(f"{path} is not a hook file, by its path. --host reads it as one.")
    return results


@contextmanager
def _noting(errors: list[str], path: Path) -> Iterator[None]:
    """One file's trouble does not stop the rest, and a cause that many share is told once."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else failure(f"check {path}", error).message
        if cause not in errors:
            errors.append(cause)
            _note(cause)


def _files(names: list[str], errors: list[str], progress: Progress) -> dict[Path, bool]:
    """Each file that may hold hooks, and whether it was asked for by name."""
    files: dict[Path, bool] = {}
    for path in map(absolute, names):
        if not os.path.isdir(path):
            files[path] = True
            continue
        for _, siblings in groupby(candidates(path), lambda each: each.parent):
            paths = list(siblings)
            with _noting(errors, paths[0].parent):
                options = options_for(paths[0])
                files |= {
                    each: files.get(each, False)
                    for each in paths
                    if options.host_of(each) or may_hold_hooks(each)
                }
            progress.text = f"Looking for hook files: {len(files):,} so far"
    return files


def _read(path: Path, named: bool, host: Host | None) -> HookFile | None:
    assigned = options_for(path).host_of(path)
    text = read_text(path)
    source = identify(path, text, host if named and host else assigned)
    if source is None or host not in (None, source.host):
        return None
    file = load(source, text)
    return file if named or file.document.tree.root or source.format == "json" or file.findings else None


def _fix(file: HookFile | None) -> None:
    from hook_lsp.cli.check_fix import fix  # only writers need locks

    for change in fix(file, options_for(file.source.path)) if file else ():
        _note(change)


def _note(text: str) -> None:
    print(f"hook-lsp: {printable(text)}", file=sys.stderr)
