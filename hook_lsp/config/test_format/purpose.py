"""Whether a test has one thing to try, and something that can be checked of it."""

import math
from collections.abc import Iterator, Sequence

from hook_lsp.base.text import listed, quoted
from hook_lsp.config.test_format.keys import CHECKS, ONLY_WITH, SUBJECTS, TEST, events_for, subjects
from hook_lsp.config.test_format.spelling import key_meant, mistake
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.finding import Finding
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.syntax.toml.parser import heading
from hook_lsp.syntax.tree import Node, Span, Tree

_LACKS = {
    "block": "cannot be blocked",
    "ask": "cannot lead to a question",
    "reason": "has no decision to explain",
}


def checks_nothing(span: Span, message: str, *, is_error: bool = True) -> Finding:
    return Finding(span, "test-checks-nothing", "error" if is_error else "warning", message)


def gaps(tree: Tree, test: Node, hosts: Sequence[Host]) -> Iterator[Finding]:
    # A key that is misspelt or on a broken line has its finding, and is not also missing.
    meant = {key_meant(TEST, name) for name in test.members()}
    if not (test.damaged or None in meant):
        if meant.isdisjoint(SUBJECTS):
            yield checks_nothing(
                heading(tree.text, test), f"This test tries nothing. Give it {listed(SUBJECTS)}."
            )
        elif meant.isdisjoint(CHECKS):
            yield checks_nothing(
                heading(tree.text, test), f"This test checks nothing. Give it {listed(CHECKS)}."
            )
    yield from _empty(test)
    yield from _unusable(test)
    match subjects(test):
        case [(kind, subject)]:
            yield from _out_of_place(test, kind)
            yield from _impossible(test, events_for(kind, subject.text, hosts))
        case [(first, _), (second, node), *_]:
            is_call = {first, second} == {"tool", "event"}
            advice = (
                "Name the tool in the event's input"
                if is_call
                else f"Give {quoted(second)} a test of its own"
            )
            yield mistake(
                node.name_span, f"A test has one subject, and this one has {quoted(first)}. {advice}."
            )


def can_give(event: Event, check: str) -> bool:
    """`check` is `reason`, `context`, or a value of `expect`."""
    if check == "context":
        return bool(event.outputs_for(Effect.CONTEXT)) or event.plain_stdout == "context"
    if check == "ask":
        return bool(event.ways_to("ask")) or event.kind is EventKind.PERMISSION_REQUEST
    return event.block is not None or check not in ("block", "reason")


def _empty(test: Node) -> Iterator[Finding]:
    for kind, node in subjects(test):
        if node.kind == "array" and not node.children and kind not in ("tool", "event"):
            yield checks_nothing(node.span, f"{quoted(kind)} is an empty list, so nothing is tried.")
        for each in (node, *node.children):
            if each.value == "":
                yield checks_nothing(each.span, f"This {quoted(kind)} is empty, so nothing is tried.")
    for each in filter(None, map(test.get, ("reason", "context"))):
        if each.value == "":
            yield checks_nothing(
                each.span, f"Any text contains an empty {quoted(each.name)}, so it checks nothing."
            )


def _unusable(test: Node) -> Iterator[Finding]:
    """What TOML can hold, and a process or JSON cannot."""
    env, cwd, given = map(test.get, ("env", "cwd", "input"))
    variables = env.members() if env else {}
    for name, node in variables.items():
        if not name or "=" in name or "\0" in name:
            yield mistake(node.name_span, f"{quoted(name)} cannot be the name of a variable.")
    for each in filter(None, (cwd, *variables.values())):
        if "\0" in each.text:
            yield mistake(each.span, f"{quoted(each.name)} cannot contain a null character.")
    for each in given.walk() if given else ():
        if isinstance(each.value, float) and not math.isfinite(each.value):
            yield mistake(each.span, "A hook is sent JSON, which has no such number.")


def _out_of_place(test: Node, kind: str) -> Iterator[Finding]:
    for key, kinds in ONLY_WITH.items():
        if (node := test.get(key)) and kind not in kinds:
            message = f"{quoted(key)} goes with {listed(map(quoted, kinds))}, not with {quoted(kind)}."
            yield mistake(node.name_span, message)


def _impossible(test: Node, events: Sequence[Event]) -> Iterator[Finding]:
    for key in CHECKS if events else ():
        node = test.get(key)
        check = node.text if node and key == "expect" else key
        if node and not any(can_give(each, check) for each in events):
            lack = _LACKS.get(check, "tells the model nothing")
            yield checks_nothing(node.span, f"{events[0].name} {lack}, so this test can never pass.")
            return
