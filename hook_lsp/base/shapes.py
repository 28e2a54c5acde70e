"""The shape of a JSON value. Validation, completion, hover and the schemas all read these."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.urls import url_problem

Kind = Literal["object", "array", "string", "number", "boolean", "null"]
KeyPath = tuple[str | int, ...]

UNKNOWN: Any = ...
"""Stands for a value that cannot be told from the text. It fits every shape."""

_NOUNS: Mapping[Kind, str] = {
    "object": "an object",
    "array": "a list",
    "string": "a string",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}
URL_PATTERN = r"^\s*[A-Za-z][A-Za-z0-9+.-]*:"


@frozen_by_identity
class Shape:
    kinds: tuple[Kind, ...] = ()
    """The JSON types that are valid. Empty where any value will do."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The known strings, each with its description."""
    open: bool = False
    """Strings other than the choices are valid too."""
    items: Shape | None = None
    """The shape of a list's items, or of an object's values that are not among its fields."""
    fields: tuple[Field, ...] = ()
    tag: str | None = None
    """The field whose value picks one of the variants."""
    variants: Mapping[str, Shape] = field(default_factory=dict)
    positive: bool = False
    whole: bool = False
    """A number must be 0 or more, fit in 64 bits, and be written without a point."""
    url: bool = False
    only: int | None = None
    """The one number that is valid, as for the version of a format."""

    @cached_property
    def by_name(self) -> Mapping[str, Field]:
        return {each.name: each for each in self.fields}

    @cached_property
    def members(self) -> tuple[Member, ...]:
        """Every field, also of the objects inside, the outermost first."""
        own = [Member((each.name,), each) for each in self.fields]
        own += [
            Member((each.name,), each, (self.tag or "", value))
            for value, variant in self.variants.items()
            for each in variant.fields[1:]
        ]
        inner = [
            Member((*outer.path, *each.path), each.field, each.variant)
            for outer in own
            for each in outer.field.shape.members
        ]
        return (*own, *inner)

    @cached_property
    def by_role(self) -> Mapping[str, Member]:
        return {each.field.role: each for each in reversed(self.members) if each.field.role}

    def variant(self, tag_value: object) -> Shape:
        if tag_value is None and self.tag and not self.by_name[self.tag].required:
            tag_value = self.by_name[self.tag].default
        return self.variants.get(tag_value, self) if isinstance(tag_value, str) else self

    @property
    def expected(self) -> str:
        if self.choices and not self.open:
            return listed(map(quoted, self.choices))
        if self.only is not None:
            return f"the number {self.only}"
        if self.whole:
            return "a whole number from 0 up, without a point"
        if self.positive:
            return "a number above 0"
        if self.url:
            return "a valid URL"
        return listed(_NOUNS[kind] for kind in self.kinds) if self.kinds else "any value"


@frozen_by_identity
class Field:
    name: str
    shape: Shape
    doc: str
    required: bool = False
    default: Any = None
    """What holds when the field is left out. For a required input, what is filled in."""
    role: str | None = None
    """What the field is for, whatever the host calls it: a member of one of the model's enumerations."""
    terms: Mapping[Any, str] = field(default_factory=dict)
    """Our word for each of the host's values, which are strings or booleans."""

    def word_for(self, term: str) -> Any:
        """The host's value for one of our words. A choice without a term stands for itself."""
        words = {choice: choice for choice in self.shape.choices} | dict(self.terms)
        return next((word for word, meaning in words.items() if meaning == term), None)

    def but(self, **changes: Any) -> Field:
        return replace(self, **changes)


class Member(NamedTuple):
    """A field, and the keys that lead to it."""

    path: tuple[str, ...]
    field: Field
    variant: tuple[str, str] | None = None
    """The key beside it, and the value that this must have for the field to count."""

    def get(self, data: object) -> Any:
        for key in self.path[:-1]:
            data = data.get(key) if isinstance(data, dict) else None
        if not isinstance(data, dict) or (self.variant and data.get(self.variant[0]) != self.variant[1]):
            return None
        return data.get(self.path[-1])

    def put(self, data: object, value: object, depth: int = 0) -> dict[str, Any]:
        """A copy of `data` with the value in its place."""
        outer, key = data if isinstance(data, dict) else {}, self.path[depth]
        is_last = depth + 1 == len(self.path)
        return outer | {key: value if is_last else self.put(outer.get(key), value, depth + 1)}


@frozen
class Mismatch:
    path: KeyPath
    shape: Shape
    found: Any
    missing: bool = False

    def __str__(self) -> str:
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.path).lstrip(".")
        subject = quoted(name) if name else "The value"
        if self.missing:
            return f"{subject} is missing: it must be {self.shape.expected}"
        kind = kind_of(self.found)
        found = _NOUNS[kind] if kind in ("object", "array") else quoted(self.found)
        why = f": {url_problem(self.found)}" if self.shape.url and kind == "string" else ""
        return f"{subject} must be {self.shape.expected}, not {found}{why}"


ANY = Shape()
STRING = Shape(("string",))
NUMBER = Shape(("number",))
POSITIVE = Shape(("number",), positive=True)
WHOLE = Shape(("number",), whole=True)
BOOLEAN = Shape(("boolean",))
OBJECT = Shape(("object",))
LIST = Shape(("array",))
STRINGS = Shape(("array",), items=STRING)


def needs(name: str, doc: str, shape: Shape = STRING, role: str | None = None) -> Field:
    return Field(name, shape, doc, required=True, role=role)


def maybe(name: str, doc: str, shape: Shape = STRING, role: str | None = None) -> Field:
    return Field(name, shape, doc, role=role)


def always(name: str, doc: str, shape: Shape = STRING, role: str | None = None) -> Field:
    """A required field that is filled in if it is left out: with its first choice, or an empty value."""
    empty: dict[str, Any] = {"string": "", "number": 0, "boolean": False, "array": []}
    default = next(iter(shape.choices), empty.get(shape.kinds[0] if shape.kinds else "", {}))
    return Field(name, shape, doc, required=True, default=default, role=role)


def one_of(**choices: str) -> Shape:
    return Shape(("string",), choices)


def such_as(**choices: str) -> Shape:
    return Shape(("string",), choices, open=True)


def list_of(items: Shape) -> Shape:
    return Shape(("array",), items=items)


def record(*fields: Field) -> Shape:
    return Shape(("object",), fields=fields)


def tagged(tag: Field, variants: Mapping[str, tuple[Field, ...]]) -> Shape:
    """An object whose other fields depend on the value of `tag`."""
    records = {name: record(tag, *fields) for name, fields in variants.items()}
    return Shape(("object",), fields=(tag,), tag=tag.name, variants=records)


def kind_of(value: object) -> Kind:
    match value:
        case dict():
            return "object"
        case list():
            return "array"
        case bool():
            return "boolean"
        case int() | float():
            return "number"
        case None:
            return "null"
    return "string"


def mismatches(shape: Shape, value: Any, path: KeyPath = ()) -> Iterator[Mismatch]:
    """Where `value` does not fit. Unknown keys are no mismatch, since the hosts ignore them."""
    if value is UNKNOWN:
        return
    if not _fits(shape, value):
        yield Mismatch(path, shape, value)
    elif isinstance(value, list) and shape.items:
        for index, item in enumerate(value):
            yield from mismatches(shape.items, item, (*path, index))
    elif isinstance(value, dict):
        shape = shape.variant(value.get(shape.tag))
        for each in shape.fields:
            if each.required and each.name not in value:
                yield Mismatch((*path, each.name), each.shape, None, missing=True)
        for key, item in value.items():
            if inner := shape.by_name[key].shape if key in shape.by_name else shape.items:
                yield from mismatches(inner, item, (*path, key))


def _fits(shape: Shape, value: Any) -> bool:
    kind = kind_of(value)
    if shape.kinds and kind not in shape.kinds:
        return False
    if kind == "number" and shape.whole:
        return isinstance(value, int) and 0 <= value < 2**63
    if kind == "number":
        return (not shape.positive or value > 0) and shape.only in (None, value)
    if kind == "string" and shape.url:
        return url_problem(value) is None
    return kind != "string" or shape.open or not shape.choices or value in shape.choices
