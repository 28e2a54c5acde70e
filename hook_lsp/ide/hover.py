"""What the key or value under the cursor means to the host."""

import os

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import VARIABLE, listed
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.ide.describe import code, describe_event, describe_field, describe_tool, describe_value, some_of
from hook_lsp.ide.places import Place, place_of
from hook_lsp.ide.rule_places import answer_of, permission_field
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node, Span


@frozen
class Hover:
    span: Span
    markdown: str


def hover(file: HookFile, offset: int) -> Hover | None:
    root, host = file.document.tree.root, file.source.host
    if root is None:
        return None
    node = root.at(offset)
    on_key = node.key is not None and offset <= node.key.end
    if not (on_key or (node.kind not in ("object", "array") and node.start <= offset <= node.end)):
        return None
    place, span = place_of(file.document, node), node.name_span if on_key else node.span
    if answer := answer_of(file.document, node.parent):
        from hook_lsp.ide.rule_hover import describe_rule  # not needed to start

        text = describe_rule(file, answer, node.text) if node.text else None
        return Hover(span, text) if text else None
    if field := permission_field(file.document, node.parent, node.name):
        place = Place(field.shape, field, None, "setting")
    if place.role == "event" and place.event:
        return Hover(span, describe_event(host, place.event))
    if place.field is None:
        lost = next((each for each in file.findings if each.span == span), None)
        return Hover(span, f"{host.title} does not load {code(node.name or node.text)}.") if lost else None
    if place.role is Option.MATCHER and place.event and node.kind == "string":
        return Hover(span, _matcher(host, place.event, node.text))
    if on_key or node.kind != "string":
        return Hover(span, describe_field(place.field))
    hook = next((each for each in file.hooks if each.node.start <= offset <= each.node.end), None)
    return _in_command(hook, node, offset) or Hover(
        span, _value(host, place, node) or describe_field(place.field)
    )


def _value(host: Host, place: Place, node: Node) -> str | None:
    if doc := place.shape.choices.get(node.text):
        return describe_value(node.text, doc)
    return (
        _condition(host, place.event, node.text)
        if place.role is Option.CONDITION and place.event and node.text
        else None
    )


def _matcher(host: Host, event: Event, text: str) -> str:
    matcher, known = read_matcher(host, event, text), host.matcher_values(event)
    match matcher.kind:
        case "ignored":
            return f"{event.name} ignores the matcher: these hooks run every time."
        case "everything":
            return f"Selects every {event.name}, whatever its `{event.matches}`."
        case "invalid":
            return (
                f"Selects nothing. {host.regex.NAME} rejects it as a regular expression: "
                f"{code(matcher.error or '')}"
            )
        case "names":
            tools = [host.tool(name) if event.on_tool else None for name in matcher.names]
            lines = [
                f"- {code(name)}: {tool.doc if tool else known.get(name, 'not a built-in name.')}"
                for name, tool in zip(matcher.names, tools, strict=True)
            ]
            body = describe_tool(tools[0], event) if len(tools) == 1 and tools[0] else "\n".join(lines)
            return (
                f"Selects a `{event.matches}` that is exactly {listed(map(code, matcher.names))}.\n\n{body}"
            )
    opening = f"A {host.regex.NAME} regular expression, found anywhere in `{event.matches}`."
    try:
        selected = [code(name) for name in matcher.select(known)]
    except RunawayMatcher:
        return f"{opening} What it selects cannot be told within hook-lsp's limits."
    return (
        f"{opening} Of the built-in names it selects {some_of(selected) if selected else 'none'}."
        if known
        else opening
    )


def _condition(host: Host, event: Event, text: str) -> str:
    if not event.on_tool:
        return f"{event.name} is not about a tool call, so a hook with `if` never runs."
    rule = read_rule(text)
    tool, calls_of = host.tool(rule.tool), f"Runs the hook for calls of {code(rule.tool)}"
    if rule.content is None:
        return f"{calls_of}, and of no other tool."
    if not (tool and tool.subject):
        return f"Never matches: `if` compares nothing in the calls of {code(rule.tool)}."
    kind, field = tool.subject
    if kind == "command":
        return f"{calls_of} in which any command fits {code(rule.content)}, or whose commands cannot be told."
    syntax = "the gitignore pattern " if kind == "path" else ""
    return f"{calls_of} whose `{field}` fits {syntax}{code(rule.content)}."


def _in_command(hook: Hook | None, node: Node, offset: int) -> Hover | None:
    from hook_lsp.scripts.invocations import calls, path_variables  # not needed to start

    if hook is None:
        return None
    variables = {each.name: each for each in hook.host.variables_for(hook.event.name, hook.source.scope)}
    for found in VARIABLE.finditer(node.text):
        span, name = node.part(*found.span()), found[1] or found[2]
        if span.start <= offset < span.end and name in variables:
            value = path_variables(hook).get(name)
            return Hover(
                span, f"**{name}**: {variables[name].doc}" + (f"\n\nHere: {code(value)}" if value else "")
            )
    for call in calls(hook):
        if call.path and call.span.start <= offset < call.span.end:
            state = "" if os.path.exists(call.path) else ", which does not exist"
            return Hover(call.span, f"Runs {code(str(call.path))}{state}.")
    return None
