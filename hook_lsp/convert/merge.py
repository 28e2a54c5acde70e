"""Merges imported hooks into the target file's text. Nothing here writes a file."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks import check
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options, options_for
from hook_lsp.config.additions import add_entries
from hook_lsp.config.hooks import Group, Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.layouts import MATCHER, entries_for
from hook_lsp.config.loader import load
from hook_lsp.convert.dead import is_fatal, why_dead
from hook_lsp.convert.hooks import Translated, as_it_is, translate
from hook_lsp.convert.leftovers import leftovers
from hook_lsp.convert.matchers import NoCounterpart, exact_names
from hook_lsp.matching.matchers import Matcher, RunawayMatcher
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Span

_TUNING = (Option.NAME, Option.STATUS, Option.TIMEOUT, Option.ONCE, Option.ASYNC, Option.ON_FAILURE)
"""A hook that differs only in these options counts as present. Added again, it might run twice."""
Excuse = Callable[[Hook], str | None]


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
    shared: list[Hook] = field(default_factory=list)
    """Those of the present hooks that the new host runs from the old one's file."""
    dead: list[str] = field(default_factory=list)
    """Why hooks would not do their job on the new host."""
    unread: list[str] = field(default_factory=list)
    """The hooks for which that could not be told."""


@dataclass
class _Entry:
    """What one of the old groups becomes."""

    hooks: list[Hook] = field(default_factory=list)
    handlers: list[Json] = field(default_factory=list)


def merge(sources: Sequence[HookFile], target: HookFile, skip_reason: Excuse = lambda _hook: None) -> Merge:
    """`skip_reason` gives the reason for a hook that the caller does not want imported."""
    for file in (*sources, target):
        if file.dropped:
            raise InputError(f"{file.dropped} Fix that first: nothing was imported.")
    result = Merge(target)
    for source in sources:
        _merge_file(Context(source, Options()), result, skip_reason)
    return result


def _merge_file(context: Context, result: Merge, skip_reason: Excuse) -> None:
    source, target = context.file, result.file
    result.left += [f"{lost.document.place(lost.node.start)}: {lost.reason}" for lost in source.lost]
    if reason := context.layers.switched_off(source):
        result.left += [f"{hook.place}: It is switched off. {reason}" for hook in source.hooks]
        return
    layers = Context(target, Options()).layers
    shared = _run_in_place(context, layers, result)
    entries = _new_entries(context, [x for x in source.hooks if x not in shared], layers, result, skip_reason)
    result.file = _with_entries(target, entries)
    # An event's new hooks stand at the end of its list, in the order of the entries.
    pairs: list[tuple[Hook, Hook]] = []
    for event in dict.fromkeys(matcher.event for _, matcher in entries):
        old = [
            hook for (_, matcher), each in entries.items() if matcher.event is event for hook in each.hooks
        ]
        pairs += zip(
            old, [each for each in result.file.hooks if each.event is event][-len(old) :], strict=True
        )
    _judge(context, result.file, pairs, _new_findings(source, target, result.file), result)


def _with_entries(target: HookFile, entries: dict[tuple[Group, Matcher], _Entry]) -> HookFile:
    by_event: dict[str, list[Json]] = {}
    for (group, matcher), entry in entries.items():
        selectors = _selectors(group, matcher.host, matcher.text)
        by_event.setdefault(matcher.event.name, []).extend(
            entries_for(matcher.host, entry.handlers, selectors)
        )
    text = target.document.tree.text
    for event, new in by_event.items():
        text = add_entries(target.source, text, event, new)
    file = load(target.source, text) if entries else target
    if file.dropped or len(file.hooks) != len(target.hooks) + sum(
        len(each.hooks) for each in entries.values()
    ):
        why = next((each.message for each in file.findings if each.disables), "")
        raise InputError(f"{target.source.host.title} would not load the result: nothing was imported. {why}")
    return file


def _run_in_place(context: Context, layers: Layers, result: Merge) -> list[Hook]:
    """The hooks that the new host loads from the old one's file. A copy of those would run twice."""
    source = context.file
    same = next((each for each in layers.files if each.source.path == source.source.path), None)
    if same is None:
        return []
    if same.dropped:
        result.notes.append(
            f"{layers.host.title} drops {source.source.path} today. Once that is fixed, it runs those hooks "
            f"and their copies too. {same.dropped}"
        )
        return []
    theirs = {hook.node.start: hook for hook in same.hooks}
    pairs = [(hook, theirs[hook.node.start]) for hook in source.hooks if hook.node.start in theirs]
    known = {(each.code, each.span) for each in _findings(source)}
    serious = [each for each in _findings(same) if each.severity in ("error", "warning")]
    new = [
        x for x in serious if (x.code, x.span) not in known and any(_is_about(x.span, h) for _, h in pairs)
    ]
    _judge(context, same, pairs, new, result)
    result.unread += [
        f"{old.place}: Whether {layers.host.title} translates the MCP name in its matcher is undocumented."
        for old, _ in pairs
        if same.source.dialect and old.event.on_tool and old.host.mcp.prefix in old.group.matcher
    ]
    result.present += len(pairs)
    result.shared += [hook for hook, _ in pairs]
    return [hook for hook, _ in pairs]


def _judge(
    context: Context, file: HookFile, pairs: list[tuple[Hook, Hook]], findings: list[Finding], result: Merge
) -> None:
    """Checks each hook's scripts as the new host would run them. `pairs` have the old hook and the new."""
    after, unexplained = Context(file, Options()), list(findings)
    unchecked = check(file, options_for(file.source.path)).unchecked if pairs else ()
    for old in dict.fromkeys(hook for hook, _ in pairs):
        new = [each for hook, each in pairs if hook is old]
        fatal = [each for each in findings if is_fatal(each) and any(_is_about(each.span, x) for x in new)]
        unexplained = [each for each in unexplained if each not in fatal]
        reasons = [f"{each.message} [{each.code}]" for each in fatal] or why_dead(context, old, after, new)
        result.dead += [f"{old.place}: {each}" for each in dict.fromkeys(reasons)]
        result.unread += [
            f"{old.place}: {each.reason}"
            for each in unchecked
            if old.command and _is_about(each.span, new[0])
        ]
    result.notes += [f"{file.document.place(x.span.start)}: {x.message} [{x.code}]" for x in unexplained]


def _is_about(span: Span, hook: Hook) -> bool:
    nodes = filter(None, (hook.node, hook.group.matcher_node))
    return any(each.start <= span.start < each.end for each in nodes)


def _new_entries(
    context: Context, hooks: list[Hook], layers: Layers, result: Merge, skip_reason: Excuse
) -> dict[tuple[Group, Matcher], _Entry]:
    """Gives what to add, by the old group and the new matcher."""
    target = result.file
    # A teammate has none of the user's own files, so only those of the target's scope count.
    files = [each for each in layers.files if each.source.scope is target.source.scope and not each.dropped]
    running = [hook for file in files if file.source.path != context.file.source.path for hook in file.hooks]
    there = [as_it_is(hook) for hook in running]
    # An earlier import in the other direction may have spelt a hook otherwise than this one would.
    returned = []
    for hook in running:
        with suppress(NoCounterpart):
            returned += translate(hook, context.file.source)
    entries: dict[tuple[Group, Matcher], _Entry] = {}
    for hook in hooks:
        try:
            if reason := context.layers.disabled(hook):
                raise NoCounterpart(f"It is switched off. {reason}")
            if reason := skip_reason(hook):
                raise NoCounterpart(reason)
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
                entry = entries.setdefault((hook.group, new.matcher), _Entry())
                entry.hooks.append(hook)
                entry.handlers.append(new.handler)
                notes += [*new.notes, *leftovers(context, hook, target.source, new.matcher.event)]
                if hook.group.is_sequential and not _has_sequences(target.source.host):
                    notes.append(
                        f"{target.source.host.title} runs an event's hooks all at once, not in order."
                    )
        result.notes += [f"{hook.place}: {note}" for note in dict.fromkeys(notes)]
    return entries


def _has_sequences(host: Host) -> bool:
    return host.runs_in_sequence or any(each.role is Option.SEQUENTIAL for each in host.group_fields)


def _selectors(group: Group, host: Host, matcher: str) -> Json:
    """Gives the new group's own keys. A key that only one of the two hosts reads is left out."""
    old, new = ({each.name for each in h.group_fields} for h in (group.document.source.host, host))
    members = group.node.members() if group.handler_list else {}
    kept = {
        name: node.data()
        for name, node in members.items()
        if node is not group.handler_list and name not in old ^ new
    }
    if host.layout != "grouped":  # one such host refuses an empty matcher
        return {MATCHER: matcher} if matcher else {}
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
        if (each.name in kind.identity or each.role is Option.COMMAND) and each.role not in _TUNING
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


def _findings(file: HookFile) -> list[Finding]:
    return check(file, options_for(file.source.path)).findings


def _new_findings(source: HookFile, before: HookFile, after: HookFile) -> list[Finding]:
    """Gives the findings that the import adds, without the hints that the source file had too."""
    familiar = {each.code for each in _findings(source)}
    old = Counter((each.code, each.message) for each in _findings(before))
    new = []
    for finding in _findings(after):
        old[finding.code, finding.message] -= 1
        matters = finding.severity in ("error", "warning") or finding.code not in familiar
        if matters and old[finding.code, finding.message] < 0:
            new.append(finding)
    return new
