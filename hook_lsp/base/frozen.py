"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which would be a third of a `check`. Here only
`__init__` is compiled, and it is mypy that refuses an assignment. Public classes use the original.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: _Class) -> _Class:
    """Instances are equal if their fields are."""
    made: Any = frozen_by_identity(cls)
    key: Callable[[object], object] = attrgetter("__class__", *(x.name for x in fields(made) if x.compare))
    made.__eq__ = lambda self, other: key(self) == key(other) if type(other) is type(self) else NotImplemented
    made.__hash__ = lambda self: hash(key(self))
    return cls


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen_by_identity(cls: _Class) -> _Class:
    """An instance is equal only to itself."""
    made: Any = cls
    doc, made.__doc__ = cls.__doc__, "-"  # without one, a docstring is made from the signature, slowly
    made.__repr__ = vars(cls).get("__repr__", _repr)
    dataclass(eq=False, repr=False)(made)
    made.__doc__ = doc
    return cls


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
