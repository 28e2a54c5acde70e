"""Input fields and variables that a program reads, and never gets."""

import re
from collections.abc import Collection, Iterator

from hook_lsp.base.text import closest, listed, quoted
from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.tools import input_key, selected_tools
from hook_lsp.checks.context import Context
from hook_lsp.checks.variables import first_arguments, never_set
from hook_lsp.hosts import HOSTS, guesses
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool
from hook_lsp.scripts.facts import Fact, FieldPath, Place, Read
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import parse_shell, source

_FROM_ARGUMENT = re.compile(r'(?im)^\s*\w*(?:file|path|cmd|command|tool|input)\w*="?\$\{?1\b')
_MAY_READ_STDIN = re.compile(
    r"\$\(\s*(?:cat|jq|python|node|timeout)|\bread\b|stdin|^\s*(?:source|\.) ", re.MULTILINE
)


def input_findings(program: Program, events: Collection[Event], is_shared: bool) -> Iterator[ScriptFinding]:
    """`events` are all those that the program serves, and `is_shared` that it serves other matchers too."""
    hook = program.hook
    if (
        not program.reads
        or not hook.host.knows_all("inputs")
        or guesses.names_other_agent(program.text, hook.host)
    ):
        return
    sent = {name for event in events for name in event.input_shape.by_name}
    tools = selected_tools(hook)
    read = {path for each in program.behaviour.reads for path in each.paths}
    by_tool = is_shared or (input_key(hook, Role.TOOL),) in read
    for each in program.reads:
        wrong = [_wrong(hook.host, hook.event, sent, tools, by_tool, path) for path in each.paths]
        if all(wrong) and not any(pair[1] in read for pair in wrong if pair) and wrong[0]:
            yield _finding(program, each, tools, *wrong[0])


def variable_findings(
    context: Context, program: Program, hook_text: str, is_shared: bool
) -> Iterator[ScriptFinding]:
    if program.language == "shell" and not program.script:
        return  # the check of commands has these
    yield from _argument_findings(context, program)
    for lookup in program.behaviour.lookups:
        name = lookup.name
        is_real = any(each.name == name for host in HOSTS.values() for each in host.variables)
        if re.search(rf"\b{re.escape(name)}=", hook_text) or (is_real and (lookup.optional or is_shared)):
            continue
        if unset := never_set(context, program.hook, name):
            fields = {".".join(path) for each in program.behaviour.reads for path in each.paths}
            if not (lookup.optional and unset.field in fields):
                yield ScriptFinding(lookup, "unset-variable", unset.message)


def _argument_findings(context: Context, program: Program) -> Iterator[ScriptFinding]:
    """Reports a script that takes the event from `$1` alone, and is given nothing there."""
    if (
        program.language != "shell"
        or program.inside
        or program.has_arguments
        or not program.hook.event.on_tool
    ):
        return
    if not _FROM_ARGUMENT.search(program.text) or _MAY_READ_STDIN.search(program.text):
        return
    node = next(first_arguments(parse_shell(program.text)), None)
    if node and "xargs" not in program.hook.label and (unset := never_set(context, program.hook, "1")):
        yield ScriptFinding(
            Fact(Place(node.start_point.row, source(node)), ()), "unset-variable", unset.message
        )


def _wrong(
    host: Host, event: Event, sent: set[str], tools: list[Tool], by_tool: bool, path: FieldPath
) -> tuple[FieldPath, FieldPath] | None:
    """The path as far as its first wrong key, and the path that was meant, if any."""
    if any(HOLE in key for key in path[:2]):
        return None
    if path[0] not in sent:
        return path[:1], _meant(host, event, tools, path[0])
    if len(path) < 2:
        return None
    result, arguments = event.roles.get(Role.RESULT), event.roles.get(Role.ARGUMENTS)
    if result and result.path[:-1] == path[:1] and path[1] in guesses.RESULT_PARTS:
        return None if path[:2] == result.path else (path[:2], result.path)
    if not (arguments and arguments.path == path[:1] and all(tool.subject for tool in tools)) or by_tool:
        return None
    if any(path[1] in tool.input.by_name for tool in tools):
        return None
    roles = [role for role, names in guesses.ARGUMENTS.items() if path[1] in names]
    meant = next(
        (tool.input.by_role[role] for role in roles for tool in tools if role in tool.input.by_role), None
    )
    return (path[:2], (path[0], *meant.path)) if meant else None


def _meant(host: Host, event: Event, tools: list[Tool], name: str) -> FieldPath:
    shape = event.input_shape
    guessed = (each.path[0] for each in shape.members if name in guesses.INPUTS.get(each.field.role, ()))
    if meant := next(guessed, None) or closest(name, shape.by_name, 0.85):
        return (meant,)
    likely = tools or [tool for tool in host.tools.values() if tool.subject]
    meant = closest(name, [each for tool in likely for each in tool.input.by_name], 0.9)
    arguments = event.roles.get(Role.ARGUMENTS)
    return (*arguments.path, meant) if meant and arguments and event.on_tool else ()


def _finding(
    program: Program, read: Read, tools: list[Tool], wrong: FieldPath, meant: FieldPath
) -> ScriptFinding:
    host, event = program.hook.host, program.hook.event
    if not wrong[1:]:
        owner = f"{host.title}'s {event.name} input"
    elif wrong[0] == input_key(program.hook, Role.ARGUMENTS):
        owner = f"The input of {listed(tool.name for tool in tools)}"
    else:
        owner = f"{host.title}'s {wrong[0]}"
    old, new = (f".{'.'.join(path)}" for path in (wrong, meant))
    if not meant:
        advice = f"Its own fields are {listed((each.name for each in event.inputs), 'and')}."
    else:
        advice = (
            f"Read {new if program.language == 'shell' else ''.join(f'[{quoted(key)}]' for key in meant)}."
        )
    message = f"{owner} has no field {quoted(wrong[-1])}, so this never finds a value. {advice}"
    corrected, count = re.subn(rf"(?<![\w\])]){re.escape(old)}\b", new, read.place.source)
    fix = (
        ScriptFix(f"Read {new}", ((read.place, corrected),))
        if meant and count and program.language == "shell"
        else None
    )
    return ScriptFinding(read, "unknown-input", message, fix)
