"""Whether an exit is meant as a no, going by its message and by the test that leads to it."""

import re

from hook_lsp.checks.behaviour.exit_rules import blocking_code
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.tools import mentions_input
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.scripts.facts import Condition, Exit


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_BLOCKS = _words(
    r"(?<!non-)(?<!not )(?<!code )block(?:ed|ing)\b|^\W*block\b|\"(?:block|deny)\""
    r"|(?:approval|confirmation) (?:is )?required|requires (?:\w+ )?(?:approval|confirmation)"
)
_REFUSES = _words(
    r"(?<!permission )den(?:y|ied)\b|forbid|prohibit|refus(?:ed?|ing)\b|reject|disallow|banned|protected"
    r"|dangerous|destructive|not (?:allowed|permitted)|(?:do not|don't|never|must not|may not) \w|instead\b"
    r"|(?:cannot|can't) (?:edit|modify|commit|push|delete)|must pass|before (?:commit|push|stop|finish)"
)
_MISHAP = _words(
    r"not (?:found|installed|available|set|exist)|no such|missing|require[ds]|usage|could(?: not|n't)|unable"
    r"|(?:please|to) install|failed to|(?:invalid|malformed|bad) (?:json|input)|pars(?:e|ing)|no input"
    r"|unexpected|connection"
)
_ADVISES = _words(r"warn|note\b|notice|remind|tip\b|hint|consider|non-blocking|advisory|fyi")
_SETUP_TEST = re.compile(
    r"^except$|command -v|\b(?:which|type|hash|cd|source|mkdir)\b[ (]|(?:\[|test) +(?:! +)?-[defrxz] "
)
_MATCHES = re.compile(
    r"grep|=~|==? *[\"']?[*./\w-]|\bin\b|(?:start|end)swith|search\(|match\(|test\(|contains\("
)
_VERDICT_NAME = re.compile(r"\w*(?:issues|violation|problems|danger|block|forbid|protected|sensitive|unsafe)")
_NOT_A_MATCH = re.compile(r"!|\bnot\b|\bnull\b|\bNone\b|returncode|\$\?")
_SUBJECT = re.compile(
    r"TOOL_INPUT|FILE_PATH|prompt|stdin|\$\(cat\b|^grep( +-\w+)* +('[^']*'|\"[^\"]*\"|\S+) *$"
)
_CHECK = _words(
    r"(?:p?npm|yarn|bun|make|cargo|go) (?:run )?(?:test|lint|\w*check)|(?:pytest|tsc|eslint|mypy)\b"
)


def says_blocked(ending: Exit) -> bool:
    return bool(_BLOCKS.search(_message(ending)))


def says_no(ending: Exit) -> bool:
    message = _message(ending)
    return says_blocked(ending) or bool(_REFUSES.search(message) and not _is_aside(message))


def is_incidental(program: Program, ending: Exit) -> bool:
    """Whether the exit reports the hook's own trouble, or only gives advice."""
    conditions = program.conditions(ending)
    if conditions and conditions[-1].source == "except" and not says_blocked(ending):
        return True
    in_setup = conditions and _SETUP_TEST.search(conditions[-1].source)
    return not says_no(ending) and bool(in_setup or _is_aside(_message(ending)))


def acts_as_guard(program: Program, ending: Exit) -> bool:
    """Whether only a refusal explains the exit, in a program that never uses an exit code that blocks."""
    hook = program.hook
    if is_incidental(program, ending) or any(
        each.code == blocking_code(hook) for each in program.behaviour.exits
    ):
        return False
    conditions = program.conditions(ending)
    if not conditions:
        return not program.behaviour.launches
    return _found_something(hook, conditions[-1]) or _check_failed(conditions[-1])


def _found_something(hook: Hook, test: Condition) -> bool:
    looks = _MATCHES.search(test.source) or _VERDICT_NAME.match(test.source)
    matches = test.holds and looks and not _NOT_A_MATCH.search(test.source)
    on_subject = _SUBJECT.search(test.text) or mentions_input(test.text, hook, Role.ARGUMENTS)
    return bool(matches and on_subject) and not mentions_input(test.source, hook, Role.TOOL)


def _check_failed(test: Condition) -> bool:
    return bool(_CHECK.search(test.source)) and test.holds is test.source.startswith("!")


def _is_aside(message: str) -> bool:
    return bool(_MISHAP.search(message) or _ADVISES.search(message))


def _message(ending: Exit) -> str:
    return "\n".join(each.text for each in ending.said)
