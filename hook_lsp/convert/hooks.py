"""One hook in another host's terms."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.config.sources import Source
from hook_lsp.convert.matchers import MatcherTranslation, NoCounterpart, counterpart, translate_condition
from hook_lsp.matching.matchers import Matcher, read_matcher
from hook_lsp.model.event import Event
from hook_lsp.model.files import Setting


@dataclass(frozen=True)
class Translated:
    matcher: Matcher
    handler: Json
    notes: tuple[str, ...] = ()
    """What is not as it was."""


def as_it_is(hook: Hook) -> Translated:
    return Translated(read_matcher(hook.host, hook.event, hook.group.matcher), hook.node.data())


def translate(hook: Hook, target: Source) -> Translated:
    """Raises `NoCounterpart` for a hook that would never run there."""
    host = target.host
    event = host.events.get(hook.event.name)
    if event is None:
        raise NoCounterpart(f"{host.title} never fires {hook.event.name}.")
    if hook.type.name not in event.handler_types:
        raise NoCounterpart(f"{host.title} runs no {quoted(hook.type.name)} handlers on {event.name}.")
    matcher = MatcherTranslation(as_it_is(hook).matcher, host, event)
    text, handler = matcher.text(), hook.node.data()
    if hook.condition:
        handler["if"] = translate_condition(hook.condition, hook.host, host)
    renames = {old: new for old, new in _lacking_variables(hook, target).items() if new}
    if "command" in hook.options:
        handler["command"] = _rename(handler["command"], renames)
    if "args" in hook.options:
        handler["args"] = [_rename(each, renames) for each in handler["args"]]
    notes = [*matcher.notes, *_adapt_fields(hook, handler, target, event)]
    if hook.event.block and not event.block and not hook.is_async:
        notes.append(f"In {host.title}, a {event.name} hook cannot block.")
    return Translated(read_matcher(host, event, text), handler, tuple(notes))


def stale_names(context: Context, hook: Hook, target: Source) -> Iterator[str]:
    """Names of the old host's that remain. A script is never rewritten: the old host still runs it."""
    title, variables = target.host.title, _lacking_variables(hook, target)
    if hook.host.has_setting("env") and not target.host.has_setting("env"):
        variables |= {name: None for env in context.layers.values(Setting.ENV) for name in env}
    tools = {
        name: counterpart(name, hook.host, target.host) for name in hook.host.tools if hook.event.on_tool
    }
    scripts = {script.path.name: script.text for script in context.scripts(hook)}
    for where, text in {"The command": hook.label, **scripts}.items():
        words = set(re.findall(r"\w+", text))
        for old, new in variables.items():
            if old in words and (new is None or (where in scripts and new not in words)):
                yield f"{where} reads ${old}, which {title} does not set." + (
                    f" It sets ${new}." if new else ""
                )
        for old, new in tools.items():
            if new and old in words and new not in words:
                yield f"{where} mentions {old}. In {title}, tool_name is {quoted(new)}."


def _lacking_variables(hook: Hook, target: Source) -> dict[str, str | None]:
    """Those that only the old host sets, each with the one that holds the same in the new."""
    given = target.host.variables_for(hook.event.name, target.scope)
    return {
        old.name: next((new.name for new in given if new.holds == old.holds), None)
        for old in hook.host.variables_for(hook.event.name, hook.source.scope)
        if all(new.name != old.name for new in given)
    }


def _rename(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _adapt_fields(hook: Hook, handler: Json, target: Source, event: Event) -> list[str]:
    """Changes `handler` in place. Keys that neither host reads are someone's notes, and stay."""
    host, notes = target.host, []
    handler_type = host.handler_types[hook.type.name]
    if lacking := [name for name in hook.options if all(each.name != name for each in handler_type.fields)]:
        for name in lacking:
            del handler[name]
        notes.append(f"{host.title} has no {listed(map(quoted, lacking))}.")
    if hook.is_async:
        handler["async"] = True
    honours_once = target.scope in host.once_scopes
    if hook.is_once and not honours_once:
        notes.append(f'{host.title} is not known to honour "once", so it may run every time.')
    elif handler.get("once") and not hook.is_once and honours_once:
        del handler["once"]
        notes.append(f'"once" did nothing in {hook.host.title}, and is left out.')
    if hook.timeout > (event.max_timeout or hook.timeout):
        notes.append(f"{host.title} stops it after {event.max_timeout:g} s.")
    if "timeout" not in handler and hook.timeout > host.default_timeout(event, handler_type):
        handler["timeout"] = min(hook.timeout, event.max_timeout or hook.timeout)
    return notes
