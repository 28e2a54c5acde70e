from dataclasses import field, replace

import pytest

from hook_lsp.base.frozen import frozen, frozen_by_identity


@frozen
class Point:
    x: int
    note: str = field(default="", compare=False, repr=False)


@frozen
class Pixel(Point):
    colour: str = "red"


@frozen_by_identity
class Token:
    text: str


def test_equality_goes_by_class_and_compared_fields():
    assert len({Point(1), Point(1, "a"), replace(Point(2), x=1)}) == 1
    assert Point(1) != Point(2)
    assert Point(1) != Pixel(1) != Pixel(1, colour="blue")


def test_equality_by_identity():
    assert len({Token("a"), Token("a")}) == 2


def test_a_class_shows_its_fields_and_gains_no_docstring():
    assert (repr(Pixel(1)), Pixel.__doc__) == ("Pixel(x=1, colour='red')", None)


def test_arguments_are_taken_as_by_a_dataclass():
    @frozen
    class Row:
        name: str
        line: int = field(kw_only=True)
        cells: list[str] = field(default_factory=list)

    with pytest.raises(TypeError, match=r"Row.__init__.* 'line'"):
        Row("a")
    first, second = Row("a", line=1), Row("b", line=2)
    assert (first.cells, first.cells is second.cells) == ([], False)
    assert vars(Row("c", ["x"], line=3)) == {"name": "c", "line": 3, "cells": ["x"]}


def test_a_plain_subclass_can_make_the_first_instance():
    @frozen
    class Base:
        x: int

    class Derived(Base):
        pass

    assert (Derived(1).x, Base(2).x) == (1, 2)


def test_a_post_init_is_refused_and_not_skipped():
    @frozen
    class Checked:
        def __post_init__(self): ...

    with pytest.raises(TypeError, match="needs @dataclass"):
        Checked()
