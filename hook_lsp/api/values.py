"""Converts Python values to the protocol's JSON and back.

In-process calls do too, so both routes behave alike.
"""

import json
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import camel
from hook_lsp.rpc.framing import MAX_BODY

AnyPath = str | os.PathLike[str]
_MAX_BYTES = MAX_BODY // 2
"""Half a frame, since the response may repeat what was sent, and has to fit a frame too."""


def as_json(value: object) -> Any:
    """Copies a value as JSON, with paths as strings."""
    try:
        text = json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The arguments are not JSON: {error}.") from None
    if len(text) > _MAX_BYTES:
        raise InputError(f"The arguments are past the limit of {_MAX_BYTES >> 20} MiB.")
    return json.loads(text)


def path_list(paths: Iterable[AnyPath]) -> list[AnyPath]:
    """Makes a list of paths. A lone string becomes a list of one, and not of its characters."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def typed(kind: type, result: object) -> Any:
    return _reader(kind).validate_python([result])[0]


@cache
def _reader(kind: Any) -> TypeAdapter[list[Any]]:
    """Builds a validator for a list of `kind`, as pydantic takes no config for a bare dataclass."""
    return TypeAdapter(list[kind], config=ConfigDict(alias_generator=camel))


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"one is of type {type(value).__name__}")
