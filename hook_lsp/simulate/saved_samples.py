"""Keeps the sample events that the user has edited."""

import json
import os
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.json_values import parse
from hook_lsp.base.storage import locked, state_folder, write_whole
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.config.ids import digest
from hook_lsp.simulate.samples import sample_for
from hook_lsp.simulate.tested_samples import first_case


def editable_sample(hook: Hook, project: Path) -> Path:
    """Gives the file that holds the hook's sample, after writing the usual one to it if it is new."""
    path = _sample_path(hook)
    with locked(path):
        if not _sample_text(hook):
            case = first_case(hook, project)
            sample = sample_for(hook, project, case.payload.data if case else {})
            text = json.dumps(sample, indent=2, ensure_ascii=False) + "\n"
            write_whole(path, text.encode(errors="backslashreplace"), 0o600)
    return path


def edited_sample(hook: Hook) -> Json:
    try:
        given = parse(_sample_text(hook) or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The sample event in {_sample_path(hook)} is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InputError(f"The sample event in {_sample_path(hook)} must be an object of the event's fields.")
    return given


def _sample_text(hook: Hook) -> str:
    path = _sample_path(hook)
    return read_text(path).strip() if os.path.exists(path) else ""


def _sample_path(hook: Hook) -> Path:
    """The name comes from the matcher and the condition, so that a sample outlasts edits to the command."""
    name = digest(os.path.realpath(hook.source.path), hook.group.matcher, hook.condition)
    return state_folder() / "samples-v1" / f"{hook.event.name}-{name}.json"
