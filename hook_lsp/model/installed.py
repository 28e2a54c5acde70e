"""What a host is given to find its plugins, and what it gives their hooks."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot, decode, read_bytes
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.model.files import Settings
from hook_lsp.model.plugin import Plugin

_MAX_RECORD = 64 * 1024 * 1024


@frozen
class PluginSearch:
    """A host reads the disk through this, so that its answer can be kept until a file changes."""

    root: Path
    """The user's config folder."""
    project: Path | None
    is_project: Callable[[Path], bool]
    """Whether a folder is the project, or lies in a checkout of the same repository."""
    settings: Sequence[Settings]
    """From the lowest precedence up."""
    folders: Sequence[Path]
    """The plugins that the user has named by their folder."""
    last_good: dict[Path, Json]
    """What `read` has given earlier in the conversation."""
    may_displace: Callable[[Plugin], bool]
    """Whether a plugin loads and counts, so that it can take the place of another of its name."""
    has_hooks: Callable[[Plugin], bool]
    disk: Snapshot = field(default_factory=lambda: Snapshot(()))
    warnings: list[str] = field(default_factory=list)

    def exists(self, path: Path) -> bool:
        return self.disk.add(path) is not None

    def subfolders(self, folder: Path) -> list[Path]:
        return sorted(folder.glob("*/")) if self.exists(folder) else []

    def read(self, path: Path, *, has_comments: bool = False) -> Json:
        """A file's JSON object, which is empty if there is no file. May raise `InputError`."""
        try:
            self.last_good[path] = read_record(path, has_comments=has_comments) if self.exists(path) else {}
        except InputError as error:
            if not self.last_good.get(path):
                raise
            self.warnings.append(f"{error} Its last good version stays in force in this conversation.")
        return self.last_good[path]

    def first_of(self, paths: Iterable[Path], *, has_comments: bool = False) -> tuple[Path | None, Json]:
        """The first file that exists, with its object. One that cannot be read is a warning, and empty."""
        path = next(filter(self.exists, paths), None)
        try:
            return path, self.read(path, has_comments=has_comments) if path else {}
        except InputError as error:
            self.warnings.append(str(error))
            return path, {}


def read_record(path: Path, *, has_comments: bool = False) -> Json:
    """With `has_comments`, whole lines may be `//` comments."""
    try:
        text = decode(read_bytes(path, _MAX_RECORD))
        value = json.loads(re.sub(r"(?m)^//.*", "", text) if has_comments else text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError(f"{path} does not hold a JSON object.")
    return value


@frozen
class PluginSetup:
    """What one command of a plugin gets, beside the host's variables."""

    data: Path | None = None
    """The plugin's data folder, where that is not the one that the host's variable names."""
    env: Mapping[str, str] = field(default_factory=dict)
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """Filled into a command that has arguments."""
    refusal: str | None = None
    """Why the command does not start."""
