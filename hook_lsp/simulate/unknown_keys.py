"""Keys that the user has put into an event, and that its host never sends."""

from collections.abc import Iterator

from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Tool


def unknown_keys(host: Host, event: Event, given: Json) -> list[str]:
    """A warning for each, with the key that was likely meant."""
    payload = Payload(event, given)
    tool = host.tool(payload.tool) if event.on_tool else None
    return [*_of_event(host, event, given), *(_of_tool(tool, payload.arguments) if tool else ())]


def _of_event(host: Host, event: Event, given: Json) -> Iterator[str]:
    known = event.input_shape.by_name
    inner = {name for tool in host.tools.values() for name in tool.input.by_name} if event.on_tool else ()
    for key in (key for key in given if key not in known):
        hint = did_you_mean(closest(key, known, 0.65))
        if key in inner:
            hint = f" A tool's own fields go inside {quoted(event.roles[Role.ARGUMENTS].field.name)}."
        if hint or host.knows_all("inputs"):
            yield f"{event.name} has no input {quoted(key)}, so no real event would contain it.{hint}"


def _of_tool(tool: Tool, arguments: Json) -> Iterator[str]:
    """The tables leave out rare fields, so a key counts only if it seems to stand for another."""
    absent = [each for each in tool.input.fields if each.name not in arguments]
    needed = [each.name for each in absent if each.required]
    for key in (key for key in arguments if key not in tool.input.by_name):
        if meant := closest(key, [each.name for each in absent]) or closest(key, needed, 0.4):
            yield f"{tool.name} has no field {quoted(key)}.{did_you_mean(meant)}"
