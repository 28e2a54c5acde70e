"""Guards that fail on ordinary calls, where a failure blocks."""

import json
import re
from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.checks.behaviour.conditions import has_value, requires
from hook_lsp.checks.behaviour.exit_rules import output_with
from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.behaviour.tools import selected_names
from hook_lsp.model.event import Role
from hook_lsp.model.tool import ToolKind
from hook_lsp.model.verdict import Outcome
from hook_lsp.scripts.facts import Decoding, Fact, Place, Read
from hook_lsp.shell.parsing import Script, source

CODE = "blocks-by-accident"
_REFUSES = Regex(r"\bexit [1-9]|\bdeny\b")
_TESTS = ("[", "[[", "test", "grep", "egrep", "fgrep", "rg")
_TESTS_TYPE = Regex(r"isinstance|typeof|\btype *[=(]")
_READY_FOR_TEXT = Regex(
    r"isinstance|\btype *[=(]|Begin Patch|\bexcept *:|\bexcept\b.*\b(?:Exception|AttributeError|TypeError)\b"
)
_STOPS_AT_ERROR = Regex(r"^\s*set +(?:-[a-z]*e|-o errexit)", re.MULTILINE)
_ASSIGNS_JQ = Regex(r"""\s*\w+="?\$\((?:[^|]*\| *)?jq (?:[^|?;&]|\| *(?=[\w.][^']*'))*\)"?\s*""")


def failure_findings(program: Program) -> Iterator[ScriptFinding]:
    block = program.hook.event.block
    if block and block.by_any_failure and all(launch.is_last for launch in program.launches):
        yield from _ends_in_test(program) if program.language == "shell" else ()
        yield from _crashes_on_patch(program) if program.hook.event.takes_bare_input else ()
    if program.hook.event.takes_bare_input:
        yield from _decoded_twice(program)


def _ends_in_test(program: Program) -> Iterator[ScriptFinding]:
    """`TEST && REFUSE` as the last command exits with 1 whenever there is nothing to refuse."""
    script = Script(program.text, is_file=True)
    statements = [each for each in script.root.named_children if each.type != "comment"]
    if script.root.has_error or not statements:
        return
    last = statements[-1]
    if (
        last.type != "list"
        or last.children[-2].type != "&&"
        or not _REFUSES.search(source(last.children[-1]))
    ):
        return
    before = last.children[0]
    tests = (each for each in script.commands if each.name in _TESTS)
    has_test = any(before.start_byte <= each.node.start_byte < before.end_byte for each in tests)
    if not has_test or any(each.type == "||" for each in before.children):
        return
    span = script.span(last)
    place = Place(program.text.count("\n", 0, span.start), source(last), span)
    message = (
        f"If this test is false, the hook exits with 1, and {program.hook.host.title} blocks on any failure. "
        "So it blocks every call. End with exit 0."
    )
    fix = ScriptFix("End with exit 0", ((place, f"{place.source}; exit 0"),))
    yield ScriptFinding(Fact(place, ()), CODE, message, fix)


def _decoded_twice(program: Program) -> Iterator[ScriptFinding]:
    """For a host that once sent a tool's input as JSON text."""
    path, block = program.hook.event.roles[Role.ARGUMENTS].path, program.hook.event.block
    if not program.gets_input or _TESTS_TYPE.search(program.behaviour.code):
        return
    for each in program.behaviour.decodings:
        if each.path != path or not program.is_for_event(each):
            continue
        is_fatal = each.is_fatal and all(launch.is_last for launch in program.launches)
        if is_fatal or not _may_use_as_sent(program, each):
            blocks = is_fatal and block and block.by_any_failure
            cost = ", and a hook that fails blocks the call" if blocks else ""
            message = f"{path[0]} is an object already, so decoding it fails{cost}. Read it as it is."
            yield ScriptFinding(each, CODE if blocks else "unknown-input", message)


def _may_use_as_sent(program: Program, decoding: Decoding) -> bool:
    """Whether the program has another use for the field, on which it may fall back."""
    code, path = program.behaviour.code, decoding.path
    if any(each[:-1] == path for read in program.behaviour.reads for each in read.paths):
        return True
    if program.language == "shell":
        return False
    variable = re.search(r"\((\w+)[ )]", decoding.place.source)
    return code.count(path[0]) > 1 or bool(variable and len(re.findall(rf"\b{variable[1]}\b", code)) > 2)


def _crashes_on_patch(program: Program) -> Iterator[ScriptFinding]:
    """The patch is the whole input, a string, and the guard looks up a key in it."""
    hook, code = program.hook, program.behaviour.code
    tool, path = hook.host.tool_of(ToolKind.PATCH), hook.event.roles[Role.ARGUMENTS].path
    if not (tool and tool.name in selected_names(hook)) or _READY_FOR_TEXT.search(code):
        return
    name = tool.aliases[0] if hook.event.spelling_of else tool.name
    for read in program.reads:
        is_reached = all(requires(each, name) or has_value(each) for each in program.conditions(read))
        if read.paths[0][:1] == path and read.paths[0][1:] and is_reached and _is_fatal(program, read):
            message = (
                f"With a model that edits by {tool.name}, {path[0]} is a string, so this fails. "
                f"{hook.host.title} then refuses every edit."
            )
            yield ScriptFinding(read, CODE, message)
            return


def _is_fatal(program: Program, read: Read) -> bool:
    """Whether a key of a string ends the program. In JavaScript it is only undefined."""
    if program.language != "shell" or read.place.path:
        return program.language == "python"
    line = "".join(program.text.split("\n")[read.place.line : read.place.line + 1])
    return bool(_STOPS_AT_ERROR.search(program.behaviour.code) and _ASSIGNS_JQ.fullmatch(line))


def silence_findings(program: Program) -> Iterator[ScriptFinding]:
    if not program.owns_stdout or program.behaviour.unread:
        return
    hook, event = program.hook, program.hook.event
    if not (hook.fails_closed and program.is_quiet):
        return
    if not hook.host.read_outcome(event, Outcome(0), fails_closed=True).failure:
        return
    yes = event.ways_to("none")
    answer = json.dumps(output_with(event, *yes[0]) if yes else {})
    opening = f"The hook fails closed, and {hook.host.title} counts no output as a failure"
    silent = [each for each in program.exits if each.code == 0 and "stdout" not in each.streams]
    for ending in silent:
        yield ScriptFinding(ending, CODE, f"{opening}, so this exit blocks. Print {answer} first.")
    noes = [] if silent else refusals(program)
    says_more = any(each.stream == "stdout" and each not in noes for each in program.behaviour.prints)
    if noes and all(map(program.conditions, noes)) and not says_more:
        message = f"{opening}. It answers only here, so it blocks everything else too. Print {answer} then."
        yield ScriptFinding(noes[0], CODE, message)
