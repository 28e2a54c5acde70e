"""What the fields of a hook's output do, and what a host makes of the way in which a hook ended."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from hook_lsp.base.shapes import Shape, mismatches
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.base.wire import Json


class Effect(StrEnum):
    """The role of an output field."""

    DECISION = auto()
    """The field's `terms` give the decision for each value that the host acts on."""
    FORM_ACTION = auto()
    """A decision that is also passed on as it is."""
    REASON = auto()
    """Goes with the decision beside it."""
    CONTINUE = auto()
    STOP_REASON = auto()
    INTERRUPT = auto()
    MESSAGE = auto()
    CONTEXT = auto()
    INPUT = auto()
    RESULT = auto()
    MCP_RESULT = auto()
    PERMISSIONS = auto()
    TITLE = auto()
    RETRY = auto()
    TERMINAL = auto()
    EVENT = auto()
    """Repeats the name of the event."""
    EXTRA = auto()
    """Only the agent can act on it, so it is passed on as it is."""


@dataclass
class Reading:
    """What a host's exit rule takes from a hook's exit code, stdout and stderr."""

    fields: Json | None = None
    """The JSON that the host acts on. It fits the event's output shape."""
    context: str | None = None
    """Plain text for the model."""
    message: str | None = None
    """Plain text for the user."""
    refusal: str | None = None
    """The exit code blocks, for this reason, which may be empty."""
    failure: str | None = None
    """Why the hook counts as failed, as the rest of "The hook …"."""
    ours: bool = False
    """The failure is hook-lsp's own, such as one of its limits."""
    fails_open: bool = False
    """The host lets this failure pass, even of a hook that fails closed."""
    ignored: list[tuple[str, str]] = field(default_factory=list)
    """What the host discards, each with a sentence that says why."""
    is_in_background: bool = False
    """The hook's output told the host not to wait for it."""


def unread_fields(shape: Shape, fields: Json, title: str, event: str) -> Iterator[str]:
    """A sentence for each key of valid output that is not in `shape`."""
    places = {each.field.name: each.path[:-1] for each in reversed(shape.members) if len(each.path) < 3}
    wrappers = [
        each for each in shape.fields if each.shape.fields and isinstance(fields.get(each.name), dict)
    ]
    levels = [(shape, fields, f"{title} has no output field")]
    levels += [(each.shape, fields[each.name], f"{event} has no field") for each in wrappers]
    for known, given, unknown in levels:
        for name in sorted(given.keys() - known.by_name.keys()):
            if name in places:
                where = f"inside {places[name][0]}" if places[name] else "at the top level"
                yield f"{quoted(name)} is only read {where}."
            else:
                yield f"{unknown} {quoted(name)}.{did_you_mean(closest(name, known.by_name))}"


def usable_fields(shape: Shape, fields: Json, reading: Reading) -> Json:
    """Without the values of the wrong type, each of which costs only itself."""
    kept = {}
    for name, value in fields.items():
        field = shape.by_name.get(name)
        if field and field.shape.fields and isinstance(value, dict):
            kept[name] = usable_fields(field.shape, value, reading)
        elif not (mismatch := field and next(mismatches(field.shape, value, (name,)), None)):
            kept[name] = value
        elif value is not None:
            reading.ignored.append(("a field", f"{mismatch}."))
    return kept
