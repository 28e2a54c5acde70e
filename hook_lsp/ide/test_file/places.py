"""What may stand at a place in a test file, and how each word there is described."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook_lsp.base.shapes import Field, Shape
from hook_lsp.config.discovery import nearest_project
from hook_lsp.config.settings_sources import hosts_in_use
from hook_lsp.config.test_format.inputs import inputs_of
from hook_lsp.config.test_format.keys import FILE, TEST, named_hosts
from hook_lsp.hosts import DEFAULT_HOST, HOSTS
from hook_lsp.ide.describe import describe_event, describe_tool, describe_value
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node

EVERY_HOST = tuple(dict.fromkeys((DEFAULT_HOST, *HOSTS.values())))


def likely_hosts(path: Path, root: Node) -> tuple[Host, ...]:
    project = nearest_project(path.parent)
    in_use = hosts_in_use(project)  # as the file's checks count them
    usable = tuple(each for each in EVERY_HOST if each in in_use)
    return (
        named_hosts(root) or tuple(each for each in usable if os.path.isdir(project / each.folder)) or usable
    )


def shapes_of(node: Node, hosts: Sequence[Host]) -> list[Shape]:
    """Below `input` there is one for each host that has the event or the tool."""
    if node.parent is None:
        return [FILE]
    outer, name = shapes_of(node.parent, hosts), node.name or ""
    if outer == [TEST] and name == "input":
        return [each.shape for each in inputs_of(node.parent, hosts)]
    inner = (each.by_name[name].shape if name in each.by_name else each.items for each in outer)
    return [each for each in inner if each]


def fields_in(table: Node, hosts: Sequence[Host]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for shape in shapes_of(table, hosts):
        fields |= {name: each for name, each in shape.by_name.items() if name not in fields}
    return fields


def values_at(node: Node, hosts: Sequence[Host]) -> Mapping[str, str]:
    """The known strings, each with its description as Markdown."""
    values: dict[str, str] = {}
    for value, doc in _values(node, hosts):
        values.setdefault(value, doc)
    return values


def _values(node: Node, hosts: Sequence[Host]) -> Iterator[tuple[str, str]]:
    field = fields_in(node.parent, hosts).get(node.name or "") if node.parent else None
    if field is TEST.by_name["event"]:
        yield from (
            (each.name, describe_event(host, each)) for host in hosts for each in host.events.values()
        )
    elif field and (field is TEST.by_name["tool"] or field.role is Role.TOOL):
        for host in hosts:
            if event := host.event_of(EventKind.BEFORE_TOOL):
                yield from ((each.name, describe_tool(each, event)) for each in host.tools.values())
    else:
        for shape in shapes_of(node, hosts):
            yield from ((value, describe_value(value, doc)) for value, doc in shape.choices.items())
