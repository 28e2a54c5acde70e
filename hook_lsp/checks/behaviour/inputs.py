"""Input fields and variables that a program reads, and never gets."""

import re
from collections.abc import Collection, Iterator

from hook_lsp.base.text import closest, listed, quoted
from hook_lsp.checks.behaviour.faults import Fault, Mend
from hook_lsp.checks.behaviour.tools import selected_tools
from hook_lsp.checks.behaviour.voices import OTHER_AGENTS, Voice
from hook_lsp.checks.context import Context
from hook_lsp.checks.variables import first_arguments, never_set
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool
from hook_lsp.scripts.facts import Fact, FieldPath, Place, Read
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import parse_shell, source

_TOOL_INPUT = "tool_input"
_FROM_ARGUMENT = re.compile(r'(?im)^\s*\w*(?:file|path|cmd|command|tool|input)\w*="?\$\{?1\b')
_MAY_READ_STDIN = re.compile(
    r"\$\(\s*(?:cat|jq|python|node|timeout)|\bread\b|stdin|^\s*(?:source|\.) ", re.MULTILINE
)
# What people write, by the field that they are after.
_GUESSES = {
    "tool_name": ("tool", "name"),
    "tool_input": ("input", "params", "parameters", "args", "arguments", "tool_args", "tool_params"),
    "tool_response": ("tool_result", "tool_output", "result", "output", "response"),
    "prompt": ("user_prompt", "user_message", "user_input", "message", "text", "content", "input"),
    "hook_event_name": ("event", "event_name", "event_type", "hook_event", "hook_type", "hook_name"),
    "agent_type": ("agent_name", "subagent_type", "subagent_name"),
    "last_assistant_message": ("response", "message", "last_message", "assistant_message"),
    "notification_type": ("type",),
    "cwd": ("working_directory", "project_dir", "workspace"),
    "file_path": ("file", "path"),
    "error": ("tool_response", "tool_error", "error_message"),
}
# The tables list only a tool's main arguments, so no more than these are held against it.
_ARGUMENT_GUESSES = {
    "file_path": ("path", "file", "filename", "filePath", "filepath", "file_paths", "files", "command"),
    "command": ("cmd", "script", "file_path"),
    "content": ("new_string", "contents", "file_text", "text"),
    "new_string": ("content", "new_str", "new_text", "new_content"),
    "old_string": ("old_str", "old_text"),
}


def input_faults(voice: Voice, events: Collection[Event], is_shared: bool) -> Iterator[Fault]:
    """`events` are all those that the program serves, and `is_shared` that it serves other matchers too."""
    hook = voice.hook
    if not voice.reads or not hook.host.knows_all("inputs") or OTHER_AGENTS.search(voice.text):
        return
    sent = {name for event in events for name in event.input_shape.by_name}
    tools = selected_tools(hook)
    read = {path for each in voice.speech.reads for path in each.paths}
    by_tool = is_shared or ("tool_name",) in read
    for each in voice.reads:
        wrong = [_wrong(hook.host, hook.event, sent, tools, by_tool, path) for path in each.paths]
        if all(wrong) and not any(pair[1] in read for pair in wrong if pair) and wrong[0]:
            yield _fault(voice, each, tools, *wrong[0])


def variable_faults(context: Context, voice: Voice, hook_text: str, is_shared: bool) -> Iterator[Fault]:
    if voice.language == "shell" and not voice.script:
        return  # the check of commands has these
    yield from _argument_faults(context, voice)
    for lookup in voice.speech.lookups:
        name = lookup.name
        is_real = any(each.name == name for host in HOSTS.values() for each in host.variables)
        if re.search(rf"\b{re.escape(name)}=", hook_text) or (is_real and (lookup.optional or is_shared)):
            continue
        if unset := never_set(context, voice.hook, name):
            fields = {".".join(path) for each in voice.speech.reads for path in each.paths}
            if not (lookup.optional and unset.field in fields):
                yield Fault(lookup, "unset-variable", unset.message)


def _argument_faults(context: Context, voice: Voice) -> Iterator[Fault]:
    """For a script that takes the event from `$1` alone, and is given nothing there."""
    if voice.language != "shell" or voice.inside or voice.has_arguments or not voice.hook.event.on_tool:
        return
    if not _FROM_ARGUMENT.search(voice.text) or _MAY_READ_STDIN.search(voice.text):
        return
    node = next(first_arguments(parse_shell(voice.text)), None)
    if (
        node
        and "xargs" not in voice.hook.options["command"]
        and (unset := never_set(context, voice.hook, "1"))
    ):
        yield Fault(Fact(Place(node.start_point.row, source(node)), ()), "unset-variable", unset.message)


def _wrong(
    host: Host, event: Event, sent: set[str], tools: list[Tool], by_tool: bool, path: FieldPath
) -> tuple[FieldPath, FieldPath] | None:
    """The path as far as its first wrong key, and the path that was meant, if any."""
    if any(HOLE in key for key in path[:2]):
        return None
    if path[0] not in sent:
        return path[:1], _meant(host, event, tools, path[0])
    if (
        path[0] != _TOOL_INPUT
        or len(path) < 2
        or not tools
        or by_tool
        or not all(tool.subject for tool in tools)
    ):
        return None
    arguments = {name for tool in tools for name in tool.input.by_name}
    meant = next(
        (name for name, guesses in _ARGUMENT_GUESSES.items() if name in arguments and path[1] in guesses),
        None,
    )
    return (path[:2], (_TOOL_INPUT, meant)) if meant and path[1] not in arguments else None


def _meant(host: Host, event: Event, tools: list[Tool], name: str) -> FieldPath:
    fields = event.input_shape.by_name
    if meant := next(
        (field for field in fields if name in _GUESSES.get(field, ())), closest(name, fields, 0.85)
    ):
        return (meant,)
    likely = tools or [tool for tool in host.tools.values() if tool.subject]
    arguments = [each for tool in likely for each in tool.input.by_name]
    meant = closest(name, arguments, 0.9) if event.on_tool else None
    return (_TOOL_INPUT, meant) if meant else ()


def _fault(voice: Voice, read: Read, tools: list[Tool], wrong: FieldPath, meant: FieldPath) -> Fault:
    host, event = voice.hook.host, voice.hook.event
    owner = (
        f"The input of {listed(tool.name for tool in tools)}"
        if wrong[1:]
        else f"{host.title}'s {event.name} input"
    )
    old, new = (f".{'.'.join(path)}" for path in (wrong, meant))
    if not meant:
        advice = f"Its own fields are {listed((each.name for each in event.inputs), 'and')}."
    else:
        advice = f"Read {new if voice.language == 'shell' else ''.join(f'[{quoted(key)}]' for key in meant)}."
    message = f"{owner} has no field {quoted(wrong[-1])}, so this never finds a value. {advice}"
    mended, count = re.subn(rf"(?<![\w\])]){re.escape(old)}\b", new, read.place.source)
    mend = (
        Mend(f"Read {new}", ((read.place, mended),))
        if meant and count and voice.language == "shell"
        else None
    )
    return Fault(read, "unknown-input", message, mend)
