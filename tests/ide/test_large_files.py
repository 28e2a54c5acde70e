"""Completion reads only the entries around the cursor, and offers what the whole file would."""

import json
import random

import pytest

from hook_lsp.config.sources import identify
from hook_lsp.ide import cursor
from hook_lsp.ide.completion import complete
from hook_lsp.syntax.json.hollow import hollow
from tests.samples import RICH
from tests.support import CLAUDE


def test_distant_entries_are_emptied_and_every_offset_stays():
    text = '{\n"a": [1,\n2],\n"b": [\n  {"c": "}"},\n  {"d": HERE},\n  {"e": oops},\n  [[3]]\n]}'
    near = '{\n"a": [    ],\n"b": [\n  {        },\n  {"d": HERE},\n  {"e": oops},\n  [   ]\n]}'
    assert hollow(text, text.index("HERE")) == near


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_offers_are_those_of_the_whole_file(box, monkeypatch, newline):
    whole, chance = json.dumps(RICH, indent=2).replace("\n", newline), random.Random(7)
    source, cases = identify(box.root / CLAUDE, whole), []
    marks = [index for index, character in enumerate(whole) if character in '{}[],:"']
    for _ in range(300):
        lost = chance.choice(marks)
        text = chance.choice([whole, whole[:lost] + whole[lost + 1 :]])
        at, typed = (
            chance.choice(marks[:-1]) + chance.randrange(2),
            chance.choice(["", '"', '"t', ', "', "{"]),
        )
        cases.append((text[:at] + typed + text[at:], at + len(typed)))
    quick = [complete(source, *case) for case in cases]
    assert sum(map(bool, quick)) > 100
    monkeypatch.setattr(cursor, "hollow", lambda text, _offset: text)
    for case, offers in zip(cases, quick, strict=True):
        assert offers == complete(source, *case), case
