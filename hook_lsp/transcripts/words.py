"""Times and endings, as they are given and shown."""

import re
import time
from datetime import UTC, date, datetime

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import quoted
from hook_lsp.model.transcript import RecordedRun

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def parse_since(text: str | None) -> float:
    if text is None:
        return 0
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smhdw])", text):
        return time.time() - float(found[1]) * _SECONDS[found[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        hint = "Give an age, such as 30m, 12h, 2d or 1w, or a date, such as 2026-03-31."
        raise InputError(f"--since cannot be {quoted(text)}. {hint}") from None


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def when(moment: float) -> str:
    """In local time, as the rest of "since …"."""
    local = datetime.fromtimestamp(moment)
    days = (date.today() - local.date()).days
    return {0: f"{local:%H:%M}", 1: "yesterday"}.get(days, f"{local.day} {local:%b}")


def duration(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def ending(run: RecordedRun) -> str:
    """As the rest of "Failed …"."""
    if run.timed_out:
        return "by timing out"
    if run.exit_code == 0:
        return "with output that was rejected"
    return "with an error" if run.exit_code is None else f"with exit {run.exit_code}"
