"""Dataclasses as the camelCase JSON that other programs read."""

import dataclasses
from functools import cache
from typing import Any

Json = dict[str, Any]
_SCALARS = {str, int, float, bool, type(None)}


def camel(name: str) -> str:
    """`stop_reason` is `stopReason`, and `continue_` is `continue`."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def dump(value: Any) -> Any:
    """Converts a dataclass to JSON.

    Only field names change: the keys of a plain dict belong to whoever wrote it.
    """
    if isinstance(value, (list, tuple)):
        return [dump(item) for item in value]
    if (keys := _keys(value.__class__)) is None:
        return value
    data = {}
    for name, key in keys.items():
        item = getattr(value, name)
        data[key] = item if item.__class__ in _SCALARS else dump(item)
    return data


@cache
def _keys(kind: type) -> dict[str, str] | None:
    if not dataclasses.is_dataclass(kind):
        return None
    return {field.name: camel(field.name) for field in dataclasses.fields(kind)}
