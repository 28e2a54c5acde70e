"""What is said about one finding code."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import field
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json

Files = Mapping[str, Json | str]
"""By path in a project. The first is the hook file, and a text that starts with `#!` is executable."""
SETTINGS = ".claude/settings.json"
LOG = "date >> ~/agent.log"
REFUSE = "echo 'Leave that to a person.' >&2; exit 2"


@frozen
class Code:
    name: str
    summary: str
    """One short sentence."""
    detail: str
    wrong: Files
    """Gives this finding and no other."""
    right: Files
    """What changes in `wrong` so that it gives none."""
    modes: Mapping[str, int] = field(default_factory=dict)
    """The modes of the files in `wrong` whose mode is the mistake."""
    removed: tuple[str, ...] = ()
    """Those files in `wrong` that have to go."""


def one_hook(event: str, command: str, matcher: str | None = None, **fields: Any) -> Json:
    """A hook file for an example. A field that Python reserves is written `if_` or `async_`."""
    handler = {"type": "command", "command": command} | {key.rstrip("_"): fields[key] for key in fields}
    return {"hooks": {event: [({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}]}}


def settings(event: str, command: str, matcher: str | None = None, **fields: Any) -> Files:
    return {SETTINGS: one_hook(event, command, matcher, **fields)}


def one_handler(event: str, **handler: Any) -> Json:
    return {"hooks": {event: [{"hooks": [handler]}]}}


def examples(code: Code) -> Iterator[tuple[str, str, str, str]]:
    """For each file: "Wrong" or "Right", its path, what its text does not show, and the text."""

    def side(label: str, files: Files, modes: Mapping[str, int]) -> Iterator[tuple[str, str, str, str]]:
        for path, content in files.items():
            text = text_of(content)
            note = f" with mode {modes[path]:o}" if path in modes else " with CRLF" if "\r" in text else ""
            yield label, path, note, text.replace("\r", "").rstrip("\n")

    yield from side("Wrong", code.wrong, code.modes)
    yield from side("Right", code.right, dict.fromkeys(code.modes, 0o755))


def text_of(content: Json | str) -> str:
    """The text of an example's file."""
    return content if isinstance(content, str) else _spread(content, "") + "\n"


def _spread(value: Any, indent: str, key: str = "") -> str:
    """JSON in which whatever fits on a line has one."""
    line = key + json.dumps(value, ensure_ascii=False)
    if len(indent + line) <= 96 or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        brackets, entries = "{}", [_spread(each, inner, f'"{name}": ') for name, each in value.items()]
    else:
        brackets, entries = "[]", [_spread(each, inner) for each in value]
    return f"{key}{brackets[0]}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{brackets[1]}"
