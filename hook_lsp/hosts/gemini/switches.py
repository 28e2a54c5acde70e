"""`hooksConfig`, which turns all hooks off, or single ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from hook_lsp.base.shapes import BOOLEAN, STRINGS, Field, record
from hook_lsp.model.files import Setting, Settings
from hook_lsp.model.handler import Command, Handler

CONFIG = Field(
    "hooksConfig",
    record(
        Field("enabled", BOOLEAN, "`false` turns every hook off. The project's value wins.", default=True),
        Field("disabled", STRINGS, "Hooks to leave out, from any file: by name, or by command if unnamed."),
        Field("notifications", BOOLEAN, "Shows which hooks are running.", default=True),
    ),
    "Switches for hooks.",
    role=Setting.SWITCH,
)


def switched_off(files: Sequence[Settings]) -> str | None:
    for file, enabled in reversed(list(_values(files, "enabled"))):
        return f"hooksConfig.enabled is false in {file.path}." if enabled in (False, "false") else None
    return None


def disabled(files: Sequence[Settings], handler: Handler) -> str | None:
    name = handler.name or (handler.action.line if isinstance(handler.action, Command) else "")
    for file, names in _values(files, "disabled"):
        if isinstance(names, list) and name in names:
            return f"hooksConfig.disabled lists it in {file.path}."
    return None


def _values(files: Sequence[Settings], key: str) -> Iterator[tuple[Settings, Any]]:
    for file in files:
        if isinstance(config := file.values.get(CONFIG.name), dict) and key in config:
            yield file, config[key]
