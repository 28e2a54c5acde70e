"""What the user is shown when a tool call needs their answer."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import marked_encoding, read_bytes
from hook_lsp.model.tool import Argument, Tool
from hook_lsp.model.verdict import Run
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.offer import Offer
from hook_lsp.runtime.ports import Asker, Change, Prompt, Replacement

ALLOW_ONCE, ALWAYS_ALLOW, DENY = "Allow once", "Always allow", "Deny"
NO_RULE = "No rule allows this."
_OFFERING = f'\n"{ALWAYS_ALLOW}" adds '
_MAX_SHOWN = 4_000


def build_prompt(
    session_id: str, call: CheckedCall, reason: str, runs: Sequence[Run], offer: Offer | None
) -> Prompt:
    """Builds the prompt. The command or path is never cut: its end could be what matters."""
    if offer:  # as part of the reason, which every client shows
        reason += f"{_OFFERING}{offer.text}."
    others = dict(call.arguments)
    main = _subject_key(call.tool) if call.tool else ""
    subject = others.pop(main) if isinstance(others.get(main), str) else None
    lines = [f"Allow {call.name}? {subject or ''}".strip()]
    for name, value in others.items():
        text = json.dumps(value, ensure_ascii=False)
        rest = f"… ({len(text) - _MAX_SHOWN:,} more characters)" if len(text) > _MAX_SHOWN else ""
        lines.append(f"{name}: {text[:_MAX_SHOWN]}{rest}")
    edit = _edit(call)
    return Prompt(
        session_id,
        call.host.name,
        call.name,
        call.arguments,
        subject,
        reason,
        [Asker(run.command, run.source) for run in runs if run.decision == "ask"],
        edit if isinstance(edit, Change) else None,
        "\n".join([*lines, reason]),
        [ALLOW_ONCE, ALWAYS_ALLOW, DENY] if offer else [ALLOW_ONCE, DENY],
        edit if isinstance(edit, Replacement) else None,
    )


def without_offer(prompt: Prompt) -> Prompt:
    if ALWAYS_ALLOW not in prompt.choices:
        return prompt
    reason, message = (text.rpartition(_OFFERING)[0] for text in (prompt.reason, prompt.message))
    return replace(prompt, reason=reason, message=message, choices=[ALLOW_ONCE, DENY])


def _subject_key(tool: Tool) -> str:
    return tool.subject[1] if tool.subject else tool.key(Argument.FOLDER) or ""


def _edit(call: CheckedCall) -> Change | Replacement | None:
    """Gives the file's change only where that is certain: a wrong diff is worse than the bare texts."""
    if call.access != "edit" or call.path is None:
        return None
    content, old, new = map(call.get, (Argument.CONTENT, Argument.OLD_TEXT, Argument.NEW_TEXT))
    is_whole = isinstance(content, str)
    old, new = ("", content) if is_whole else (old, new)
    if not (isinstance(old, str) and isinstance(new, str)):
        return None
    uri, exists = call.path.as_uri(), os.path.exists(call.path)
    try:
        before = _current_text(call.path) if exists else ""
    except InputError as error:
        return Replacement(uri, old, new, str(error))
    count = before.count(old) if old else 0
    if is_whole:
        return Change(uri, before, new)
    if count == 1 or (count and call.get(Argument.EVERY_MATCH) is True):
        return Change(uri, before, before.replace(old, new))
    return Replacement(
        uri, old, new, _why_uncertain(before, old) if exists else "The file does not exist yet."
    )


def _current_text(path: Path) -> str:
    with suppress(UnicodeError):
        text = read_bytes(path).decode("utf-16" if marked_encoding(path) == "utf-16" else "utf-8-sig")
        if "\0" not in text:
            return text
    raise InputError(f"What {path} holds now is not text in UTF-8, and is not shown.")


def _why_uncertain(text: str, old: str) -> str:
    if not old:
        return "The old text is empty."
    if count := text.count(old):
        return f"The old text is in the file {count} times."
    if old.replace("\r\n", "\n") in text.replace("\r\n", "\n"):
        return "The old text has other line endings than the file."
    return "The old text is not in the file."
