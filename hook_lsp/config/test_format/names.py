"""The events, tools and input keys that a test names, against its hosts' tables."""

from collections.abc import Iterator, Sequence

from hook_lsp.base.shapes import Mismatch, Shape
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.config import edits
from hook_lsp.config.test_format.inputs import Input, inputs_of
from hook_lsp.config.test_format.spelling import wrong_value
from hook_lsp.hosts.foreign import event_meant, tool_meant
from hook_lsp.hosts.guesses import ARGUMENTS, INPUTS
from hook_lsp.model.event import Role
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node, Span, Tree

UNKNOWN_NAME = "test-unknown-name"


def unknown_names(tree: Tree, test: Node, hosts: Sequence[Host]) -> Iterator[Finding]:
    """A name is known if one of the hosts has it, as a test may be meant for that one alone."""
    event, tool, given = map(test.get, ("event", "tool", "input"))
    if event and event.text:
        yield from _event(tree, event, hosts)
    elif tool and tool.text:
        yield from _tool(tree, tool, hosts)
    inputs = list(inputs_of(test, hosts))
    if given and inputs:
        yield from _keys(tree, given, inputs)
        members = (each.shape.by_role.get(Role.TOOL) for each in inputs)
        for node in {given.follow(each.path) for each in members if each}:
            yield from _tool(tree, node, [each.host for each in inputs]) if node.text else ()


def _event(tree: Tree, node: Node, hosts: Sequence[Host]) -> Iterator[Finding]:
    if not any(node.text in host.events for host in hosts):
        meant = closest(node.text, (name for host in hosts for name in host.events))
        meant = meant or next(filter(None, (event_meant(node.text, host) for host in hosts)), None)
        yield _unknown(
            node.span, f"{_lacks(hosts)} event", node.text, meant, _write(tree, node, meant), "error"
        )


def _tool(tree: Tree, node: Node, hosts: Sequence[Host]) -> Iterator[Finding]:
    name = node.text
    if any(host.tool(name) or host.mcp.split(name) or name in host.retired_tools for host in hosts):
        return
    if any(host.knows_all("tools") for host in hosts):
        meant = closest(name, (each for host in hosts for each in host.tools), 0.85)
        meant = meant or next(filter(None, (tool_meant(name, host) for host in hosts)), None)
        fixes = _write(tree, node, meant)
        yield _unknown(
            node.span, f"{_lacks(hosts)} tool", name, meant, fixes, "error" if meant else "warning"
        )


def _keys(tree: Tree, table: Node, inputs: Sequence[Input]) -> Iterator[Finding]:
    inputs = [each for each in inputs if each.shape.fields]
    for name, node in table.members().items():
        fields = [(each, each.shape.by_name[name]) for each in inputs if name in each.shape.by_name]
        if fields:
            inner = [Input(each.host, quoted(name), field.shape) for each, field in fields]
            if all(each.shape.kinds and node.kind not in each.shape.kinds for each in inner):
                yield wrong_value(tree, node, Mismatch((name,), inner[0].shape, node.data()))
            elif fields[0][1].role is Role.ARGUMENTS:
                yield from _keys(tree, node, inner)
            else:
                yield from _value(tree, node, inner)
        elif any(each.host.knows_all("inputs") for each in inputs):
            meant = next(filter(None, (_key_meant(each.shape, table, name) for each in inputs)), None)
            lacks, fixes = f"{inputs[0].owner} has no input", edits.rename(tree, node, meant)
            yield _unknown(node.name_span, lacks, name, meant, fixes, "error" if meant else "warning")


def _value(tree: Tree, node: Node, inputs: Sequence[Input]) -> Iterator[Finding]:
    choices = [choice for each in inputs for choice in each.shape.choices]
    if node.text and node.text not in choices and all(x.shape.choices and not x.shape.open for x in inputs):
        meant, lacks = closest(node.text, choices), f"{inputs[0].owner} has no value"
        fixes = _write(tree, node, meant)
        yield _unknown(node.span, lacks, node.text, meant, fixes, "error" if meant else "warning")


def _key_meant(shape: Shape, table: Node, name: str) -> str | None:
    absent = [each for each in shape.fields if not table.get(each.name)]
    guessed = (
        x.name for x in absent if x.role and name in (*INPUTS.get(x.role, ()), *ARGUMENTS.get(x.role, ()))
    )
    return closest(name, (each.name for each in absent), 0.85) or next(guessed, None)


def _lacks(hosts: Sequence[Host]) -> str:
    if len(hosts) > 2:
        return "No host in use has the"
    return f"{listed((each.title for each in hosts), 'and')} {'have' if hosts[1:] else 'has'} no"


def _write(tree: Tree, node: Node, meant: str | None) -> edits.Fixes:
    if meant is None:
        return ()
    return edits.replace(
        tree, node, meant, f"Write {quoted(meant)}", safe=edits.same_letters(node.text, meant)
    )


def _unknown(
    span: Span, lacks: str, name: str, meant: str | None, fixes: edits.Fixes, severity: Severity
) -> Finding:
    return Finding(span, UNKNOWN_NAME, severity, f"{lacks} {quoted(name)}.{did_you_mean(meant)}", fixes=fixes)
