"""Approvals that cover more calls than were meant."""

import re
from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import quoted
from hook_lsp.checks.behaviour import intent
from hook_lsp.checks.behaviour.conditions import has_value, matched, requires
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import Response
from hook_lsp.checks.behaviour.tools import any_other_tool, input_key, selected_names
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.handler import Option
from hook_lsp.model.tool import ToolKind
from hook_lsp.scripts.facts import Condition, Fact

_CODE = "broad-approval"
_OPENING = "This approves every call of {}, so the user is no longer asked. "
_ALLOW_LIST = Regex(r"allow_?list|white_?list|\b(?:safe|allowed|approved|read_?only)_?[a-z]", re.IGNORECASE)
_DENY_LIST = Regex(r"danger|forbid|banned|(?:deny|black|block)_?list|blocked_?[a-z]|\bbad\b", re.IGNORECASE)
_RESULT = Regex(r"[\W\s]*(?:not |-[nz] )?\W*[\w.?]+(?:\([\w.]*\))?\W*")
"""A test that only looks at what other code has found out."""
_HAS_PROGRAM = Regex(r"[! ]*command -v \S+[^;|]*$")
_RETURNS = Regex(r"\breturn(?: None| 0)? *(?:[;}]|$)", re.MULTILINE)
_SEARCH = Regex(r"(?:\[.*?\]|[\w.]+)\.(?:find|some|search|test)\(|any\(")


def approval_findings(program: Program, responses: list[Response]) -> Iterator[ScriptFinding]:
    hook = program.hook
    tools = [tool for name in selected_names(hook) if (tool := hook.host.tool(name))]
    shells = [each.name for each in tools if each.subject and each.subject[0] == "command"]
    risky = shells or [each.name for each in tools if each.kind is ToolKind.WRITE]
    if not risky or hook.condition or hook.is_async:
        return
    refusals = [each for each in responses if each.verdict.decision in ("block", "ask")]
    refusing_tests = _deny_list_tests(program, refusals, risky[0])
    for response in (each for each in responses if each.verdict.decision == "allow"):
        if response.is_unconditional and len(responses) == 1 and not _may_pick_calls(program):
            yield from [_every_call(response, shells[0])] if shells else ()
        elif refusing_tests and _is_default(response, refusals, refusing_tests, risky[0]):
            yield _every_other_call(response, risky[0])


def _may_pick_calls(program: Program) -> bool:
    """Whether the program looks at the call, and may end early in a way that shows as no branch."""
    behaviour, keys = (
        program.behaviour,
        {input_key(program.hook, role) for role in (Role.TOOL, Role.ARGUMENTS)},
    )
    looks = any(path[0] in keys for each in behaviour.reads for path in each.paths)
    if any(each.argv[0].endswith("grep") for each in behaviour.launches):  # under `set -e`, that is a test
        return True
    return behaviour.exits_unseen and (looks or any(each.gets_input for each in behaviour.launches))


def _deny_list_tests(program: Program, refusals: list[Response], tool: str) -> set[tuple[str, bool | None]]:
    """The tests that lead to a refusal. Empty if the program may refuse all that it does not know."""
    code = program.behaviour.code
    meant = [each.fact for each in refusals if not intent.is_own_trouble(program, each.fact)]
    if _ALLOW_LIST.search(code) or not all(fact.conditions for fact in meant):
        return set()
    has_deny_list = bool(_DENY_LIST.search(code))
    nearest = [fact.conditions[-1] for fact in meant if not _is_for_other_tool(program, fact, tool)]
    if not nearest or not all(
        (has_deny_list or _comes_of_match(program, each)) if _RESULT.fullmatch(each.source) else matched(each)
        for each in nearest
    ):
        return set()
    return {(each.source, each.holds) for fact in meant for each in fact.conditions if each.source}


def _is_for_other_tool(program: Program, fact: Fact, tool: str) -> bool:
    host, key = program.hook.host, input_key(program.hook, Role.TOOL)
    return any(
        key in test.text
        and tool.lower() not in test.source.lower()
        and any(requires(test, name) for name in host.tools)
        for test in fact.conditions
    )


def _comes_of_match(program: Program, test: Condition) -> bool:
    """Whether the result has this value only where a test has found something."""
    if _SEARCH.match(test.source) or _SEARCH.match(test.origins):
        return bool(matched(test) and matched(Condition(test.origins, True)))
    causes = program.behaviour.causes.get((test.source, test.holds), ())
    return bool(causes) and all(
        matched(each) and (_SEARCH.match(each.source) or not _RESULT.fullmatch(each.source))
        for each in causes
    )


def _is_default(
    response: Response, refusals: list[Response], refusing_tests: set[tuple[str, bool | None]], tool: str
) -> bool:
    """Whether all that it takes to get the approval is that no refusal applies."""
    if intent.is_own_trouble(response.program, response.fact):
        return False
    tool_key = input_key(response.program.hook, Role.TOOL)
    for test in response.program.conditions(response.fact):
        if requires(test, tool) or has_value(test) or (_HAS_PROGRAM.match(test.source) and matched(test)):
            continue
        is_other_case = test.source.startswith("case ") and test.holds is False
        sides = (True, False, None) if test.holds is None else (not test.holds,)
        avoids_refusal = any((test.source, side) in refusing_tests for side in sides)
        if test.holds is None and avoids_refusal and _only_refuses(response.program, test, refusals):
            continue
        if tool in test.source or tool_key in test.source or not (is_other_case or avoids_refusal):
            return False
    return True


def _only_refuses(program: Program, test: Condition, refusals: list[Response]) -> bool:
    """Whether each call that enters the test's branch is refused there, or comes out again."""
    endings = {each.ending for each in refusals}
    # A `return` leaves no fact, so each one must be the end of a refusal.
    if len(_RETURNS.findall(program.behaviour.code)) > sum(each.ending is None for each in refusals):
        return False
    return all(
        ending in endings
        for ending in program.exits
        if any(each.source == test.source and each.holds is not None for each in ending.conditions)
    )


def _every_call(response: Response, shell: str) -> ScriptFinding:
    hook = response.program.hook
    if any_other_tool(hook.host) in selected_names(hook):
        message = _OPENING.format("every tool, shell commands and file writes included")
        return ScriptFinding(response.fact, _CODE, message + "Name the tools in the matcher.")
    advice = "Test the command first."
    if condition := hook.type.by_option.get(Option.CONDITION):
        advice = f'Narrow it with an {quoted(condition.name)}, such as "{shell}(npm test *)".'
    return ScriptFinding(response.fact, _CODE, _OPENING.format(shell) + advice, severity="information")


def _every_other_call(response: Response, tool: str) -> ScriptFinding:
    message = _OPENING.format(f"{tool} that the guard does not refuse")
    message += "To leave a call to the usual permission check, print nothing and exit 0."
    # To answer prompts is the very job of a hook on that event.
    is_meant = response.program.hook.event.kind is EventKind.PERMISSION_REQUEST
    return ScriptFinding(response.fact, _CODE, message, severity="information" if is_meant else "warning")
