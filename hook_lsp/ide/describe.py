"""The Markdown of hover and of completion items."""

import re
from collections.abc import Iterable

from hook_lsp.base.shapes import Field
from hook_lsp.base.text import listed, printable, shorten
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool
from hook_lsp.syntax.json.edits import inline


def code(text: str) -> str:
    """Text from a file as a code span, which nothing in it can end."""
    text = printable(shorten(text, 200))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def describe_field(field: Field) -> str:
    parts = [f"**{field.name}**: {field.shape.expected}{', required' if field.required else ''}", field.doc]
    if field.default is not None:
        parts.append(f"Default: `{inline(field.default)}`")
    if field.shape.choices:
        parts.append("\n".join(f"- `{value}`: {doc}" for value, doc in field.shape.choices.items()))
    return "\n\n".join(parts)


def describe_event(host: Host, event: Event) -> str:
    parts = [f"**{event.name}** in {host.title}", event.doc, _blocking(event)]
    if matched := event.matched:
        values = f": {listed(map(code, matched.shape.choices))}" if matched.shape.choices else ""
        parts.append(f"**Matcher:** compared with `{matched.name}`{values}.")
    else:
        parts.append("**Matcher:** ignored.")
    common = ", ".join(code(each.name) for each in event.common_inputs if each.required)
    parts += [f"**Input** on stdin, besides {common}:", _bullets(event.inputs)]
    if event.plain_stdout == "context":
        parts.append("**Plain stdout** goes to the model.")
    if event.outputs:
        parts += [
            f'**Output** in `hookSpecificOutput`, beside `"hookEventName": "{event.name}"`:',
            _bullets(event.outputs),
        ]
    else:
        parts.append("**Output:** it has no fields of its own.")
    if event.hosted:
        limit = (
            "these hooks only observe"
            if event.hosted == "observes"
            else "their context does not reach the model"
        )
        parts.append(f"On {host.title} models, {limit}.")
    return "\n\n".join(parts)


def describe_tool(tool: Tool) -> str:
    arguments = f"\n\n`tool_input`:\n\n{_bullets(tool.input.fields)}" if tool.input.fields else ""
    return f"**{tool.name}**: {tool.doc}{arguments}"


def _blocking(event: Event) -> str:
    if event.block is None:
        fate = "shown to the person" if event.shows_stderr else "dropped"
        return f"**Cannot block.** The stderr of an exit 2 is {fate}."
    ways = [
        way
        for way, works in (
            ("any failure", event.block.by_any_failure),
            ("exit 2", event.block.by_exit),
            ('`"decision": "block"`', any(len(member.path) == 1 for member, _ in event.ways_to("block"))),
            ('`"permissionDecision": "deny"`', event.has_output("permissionDecision")),
            ('`"behavior": "deny"`, and not with exit 2', event.has_output("decision")),
        )
        if works
    ]
    power = "Feedback only" if event.block.after_the_fact else "Can block"
    return f"**{power}**, with {listed(ways)}. {event.block.effect}"


def _bullets(fields: Iterable[Field]) -> str:
    def bullet(field: Field) -> str:
        values = (
            f" One of {listed(map(code, field.shape.choices))}."
            if field.shape.choices and not field.shape.open
            else ""
        )
        return f"- `{field.name}`: {field.doc}{values}"

    return "\n".join(map(bullet, fields))
