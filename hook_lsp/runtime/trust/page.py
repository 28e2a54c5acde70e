"""All that a yes agrees to, as sections of items. Editors, prompts and `hook-lsp trust` show the same."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import unified_diff
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from hook_lsp.base.files import decode, path_of
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import counted, listed
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Location, Position, Range
from hook_lsp.runtime.history import locate
from hook_lsp.runtime.trust import copies
from hook_lsp.runtime.trust.assessment import Trust
from hook_lsp.runtime.trust.facts import (
    GRANTING,
    IN_ENTRY,
    NOTHING,
    PLUGINS,
    fact_json,
    hook_fact,
    script_in,
)
from hook_lsp.syntax.tree import Node

Sign = Literal["+", "-", "~"]
RelayOf = Callable[[Host, str, Json], str | None]
"""Says what the handler of an event does, if it is an entry of `hook-lsp connect`."""

_SECTIONS = _PERMISSIONS, _SETTINGS, _PLUGINS, _HOOKS, _SCRIPTS = (
    "Permissions",
    "Settings",
    "Plugins",
    "Hooks",
    "Scripts",
)
"""The most dangerous first: one allow rule lets through whatever a model thinks of."""
_MODE = "defaultMode"


@frozen
class TrustItem:
    sign: Sign
    """Added, removed or changed since the version that was trusted last."""
    text: str
    source: Location | None = None
    note: str | None = None
    diff: tuple[str, ...] = ()
    """The changed lines of a script, as hunks of a unified diff."""
    entries: tuple[str, ...] = ()
    """The relay entries that this one item stands for."""


@frozen
class TrustSection:
    title: str
    items: list[TrustItem]


@frozen
class TrustPage:
    title: str
    question: str
    """It names the host and the project."""
    sections: list[TrustSection]
    files: list[str]
    """The URIs of the files to read before agreeing."""


class _Found(NamedTuple):
    section: str
    item: TrustItem
    relay: str | None = None


def trust_page(trust: Trust, relay_of: RelayOf = lambda *_: None, encoding: str = "utf-16") -> TrustPage:
    found: list[_Found] = []
    for name in trust.differing:
        # Files can share a script, and a marketplace's file is agreed to for each entry and as a whole.
        shown = {each.item for each in found}
        found += [each for each in _differences(trust, name, relay_of, encoding) if each.item not in shown]
    by_title = {title: _folded([x for x in found if x.section == title]) for title in _SECTIONS}
    sections = [TrustSection(title, items) for title, items in by_title.items() if items]
    files = dict.fromkeys(each.item.source.uri for each in found if each.item.source)
    return TrustPage(*_question(trust), sections, list(files))


def page_lines(page: TrustPage, project: Path) -> Iterator[tuple[str, str]]:
    """The sections as plain text. Each line comes with its kind: a sign, `@`, `title` or `note`."""
    if not page.sections:
        yield "Rules that deny or ask, and nothing that runs.", "note"
    for section in page.sections:
        for heading, items in groupby(section.items, partial(_heading, section.title, project)):
            yield heading, "title"
            for item in items:
                text = item.text.replace("\n", "\n      ")  # or a part of a command could pass for an item
                yield f"{item.sign} {text}", item.sign
                if item.note:
                    yield f"    {item.note}", "note"
                yield from ((f"    {line}", line[0]) for line in item.diff)


def page_text(page: TrustPage, project: Path) -> str:
    return "\n".join([f"{page.title} {page.question}", *(line for line, _ in page_lines(page, project))])


def _heading(title: str, project: Path, item: TrustItem) -> str:
    path = path_of(item.source.uri) if item.source and title not in (_SCRIPTS, _PLUGINS) else None
    return f"{title} in {Path(os.path.relpath(path, project)).as_posix()}:" if path else f"{title}:"


def _question(trust: Trust) -> tuple[str, str]:
    if trust.script_edits:
        names = dict.fromkeys(found[0] for found in map(script_in, trust.script_edits) if found)
        what = Path(*names).name if len(names) == 1 else counted(len(names), "script")
        hosts = listed((each.title for each in (trust.host, *trust.other_hosts)), "and")
        return f"Trust the change to {what}?", f"The {hosts} hooks of {trust.project} run this code as you."
    subject = f"{trust.host.title} {trust.subject} of {trust.project}"
    if trust.has_changed:
        return "Trust these changes?", f"The {subject} have changed. Hooks run commands as you."
    return "Trust these hooks?", f"These are the {subject}. Hooks run commands as you."


def _differences(trust: Trust, name: str, relay_of: RelayOf, encoding: str) -> list[_Found]:
    before, after = trust.agreed.get(name, NOTHING), trust.now[name]
    old, new = Counter[str](before["facts"]), Counter[str](after["facts"])
    if (mode := after.get("mode")) and mode != before.get("mode"):
        new[f"{_MODE} {fact_json(mode)}"] = 1
    changes: list[tuple[Sign, str]] = [("-", fact) for fact in (old - new).elements()]
    changes += [("+", fact) for fact in (new - old).elements()]
    if name == PLUGINS:
        return [_Found(_PLUGINS, TrustItem(sign, x, _plugin_source(trust, x))) for sign, x in changes]
    file, start = trust.files.get(name), _start(trust.project / name.partition(IN_ENTRY)[0])
    if not changes:
        return [_Found(_HOOKS, TrustItem("~", f"the order of the entries in {name}", start))]
    nodes, found = _nodes(file) if file else {}, []
    for sign, fact in (each for each in changes if not script_in(each[1])):
        node = nodes.get(fact) or nodes.get(fact.partition(" ")[0]) if sign == "+" else None
        source = locate(file.document, node, encoding) if file and node else start
        try:
            found.append(_definition(trust.host, TrustItem(sign, fact, source), relay_of))
        except ValueError:  # a store that was edited by hand
            found.append(_Found(_SETTINGS, TrustItem(sign, fact, source)))
    gone, come = (dict(filter(None, map(script_in, each))) for each in (old - new, new - old))
    scripts = (_script(trust, path, gone.get(path), come.get(path)) for path in gone | come)
    return [*found, *(_Found(_SCRIPTS, each) for each in scripts)]


def _nodes(file: HookFile) -> dict[str, Node]:
    """Where each fact of a file stands, by the fact or else by its first word."""
    nodes = {hook_fact(each): each.node for each in file.hooks}
    if (root := file.document.tree.root) is None:
        return nodes
    nodes |= {name: root.follow(tuple(name.split("."))) for name in file.source.host.trusted_settings}
    nodes[_MODE] = root.follow(("permissions", _MODE))
    for name in GRANTING:
        nodes |= {f"{name} {fact_json(x.text)}": x for x in root.follow(("permissions", name)).children}
    return nodes


def _definition(host: Host, item: TrustItem, relay_of: RelayOf) -> _Found:
    """`item` has the fact as its text."""
    kind, _, value = item.text.partition(" ")
    if kind == "allow" and item.sign == "+" and read_rule(json.loads(value)).content is None:
        return _Found(_PERMISSIONS, replace(item, note="Every call of this tool is allowed with no prompt."))
    if kind in (*GRANTING, _MODE):
        return _Found(_PERMISSIONS, item)
    if kind not in host.events:
        return _Found(_SETTINGS, item)
    matcher, end = json.JSONDecoder().raw_decode(value) if value.startswith('"') else ("", 0)
    handler = json.loads(value[end:])
    key = command_key(host)
    when = f"{kind} {value[:end]}".strip()
    if not (isinstance(handler, dict) and isinstance(command := handler.get(key), str)):
        return _Found(_HOOKS, replace(item, text=f"{when}: {fact_json(handler)}"))
    others = {name: x for name, x in handler.items() if name != key and (name, x) != ("type", "command")}
    item = replace(item, text=f"{when}: {command}", note=f"with {fact_json(others)}" if others else None)
    return _Found(_HOOKS, item, None if matcher else relay_of(host, kind, handler))


def command_key(host: Host) -> str:
    return host.handler_types["command"].by_option[Option.COMMAND].name


def _folded(found: list[_Found]) -> list[TrustItem]:
    """The items of one section, the widest rules first, and then one item for each file's relay entries."""
    items = [each.item for each in found if not each.relay]
    if found and found[0].section == _PERMISSIONS:
        items.sort(key=_narrowness)
    relays: dict[tuple[Sign, str, str | None], list[TrustItem]] = {}
    for _, item, relay in found:
        if relay:
            relays.setdefault((item.sign, relay, item.source.uri if item.source else None), []).append(item)
    for (sign, relay, _), same in relays.items():
        first = min((x.source for x in same if x.source), key=lambda x: x.range.start.line, default=None)
        entries = tuple(f"{each.text} {each.note or ''}".strip() for each in same)
        items.append(TrustItem(sign, f"{relay}, on {counted(len(same), 'event')}", first, entries=entries))
    return items


def _narrowness(item: TrustItem) -> tuple[bool, bool, bool]:
    """Whole tools and the mode, then patterns, then single calls, and last what is removed."""
    return item.sign == "-", not (item.note or item.text.startswith(_MODE)), "*" not in item.text


def _script(trust: Trust, name: str, before: str | None, after: str | None) -> TrustItem:
    """`before` and `after` are digests."""
    path = trust.project / name
    if after is None:
        return TrustItem("-", name, _start(path), "It is gone, or no hook names it any more.")
    if before is None:
        return TrustItem("+", name, _start(path))
    old, new = copies.read_copy(before), trust.script_texts.get(after)
    if copies.may_hold_secrets(path):
        why = "It may hold secrets"
    elif new is None:
        why = f"It is not text of at most {copies.MAX_SCRIPT >> 10} KiB, or it has just changed again"
    elif old is None:
        why = "There is no copy of the version that was trusted"
    elif diff := _diff(decode(old), decode(new)):
        return TrustItem("~", name, _start(path), diff=diff)
    else:
        why = "Only its encoding differs"
    return TrustItem("~", name, _start(path), f"{why}, so the changed lines are not shown. Read all of it.")


def _diff(*texts: str) -> tuple[str, ...]:
    """Only a line feed ends a line: any other control character is part of what has changed."""
    if all(each.count("\n") == each.count("\r\n") for each in texts):
        texts = tuple(each.replace("\r\n", "\n") for each in texts)
    if all(each.endswith("\n") for each in texts):
        texts = tuple(each[:-1] for each in texts)
    old, new = (each.split("\n") for each in texts)
    return tuple(unified_diff(old, new, lineterm=""))[2:]


def _plugin_source(trust: Trust, fact: str) -> Location | None:
    """A fact about plugins starts with the file that it comes from, or ends with the one that it loads."""
    first, _, rest = fact.partition(" ")
    name = rest.partition(IN_ENTRY)[0] if first == "loads" else first
    return _start(trust.project / name)


def _start(path: Path) -> Location | None:
    start = Position(0, 0)
    return (
        Location(Path(os.path.abspath(path)).as_uri(), Range(start, start)) if os.path.isfile(path) else None
    )
