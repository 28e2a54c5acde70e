"""Finding the hook files below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from hook_lsp.config.files import read_text
from hook_lsp.errors import InputError
from hook_lsp.hosts import HOSTS

_SKIPPED = (".git", "node_modules", ".venv", "__pycache__")
_CONFIG_FOLDERS = {host.folder for host in HOSTS.values()}


def candidates(root: Path) -> Iterator[Path]:
    """JSON and Markdown files, apart from those in folders that git ignores."""
    ignores: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}
    for folder, subfolders, names in os.walk(root):
        specs = ignores.pop(folder, [])
        if ".gitignore" in names:
            specs = [*specs, (folder, _spec(Path(folder, ".gitignore")))]
        subfolders[:] = sorted(name for name in subfolders if not _is_skipped(folder, name, specs))
        ignores.update({os.path.join(folder, name): specs for name in subfolders})
        yield from (Path(folder, name) for name in sorted(names) if name.endswith((".json", ".md")))
        # A config folder is often a link into someone's dotfiles, and os.walk follows no links.
        for linked in (Path(folder, name) for name in subfolders if name in _CONFIG_FOLDERS):
            if linked.is_symlink():
                yield from sorted(linked.glob("*.json"))


def _is_skipped(folder: str, name: str, specs: list[tuple[str, GitIgnoreSpec]]) -> bool:
    if name in _SKIPPED or name in _CONFIG_FOLDERS:  # a host reads its folder, ignored or not
        return name in _SKIPPED
    path = os.path.join(folder, name)
    verdicts = (spec.check_file(os.path.relpath(path, base) + "/").include for base, spec in reversed(specs))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _spec(path: Path) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(read_text(path).splitlines())
    except (InputError, ValueError):
        return GitIgnoreSpec.from_lines([])
