"""Input fields and variables that a program reads, and never gets."""

import re
from collections.abc import Collection, Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import STRING, Shape
from hook_lsp.base.text import closest, listed, quoted
from hook_lsp.checks.behaviour.conditions import requires
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.fixes import advice_for, script_fix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.routing import is_only_for_event
from hook_lsp.checks.behaviour.tools import input_key, selected_tools
from hook_lsp.checks.context import Context
from hook_lsp.checks.variables import never_set
from hook_lsp.hosts import DEFAULT_HOST, HOSTS, guesses
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.finding import Severity
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool, ToolKind
from hook_lsp.scripts.facts import FieldPath, Read
from hook_lsp.scripts.templates import HOLE

_HAS_DEFAULT = Regex(r"""(?:\|\||\?\?|//|\bor|,) *["']\w+["']""")
_TYPE_TEST = Regex(r"isinstance|typeof|\btype *[=!]=")


def input_findings(program: Program, events: Collection[Event], is_shared: bool) -> Iterator[ScriptFinding]:
    """`events` are all those that the program serves, and `is_shared` that it serves other matchers too."""
    hook = program.hook
    if not program.reads or guesses.names_other_agent(program.behaviour.code, hook.host):
        return
    if not hook.host.knows_all("inputs"):
        yield from _read_as_call(program) if len(events) == 1 else ()
        return
    tools = selected_tools(hook)
    read = {path for each in program.behaviour.reads for path in each.paths}
    by_tool = is_shared or (input_key(hook, Role.TOOL),) in read
    probes_result = _probes_result(program, read)
    for each in program.reads:
        if each.place.path:  # a file that it loads may serve any hook
            served: Collection[Event] = hook.host.events.values()
        else:
            served = [hook.event] if is_only_for_event(program.conditions(each), hook) else events
        sent = {name for event in served for name in event.input_shape.by_name}
        shell = None if probes_result else _only_shell(program, each, tools, is_shared)
        wrong = [
            _wrong(hook.host, hook.event, sent, tools, by_tool, path)
            or _not_in_result(hook.event, shell, path)
            for path in each.paths
        ]
        if not (all(wrong) and wrong[0]) or any(
            pair[1] in read and not _is_typo(*pair) for pair in wrong if pair
        ):
            continue
        if not (each.place.path and _is_for_other_event(hook.host, *wrong[0])):
            yield _finding(program, each, tools, shell, *wrong[0])


def _is_typo(wrong: FieldPath, meant: FieldPath) -> bool:
    """Whether it is a slip, and not another spelling that a script tries beside the right one."""
    one, other = (path[-1].lower().replace("_", "").replace("-", "") for path in (wrong, meant))
    is_guess = any(wrong[-1] in names for names in (*guesses.INPUTS.values(), *guesses.ARGUMENTS.values()))
    return not (is_guess or one in other or other.removesuffix("s") in one) and bool(
        closest(one, [other], 0.85)
    )


def _read_as_call(program: Program) -> Iterator[ScriptFinding]:
    """An event for one tool has at the top what the general event has among the call's arguments."""
    event, arguments = program.hook.event, input_key(program.hook, Role.ARGUMENTS)
    own, read = event.input_shape.by_name, {path for each in program.behaviour.reads for path in each.paths}
    for each in program.reads if event.accompanies and arguments not in own else ():
        path = each.paths[0]
        is_in_call = path[0] in (arguments, *guesses.INPUTS[Role.ARGUMENTS]) and path[0] not in own
        if path[1:] and is_in_call and path[1] in own and path[1:2] not in read:
            yield _finding(program, each, [], None, path[:1], path[1:2], replaces=path[:2])


def _is_for_other_event(host: Host, wrong: FieldPath, meant: FieldPath) -> bool:
    """Whether only another event has the field that was meant, so that the fault is that event's hook's."""
    return not (meant or wrong[1:]) and any(_meant(host, each, [], wrong[0]) for each in host.events.values())


def variable_findings(
    context: Context, program: Program, hook_code: str, is_shared: bool
) -> Iterator[ScriptFinding]:
    if program.is_command_line:
        return  # the check of commands has these
    for lookup in program.behaviour.lookups:
        name = lookup.name
        is_real = any(each.name == name for host in HOSTS.values() for each in host.variables)
        if re.search(rf"\b{re.escape(name)}=", hook_code) or (is_real and (lookup.optional or is_shared)):
            continue
        if unset := never_set(context, program.hook, name):
            fields = {".".join(path) for each in program.behaviour.reads for path in each.paths}
            if not (lookup.optional and unset.field in fields):
                yield ScriptFinding(lookup, "unset-variable", unset.message)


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
    if not (arguments and arguments.path == path[:1]):
        return None
    shapes = _input_shapes(host, arguments.field.shape, [] if by_tool else tools, path[1])
    if any(path[1] in each.by_name for each in shapes):
        return None
    roles = [role for role, names in guesses.ARGUMENTS.items() if path[1] in names]
    meant = next((each.by_role[role] for role in roles for each in shapes if role in each.by_role), None)
    return (path[:2], (path[0], *meant.path)) if meant else None


def _input_shapes(host: Host, own: Shape, tools: list[Tool], key: str) -> list[Shape]:
    """The known inputs that a key may be read from. `own` is the event's own shape for them."""
    if own.fields:
        return [own]
    if tools and all(tool.subject for tool in tools):
        return [tool.input for tool in tools]
    if (writer := host.tool_of(ToolKind.WRITE)) and writer.kind is ToolKind.PATCH:
        return []  # there is no other key to suggest, and `patch_findings` says so
    # Whatever the tool, a key of the default host's is a leftover if none of this host's tools has it.
    is_copied = any(tool.subject and tool.subject[1] == key for tool in DEFAULT_HOST.tools.values())
    return [tool.input for tool in host.tools.values()] if is_copied else []


def _probes_result(program: Program, read: set[FieldPath]) -> bool:
    """Whether it tries several names for a part of the result, and is ready for what is really there."""
    result = program.hook.event.roles.get(Role.RESULT)
    keys = {path[1] for path in read if result and path[1:] and path[0] == result.path[0]}
    guessed = keys & guesses.SHELL_RESULTS.keys()
    is_text = (shell := program.hook.host.tool_of(ToolKind.SHELL)) is not None and shell.output is STRING
    return (len(guessed) > 1 and keys != guessed) or (
        is_text and bool(_TYPE_TEST.search(program.behaviour.code))
    )


def _only_shell(program: Program, read: Read, tools: list[Tool], is_shared: bool) -> Tool | None:
    """The shell tool, if the read is reached for no other kind of tool."""
    host = program.hook.host
    shell = host.tool_of(ToolKind.SHELL)
    if shell and any(requires(each, shell.name) for each in program.conditions(read)):
        return shell
    only_shells = tools and all(each.subject and each.subject[0] == "command" for each in tools)
    return shell if only_shells and not is_shared else None


def _not_in_result(event: Event, shell: Tool | None, path: FieldPath) -> tuple[FieldPath, FieldPath] | None:
    """Like `_wrong`, for what people expect in the result of a command."""
    result = event.roles.get(Role.RESULT)
    if not (shell and result and path[:1] == result.path[:1] and path[1:]):
        return None
    if shell.output is STRING and not result.path[1:]:
        return (path[:2], ()) if path[1] in (*guesses.SHELL_RESULTS, *guesses.RESULT_PARTS) else None
    known = (event.input_shape.by_name[path[0]].shape if result.path[1:] else shell.output).by_name
    if not known or path[1] in known or path[1] not in guesses.SHELL_RESULTS:
        return None
    meant = guesses.SHELL_RESULTS[path[1]]
    return path[:2], (path[0], meant) if meant in known else ()


def _meant(host: Host, event: Event, tools: list[Tool], name: str) -> FieldPath:
    shape = event.input_shape
    guessed = (each.path[0] for each in shape.members if name in guesses.INPUTS.get(each.field.role, ()))
    # Another event's field is not short for a longer name.
    similar = [each for each in shape.by_name if not (each.startswith(f"{name}_") and _is_sent(host, name))]
    if meant := next(guessed, None) or closest(name, similar, 0.85):
        return (meant,)
    likely = tools or [tool for tool in host.tools.values() if tool.subject]
    meant = closest(name, [each for tool in likely for each in tool.input.by_name], 0.9)
    arguments = event.roles.get(Role.ARGUMENTS)
    return (*arguments.path, meant) if meant and arguments and event.on_tool else ()


def _finding(
    program: Program,
    read: Read,
    tools: list[Tool],
    shell: Tool | None,
    wrong: FieldPath,
    meant: FieldPath,
    replaces: FieldPath = (),
) -> ScriptFinding:
    host, event = program.hook.host, program.hook.event
    if not wrong[1:]:
        owner = f"{host.title}'s {event.name} input"
    elif wrong[0] == input_key(program.hook, Role.ARGUMENTS) and tools:
        owner = f"The input of {listed(tool.name for tool in tools)}"
    elif shell:
        owner = f"The result of {shell.name}"
    else:
        owner = f"{host.title}'s {wrong[0]}"
    spelling, fix = advice_for(program), None
    if meant:
        advice = f"Read {spelling.field(meant)}."
        source = spelling.with_field(read.place.source, replaces or wrong, meant)
        fix = script_fix(f"Read {spelling.field(meant)}", read, source)
    elif wrong[1:]:
        advice = _where_failure_is(host, event)
    else:
        advice = f"Its own fields are {listed((each.name for each in event.inputs), 'and')}."
    message = f"{owner} has no field {quoted(wrong[-1])}, so this never finds a value. {advice}"
    is_known = meant or wrong[1:] or _is_sent(host, wrong[0])
    # Code that tries several names that no event has, or has a default, is ready to find nothing.
    is_attempt = not is_known and (read.paths[1:] or _HAS_DEFAULT.search(read.place.source))
    is_probe = not (meant or wrong[1:]) and _is_probe(program, read)
    severity: Severity = "information" if is_attempt or is_probe else "warning"
    return ScriptFinding(read, "unknown-input", message.rstrip(), fix, severity=severity)


def _is_sent(host: Host, name: str) -> bool:
    return any(name in each.input_shape.by_name for each in host.events.values())


def _is_probe(program: Program, read: Read) -> bool:
    """Whether it asks if the field is there, as a script does to tell one event from another."""
    field = re.escape(read.place.source)
    return bool(re.search(rf"typeof {field} ==|(?<!not )isinstance\({field}", program.behaviour.code))


def _where_failure_is(host: Host, event: Event) -> str:
    failure = host.event_of(EventKind.TOOL_FAILURE)
    if failure and failure is not event:
        return f"A command that fails fires {failure.name} instead."
    result = event.roles.get(Role.RESULT)
    return f"All that the model is told is in {'.'.join(result.path)}." if result else ""
