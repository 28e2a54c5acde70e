"""What must hold between any two hosts. Each case is built from their tables."""

import json
import os
import sys
from itertools import permutations

import pytest

from hook_lsp.config.loader import load
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.files import Scope
from hook_lsp.model.tool import ToolKind
from hook_lsp.relay.client import WORDS
from hook_lsp.relay.entries import blank_file, entries, relayed_events, with_entries
from hook_lsp.relay.places import relay_file
from tests.relaying import answers, call, event, install, relayed, shell, through_entry
from tests.support import CLAUDE, hooks

every_pair = pytest.mark.parametrize(
    ("caller", "run"), list(permutations(HOSTS.values(), 2)), ids=lambda each: each.name
)
other_callers = pytest.mark.parametrize(
    "caller", [each for each in HOSTS.values() if each.name != "claude"], ids=lambda each: each.name
)
INSTALLED = {"PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin"}


def guard(box, host, text, reason):
    return f"if grep -qF '{text}'; then {answers(box, host, 'block', reason)}\nfi"


def names(host, *kinds):
    return "|".join(dict.fromkeys(tool.name for kind in kinds if (tool := host.tool_of(kind))))


@every_pair
async def test_guards_on_a_command_and_a_file_hold_and_let_a_control_through(box, caller, run):
    install(
        box,
        run,
        (names(run, ToolKind.SHELL), guard(box, run, "forbidden", "Not that.")),
        (names(run, ToolKind.WRITE, ToolKind.EDIT), guard(box, run, "secret.txt", "Not there.")),
    )
    for payload, expected in (
        (shell(box, caller, "echo forbidden"), ("block", "Not that.")),
        (call(box, caller, ToolKind.WRITE, path="secret.txt", content="x"), ("block", "Not there.")),
        (shell(box, caller, "echo secret.txt"), ("none", None)),
        (call(box, caller, ToolKind.WRITE, path="forbidden", content="x"), ("none", None)),
    ):
        verdict = await relayed(box, caller, run, payload)
        assert (verdict.decision, verdict.reason) == expected


@every_pair
async def test_a_rewrite_comes_back_in_the_callers_words(box, caller, run):
    install(box, run, (".*", answers(box, run, updated_input=shell(box, run, "echo new").arguments)))
    verdict = await relayed(box, caller, run, shell(box, caller, "echo old"))
    assert (verdict.decision, verdict.updated_input) == ("none", shell(box, caller, "echo new").arguments)


@every_pair
async def test_no_answer_grants_more_than_at_home(box, caller, run):
    own, payload = run.event_of(EventKind.BEFORE_TOOL), shell(box, caller, "ls")
    for decision, expected in {
        "block": "block",
        "ask": "ask" if payload.event.ways_to("ask") else "block",
        "allow": "allow" if caller.name in ("abacus", "claude", "hipmmcode") else "none",
    }.items():
        if own.ways_to(decision):
            install(box, run, (".*", answers(box, run, decision, "Sure?" if decision == "ask" else None)))
            verdict = await relayed(box, caller, run, payload)
            assert verdict.decision == expected
            assert decision != "ask" or "Sure?" in verdict.reason


@other_callers
async def test_a_hook_that_ends_the_turn_stops_the_call(box, caller):
    run = HOSTS["gemini" if caller.name != "gemini" else "claude"]
    install(box, run, (".*", answers(box, run, continue_=False, stop_reason="Enough.")))
    verdict = await relayed(box, caller, run, shell(box, caller, "ls"))
    assert (caller.stops_call(verdict), verdict.reason or verdict.stop_reason) == (True, "Enough.")


@pytest.mark.parametrize("caller", HOSTS.values(), ids=list(HOSTS))
def test_a_failure_of_the_relay_blocks_a_call_and_says_why(box, caller):
    assert box.cli("connect", caller.name, "--run", next(x for x in HOSTS if x != caller.name)).code == 0
    payload = shell(box, caller, "ls")
    for stdin in (json.dumps(payload.but({Role.TOOL: ""}).data), json.dumps(payload.data)[:-1]):
        verdict = through_entry(box, caller, payload, stdin=stdin)
        assert (verdict.decision, "No guard could see this call" in verdict.reason) == ("block", True)


@other_callers
def test_a_shared_entry_refuses_until_hook_lsp_is_installed_and_the_project_trusted(box, caller):
    box.write(CLAUDE, hooks("PreToolUse", "! grep -q forbidden || { echo No. >&2; exit 2; }", matcher="Bash"))
    assert box.cli("connect", caller.name, "--run", "claude", "--shared").code == 0
    text = relay_file(caller, box.project, Scope.PROJECT).path.read_text()
    assert not any(each in text for each in (str(box.root), sys.prefix))

    def verdict(payload, env=INSTALLED):
        found = through_entry(box, caller, payload, Scope.PROJECT, env=env)
        return found.decision, found.reason or ""

    missing = {"PATH": str(box.root / "tmp")}
    decision, reason = verdict(shell(box, caller, "ls"), missing)
    assert (decision, "hook-lsp, which is not on the PATH" in reason) == ("block", True)
    assert verdict(event(box, caller, EventKind.PROMPT), missing) == ("none", "")
    decision, reason = verdict(shell(box, caller, "ls"))
    assert (decision, "hook-lsp trust" in reason) == ("block", True)
    box.cli("trust", "--yes")
    assert verdict(shell(box, caller, "echo forbidden")) == ("block", "No.")


def test_the_clients_words_are_those_of_the_tables():
    events = [each for host in HOSTS.values() for each in host.events.values()]
    assert {each.roles[Role.EVENT].path for each in events if Role.EVENT in each.roles} == {
        (WORDS["eventKey"],)
    }
    assert {each.roles[Role.CWD].path for each in events if Role.CWD in each.roles} == {(WORDS["cwdKey"],)}
    assert {each.name for each in events if each.kind is EventKind.BEFORE_TOOL} == set(WORDS["guards"])
    shown = {each.name for host in HOSTS.values() for each in relayed_events(host, None)}
    assert shown == set(WORDS["forEditor"])


@pytest.mark.parametrize("shared", [False, True])
@other_callers
def test_a_hook_lsp_that_is_broken_or_too_old_refuses_the_call(box, monkeypatch, caller, shared):
    program = box.write("tmp/hook-lsp", "#!/bin/sh\necho No module >&2; exit 1")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(program)])
    source = relay_file(caller, box.project, None)
    empty = load(source, json.dumps(blank_file(caller)))
    box.write(
        source.path, with_entries(empty, entries(caller, HOSTS["claude"], shared=shared)).document.tree.text
    )
    verdict = through_entry(box, caller, shell(box, caller, "ls"), env={"PATH": str(program.parent)})
    assert verdict.decision == "block"
