"""Dataclasses as the camelCase JSON that other programs read."""

import dataclasses
from typing import Any

Json = dict[str, Any]


def camel(name: str) -> str:
    """`stop_reason` is `stopReason`, and `continue_` is `continue`."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def dump(value: Any) -> Any:
    """Only field names change: the keys of a plain dict belong to whoever wrote it."""
    if dataclasses.is_dataclass(value):
        return {camel(field.name): dump(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, list | tuple):
        return [dump(item) for item in value]
    return value
