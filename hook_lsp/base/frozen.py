"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which would be a third of a `check`. Here only
`__init__` is compiled, for the first instance, and it is mypy that refuses an assignment. Public classes use
the original.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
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

    def first_init(self: object, /, *args: object, **kwargs: object) -> None:
        made.__init__ = _compile_init(made)
        made.__init__(self, *args, **kwargs)

    doc, made.__doc__ = cls.__doc__, "-"  # without one, a docstring is made from the signature, slowly
    dataclass(init=False, eq=False, repr=False)(made)
    made.__doc__, made.__init__, made.__repr__ = doc, first_init, vars(cls).get("__repr__", _repr)
    return cls


def _compile_init(cls: Any) -> Any:
    """The `__init__` that `dataclass` would make, without `__post_init__` and `field(init=False)`."""
    if hasattr(cls, "__post_init__") or not all(each.init for each in fields(cls)):
        raise TypeError(f"{cls.__name__} needs @dataclass: @frozen only assigns its arguments.")
    scope: dict[str, Any] = {"MISSING": MISSING}
    positional, named, lines = ["self"], list[str](), ["pass"]
    for each in fields(cls):
        parameter = value = name = each.name
        if each.default is not MISSING:
            scope[f"default_{name}"], parameter = each.default, f"{name}=default_{name}"
        elif each.default_factory is not MISSING:
            scope[f"make_{name}"], parameter = each.default_factory, f"{name}=MISSING"
            value = f"make_{name}() if {name} is MISSING else {name}"
        (named if each.kw_only else positional).append(parameter)
        lines.append(f"self.{name} = {value}")
    parameters = [*positional, "*", *named] if named else positional
    exec(f"def __init__({', '.join(parameters)}): {'; '.join(lines)}", scope)
    scope["__init__"].__qualname__ = f"{cls.__qualname__}.__init__"
    return scope["__init__"]


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
