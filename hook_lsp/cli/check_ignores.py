"""`hook-lsp check --add-ignores`"""

from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.text import counted
from hook_lsp.checks.ignoring.unused import UNUSED
from hook_lsp.checks.ignoring.writing import Entry, entry_for, options_file, options_file_in, save
from hook_lsp.checks.options import FILE_NAME
from hook_lsp.cli.check_results import Results
from hook_lsp.cli.terminal import shown
from hook_lsp.config.discovery import nearest_project


def add_ignores(results: Results) -> Iterator[str]:
    """Silences each finding, and says what it has changed."""
    entries: dict[Path, dict[Entry, None]] = {}
    folders = [results.project or Path.cwd()]
    for checked in results.checked:
        if checked.installed_for:
            path = checked.installed_for / FILE_NAME
        else:
            path = options_file(checked.file.source, checked.options, folders)
        for finding in checked.report.findings:
            if finding.code != UNUSED:
                entries.setdefault(path, {})[entry_for(checked.file, finding)] = None
    for tests in results.test_files:
        path = options_file_in(nearest_project(tests.path.parent), tests.path, tests.options, folders)
        for finding in tests.report.findings:
            if finding.code != UNUSED:
                entries.setdefault(path, {})[Entry(finding.code, tests.path)] = None
    for path, own in entries.items():
        save(path, own)
        yield f"Added {counted(len(own), 'ignore')} to {shown(path)}."
