"""Reads a hook's stdout as its host does: JSON, plain text, or a failed attempt at JSON."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from hook_lsp.base.json_limits import MAX_OUTER_NESTING, flaw, integer, too_deep
from hook_lsp.base.shapes import Shape, mismatches, record
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.base.wire import Json
from hook_lsp.model.host import Event, Host

SPECIFIC = "hookSpecificOutput"


@dataclass(frozen=True)
class Output:
    fields: Json | None = None
    text: str = ""
    """Plain text, where there is no JSON."""
    error: str | None = None
    """Why the host rejects it."""
    misnamed: bool = False
    """It names another event, which also costs the hook its stderr."""
    too_deep: bool = False
    """The error is hook-lsp's limit on nesting, and not the host's."""


class _TooDeep(ValueError):
    pass


def read_output(host: Host, event: Event, stdout: str, *, fails_closed: bool = False) -> Output:
    text = stdout.lstrip("\ufeff").strip()
    if not text.startswith("{"):
        return Output(text=text)
    try:
        fields = parse(text)
    except (_TooDeep, RecursionError):
        return Output(error=too_deep(MAX_OUTER_NESTING), too_deep=True)
    except ValueError as error:
        if host.invalid_json_is_text:
            fails = fails_closed
        else:
            fails = text.endswith("}") and not _is_log(host, event, text)
        return Output(error=f"it is not valid JSON ({error})") if fails else Output(text=text)
    return check_fields(host, event, fields)


def check_fields(host: Host, event: Event, fields: Json) -> Output:
    specific = fields.get(SPECIFIC)
    name = specific.get("hookEventName") if isinstance(specific, dict) else None
    misnamed = isinstance(name, str) and name != event.name and name in host.events
    if misnamed and fields.get("decision") == "block":
        # The host has read the block by the time it trips over the name.
        fields = {key: value for key, value in fields.items() if key != SPECIFIC}
    mismatch = next(mismatches(host.output_shape(event), fields), None)
    return Output(error=str(mismatch), misnamed=misnamed) if mismatch else Output(fields)


def unread_fields(host: Host, event: Event, fields: Json) -> Iterator[str]:
    """A sentence for each field of valid output that the host passes over."""
    top = host.output_shape(event)
    inner = top.by_name[SPECIFIC].shape
    for name in sorted(fields.keys() - top.by_name.keys()):
        yield _unread(name, top, inner, f"inside {SPECIFIC}", f"{host.title} has no output field")
    specific = fields.get(SPECIFIC)
    for name in sorted(specific.keys() - inner.by_name.keys()) if isinstance(specific, dict) else ():
        yield _unread(
            name, inner, record(*host.common_outputs), "at the top level", f"{event.name} has no field"
        )


def parse(text: str) -> Any:
    value = json.loads(text, parse_constant=_refuse, parse_float=_number, parse_int=_integer)
    if cause := flaw(value, MAX_OUTER_NESTING):
        raise _TooDeep(cause)
    return value


def _number(digits: str) -> float | None:
    """JavaScript reads 1e999, and passes it on as null."""
    return number if math.isfinite(number := float(digits)) else None


def _integer(digits: str) -> int | float | None:
    return number if isinstance(number := integer(digits), int) else _number(digits)


def _unread(name: str, here: Shape, there: Shape, where: str, otherwise: str) -> str:
    if name in there.by_name:
        return f"{quoted(name)} is only read {where}."
    return f"{otherwise} {quoted(name)}.{did_you_mean(closest(name, here.by_name))}"


def _refuse(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}")


def _is_log(host: Host, event: Event, text: str) -> bool:
    """Lines of JSON in which no output field occurs are plain text."""
    try:
        lines = [parse(line) for line in re.split(r"\s*\n", text)]
    except (ValueError, RecursionError):
        return False
    return not any(
        isinstance(line, dict) and line.keys() & host.output_shape(event).by_name for line in lines
    )
