"""Guards that fail on ordinary calls, on a host where any failure blocks."""

import re
from collections.abc import Iterator

from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.model.event import Role
from hook_lsp.scripts.facts import Fact, Place
from hook_lsp.shell.parsing import Script, source

CODE = "blocks-by-accident"
_REFUSES = re.compile(r"\bexit [1-9]|\bdeny\b")
_TESTS = ("[", "[[", "test", "grep", "egrep", "fgrep", "rg")
_TESTS_TYPE = re.compile(r"isinstance|typeof|\btype *[=(]|\btry\b|fromjson\?")


def failure_findings(program: Program) -> Iterator[ScriptFinding]:
    block = program.hook.event.block
    if block and block.by_any_failure and all(launch.is_last for launch in program.launches):
        yield from _ends_in_test(program) if program.language == "shell" else ()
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
    path, lines = program.hook.event.roles[Role.ARGUMENTS].path, program.text.split("\n")
    key = path[0]
    decodes = rf"""(?:json\.loads|JSON\.parse)\([\w.?]*(?:\[|get\()?["']?{key}\b|\.{key} *\| *fromjson"""
    block = program.hook.event.block
    for read in () if _TESTS_TYPE.search(program.behaviour.code) else program.reads:
        line = "" if read.place.path else "".join(lines[read.place.line : read.place.line + 1])
        if read.paths[0][:1] == path and re.search(decodes, line):
            cost = ", and a hook that fails blocks the call" if block and block.by_any_failure else ""
            message = f"{key} is an object already, so decoding it fails{cost}. Read it as it is."
            yield ScriptFinding(read, CODE if cost else "unknown-input", message)
