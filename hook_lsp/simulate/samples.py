"""Builds a plausible event, for the user who fires one by hand."""

from collections.abc import Mapping
from pathlib import Path

from hook_lsp.base.shapes import Field
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.simulate.examples import matching_arguments, matching_subject

_USUAL_TOOLS = {Argument.COMMAND: ToolKind.SHELL, Argument.PATH: ToolKind.WRITE}
_URL = "https://example.com/"
_ELICITATION = {"message": "The agent is waiting for you", "url": _URL}
"""The keys are MCP's own, and hosts pass them on."""


def sample_input(host: Host, event: Event, project: Path, given: Json) -> Json:
    """Adds to `given` an example of each missing field that a hook is likely to read."""
    examples: dict[str | None, object] = {
        Role.TOOL: _usual_tool(host, Argument.COMMAND).name,
        Role.FILE: str(project / "example.txt"),
        Role.PROMPT: "Hello",
        Role.MESSAGE: "The agent is waiting for you",
        Role.LAST_MESSAGE: "Done.",
        Role.HEADING: host.title,
        Role.MODEL: "example-model",
        Role.DURATION: 10,
        Role.ERROR: "An example of an error.",
        Role.SUGGESTIONS: [],
        Role.OLD_CWD: str(project),
        Role.NEW_CWD: str(project),
    }
    values = {f.name: examples.get(f.role) if f.role else _ELICITATION.get(f.name) for f in event.inputs}
    values |= companion_input(host, event, project, {})
    sample = Payload(event, {name: value for name, value in values.items() if value is not None} | given)
    if event.on_tool and not _has_arguments(event, given):
        sample = sample.but({Role.ARGUMENTS: _sample_arguments(host.tool(sample.tool), project)})
    return sample.data


def sample_for(hook: Hook, project: Path, given: Json) -> Json:
    """Builds a sample that the hook's matcher and condition select, unless `given` says otherwise."""
    event, subject = hook.event, matching_subject(hook, project)
    sample = Payload(event, sample_input(hook.host, event, project, subject | given))
    if event.on_tool and not _has_arguments(event, given) and sample.tool == Payload(event, subject).tool:
        sample = sample.but({Role.ARGUMENTS: sample.arguments | matching_arguments(hook, project)})
    return sample.data


def companion_input(host: Host, event: Event, project: Path, values: Mapping[Argument, str]) -> Json:
    """For an event that accompanies another: its own fields for a call with these values, or a sample one."""
    if not (event.accompanies and (general := host.event_of(event.accompanies))):
        return {}
    tools = read_matcher(host, general, event.tool_matcher).select(
        [*host.tools, host.mcp.name("server", "tool")]
    )
    call = with_arguments(host, Payload.of(general, {Role.TOOL: tools[0]}), project, values)
    return next(each.data for each in host.companions(call) if each.event is event)


def with_arguments(host: Host, given: Payload, project: Path, values: Mapping[Argument, str]) -> Payload:
    """Puts a command or a path into a tool call. Without a tool, the first value chooses one."""
    if given.get(Role.TOOL) is None:
        given = given.but({Role.TOOL: _usual_tool(host, next(iter(values))).name})
    tool = host.tool(given.tool)
    if tool and tool.kind is ToolKind.PATCH and Argument.PATH in values:
        return given.but({Role.ARGUMENTS: given.arguments | tool.arguments(values)})
    arguments = {_key(host, tool, role): value for role, value in values.items()}
    return given.but({Role.ARGUMENTS: _sample_arguments(tool, project) | given.arguments | arguments})


def _key(host: Host, tool: Tool | None, role: Argument) -> str:
    """A tool without such a field, as an MCP tool is, gets the key that the host's own tools use."""
    if tool and role is Argument.PATH and tool.access == "read" and not tool.key(role):
        return tool.key(Argument.FOLDER) or _key(host, None, role)
    return (tool and tool.key(role)) or _usual_tool(host, role).key(role) or role


def _usual_tool(host: Host, role: Argument) -> Tool:
    tool = host.tool_of(_USUAL_TOOLS[role])
    assert tool
    return tool


def _has_arguments(event: Event, given: Json) -> bool:
    return event.roles[Role.ARGUMENTS].field.name in given


def _sample_arguments(tool: Tool | None, project: Path) -> Json:
    if tool is None:
        return {}
    examples: dict[str | None, object] = {
        Argument.COMMAND: "echo hello",
        Argument.PATH: str(project / f"example.{'ipynb' if tool.kind is ToolKind.NOTEBOOK_EDIT else 'txt'}"),
        Argument.FOLDER: str(project),
        Argument.PROMPT: "Hello",
        Argument.URL: _URL,
    }
    if tool.kind is ToolKind.PATCH:
        return tool.arguments({Argument.PATH: "example.txt", Argument.CONTENT: "example"})
    return {each.name: examples.get(each.role, _blank(each)) for each in tool.input.fields if each.required}


def _blank(field: Field) -> object:
    return [] if "array" in field.shape.kinds else 1 if field.shape.kinds == ("number",) else "example"
