"""What the tests on the way to a fact say, in any language."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Condition, Fact

_NEGATION = Regex(
    r"(?<![\w)\]])!(?!!)|!=|\bnot\b|-z |-ne |\bis None\b|grep(?: +-\w+)* +-\w*v"
    r"|(?:===?|-eq) *(?:0|null|undefined|false|False|-1|''|\"\")"
)
_DOUBLE_NEGATION = Regex(r"(?:!==?|-ne|is not) *(?:0|null|undefined|None|-1|''|\"\")|! +-z |!!")
_STRING = Regex(r"""'[^']+'|"[^"]+"|(?<=[(\s!])/(?:\\.|[^/\s])(?:\\.|[^/\n])*/""")
_JOINED = Regex(r"&&|\|\||\b(?:and|or)\b")
_EMPTINESS = Regex(r"""[\[\s(]*(?:!|not |-z )\s*["${]*[\w.?]+[}"\s\])]*""")


def is_caught(test: Condition) -> bool:
    """Whether the branch handles an exception."""
    return test.source in ("except", "catch")


def matched(test: Condition) -> bool | None:
    """Whether the branch is the one in which the test found what it looks for. None if that is unclear."""
    source = _DOUBLE_NEGATION.sub("", _STRING.sub("_", test.source))
    negated = {bool(_NEGATION.search(part)) for part in _JOINED.split(source)}
    return None if test.holds is None or len(negated) > 1 else test.holds is not negated.pop()


def has_value(test: Condition) -> bool:
    """Whether the branch only takes a value not to be empty."""
    parts = _JOINED.split(test.source)
    return test.holds is False and all(_EMPTINESS.fullmatch(part) for part in parts)


def requires(test: Condition, word: str) -> bool:
    """Whether the branch is taken for this word."""
    names_it = re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", test.source)
    return bool(names_it and matched(test))


def are_exclusive(one: Fact, other: Fact) -> bool:
    """Whether the two lie on different sides of a test."""
    outcomes = {(each.source, each.holds) for each in one.conditions}
    return any(
        each.holds is not None and (each.source, not each.holds) in outcomes for each in other.conditions
    )


def implies(one: Fact, other: Fact) -> bool:
    """Whether each test on the way to `other` is also on the way to `one`."""
    return set(other.conditions) <= set(one.conditions)
