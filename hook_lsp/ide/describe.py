"""The Markdown of hover and of completion items."""

import re
from collections.abc import Iterable, Sequence

from hook_lsp.base.shapes import Field
from hook_lsp.base.text import listed, printable, shorten
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Tool
from hook_lsp.model.verdict import Outcome
from hook_lsp.syntax.json.edits import inline

_MAX_LISTED = 12


def code(text: str) -> str:
    """Text from a file as a code span, which nothing in it can end."""
    text = printable(shorten(text, 200))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def inert(sentence: str) -> str:
    """A sentence that may quote a file, with nothing in it read as markup or a link."""
    return re.sub(r"[\\`*_\[\]<>&~@]|[.:](?=\S)", r"\\\g<0>", printable(sentence))


def some_of(names: Sequence[str]) -> str:
    """A list of the first few names, and the number of the others."""
    more = [f"{len(names) - _MAX_LISTED} more"] if len(names) > _MAX_LISTED else []
    return listed([*names[:_MAX_LISTED], *more], "and")


def describe_value(value: str, doc: str) -> str:
    return f"{code(value)}: {doc}"


def describe_field(field: Field) -> str:
    parts = [f"**{field.name}**: {field.shape.expected}{', required' if field.required else ''}", field.doc]
    if field.default is not None and not field.required:  # a required input's only fills in samples
        parts.append(f"Default: `{inline(field.default)}`")
    if field.shape.choices:
        parts.append("\n".join(f"- `{value}`: {doc}" for value, doc in field.shape.choices.items()))
    return "\n\n".join(parts)


def describe_event(host: Host, event: Event) -> str:
    parts = [f"**{event.name}** in {host.title}", event.doc, _blocking(host, event)]
    if event.fixed_subject:
        parts.append(f"**Matcher:** compared with the word `{event.fixed_subject}`.")
    elif matched := event.matched:
        values = f": {listed(map(code, matched.shape.choices))}" if matched.shape.choices else ""
        parts.append(f"**Matcher:** compared with `{matched.name}`{values}.")
    else:
        parts.append(f"**Matcher:** {'ignored' if host.knows_all('matchers') else 'undocumented'}.")
    common = ", ".join(code(each.name) for each in event.common_inputs if each.required)
    parts += [f"**Input** on stdin, besides {common}:", _bullets(event.inputs)]
    if event.plain_stdout == "context":
        parts.append("**Plain stdout** goes to the model.")
    elif event.plain_stdout is None and event.outputs_for(Effect.CONTEXT):
        parts.append("**Plain stdout** does not reach the model.")
    parts += _outputs(event)
    if event.hosted:
        limit = (
            "these hooks only observe"
            if event.hosted == "observes"
            else "their context does not reach the model"
        )
        parts.append(f"On {host.title} models, {limit}.")
    return "\n\n".join([*parts, *filter(None, [host.caveat])])


def describe_tool(tool: Tool, event: Event) -> str:
    """Describes a tool and its arguments. `event` must be about a tool call."""
    key = event.roles[Role.ARGUMENTS].field.name
    arguments = f"\n\n`{key}`:\n\n{_bullets(tool.input.fields)}" if tool.input.fields else ""
    return f"**{tool.name}**: {tool.doc}{arguments}"


def _outputs(event: Event) -> list[str]:
    if not event.outputs:
        return ["**Output:** it has no fields of its own."]
    members = event.output_shape.members
    path = next((each.path[:-1] for each in members if each.field is event.outputs[0]), ())
    tag = next((each.field for each in members if each.field.role is Effect.EVENT), None)
    where = f" in `{'.'.join(path)}`" if path else ""
    beside = f', beside `"{tag.name}": "{event.name}"`' if tag and tag.required else ""
    return [f"**Output**{where}{beside}:", _bullets(event.outputs)]


def _blocking(host: Host, event: Event) -> str:
    if event.block is None:
        fate = "shown to the user" if event.shows_stderr else "dropped"
        return f"**Cannot block.** The stderr of an exit 2 is {fate}."
    ways = ["any failure"] if event.block.by_any_failure else []
    ways += [_blocking_exit(host, event)] if event.block.by_exit else []
    ways += [f'`"{member.field.name}": {inline(word)}`' for member, word in event.ways_to("block")]
    power = "Feedback only" if event.block.after_the_fact else "Can block"
    caveat = "" if event.block.by_exit else ", and not with exit 2"
    return f"**{power}**, with {listed(ways)}{caveat}. {event.block.effect}"


def _blocking_exit(host: Host, event: Event) -> str:
    """Asks the host's exit rule which exit codes block, and whether they need a reason."""

    def blocks(exit_code: int, stderr: str) -> bool:
        return (
            host.read_outcome(event, Outcome(exit_code, "", stderr), fails_closed=False).refusal is not None
        )

    codes = "exit 2 or above" if blocks(3, "No.") else "exit 2"
    return codes if blocks(2, "") else f"{codes} plus a reason in plain text (a silent exit blocks nothing)"


def _bullets(fields: Iterable[Field]) -> str:
    def bullet(field: Field) -> str:
        values = (
            f" One of {listed(map(code, field.shape.choices))}."
            if field.shape.choices and not field.shape.open
            else ""
        )
        return f"- `{field.name}`: {field.doc}{values}"

    return "\n".join(map(bullet, fields))
