"""Which files `check` reads, and with which options."""

import os
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.checks.exclusion import not_excluded
from hook_lsp.checks.folder_options import inherited
from hook_lsp.checks.options import Options, options_for, options_in
from hook_lsp.cli.check_progress import Progress
from hook_lsp.cli.check_results import Results
from hook_lsp.config.discovery import TEST_FILE, candidate_steps
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, identify, may_hold_hooks
from hook_lsp.config.unsupported import may_be_unsupported
from hook_lsp.model.host import Host


@frozen
class Target:
    """A file that may hold hooks, or their tests."""

    path: Path
    is_named: bool = False
    """It was asked for by name."""
    source: Source | None = None
    """Where the path alone would not tell as much."""
    installed_for: Path | None = None
    """For a file of an installed plugin, the user's config folder."""

    @property
    def is_test_file(self) -> bool:
        return self.path.name == TEST_FILE

    @property
    def options(self) -> Options:
        if self.installed_for:  # the user has the last word, wherever the plugin lies
            return options_in([self.path.parent, self.installed_for])
        return options_for(self.path)

    def read(self, host: Host | None) -> HookFile | None:
        path, assigned = self.path, self.options.host_of(self.path)
        if not (self.is_named or self.source or assigned or may_hold_hooks(path)):
            return None
        text = read_text(path)
        source = self.source or identify(path, text, host if self.is_named and host else assigned)
        if source is None or host not in (None, source.host):
            return None
        file = load(source, text)
        is_hook_file = self.is_named or file.document.tree.root or source.format == "json" or file.findings
        return file if is_hook_file else None


def targets(paths: list[Path], results: Results, progress: Progress) -> list[Target]:
    found: dict[Path, Target] = {}
    for path in paths:
        if not os.path.isdir(path):
            found[path] = Target(path, is_named=True)
            continue
        for each in _below(path, results):
            found.setdefault(each, Target(each))
            progress.text = f"Looking for hook files: {len(found):,} so far"
    return list(found.values())


def _below(root: Path, results: Results) -> Iterator[Path]:
    options_of = inherited(options_for)
    is_wanted = not_excluded(root, options_of)
    for siblings in filter(None, candidate_steps(root, lambda folder: is_wanted(Path(folder), True))):
        with results.noting(siblings[0].parent):
            options = options_of(siblings[0])
            for path in siblings:
                is_likely = options.host_of(path) or may_hold_hooks(path) or may_be_unsupported(path)
                if (is_likely or path.name == TEST_FILE) and is_wanted(path, False):
                    yield path
