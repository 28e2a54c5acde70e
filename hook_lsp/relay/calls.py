"""One host's tool call as the calls that another host's hooks know."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.calls import mcp_names
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import tool_counterpart, translate_call
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, FileEdit, Tool, ToolKind

Call = tuple[str, Json]

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def call_for(run: Host, caller: Host, tool: Tool | None, given: Payload, matchers: Sequence[str]) -> Call:
    """`matchers` are those of the run host's hooks."""
    arguments = given.arguments
    if tool is None:
        names = mcp_names(given) or next(_named_by_matchers(given.tool, caller, run, matchers), None)
        return (
            (run.mcp.name(*names), arguments) if names else translate_call(given.tool, arguments, caller, run)
        )
    if not caller.knows_all("inputs"):
        arguments = _with_path(tool, arguments)
    if (edit := _edit_without_tool(tool, arguments, run)) and (call := edit_call(run, edit)):
        return call[0], arguments | call[1]
    is_named = any(tool.name in each for each in matchers)
    if not (is_named or tool_counterpart(tool.name, caller, run)) and (call := _like(run, tool, arguments)):
        return call[0], arguments | call[1]
    return _with_address(
        run, translate_call(tool.name, arguments, caller, run), tool.get(arguments, Argument.URL)
    )


def addresses(run: Host, tool: Tool, arguments: Json) -> list[str]:
    """Those in the prompt of a fetch, if the run host's guards look for an address in a field of its own."""
    fetch, prompt = run.tool_of(ToolKind.WEB_FETCH), tool.get(arguments, Argument.PROMPT)
    if tool.kind is not ToolKind.WEB_FETCH or tool.key(Argument.URL) or not isinstance(prompt, str):
        return []
    return list(dict.fromkeys(_ADDRESS.findall(prompt))) if fetch and fetch.key(Argument.URL) else []


def edit_call(run: Host, edit: FileEdit) -> Call | None:
    tool = run.tool_of(edit.kind) or run.tool_of(ToolKind.WRITE)
    return (tool.name, tool.arguments({Argument.CONTENT: edit.new_text} | edit.values)) if tool else None


def with_full_path(run: Host, call: Call, folder: Path) -> Call:
    """A guard that compares absolute paths would let a relative one through."""
    name, arguments = call
    key = tool.key(Argument.PATH) if (tool := run.tool(name)) else None
    if key and isinstance(path := arguments.get(key), str) and (".." in path or not Path(path).is_absolute()):
        return name, arguments | {key: str(tool_path(path, folder))}
    return call


def _like(run: Host, tool: Tool, arguments: Json) -> Call | None:
    """The run host's call that does the same as one of a tool that it lacks, such as a second shell."""
    command, path = (tool.get(arguments, role) for role in (Argument.COMMAND, Argument.PATH))
    if isinstance(command, str) and (shell := run.tool_of(ToolKind.SHELL)):
        return shell.name, shell.arguments({Argument.COMMAND: command})
    if not isinstance(path, str):
        return None
    if tool.access == "edit":
        return edit_call(run, FileEdit("change", path, "", str(tool.get(arguments, Argument.NEW_TEXT) or "")))
    reader = run.tool_of(ToolKind.READ) if tool.access == "read" else None
    return (reader.name, reader.arguments({Argument.PATH: path})) if reader else None


def _with_address(run: Host, call: Call, url: object) -> Call:
    """A fetch that has no field for the address has it in its prompt."""
    name, arguments = call
    if not (isinstance(url, str) and (tool := run.tool(name))) or tool.key(Argument.URL):
        return call
    prompt = f"{url} {tool.get(arguments, Argument.PROMPT) or ''}".rstrip()
    return name, arguments | tool.arguments({Argument.PROMPT: prompt})


def _named_by_matchers(
    name: str, caller: Host, run: Host, matchers: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The server and the tool, spelt as a matcher has them. The longest server's name comes first.

    A caller may change the characters of a server's name, join it ambiguously, or leave it out.
    """
    if not (run.mcp.prefix and run.mcp.separator):
        return
    pattern = rf"{re.escape(run.mcp.prefix)}([\w-]+?){re.escape(run.mcp.separator)}([\w-]*)"
    found = {each for matcher in matchers for each in re.findall(pattern, matcher)}
    for server, tool in sorted(found, key=lambda each: (-len(each[0]), each)):
        if caller.mcp.name(server, tool) == name:
            yield server, tool
        elif caller.mcp.separator and name.startswith(start := caller.mcp.name(server, "")):
            yield server, name.removeprefix(start)


def _with_path(tool: Tool, arguments: Json) -> Json:
    """Where the key of a tool's path is only assumed, any host's key for one will do."""
    if (key := tool.key(Argument.PATH)) is None or key in arguments:
        return arguments
    keys = (each.key(Argument.PATH) for host in HOSTS.values() for each in host.tools.values())
    return next((arguments | {key: arguments[each]} for each in keys if each in arguments), arguments)


def _edit_without_tool(tool: Tool, arguments: Json, run: Host) -> FileEdit | None:
    """A deletion, or a change by a caller that has one tool for writing and changing."""
    if tool.access != "edit" or not isinstance(path := tool.get(arguments, Argument.PATH), str):
        return None
    if tool.kind is None:
        return None if run.tool(tool.name) else FileEdit("delete", path)
    old, new = (tool.get(arguments, role) for role in (Argument.OLD_TEXT, Argument.NEW_TEXT))
    is_change = tool.kind is ToolKind.WRITE and isinstance(old, str) and isinstance(new, str)
    return FileEdit("change", path, old, new) if is_change else None
