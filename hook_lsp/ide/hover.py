"""What the key or value under the cursor means to the host."""

import os
import re

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import VARIABLE, listed
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layouts import event_at
from hook_lsp.config.misspelt import as_intended
from hook_lsp.ide.describe import code, describe_event, describe_field, describe_tool, describe_value, some_of
from hook_lsp.ide.places import Place, place_of
from hook_lsp.ide.rule_places import answer_of, permission_field
from hook_lsp.matching.matchers import Matcher, RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node, Span, Tree


@frozen
class Hover:
    span: Span
    markdown: str


def hover(file: HookFile, offset: int) -> Hover | None:
    root, host = file.document.tree.root, file.source.host
    if root is None:
        return None
    found = _in_toml(file.document.tree, root, offset) if file.source.format == "toml" else _at(root, offset)
    if found is None:
        return None
    node, span = found
    place, on_key = place_of(file.document, node), span != node.span
    if answer := answer_of(file.document, node.parent):
        from hook_lsp.ide.rule_hover import describe_rule  # not needed to start

        text = describe_rule(file, answer, node.text) if node.text else None
        return Hover(span, text) if text else None
    if field := permission_field(file.document, node.parent, node.name):
        place = Place(field.shape, field, None, "setting")
    if place.role == "event" and place.event:
        text = describe_event(host, place.event)
        if node.name and not event_at(file.source, node.name):
            text = f"{host.title} does not load {code(node.name)}. You probably mean:\n\n{text}"
        return Hover(span, text)
    if place.field is None:
        lost = next((each for each in file.findings if each.span == span), None)
        return Hover(span, f"{host.title} does not load {code(node.name or node.text)}.") if lost else None
    if place.role is Option.MATCHER and place.event and node.kind == "string":
        return Hover(span, _matcher(host, place.event, node.text))
    if on_key or node.kind != "string":
        return Hover(span, describe_field(place.field))
    hook = next(
        (each for each in as_intended(file).hooks if each.node.start <= offset <= each.node.end), None
    )
    return _in_command(hook, node, offset) or Hover(
        span, _value(host, place, node) or describe_field(place.field)
    )


def _at(holder: Node, offset: int) -> tuple[Node, Span] | None:
    """The node whose key or scalar is under the cursor, and that text."""
    node = holder.at(offset)
    if node.key is not None and node.key.start <= offset <= node.key.end:
        return node, node.key.span
    is_on_scalar = node.kind not in ("object", "array") and node.start <= offset <= node.end
    return (node, node.span) if is_on_scalar else None


def _in_toml(tree: Tree, root: Node, offset: int) -> tuple[Node, Span] | None:
    """A table may be written in several parts, with others between them, and each heading repeats keys."""
    from hook_lsp.syntax.toml.parser import has_heading, heading

    for table in reversed([each for each in root.walk() if has_heading(tree.text, each)]):
        keys = re.compile(r"[\w-]+").finditer(tree.text, *heading(tree.text, table))
        path = table.path()
        ends = [index + 1 for index, step in enumerate(path) if isinstance(step, str)]
        for key, end in zip(keys, ends, strict=False):
            if key.start() <= offset <= key.end():
                return root.follow(path[:end]), Span(*key.span())
    return next(filter(None, (_at(each, offset) for each in root.walk())), None)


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
        case "ignored" if not host.knows_all("matchers"):
            return (
                f"What a matcher does on {event.name} is undocumented. hook-lsp runs these hooks every time."
            )
        case "regex" if event.fixed_subject:
            outcome = (
                "matches, so the hook always runs"
                if _selects(matcher)
                else "does not match, so the hook never runs"
            )
            return f"Compared with the word {code(event.fixed_subject)}. It {outcome}."
        case "ignored":
            return f"{event.name} ignores the matcher: these hooks run every time."
        case "everything":
            return f"Selects every {event.name}" + (
                f", whatever its `{event.matches}`." if event.matches else "."
            )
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
    where = "which must match all of" if matcher.is_whole else "found anywhere in"
    opening = f"A {host.regex.NAME} regular expression, {where} `{event.matches}`."
    try:
        selected = [code(name) for name in matcher.select(known)]
    except RunawayMatcher:
        return f"{opening} What it selects cannot be determined within hook-lsp's limits."
    return (
        f"{opening} Of the built-in names it selects {some_of(selected) if selected else 'none'}."
        if known
        else opening
    )


def _selects(matcher: Matcher) -> bool:
    try:
        return matcher.selects(matcher.event.fixed_subject or "")
    except RunawayMatcher:
        return False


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
        return f"{calls_of} in which any command matches {code(rule.content)}, or that cannot be parsed."
    syntax = "the gitignore pattern " if kind == "path" else ""
    return f"{calls_of} whose `{field}` matches {syntax}{code(rule.content)}."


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
