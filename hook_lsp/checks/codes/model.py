"""What is said about one finding code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hook_lsp.wire import Json

Files = Mapping[str, Json | str]
"""By path in a project. The first is the hook file, and a text that starts with `#!` is executable."""
SETTINGS = ".claude/settings.json"


@dataclass(frozen=True)
class Code:
    name: str
    summary: str
    """One short sentence."""
    detail: str
    wrong: Files
    """Gives this finding and no other."""
    right: Files
    """What changes in `wrong` so that it gives none."""


def one_hook(event: str, command: str, matcher: str | None = None, **fields: Any) -> Json:
    """A hook file for an example. A field that Python reserves is written `if_` or `async_`."""
    handler = {"type": "command", "command": command} | {key.rstrip("_"): fields[key] for key in fields}
    return {"hooks": {event: [({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}]}}
