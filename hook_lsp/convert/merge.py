"""What an import does to the target's text. Nothing here writes a file."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks import check
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options, options_for
from hook_lsp.config.hooks import Group, Hook, HookFile
from hook_lsp.config.loader import load
from hook_lsp.convert.hooks import Translated, as_it_is, stale_names, translate
from hook_lsp.convert.matchers import NoCounterpart, exact_names
from hook_lsp.matching.matchers import RunawayMatcher
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import Edit

_MEND = "Mend that first: nothing was imported."


@dataclass
class Merge:
    file: HookFile
    """The target as it will be."""
    added: int = 0
    present: int = 0
    left: list[str] = field(default_factory=list)
    """The hooks that stay behind, each with the reason."""
    notes: list[str] = field(default_factory=list)
    """How the others differ from what they were."""


def merge(source: HookFile, target: HookFile) -> Merge:
    for file in (source, target):
        if file.dropped:
            raise InputError(f"{file.dropped} {_MEND}")
    result, context = Merge(target), Context(source, Options())
    result.left = [f"{lost.document.place(lost.node.start)}: {lost.reason}" for lost in source.lost]
    if reason := context.layers.switched_off(source):
        result.left += [f"{hook.place}: It is switched off. {reason}" for hook in source.hooks]
        return result
    groups = _new_groups(context, target, result)
    text = target.document.tree.text
    for event in dict.fromkeys(group.event.name for group in groups):
        text = _append(target, text, event, [new for old, new in groups.items() if old.event.name == event])
    result.file = load(target.source, text)
    if len(result.file.hooks) != len(target.hooks) + result.added or result.file.dropped:
        raise InputError(f"{target.source.host.title} would not load the result: nothing was imported.")
    places = result.file.document.place
    result.notes += [
        f"{places(each.span.start)}: {each.message} [{each.code}]"
        for each in _new_findings(source, target, result.file)
    ]
    return result


def _new_groups(context: Context, target: HookFile, result: Merge) -> dict[Group, Json]:
    there = [as_it_is(hook) for hook in target.hooks]
    # An earlier import in the other direction may have spelt a hook otherwise than this one would.
    returned = []
    for hook in target.hooks:
        with suppress(NoCounterpart):
            returned.append(translate(hook, context.file.source))
    groups: dict[Group, Json] = {}
    for hook in context.file.hooks:
        try:
            new = translate(hook, target.source)
        except NoCounterpart as reason:
            result.left.append(f"{hook.place}: {reason}")
            continue
        if same := _same(new, there):
            result.present += 1
            notes = _differences(new, same)
        elif _same(as_it_is(hook), returned):
            result.present += 1
            notes = []
        else:
            result.added += 1
            there.append(new)
            groups.setdefault(hook.group, _empty_group(hook, new))["hooks"].append(new.handler)
            notes = [*new.notes, *stale_names(context, hook, target.source)]
        result.notes += [f"{hook.place}: {note}" for note in notes]
    return groups


def _empty_group(hook: Hook, new: Translated) -> Json:
    group: Json = hook.group.node.data() | {"hooks": []}
    return group | {"matcher": new.matcher.text} if "matcher" in group else group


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
        if each.name in kind.identity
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


def _append(target: HookFile, text: str, event: str, groups: list[Json]) -> str:
    node = parse_json(text).root
    for key, kind in (("hooks", "object"), (event, "array")):
        node = node.get(key) if node else None
        if node and node.kind not in (kind, "null"):
            raise InputError(f"{target.source.path}: {quoted(key)} is not an {kind}. {_MEND}")
    if node is None:
        return edits.assign(text, ("hooks", event), groups)
    if not node.children:
        return edits.apply(text, [edits.replace(text, node, groups)])
    additions = [edits.append(text, node, group) for group in groups]
    return edits.apply(text, [Edit(additions[0].span, "".join(each.text for each in additions))])


def _new_findings(source: HookFile, before: HookFile, after: HookFile) -> list[Finding]:
    """What the imported hooks get wrong in their new host, less the small things that they did before."""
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
