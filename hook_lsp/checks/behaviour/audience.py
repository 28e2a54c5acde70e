"""Whether a text is meant to be read, going by its words and by the test that leads to it."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.checks.behaviour import cjk, intent
from hook_lsp.checks.behaviour.conditions import is_caught, matched
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.scripts.facts import Condition, Print
from hook_lsp.scripts.templates import HOLE


def _any_of(*patterns: str) -> Regex:
    return Regex("|".join(patterns), re.IGNORECASE | re.MULTILINE)


_OPENING = r"^(?:\W*\[[^\]\n]*\])?[^\w\n]*"
"""What may stand before a line's first word: a tag in brackets, bullets and emoji."""
_VERBS = "run|use|review|always|never|do not|don't|avoid|update|add|fix|verify|ensure|keep|ask|read|follow"
_REPORT = r"\w+ed\b|complete|done|success|ok\b|\w+ (?:approved|passed|finished|succeeded)\b"
"""After a verb, this makes it a noun, as in "Review passed"."""
_ASKS = _any_of(
    r"\b(?:remember|consider|(?:do not|don't) forget|make sure|be sure|recommend|prefer)\b",
    r"\bplease (?!wait)",
    r"\b(?:reminder|tip|hint|important|suggestion):",
    r"\byou (?:must|should|need|may want|are|have)\b|\bdid you\b|\bdo not (?:edit|change|modify)",
    r"[.!:,] +(?:remove|replace|move|delete|revert|split|fix) (?:it|them|this|these)\b",
    r"\bthis (?:project|repo\w*|codebase) (?:uses|requires|follows)\b",
    r"\bbefore (?:you|making|committing|pushing|editing|changing|continuing|proceeding|finishing)\b",
    rf"(?:{_OPENING}|[.!:] +)(?:{_VERBS}) (?!{_REPORT}|\d|{HOLE})\S+ \S",
    cjk.ASKS,
)
_WARNS = _any_of(r"\b(?:warning|warn|caution|alert)\b|⚠|🚨|\bfinding\(?s\b", cjk.WARNS)
_STATES_RULE = _any_of(r"\b(?:should|must|needs? to) (?:not )?(?!have been)\w+", cjk.DETECTS)
_REFUSES = _any_of(
    rf"{_OPENING}(?:blocked|denied|refused)\b", r"\b(?:not (?:allowed|permitted)|forbidden)\b", cjk.REFUSES
)
_OWN_TROUBLE = _any_of(
    r"\bnot (?:found|installed|available|set|exist|configured|(?:in |inside )?a git)|\bunavailable\b",
    r"\bno such\b|\bno (?:\w+ )?(?:linter|formatter|runner|interpreter)s? (?:found|available|installed)",
    r"\b(?:could(?: not|n't)|unable|failed to|cannot (?:find|read|open|write|parse))\b|\btimed? ?out\b",
    r"\b(?:skipping|skipped\W*$|fall(?:ing)? ?back|defaulting|using (?:the )?default|usage:|exception)",
    r"\b(?:invalid|malformed|bad|empty|no) (?:json|input|config|stdin)|\b(?:is required|disabled)\b",
    r"\bmissing (?:dep|config|env|arg|input|field|required)|\bcorrupt",
    r"\b(?:please|to|consider) (?:install|set|export|configur|enable)|\binstall (?:it|with)\b",
    r"\b(?:set|export) (?-i:[A-Z]+_[A-Z_]+)\b(?!=| to\b)",
    cjk.TROUBLE,
)
_MAY_BE_TROUBLE = _any_of(r"\b(?:failed|error|unknown|unexpected|install|pars(?:e|ing)|invalid|transcript)")
_PROGRESS = Regex(
    rf"{_OPENING}(?!warning|missing|breaking|\w*thing)[a-z]+ing\b[^\n.!:]*(?:[.…:]*\s*$|:)"
    r"|.*\b(?:sent|saved|logged|written|recorded)\W*$",
    re.IGNORECASE,
)
_ALL_CLEAR = _any_of(
    r"\b(?:no|0|without) (?:\w+ )?(?:warning|issue|finding|problem|alert|error)|[✓✔✅]", cjk.ALL_CLEAR
)
_STATUS_LINE = Regex(
    r"[^\n.:]*\b(?:active|enabled|started|initiali[sz]ed|loaded|ready|saved|logged|written|recorded)"
    r"(?: \([^\n]*\))?\W*",
    re.IGNORECASE,
)
_LOG_LINE = Regex(rf"\s*(?:\[{HOLE}\]|{HOLE} +[-\[]|\W*(?:debug|info|trace|log)\b)", re.IGNORECASE)
_NOT_FOR_READING = Regex(r"^\w*log(?:ger|ging)?\.|\\(?:033|e|x1b|u001b)\]", re.IGNORECASE)
"""In the source of a print: a logger, or a code for the terminal."""
_DEBUGGING = Regex(r"DEBUG|VERBOSE|(?:^|\.)(?:debug|verbose)$")


def is_for_reader(program: Program, output: Print) -> bool:
    """Whether a text is a reminder, a warning or context, and no log, progress or trouble of the hook's."""
    text, conditions = output.text, program.conditions(output)
    if text.lstrip().startswith(("{", '"', "}")) or _is_log(output, conditions) or _ALL_CLEAR.search(text):
        return False
    # What comes before it in the same branch says what the whole is about.
    passage = "\n".join(each.text for each in (*output.after, output) if each.conditions == output.conditions)
    if _OWN_TROUBLE.search(passage):
        return False
    if intent.names_faults(output):
        return True
    if any(map(is_caught, conditions)):
        return False
    if asks_or_tells(text):
        return not (_MAY_BE_TROUBLE.search(passage) and intent.is_own_trouble(program, output))
    lists_faults = any(map(intent.has_findings, conditions[-1:])) and re.search(rf"[\w{HOLE}]", text)
    is_trouble = _MAY_BE_TROUBLE.search(passage) or intent.is_own_trouble(program, output)
    objects = intent.follows_match(program, output) and (
        _STATES_RULE.search(text) or (_REFUSES.search(text) and _has_no_answer(program))
    )
    return bool(_WARNS.search(text) or lists_faults or objects) and not is_trouble


def _has_no_answer(program: Program) -> bool:
    """Whether it only ever prints plain text and exits 0. Beside an answer, "blocked" is a log line."""
    behaviour = program.behaviour
    may_be_json = (
        each.stream == "stdout" and each.text.lstrip()[:1] in "{" + HOLE for each in behaviour.prints
    )
    return (
        all(each.code == 0 for each in (*behaviour.exits, *behaviour.caught))
        and not any(may_be_json)
        and program.owns_stdout
    )


def asks_or_tells(text: str) -> bool:
    return bool(_ASKS.search(text))


def warns(text: str) -> bool:
    """About the agent's work, and not about the hook's own."""
    return bool(_WARNS.search(text)) and not any(
        each.search(text) for each in (_OWN_TROUBLE, _MAY_BE_TROUBLE, _ALL_CLEAR)
    )


def is_status(text: str) -> bool:
    """Whether it only says that the hook has run."""
    return bool(_STATUS_LINE.fullmatch(text)) and not asks_or_tells(text)


def _is_log(output: Print, conditions: list[Condition]) -> bool:
    if any(_DEBUGGING.search(each.source) and matched(each) for each in conditions):
        return True
    text = output.text
    return bool(
        _LOG_LINE.match(text) or _PROGRESS.match(text) or _NOT_FOR_READING.search(output.place.source)
    )
