"""Translates one hook into another host's terms."""

import re
from collections.abc import Iterator
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layouts import MATCHER, in_time_units
from hook_lsp.config.sources import Source
from hook_lsp.convert import commands
from hook_lsp.convert.matchers import MatcherTranslation, NoCounterpart, translate_condition
from hook_lsp.matching.matchers import Matcher, read_matcher
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.handler import Command, Option
from hook_lsp.model.host import Host

_LABELS = (Option.STATUS, Option.NAME)
"""Both options are shown while the hook runs, so one can stand for the other."""


@frozen
class Translated:
    matcher: Matcher
    handler: Json
    notes: tuple[str, ...] = ()
    """How the hook differs from what it was."""


def as_it_is(hook: Hook) -> Translated:
    handler = hook.node.data() | hook.handler.written | {"type": hook.type.name}
    if hook.node is hook.group.node:
        handler.pop(MATCHER, None)
    return Translated(read_matcher(hook.host, hook.event, hook.group.matcher), handler)


def translate(hook: Hook, target: Source) -> list[Translated]:
    """Gives one hook for each matcher that the target needs, or raises `NoCounterpart`."""
    host, event = target.host, _event(hook, target.host)
    if hook.type.name not in event.handler_types:
        raise NoCounterpart(f"{host.title} runs no {quoted(hook.type.name)} handlers on {event.name}.")
    if hook.type.asks_model and not (hook.event.block or event.block):
        raise NoCounterpart(f"On {event.name}, a {quoted(hook.type.name)} handler would decide nothing.")
    matcher = MatcherTranslation(_matcher(hook, host), host, event)
    texts, handler = matcher.texts(), _HandlerTranslation(hook, target, event)
    data = handler.data()
    notes = (*matcher.notes, *handler.notes, *_event_notes(hook, host, event))
    return [Translated(read_matcher(host, event, text), data, notes) for text in texts]


def lacking_variables(hook: Hook, target: Source, event: Event) -> dict[str, str | None]:
    """Maps each variable that only the old host sets to the new host's for the same value, if any."""
    given = target.host.variables_for(event.name, target.scope)
    return {
        old.name: next((new.name for new in given if new.holds == old.holds), None)
        for old in hook.host.variables_for(hook.event.name, hook.source.scope)
        if all(new.name != old.name for new in given)
    }


def _matcher(hook: Hook, host: Host) -> Matcher:
    """A hook on an event for one tool becomes a hook on the general event, for that tool."""
    own, kind = as_it_is(hook).matcher, hook.event.accompanies
    if not (kind and (general := hook.host.event_of(kind))):
        return own
    if hook.event.matches and own.kind != "everything":
        raise NoCounterpart(f"{host.title} cannot select a call by its {hook.event.matches}.")
    if hook.event.fixed_subject and own.text:
        MatcherTranslation(own, host, hook.event).texts()  # raises if it selects nothing
    return read_matcher(hook.host, general, hook.event.tool_matcher)


def _event(hook: Hook, host: Host) -> Event:
    event = event_counterpart(hook.event, host)
    if event is None:
        raise NoCounterpart(f"{host.title} never fires {hook.event.name}.")
    if hook.event.kind in event.also_fires_for:
        raise NoCounterpart(
            f"{host.title} has no {hook.event.name}, and {event.name} would run it too often."
        )
    # Of an event's spellings, the one whose input the hook's scripts are likeliest to understand.
    spellings = [event, *(each for each in host.events.values() if each.spelling_of == event.name)]
    keys = hook.event.input_shape.by_name.keys()
    return max(spellings, key=lambda each: len(keys & each.input_shape.by_name.keys()))


def _event_notes(hook: Hook, host: Host, event: Event) -> Iterator[str]:
    old = hook.event
    if old.block and not event.block and not hook.is_async:
        yield f"In {host.title}, a {event.name} hook cannot block."
    if event.block and event.block.by_any_failure and not (hook.fails_closed or hook.is_async):
        yield f"In {host.title}, a {event.name} hook that fails blocks the action."
    if old.plain_stdout == "context" and event.plain_stdout != "context":
        yield f"In {host.title}, plain stdout of a {event.name} hook does not reach the model."
    compacts_otherwise = old.kind is EventKind.BEFORE_COMPACT and old.name != event.name
    if compacts_otherwise or set(event.also_fires_for) - set(old.also_fires_for):
        yield f"In {host.title}, {event.name} {event.doc[0].lower()}{event.doc[1:]}"
    for kind in set(old.also_fires_for) - set(event.also_fires_for):
        other = host.event_of(kind)
        instead = f" {other.name} fires then." if other else ""
        yield f"In {host.title}, {event.name} does not fire for a {kind.replace('_', ' ')}.{instead}"


class _HandlerTranslation:
    def __init__(self, hook: Hook, target: Source, event: Event) -> None:
        self._hook, self._target, self._host, self._event = hook, target, target.host, event
        self._type = target.host.handler_types[hook.type.name]
        self._values: dict[str, Any] = {
            field.role: hook.handler.written[field.name]
            for field in reversed(hook.type.fields)
            if field.role and field.name in hook.handler.written
        }
        """The handler's values by `Option`. The steps below change them."""
        self.notes: list[str] = []

    def data(self) -> Json:
        self._condition()
        self._background()
        self._once()
        self._timeout()
        self._label()
        self._on_failure()
        if self._hook.command:
            self._command(self._hook.command)
        return self._written()

    def _has(self, option: Option) -> bool:
        return option in self._type.by_option

    def _key(self, option: Option) -> str:
        return quoted(self._hook.type.by_option[option].name)

    def _condition(self) -> None:
        hook = self._hook
        if hook.condition and not self._has(Option.CONDITION):
            key = self._key(Option.CONDITION)
            raise NoCounterpart(f"{self._host.title} has no {key}, so it would run for other calls too.")
        if hook.condition:
            self._values[Option.CONDITION] = translate_condition(hook.condition, hook.host, self._host)

    def _background(self) -> None:
        if self._hook.is_async and not self._has(Option.ASYNC):
            raise NoCounterpart(f"{self._host.title} runs no hooks in the background, so it could block.")
        if self._hook.is_async:
            self._values[Option.ASYNC] = True

    def _once(self) -> None:
        hook, honoured = self._hook, self._target.scope in self._host.once_scopes
        if hook.is_once and not honoured:
            key = self._key(Option.ONCE)
            self.notes.append(f"{self._host.title} is not known to honour {key}, so it may run every time.")
        elif hook.handler.once and not hook.is_once and honoured:
            del self._values[Option.ONCE]
            self.notes.append(f"{self._key(Option.ONCE)} did nothing in {hook.host.title}, and is left out.")

    def _timeout(self) -> None:
        hook, limit = self._hook, self._event.max_timeout or self._hook.timeout
        if hook.timeout > limit:
            self.notes.append(f"{self._host.title} stops it after {limit:g} s.")
        if hook.handler.timeout is None:
            if hook.timeout > self._host.default_timeout(self._event, self._type):
                self._values[Option.TIMEOUT] = in_time_units(self._host, min(hook.timeout, limit))
        else:
            self._values[Option.TIMEOUT] = in_time_units(self._host, hook.handler.timeout)

    def _label(self) -> None:
        for old, new in (_LABELS, _LABELS[::-1]):
            if old in self._values and not self._has(old) and self._has(new):
                self._values.setdefault(new, self._values.pop(old))

    def _on_failure(self) -> None:
        if self._event.block and self._event.block.by_any_failure and not self._has(Option.ON_FAILURE):
            self._values.pop(Option.ON_FAILURE, None)
        elif Option.ON_FAILURE in self._values and (field := self._type.by_option.get(Option.ON_FAILURE)):
            word = "block" if self._hook.handler.blocks_on_failure else "continue"
            old = self._hook.type.by_option[Option.ON_FAILURE]
            if field.shape.choices.keys() != old.shape.choices.keys():
                self._values[Option.ON_FAILURE] = field.word_for(word)

    def _shell(self, command: Command) -> None:
        """A host has PowerShell under a key of its own, behind a switch, or not at all."""
        host, values = self._host, self._values
        if command.powershell and command.args is None:
            values.pop(Option.POWERSHELL, None)
            if not (self._has(Option.SHELL) or self._has(Option.POWERSHELL)):
                key = self._key(Option.SHELL if Option.SHELL in values else Option.POWERSHELL)
                raise NoCounterpart(f"{host.title} has no {key}, so {host.shell} would run it.")
            values[Option.SHELL] = "powershell"
        if not self._has(Option.SHELL):
            values.pop(Option.SHELL, None)

    def _command(self, command: Command) -> None:
        old, host, values, line = self._hook.host, self._host, self._values, command.line
        self._shell(command)
        moves = bool(command.folder) and not self._has(Option.FOLDER)
        keeps_args = self._has(Option.ARGS) and old.fills_arguments and host.fills_arguments and not moves
        if command.args is not None and not keeps_args:
            line = commands.shell_line([line, *values.pop(Option.ARGS)], old)
        elif command.in_posix_shell and old is not host:
            line = commands.quote_pasted(line, old)
        fills_env = old.setting_text("$A", {"A": ""}) != "$A"
        keeps_env = self._has(Option.ENV) and not any("$" in each for each in command.env.values())
        if not keeps_env and values.pop(Option.ENV, None):
            if odd := [name for name in command.env if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)]:
                raise NoCounterpart(f"A shell cannot export {quoted(odd[0])}.")
            line = commands.with_exports(line, command.env, fills=fills_env)
        if moves:
            values.pop(Option.FOLDER, None)
            line = commands.in_folder(line, command.folder, old)
        elif command.folder:
            values[Option.FOLDER] = command.folder
        lacking = lacking_variables(self._hook, self._target, self._event)
        renames = {name: new for name, new in lacking.items() if new}
        line = commands.rename_variables(line, renames)
        if old.project_variable and not host.project_variable and not command.powershell:
            line = commands.from_repository(line, [x.name for x in old.variables if x.holds == "project"])
        line = line if old is host else commands.brace_pasted(line, host)
        is_apart = command.powershell and command.args is None and not self._has(Option.SHELL)
        values.pop(Option.COMMAND if is_apart else "", None)
        values[Option.POWERSHELL if is_apart else Option.COMMAND] = line
        if Option.ARGS in values:
            values[Option.ARGS] = [commands.rename_variables(each, renames) for each in values[Option.ARGS]]
        if host.setting_text(line, {}) != old.setting_text(line, {}):
            filler = host if host.setting_text(line, {}) != line else old
            self.notes.append(
                f"{filler.title} fills in ${{NAME:-default}} as it loads, not as the hook runs."
            )

    def _written(self) -> Json:
        """Keeps the order of the keys. Those that neither host reads are someone's notes, and stay."""
        hook, new_fields = self._hook, self._type.by_option
        old_fields, new_names = {f.name: f for f in hook.type.fields}, {f.name for f in self._type.fields}
        data, lacking = {}, []
        for name, value in as_it_is(hook).handler.items():
            field = old_fields.get(name)
            if field is None and name in new_names:
                self.notes.append(f"{quoted(name)} did nothing in {hook.host.title}, and is left out.")
            elif field is None or (field.role is None and name in new_names):
                data[name] = value
            elif field.role in new_fields and field.role in self._values:
                data[new_fields[field.role].name] = self._values[field.role]
            elif (field.role is None or field.role in self._values) and value != field.default:
                lacking.append(quoted(name))
        if lacking:
            self.notes.append(f"{self._host.title} has no {listed(lacking)}.")
        blocks_anyway = self._event.block and self._event.block.by_any_failure
        is_kept = self._has(Option.ON_FAILURE) and Option.ON_FAILURE in self._values
        if hook.fails_closed and not (is_kept or blocks_anyway):
            self.notes.append("If the hook crashes or times out there, the action goes ahead.")
        return data | {
            new_fields[role].name: each for role, each in self._values.items() if role in new_fields
        }
