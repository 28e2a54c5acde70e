"""What an exit is meant for, going by its words and by the test that leads to it."""

import re

from hook_lsp.base.cache import memoized
from hook_lsp.base.lazy import Regex
from hook_lsp.checks.behaviour import cjk
from hook_lsp.checks.behaviour.conditions import is_caught, matched
from hook_lsp.checks.behaviour.exit_rules import blocking_code
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.tools import mentions_input
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.scripts.facts import Condition, Exit, Fact, Print


def _words(pattern: str, *unspaced: str) -> Regex:
    return Regex("|".join((rf"\b(?:{pattern})", *unspaced)), re.IGNORECASE)


_BLOCKS = _words(
    r"(?<!non-)(?<!not )(?<!code )block(?:ed|ing)\b|^\W*block\b|\"(?:block|deny)\""
    r"|(?:approval|confirmation) (?:is )?required|requires (?:\w+ )?(?:approval|confirmation)"
)
_REFUSES = _words(
    r"(?<!permission )den(?:y|ied)\b|forbid|prohibit|refus(?:ed?|ing)\b|reject|disallow|banned|protected"
    r"|dangerous|destructive|not (?:allowed|permitted)|(?:do not|don't|never|must not|may not) \w|instead\b"
    r"|(?:cannot|can't) (?:edit|modify|commit|push|delete)|must pass|before (?:commit|push|stop|finish)",
    cjk.REFUSES,
)
_MISHAP = _words(
    r"not (?:found|installed|available|set|exist)|no such|missing|require[ds]|usage|could(?: not|n't)|unable"
    r"|(?:please|to) install|failed to|(?:invalid|malformed|bad) (?:json|input)|pars(?:e|ing)|no input"
    r"|unexpected|connection",
    cjk.TROUBLE,
)
_ADVISES = _words(r"warn|note\b|notice|remind|tip\b|hint|consider|non-blocking|advisory|fyi", cjk.WARNS)
_SETUP_TEST = Regex(
    r"command -v|(?<![.\w])(?:type|hash|cd|source) (?![=!])|\b(?:which|mkdir)[ (]"
    r"|(?:\[|test) +(?:! +)?-[defrxz] |\b(?:exists(?:Sync)?|is_?file|is_?dir)\("
)
_MATCHES = Regex(
    r"grep|=~|==? *[\"'`]?[*./\w-]|\bin\b|(?i:(?:start|end)swith)"
    r"|(?:search|match|test|contains|includes|some|has|indexOf)\("
)
_SEARCHES = Regex(r"\b(?:find|some|any|search|match|test)\(")
_VERDICT_NAME = Regex(
    r"\w*(?:issues|violation|problems|danger|block|forbid|protected|sensitive|unsafe)", re.I
)
_NOT_A_MATCH = Regex(r"\b(?:null|None|undefined|typeof)\b|returncode|\.status\b|exitCode|\$\?")
_SUBJECT = Regex(r"TOOL_INPUT|FILE_PATH|prompt|stdin|\$\(cat\b|^grep( +-\w+)* +('[^']*'|\"[^\"]*\"|\S+) *$")
_CHECK = _words(
    r"(?:p?npm|yarn|bun|make|cargo|go) (?:run )?(?:test|lint|\w*check)|(?:pytest|tsc|eslint|mypy)\b"
    r"|(?:ruff|biome) check|(?:flake8|pylint|shellcheck|clippy|rubocop|golangci)\b"
)
_STATUS = Regex(r"\.(?:returncode|status|exitCode)(?: *(===?|!==?|>) *0)?$")
_SHELL_STATUS = Regex(r' (-ne|-gt|-eq|!=|==?) +"?0"? ')
_FEEDBACK = _words(
    r"fix\b|lint\w*[ _](?:error|issue|fail|problem|found)|(?:type|syntax|compil\w+|typescript) errors?"
    r"|(?:errors?|issues?|problems?|violations?)(?:\(s\))? (?:found|detected|in\b)"
    r"|found \S+ (?:error|issue|problem|violation)"
    r"|(?:tests?|checks?|build|validation) (?:failed|(?:are )?failing)"
    r"|(?:eslint|ruff|mypy|tsc|clippy|flake8|shellcheck|pytest) (?:\w+ )?(?:fail|found|error|report)"
)
_FINDINGS = Regex(
    r"""(?:[\[\s(!]|not |-[nz] |len\()*["${#]*"""
    r"""(?:\w+\.)?\w*(?:issues|violations|problems|warnings|findings)\b""",
    re.IGNORECASE,
)


def says_blocked(ending: Exit) -> bool:
    return bool(_BLOCKS.search(_message(ending)))


def says_no(ending: Exit) -> bool:
    message = _message(ending)
    return says_blocked(ending) or bool(_REFUSES.search(message) and not _is_aside(message))


def is_incidental(program: Program, ending: Exit) -> bool:
    """Whether the exit reports the hook's own errors, or only gives advice."""
    conditions = program.conditions(ending)
    if conditions and is_caught(conditions[-1]) and not says_blocked(ending):
        return True
    in_setup = conditions and _SETUP_TEST.search(conditions[-1].source)
    return not says_no(ending) and bool(in_setup or _is_aside(_message(ending)))


def is_passed_on(program: Program, ending: Exit) -> bool:
    """Whether it only repeats the exit code of another program, which may never give that code."""
    repeats = rf"""(?:returncode|status|exit_?code|\brc|\$\?)\W* (?:===?|-eq) ["']?{ending.code}\b"""
    return not ending.said and any(
        each.holds and re.search(repeats, each.source, re.IGNORECASE)
        for each in program.conditions(ending)[-1:]
    )


def acts_as_guard(program: Program, ending: Exit) -> bool:
    """Whether only a refusal explains the exit, in a program that never uses an exit code that blocks."""
    hook = program.hook
    if is_incidental(program, ending) or blocking_code(hook) in program.exit_codes:
        return False
    conditions = program.conditions(ending)
    if not conditions:
        return not program.behaviour.launches
    return _found_something(hook, conditions[-1]) or _check_failed(conditions[-1])


def follows_match(program: Program, fact: Fact) -> bool:
    """Whether the nearest test has itself found something in the call."""
    conditions = program.conditions(fact)
    test = conditions[-1] if conditions else None
    return bool(test and not _FINDINGS.match(test.source) and _found_something(program.hook, test))


def is_own_trouble(program: Program, fact: Fact) -> bool:
    """Whether it follows an exception, or the lack of a file, a program or an input."""
    conditions = program.conditions(fact)
    if any(map(is_caught, conditions)):
        return True
    test = conditions[-1] if conditions else None
    return bool(test and _SETUP_TEST.search(test.source) and matched(test) is False)


def is_feedback(program: Program, ending: Exit) -> bool:
    """Whether the exit comes with faults for the model to fix, in a program that never exits to block."""
    hook, behaviour = program.hook, program.behaviour
    block = hook.event.block
    if not (block and block.by_exit and not block.is_gate and block.heard_by == "model"):
        return False
    if blocking_code(hook) in program.exit_codes:
        return False
    prints = behaviour.prints if ending.code is None else ending.said
    prints = [each for each in prints if not _is_aside(each.text)]
    has_faults = any(
        has_findings(each) or _check_failed(each) or _last_check_failed(program, each, ending)
        for each in program.conditions(ending)[-1:]
    )
    return any(names_faults(each) or (has_faults and each.text.strip()) for each in prints)


def names_faults(output: Print) -> bool:
    """Whether the text reports what a linter, a compiler or a test run has found."""
    # After an exception, "the check failed" and "lint error" are about the hook itself.
    if any(map(is_caught, output.conditions)) and not re.search(r"(?i)\b(?:fix|found)\b", output.text):
        return False
    return bool(_FEEDBACK.search(output.text))


def has_findings(test: Condition) -> bool:
    return bool(_FINDINGS.match(test.source) and matched(test))


def _found_something(hook: Hook, test: Condition) -> bool:
    is_result = test.source.isidentifier() and _SEARCHES.search(test.origins)
    looks = is_result or _MATCHES.search(test.source) or _VERDICT_NAME.match(test.source)
    matches = test.holds and matched(test) and looks and not _NOT_A_MATCH.search(test.source)
    on_subject = _SUBJECT.search(test.text) or mentions_input(test.text, hook, Role.ARGUMENTS)
    return bool(matches and on_subject) and not mentions_input(test.source, hook, Role.TOOL)


def _check_failed(test: Condition) -> bool:
    if status := _STATUS.search(test.source):
        command = re.sub(r"\W+", " ", test.origins)
        return bool(_CHECK.search(command)) and test.holds is (status[1] not in ("==", "==="))
    return bool(_CHECK.search(test.source)) and test.holds is test.source.startswith("!")


def _last_check_failed(program: Program, test: Condition, ending: Exit) -> bool:
    """Whether the test finds a failure in `$?`, and the command before it is a linter or a test run."""
    status = _SHELL_STATUS.search(test.source)
    if not (status and "$?" in test.text and test.holds is (status[1] in ("-ne", "-gt", "!="))):
        return False
    if _ADVISES.search(_message(ending)):
        return False
    earlier = [each for each in program.behaviour.launches if each.place.line <= ending.place.line]
    return any(_CHECK.search(" ".join(each.argv)) for each in earlier[-1:])


@memoized
def _is_aside(message: str) -> bool:
    return bool(_MISHAP.search(message) or _ADVISES.search(message))


def _message(ending: Exit) -> str:
    return "\n".join(each.text for each in ending.said)
