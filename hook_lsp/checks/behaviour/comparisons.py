"""Tests for a tool name that the hook is never sent."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.behaviour.conditions import requires
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.fixes import script_fix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import responses
from hook_lsp.checks.behaviour.tools import selected_names, selected_tools
from hook_lsp.checks.selection.names import misspelt, sent_name
from hook_lsp.hosts import guesses
from hook_lsp.hosts.foreign import tool_meant
from hook_lsp.model.event import Role
from hook_lsp.model.host import Host
from hook_lsp.scripts.facts import Comparison
from hook_lsp.scripts.languages.advice import with_word

_CODE = "dead-comparison"


def comparison_findings(program: Program, is_shared: bool) -> Iterator[ScriptFinding]:
    """`is_shared` says that the program serves other matchers too."""
    hook, code = program.hook, program.behaviour.code
    member = hook.event.roles.get(Role.TOOL)
    if not (member and program.gets_input):
        return
    tests = [
        each for each in program.behaviour.comparisons if each.path == member.path and not each.is_quoted
    ]
    if not tests or guesses.names_other_agent(code, hook.host):
        return
    accepted = {word for each in tests for word in each.words}
    sent = [sent_name(hook.host, hook.event, name) for name in selected_names(hook)]
    for test in filter(program.is_for_event, tests):
        for word in test.words:
            own = word if word in hook.host.tools else _meant(hook.host, word)
            meant = own and sent_name(hook.host, hook.event, own)
            # The right name may also stand in a table or a pattern, which is no comparison.
            if meant in sent and meant not in accepted and not re.search(rf"""["'|(^]{meant}["'|)$]""", code):
                message = (
                    f"{hook.host.title} sends this tool's name as {quoted(meant)}, never as "
                    f"{quoted(word)}, so this test never finds it. Compare with {quoted(meant)}."
                )
                source = with_word(test.place.source, word, meant)
                yield ScriptFinding(test, _CODE, message, script_fix(f"Write {quoted(meant)}", test, source))
    if not is_shared and hook.host.knows_all("tools") and selected_tools(hook) and accepted.isdisjoint(sent):
        yield from _not_selected(program, tests[0], sent)


@lru_cache(maxsize=1024)
def _meant(host: Host, word: str) -> str:
    """The name that the host sends for the tool. Empty if that is the word itself, or is not known."""
    if word in host.tools or word in host.retired_tools:
        return ""
    if not host.knows_all("tools"):  # then only a name that it is known to translate is wrong
        return next((each.dialect.tools.get(word, "") for each in host.locations if each.dialect), "")
    name = word if host.tool(word) else misspelt(word, host.tools) or tool_meant(word, host) or ""
    return tool.name if (tool := host.tool(name)) else ""


def _not_selected(program: Program, test: Comparison, sent: list[str]) -> Iterator[ScriptFinding]:
    """Reports a program that answers only for tools that its matcher leaves out."""
    hook = program.hook
    names = [word for word in test.words if word in hook.host.matcher_values(hook.event)]
    answers = [each.fact for each in responses(program) if not each.verdict.goes_ahead or each.has_text]
    if answers and all(
        any(requires(condition, name) for condition in fact.conditions for name in names) for fact in answers
    ):
        message = (
            f"The script answers only for {listed(names)}, and this hook runs only for "
            f"{listed(dict.fromkeys(sent))}. Make the matcher and this test agree."
        )
        yield ScriptFinding(test, _CODE, message)
