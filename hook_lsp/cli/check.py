"""`hook-lsp check`"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby
from pathlib import Path

from hook_lsp.base.cache import Memo
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.base.text import printable
from hook_lsp.checks import check
from hook_lsp.checks.options import options_for
from hook_lsp.cli.check_formats import FORMATS
from hook_lsp.cli.check_progress import Progress
from hook_lsp.cli.check_report import report
from hook_lsp.cli.check_results import Checked, NotChecked, Results
from hook_lsp.config.discovery import candidates, projects_above
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.config.unsupported import may_be_unsupported, unsupported
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host


def main(options: Namespace) -> int:
    progress = Progress()
    with progress.shown() if options.format == "text" and sys.stderr.isatty() else nullcontext():
        if options.paths:
            results = _results([absolute(each) for each in options.paths], options, progress)
        else:
            results = _nearest_results(options, progress)
    if results.errors and not results.checked and options.format != "json":
        return 2  # "no findings" would read as a pass
    if options.format == "text":
        report(results)
    else:
        sys.stdout.write(FORMATS[options.format](results))
    failing = ("error", "warning") if options.strict else ("error",)
    return 2 if results.errors else int(any(x.finding.severity in failing for x in results.in_hook_files()))


def _nearest_results(options: Namespace, progress: Progress) -> Results:
    """Checks the current folder or, if that has no hooks, the project that it is in."""
    here = absolute(".")
    for folder in (here, *projects_above(here)):
        results = _results([folder], options, progress)
        if results.checked or results.unread:
            results.project = None if folder == here else folder
            break
    return results


def _results(paths: list[Path], options: Namespace, progress: Progress) -> Results:
    results, host, memo = Results(paths), HOSTS.get(options.host), Memo()
    files = _files(results, progress)
    if options.fix:  # all first, since one file's findings can depend on another
        for number, (path, named) in enumerate(files.items(), 1):
            progress.text = f"Fixing file {number:,} of {len(files):,}"
            with _noting(results.errors, path):
                _fix(_read(path, named, host))
    for number, (path, named) in enumerate(files.items(), 1):
        progress.text = f"Checking file {number:,} of {len(files):,}"
        with _noting(results.errors, path, results.unread):
            if file := _read(path, named, host):
                results.checked.append(Checked(file, check(file, options_for(path), memo)))
            elif not _is_for_another(path, host) and (other := unsupported(path)):
                results.unread.append(NotChecked(path, *other))
            if named and not file and options.format == "text":
                _note(f"{path} is not a hook file, by its path. --host reads it as one.")
    return results


@contextmanager
def _noting(errors: list[str], path: Path, unread: list[NotChecked] | None = None) -> Iterator[None]:
    """One file's trouble does not stop the rest, and a cause that many share is told once."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else failure(f"check {path}", error).message
        if unread is not None:
            unread.append(NotChecked(path, 0, printable(cause)))
        if cause not in errors:
            errors.append(cause)
            _note(cause)


def _files(results: Results, progress: Progress) -> dict[Path, bool]:
    """Each file that may hold hooks, and whether it was asked for by name."""
    files: dict[Path, bool] = {}
    for path in results.searched:
        if not os.path.isdir(path):
            files[path] = True
            continue
        for _, siblings in groupby(candidates(path), lambda each: each.parent):
            paths = list(siblings)
            with _noting(results.errors, paths[0].parent, results.unread):
                options = options_for(paths[0])
                files |= {
                    each: files.get(each, False)
                    for each in paths
                    if options.host_of(each) or may_hold_hooks(each) or may_be_unsupported(each)
                }
            progress.text = f"Looking for hook files: {len(files):,} so far"
    return files


def _is_for_another(path: Path, host: Host | None) -> bool:
    """With `--host`, a file that was not read is left out, unless it is that host's plugin manifest."""
    return host is not None and path.parent.name != host.plugin_manifest


def _read(path: Path, named: bool, host: Host | None) -> HookFile | None:
    assigned = options_for(path).host_of(path)
    if not (named or assigned or may_hold_hooks(path)):
        return None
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
