"""The extensions that are installed for the user, and enabled in a project."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text

MANIFEST = "gemini-extension.json"
_INSTALL_RECORD = ".gemini-extension-install.json"
_SWITCHES = "extension-enablement.json"


def enabled_extensions(root: Path, project: Path | None) -> Iterator[Path]:
    switches = _read(root / "extensions" / _SWITCHES)
    for folder in _installed(root):
        name = _read(folder / MANIFEST).get("name")
        if isinstance(name, str) and _is_enabled(switches.get(name), project or Path.home()):
            yield folder


def extension_records(root: Path) -> list[Path]:
    """The files that `enabled_extensions` goes by."""
    home = root / "extensions"
    return [home, home / _SWITCHES, *(folder / MANIFEST for folder in _installed(root))]


def _installed(root: Path) -> Iterator[Path]:
    for folder in sorted((root / "extensions").glob("*/")):
        match _read(folder / _INSTALL_RECORD):
            case {"type": "link", "source": str(source)}:
                yield Path(source)
            case _:
                yield folder


def _is_enabled(switch: object, project: Path) -> bool:
    """The last rule that fits decides. `!` disables, and a final `*` takes in the folders below."""
    rules = switch.get("overrides") if isinstance(switch, dict) else None
    place, enabled = os.path.join(project, "").replace(os.sep, "/"), True
    for rule in map(str, rules if isinstance(rules, list) else ()):
        folder = rule.removeprefix("!")
        if place == folder or (folder.endswith("*") and place.startswith(folder[:-1])):
            enabled = folder == rule
    return enabled


def _read(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(read_text(path))
    except (InputError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
