from dataclasses import field, replace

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
