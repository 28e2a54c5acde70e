import random
import re

import pytest
from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

from hook_lsp.syntax.globs import without_backtracking

NAMES = ["a", "b", "ab", "ba", "aab", "abab"]
GLOBS = [*NAMES, "**", "**", "**", "*", "a*", "*b", "*a*", "*a*b", "a*b*", "?", "?b", "[ab]", "*[b]*a*"]


def expression_of(pattern):
    return GitIgnoreBasicPattern.pattern_to_regex(pattern)[0]


def test_a_pattern_fits_the_same_paths_as_in_pathspec():
    dice, answers = random.Random(1), set()
    for _ in range(1500):
        pattern = "/".join(dice.choices(GLOBS, k=dice.randint(1, 7)))
        pattern = dice.choice(["", "/"]) + pattern + dice.choice(["", "/"])
        theirs = re.compile(expression_of(pattern))
        ours = re.compile(without_backtracking(theirs.pattern))
        for _ in range(40):
            path = "/".join(dice.choices(NAMES, k=dice.randint(1, 9))) + dice.choice(["", "/"])
            answers.add(fits := bool(theirs.search(path)))
            assert bool(ours.search(path)) == fits, (pattern, path)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("glob", "name"), [("*a", "aaa"), ("**/a/", "a/a/a/"), ("**/*/", "a/a/a/"), ("**/*a*a/", "aaa/aaa/")]
)
def test_many_stars_are_not_tried_in_every_place(glob, name):
    regex = re.compile(without_backtracking(expression_of(glob * 30 + "*b")))
    assert [bool(regex.search(name * 30 + end)) for end in "bc"] == [True, False]
