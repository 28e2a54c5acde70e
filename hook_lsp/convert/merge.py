"""Merges imported hooks into the target file's text. Nothing here writes a file."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks import check
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options, options_for
from hook_lsp.config.additions import add_entries
from hook_lsp.config.hooks import Group, HookFile
from hook_lsp.config.layouts import MATCHER, entries_for
from hook_lsp.config.loader import load
from hook_lsp.convert.hooks import Translated, as_it_is, translate
from hook_lsp.convert.leftovers import leftovers
from hook_lsp.convert.matchers import NoCounterpart, exact_names
from hook_lsp.matching.matchers import Matcher, RunawayMatcher
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host

_TUNING = (Option.NAME, Option.STATUS, Option.TIMEOUT, Option.ONCE, Option.ASYNC, Option.ON_FAILURE)
"""A hook that differs only in these options counts as present. Added again, it might run twice."""


@dataclass
class Merge:
    file: HookFile
    """The target as it will be."""
    added: int = 0
    present: int = 0
    left: list[str] = field(default_factory=list)
    """The hooks that stay behind, each with the reason."""
    notes: list[str] = field(default_factory=list)
    """How the imported hooks differ from their originals."""


def merge(source: HookFile, target: HookFile) -> Merge:
    for file in (source, target):
        if file.dropped:
            raise InputError(f"{file.dropped} Fix that first: nothing was imported.")
    result, context = Merge(target), Context(source, Options())
    result.left = [f"{lost.document.place(lost.node.start)}: {lost.reason}" for lost in source.lost]
    if reason := context.layers.switched_off(source):
        result.left += [f"{hook.place}: It is switched off. {reason}" for hook in source.hooks]
        return result
    entries: dict[str, list[Json]] = {}
    for (group, matcher), handlers in _new_handlers(context, target, result).items():
        selectors = _selectors(group, matcher.host, matcher.text)
        entries.setdefault(matcher.event.name, []).extend(entries_for(matcher.host, handlers, selectors))
    text = target.document.tree.text
    for event, new in entries.items():
        text = add_entries(target.source, text, event, new)
    result.file = load(target.source, text)
    if len(result.file.hooks) != len(target.hooks) + result.added or result.file.dropped:
        raise InputError(f"{target.source.host.title} would not load the result: nothing was imported.")
    places = result.file.document.place
    result.notes += [
        f"{places(each.span.start)}: {each.message} [{each.code}]"
        for each in _new_findings(source, target, result.file)
    ]
    return result


def _new_handlers(
    context: Context, target: HookFile, result: Merge
) -> dict[tuple[Group, Matcher], list[Json]]:
    """Gives the handlers to add, by their old group and their new matcher."""
    there = [as_it_is(hook) for hook in target.hooks]
    # An earlier import in the other direction may have spelt a hook otherwise than this one would.
    returned = []
    for hook in target.hooks:
        with suppress(NoCounterpart):
            returned += translate(hook, context.file.source)
    handlers: dict[tuple[Group, Matcher], list[Json]] = {}
    for hook in context.file.hooks:
        try:
            if reason := context.layers.disabled(hook):
                raise NoCounterpart(f"It is switched off. {reason}")
            translations = translate(hook, target.source)
        except NoCounterpart as error:
            result.left.append(f"{hook.place}: {error}")
            continue
        notes = []
        for new in translations:
            if same := _same(new, there):
                result.present += 1
                notes += _differences(new, same)
            elif _same(as_it_is(hook), returned):
                result.present += 1
            else:
                result.added += 1
                there.append(new)
                handlers.setdefault((hook.group, new.matcher), []).append(new.handler)
                notes += [*new.notes, *leftovers(context, hook, target.source, new.matcher.event)]
                if hook.group.is_sequential and not _has_sequences(target.source.host):
                    notes.append(
                        f"{target.source.host.title} runs an event's hooks all at once, not in order."
                    )
        result.notes += [f"{hook.place}: {note}" for note in dict.fromkeys(notes)]
    return handlers


def _has_sequences(host: Host) -> bool:
    return any(each.role is Option.SEQUENTIAL for each in host.group_fields)


def _selectors(group: Group, host: Host, matcher: str) -> Json:
    """Gives the new group's own keys. A key that only one of the two hosts reads is left out."""
    old, new = ({each.name for each in h.group_fields} for h in (group.document.source.host, host))
    members = group.node.members() if group.handler_list else {}
    kept = {
        name: node.data()
        for name, node in members.items()
        if node is not group.handler_list and name not in old ^ new
    }
    return kept | {MATCHER: matcher} if matcher or group.matcher_node else kept


def _same(new: Translated, others: list[Translated]) -> Translated | None:
    """The hook that the host would run in place of `new`, on every call that `new` is for."""
    return next((each for each in others if _is_one_handler(new, each) and _covers(each, new)), None)


def _is_one_handler(one: Translated, other: Translated) -> bool:
    if one.matcher.event is not other.matcher.event or one.handler["type"] != other.handler["type"]:
        return False
    kind = one.matcher.host.handler_types[one.handler["type"]]
    return all(
        one.handler.get(each.name, each.default) == other.handler.get(each.name, each.default)
        for each in kind.fields
        if each.name in kind.identity and each.role not in _TUNING
    )


def _covers(wide: Translated, narrow: Translated) -> bool:
    if wide.matcher.kind in ("everything", "ignored") or wide.matcher.text == narrow.matcher.text:
        return True
    names = set(exact_names(narrow.matcher))
    try:
        return bool(names) and set(wide.matcher.select(names)) == names
    except RunawayMatcher:
        return False


def _differences(new: Translated, same: Translated) -> list[str]:
    fields = new.matcher.host.handler_types[new.handler["type"]].fields
    names = [
        quoted(each.name)
        for each in fields
        if new.handler.get(each.name, each.default) != same.handler.get(each.name, each.default)
    ]
    return [f"It is there already with another {listed(names, 'and')}, which stays."] if names else []


def _new_findings(source: HookFile, before: HookFile, after: HookFile) -> list[Finding]:
    """Gives the findings that the import adds, without the hints that the source file had too."""
    options = options_for(after.source.path)
    familiar = {each.code for each in check(source, options).findings}
    old = Counter((each.code, each.message) for each in check(before, options).findings)
    new = []
    for finding in check(after, options).findings:
        old[finding.code, finding.message] -= 1
        matters = finding.severity in ("error", "warning") or finding.code not in familiar
        if matters and old[finding.code, finding.message] < 0:
            new.append(finding)
    return new
