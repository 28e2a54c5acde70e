"""The keys or values that the host tables allow in a slot, each with its Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hook_lsp.base.shapes import Field, Shape
from hook_lsp.base.text import listed
from hook_lsp.checks.behaviour.tools import any_other_tool, selected_names
from hook_lsp.config.hooks import Hook
from hook_lsp.ide.describe import code, describe_field, describe_value, some_of
from hook_lsp.ide.scripts.slots import Slot
from hook_lsp.model.event import Event, Role
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Tool


class _Owned(NamedTuple):
    """A field, and the tool whose input or result has it, if the event does not have it for every tool."""

    field: Field
    tool: Tool | None = None


def names_for(hooks: Sequence[Hook], slot: Slot) -> dict[str, str]:
    """The union over the hooks, in the order of the tables."""
    owners: dict[str, dict[str, list[tuple[Hook, Tool | None]]]] = {}
    for hook in hooks:
        for name, doc, tool in _names(hook, slot):
            owners.setdefault(name, {}).setdefault(doc, []).append((hook, tool))
    return {
        name: "\n\n---\n\n".join(doc + _scope(hooks, each) for doc, each in docs.items())
        for name, docs in owners.items()
    }


def is_known(hooks: Sequence[Hook], word: str) -> bool:
    """Whether the word is a key or a value anywhere, which is far cheaper to tell than its slot."""
    for hook in hooks:
        shapes = [hook.event.input_shape, hook.event.output_shape]
        shapes += [shape for tool in _tools(hook) for shape in (tool.input, tool.output)]
        if word in (hook.event.name, *selected_names(hook)) or any(_has(each, word) for each in shapes):
            return True
    return False


def _has(shape: Shape, word: str) -> bool:
    return (
        word in shape.choices
        or any(each.name == word or _has(each.shape, word) for each in shape.fields)
        or any(_has(each, word) for each in (shape.items, *shape.variants.values()) if each)
    )


def _names(hook: Hook, slot: Slot) -> Iterator[tuple[str, str, Tool | None]]:
    root = hook.event.output_shape if slot.is_output else hook.event.input_shape
    found = [_Owned(Field("", root, ""))]
    for key in slot.path:
        found = [each for outer in found for each in _inside(hook, outer, {}) if each.field.name == key]
    for owned in found:
        if slot.is_key:
            for field, tool in _inside(hook, owned, slot.siblings):
                yield field.name, describe_field(field), tool
        else:
            for value, doc in _values(hook, owned.field).items():
                yield value, describe_value(value, doc), owned.tool


def _inside(hook: Hook, outer: _Owned, siblings: Mapping[str, str]) -> list[_Owned]:
    field = outer.field
    if field.role is Role.ARGUMENTS or field.role is Effect.INPUT:
        return [_Owned(each, tool) for tool in _tools(hook) for each in tool.input.fields]
    if field.role is Role.RESULT or field.role is Effect.RESULT:
        return [_Owned(each, tool) for tool in _tools(hook) for each in tool.output.fields]
    shape = field.shape.items if field.shape.items and "array" in field.shape.kinds else field.shape
    shape = shape.variant(siblings.get(shape.tag or ""))
    fields = [each for variant in (shape, *shape.variants.values()) for each in variant.fields]
    return [_Owned(each, outer.tool) for each in fields if _has_effect(hook.event, each, fields)]


def _has_effect(event: Event, field: Field, beside: Sequence[Field]) -> bool:
    """False for an output that is valid on this event, and that the host does nothing with."""
    if field.role is Effect.DECISION:
        return any(term != "none" for term in field.terms.values())
    if field.role is Effect.REASON:
        decisions = [each for each in beside if each.role is Effect.DECISION]
        return not decisions or any(_has_effect(event, each, beside) for each in decisions)
    if field.role is Effect.STOP_REASON:
        return Effect.CONTINUE not in event.ignores
    if isinstance(field.role, Effect):
        return field.role not in event.ignores
    return [each.role for each in field.shape.fields] != [Effect.EVENT]


def _values(hook: Hook, field: Field) -> Mapping[str, str]:
    if field.role is Role.EVENT or field.role is Effect.EVENT:
        return {hook.event.name: hook.event.doc}
    if field.role is Role.TOOL and hook.event.on_tool:
        tools = {name: hook.host.tool(name) for name in selected_names(hook)}
        tools.pop(any_other_tool(hook.host), None)
        return {name: tool.doc if tool else "The matcher names it." for name, tool in tools.items()}
    if field.role is Effect.DECISION:  # a plain yes is worth writing even where it changes nothing
        return {
            word: doc
            for word, doc in field.shape.choices.items()
            if word == "allow" or field.terms.get(word, "none") != "none"
        }
    return field.shape.choices


def _tools(hook: Hook) -> list[Tool]:
    return [tool for name in selected_names(hook) if (tool := hook.host.tool(name))]


def _scope(hooks: Sequence[Hook], owners: Sequence[tuple[Hook, Tool | None]]) -> str:
    """A paragraph that names the tools, events and hosts that have a name, unless all of them do."""
    tools = dict.fromkeys(code(tool.name) for _, tool in owners if tool)
    events = dict.fromkeys(hook.event.name for hook, _ in owners)
    hosts = dict.fromkeys(hook.host.title for hook, _ in owners)
    parts = [f"for {some_of(list(tools))}"] if tools else []
    if any(hook.event.name not in events for hook in hooks):
        parts.append(f"on {listed(events, 'and')}")
    if any(hook.host.title not in hosts for hook in hooks):
        parts.append(f"in {listed(hosts, 'and')}")
    scope = " ".join(parts)
    return f"\n\n{scope[0].upper()}{scope[1:]}." if scope else ""
