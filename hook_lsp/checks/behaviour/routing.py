"""Tests by which one script serves several events, modes or agents."""

import re
from collections.abc import Sequence

from hook_lsp.base.cache import memoized
from hook_lsp.base.lazy import Regex
from hook_lsp.checks.behaviour.conditions import matched, requires
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import guesses
from hook_lsp.model.host import Host
from hook_lsp.scripts.facts import Condition

_EVENT = Regex(r"hook_?event|event_?(?:name|type)", re.IGNORECASE)
_MODE = Regex(r"argv|\bargs\.(?!get)|parse_args")
_POSITIONAL = Regex(r"\$\{?[1-9@*]")
_OPTION = Regex(r"""\bargs\.(\w+)\s*$|(?<![\w-])--([\w-]+)|(?:== *|case .*)["']([\w-]+)["']""")


def is_reached(tests: Sequence[Condition], hook: Hook, arguments: Sequence[str] | None) -> bool:
    """False if the tests may keep a part for another hook. `arguments` are the script's, where known."""
    tests = [each for each in tests if _may_route(each, hook.host)]
    names_event = any(_is_on_event(each) and requires(each, hook.event.name) for each in tests)
    for test in tests:
        if _may_be_for_other_host(test, hook.host) or _chosen_event(test, hook.host) not in (
            "",
            hook.event.name,
        ):
            return False
        if _is_on_event(test):
            is_open = matched(test) is None or not _events_in(test, hook)
            if not (_is_for_event(test, hook) or (names_event and is_open)):
                return False
        elif _is_on_arguments(test, arguments) and not _is_for_mode(test, hook, arguments):
            return False
    return True


def is_only_for_event(tests: Sequence[Condition], hook: Hook) -> bool:
    return any(_events_in(each, hook) == {hook.event.name} and matched(each) for each in tests)


@memoized
def _may_route(test: Condition, host: Host) -> bool:
    """Most tests cannot, and each one stands before many facts."""
    if any(pattern.search(test.text) for pattern in (_EVENT, _MODE, _POSITIONAL)):
        return True
    return (
        bool(_chosen_event(test, host) or guesses.HOST_TEST.search(test.source))
        or guesses.names_other_agent(test.text, host)
        or guesses.detects_host(test.source, host)
    )


def _chosen_event(test: Condition, host: Host) -> str:
    """The event whose name something equals here, whatever that thing is called."""
    subject, _, word = test.source.rpartition('== "')
    is_plain = test.holds and word[:-1] in host.events and not re.search(r"\|\||\bor\b|\bnot\b|!", subject)
    return word[:-1] if is_plain else ""


def _events_in(test: Condition, hook: Hook) -> set[str]:
    return hook.host.events.keys() & set(re.findall(r"\w+", test.source))


@memoized
def _is_on_event(test: Condition) -> bool:
    return bool(_EVENT.search(test.text))


@memoized
def _may_be_for_other_host(test: Condition, host: Host) -> bool:
    if guesses.names_other_agent(test.text, host) or guesses.HOST_TEST.search(test.source):
        return True
    return guesses.detects_host(test.source, host) and matched(test) is False


def _is_for_event(test: Condition, hook: Hook) -> bool:
    named = _events_in(test, hook)
    return bool(named) and matched(test) is (hook.event.name in named)


def _is_on_arguments(test: Condition, arguments: Sequence[str] | None) -> bool:
    return bool(_MODE.search(test.text) or (arguments != () and _POSITIONAL.search(test.text)))


def _is_for_mode(test: Condition, hook: Hook, arguments: Sequence[str] | None) -> bool:
    options = {"".join(each).replace("_", "-") for each in _OPTION.findall(test.source)}
    if arguments is None or not options:
        return _is_for_event(test, hook)
    if test.holds is None:  # the program has only passed by that branch
        return True
    given = {each.lstrip("-").partition("=")[0].replace("_", "-") for each in arguments}
    return matched(test) is bool(options & given)
