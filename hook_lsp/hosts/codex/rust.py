"""Rust's regex engine, as pydantic-core has it. It never backtracks, so no pattern can hang the server."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic_core import SchemaValidator

NAME = "Rust"
MAX_LENGTH = 100_000


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> SchemaValidator | str:
    from pydantic_core import SchemaError, SchemaValidator, core_schema  # most matchers are lists of names

    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except (SchemaError, UnicodeError) as cause:
        return re.sub(r"^\s*(?:\w*[Ee]rror: )+", "", str(cause).rpartition("\n")[2]).rstrip(".")


def error(pattern: str) -> str | None:
    compiled = _compile(pattern)
    return compiled if isinstance(compiled, str) else None


def is_quick(pattern: str, length: int) -> bool:
    return True


def search(pattern: str, subjects: tuple[str, ...]) -> tuple[bool, ...] | None:
    compiled = _compile(pattern)
    if isinstance(compiled, str):
        return None
    return tuple(compiled.isinstance_python(each.encode(errors="replace").decode()) for each in subjects)


def why_undecided(pattern: str) -> str:
    return "does not compile"
