"""What the tables of a test's hosts say about its `input`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hook_lsp.base.shapes import Shape, record
from hook_lsp.config.test_format.keys import subjects
from hook_lsp.model.event import Role
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node


class Input(NamedTuple):
    host: Host
    owner: str
    """The name of the event or the tool."""
    shape: Shape


def inputs_of(test: Node, hosts: Iterable[Host]) -> Iterator[Input]:
    """One for each of the hosts that has the test's event or tool."""
    for kind, node in subjects(test)[:1]:
        for host in hosts:
            if kind == "tool" and (tool := host.tool(node.text)):
                yield Input(host, tool.name, tool.input)
            elif kind == "event" and (event := host.events.get(node.text)):
                yield Input(host, event.name, _with_arguments(host, event.input_shape, test.get("input")))


def _with_arguments(host: Host, shape: Shape, given: Node | None) -> Shape:
    """Once an event's input names a tool, its arguments have that tool's shape."""
    member = shape.by_role.get(Role.TOOL)
    tool = host.tool(given.follow(member.path).text) if given and member else None
    if tool is None:
        return shape
    return record(
        *(each.but(shape=tool.input) if each.role is Role.ARGUMENTS else each for each in shape.fields)
    )
