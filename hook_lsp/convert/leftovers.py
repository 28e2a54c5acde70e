"""Finds what a hook's command and scripts still assume of the old host. Scripts are never rewritten."""

import re
from collections.abc import Iterator

from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.config.sources import Source
from hook_lsp.convert.hooks import lacking_variables
from hook_lsp.model.counterparts import tool_counterpart
from hook_lsp.model.event import Event
from hook_lsp.model.files import Setting
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Outcome

_COMPOUND = re.compile(r"_|[a-z][A-Z]")
"""A key that is no English word, and so is not in a script by chance."""
_EXIT = re.compile(r"\bexit[ (]+(\d{1,3})\b")
_PRINTS = re.compile(r"echo|print|stderr|stdout|>&2|console\.|\bcat\b")


def leftovers(context: Context, hook: Hook, target: Source, event: Event) -> Iterator[str]:
    """Describes each assumption about the old host.

    `event` is the target's counterpart of the hook's event.
    """
    host, variables = target.host, lacking_variables(hook, target, event)
    if hook.host.setting(Setting.ENV) and not host.setting(Setting.ENV):
        variables |= {name: None for env in context.layers.values(Setting.ENV) for name in env}
    replaced = {each.name for each in hook.host.variables if each.holds == "project"}
    scripts = {script.path.name: script.text for script in context.scripts(hook)}
    for where, text in {"The command": hook.label, **scripts}.items():
        words = set(re.findall(r"\w+", text))
        for old, new in variables.items():
            if where not in scripts and old in replaced:
                continue
            if old in words and (new is None or (where in scripts and new not in words)):
                instead = f" It sets ${new}." if new else ""
                yield f"{where} reads ${old}, which {host.title} does not set.{instead}"
        problems = (
            *_tool_names(hook, host, event, text),
            *_inputs(hook, host, event, words),
            *_outputs(hook, host, event, words),
            *_exit_codes(hook, host, event, text),
        )
        yield from (f"{where} {problem}" for problem in problems)


def _tool_names(hook: Hook, host: Host, event: Event, text: str) -> Iterator[str]:
    if not (event.on_tool and hook.event.on_tool):
        return
    words = set(re.findall(r"(?<![.\w])\w+", text))  # `text.replace(…)` names no tool
    told = host.matcher_values(event)
    for old in hook.host.matcher_values(hook.event):
        same = tool_counterpart(old, hook.host, host) if hook.host.tool(old) else None
        new = next((each for each in host.names_of(same) if each in told), same) if same else None
        if new and old in words and new not in words:
            yield f"mentions {old}. In {host.title}, {event.matches} is {quoted(new)}."
    for word in sorted(words) if hook.host.mcp != host.mcp else ():
        if hook.host.mcp.split(word) and word not in hook.event.input_shape.by_name:
            yield f"mentions {word}. In {host.title}, such names are {host.mcp.name('SERVER', 'TOOL')}."


def _inputs(hook: Hook, host: Host, event: Event, words: set[str]) -> Iterator[str]:
    for field in hook.event.input_shape.fields if host.knows_all("inputs") else ():
        if field.name in words and _COMPOUND.search(field.name):
            same = event.roles.get(field.role or "")
            new = ".".join(same.path) if same else ""
            if field.name not in event.input_shape.by_name and new not in words:
                instead = f" It sends {new}." if new else ""
                yield f"reads {field.name}, which {host.title} does not send.{instead}"


def _outputs(hook: Hook, host: Host, event: Event, words: set[str]) -> Iterator[str]:
    read = {member.field.name for member in event.output_shape.members}
    printed = {member.field.name for member in hook.event.output_shape.members if member.field.role} & words
    ignored = sorted(filter(_COMPOUND.search, printed - read - hook.event.input_shape.by_name.keys()))
    if ignored:
        yield f"prints {listed(ignored, 'and')}, which {host.title} ignores on {event.name}."
    old, new = (
        [(member.path, word) for member, word in each.ways_to("block")] for each in (hook.event, event)
    )
    used, kept = ([x for x in ways if {*x[0], str(x[1]).lower()} <= words] for ways in (old, new))
    if used and new and not kept:
        was, now = (f'"{".".join(path)}": {quoted(word)}' for path, word in (used[0], new[0]))
        yield f"blocks with {was}, which blocks nothing in {host.title}. Print {now}."


def _exit_codes(hook: Hook, host: Host, event: Event, text: str) -> Iterator[str]:
    """Asks both hosts' exit rules about each exit code that the text spells out."""
    stderr = "A reason." if _PRINTS.search(text) else ""
    for code in sorted(set(map(int, _EXIT.findall(text)))) if hook.event.block and event.block else ():
        before, after = (
            each.read_outcome(fired, Outcome(code, "", stderr), fails_closed=False).refusal is not None
            for each, fired in ((hook.host, hook.event), (host, event))
        )
        if before and not after and not stderr:
            yield f"exits with {code} and may print no reason, without which {host.title} blocks nothing."
        elif before != after:
            blocker, other = (hook.host, host) if before else (host, hook.host)
            yield f"exits with {code}, which blocks in {blocker.title} and not in {other.title}."
