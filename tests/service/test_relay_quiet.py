"""With no editor, an event that has no hook is answered without a session. The answer must be the same."""

import json
import subprocess
import sys

import pytest

from hook_lsp.config.layouts import entries_for, handler_data
from hook_lsp.hosts import HOSTS
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import BEFORE_CALL, EventKind, Role
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.relay.client import named_event
from hook_lsp.relay.entries import blank_file, relayed_events
from hook_lsp.relay.fired import read_event
from hook_lsp.relay.places import relay_file
from hook_lsp.relay.quiet import is_quiet
from hook_lsp.relay.server import Relay
from hook_lsp.relay.standalone import answer_alone
from hook_lsp.runtime.ports import Nobody
from hook_lsp.runtime.runtime import open_runtime
from tests.relaying import environment, event, install, shell
from tests.support import CLAUDE, hooks

every_host = pytest.mark.parametrize("host", HOSTS.values(), ids=lambda each: each.name)


def sample(box, caller, kind):
    call = shell(box, caller, "ls")
    is_call = Role.TOOL in caller.event_of(kind).roles
    values = {Role.TOOL: call.tool, Role.ARGUMENTS: call.arguments} if is_call else {}
    payload = event(box, caller, kind, values)
    return named_event(payload.data, payload.event.name)


def quiet(box, caller, run, kind):
    return is_quiet(read_event(caller, run, sample(box, caller, kind), environment(box, caller)))


def other_than(host):
    return HOSTS["abacus" if host.name == "claude" else "claude"]


@every_host
async def test_a_caller_gets_the_answer_that_a_session_would_give(box, host):
    run, env = other_than(host), environment(box, host)
    install(box, run, (".*", "exit 2"))
    kinds = {each.kind for each in relayed_events(host, run)} - {None, *BEFORE_CALL, EventKind.SESSION_END}
    assert kinds
    for kind in kinds:
        assert quiet(box, host, run, kind)
        arguments = host.name, run.name, sample(box, host, kind), env, "warn"
        async with open_runtime() as runtime:
            relay = Relay(runtime, Nobody())
            assert answer_alone(*arguments) == await relay.answer(*arguments)
            await relay.close()


@every_host
def test_a_hook_under_any_event_that_would_fire_gets_a_session(box, host):
    caller = other_than(host)
    for own in relayed_events(caller, host):
        if own.kind and (theirs := event_counterpart(own, host)):
            beside = [each for each in host.events.values() if each.accompanies is own.kind]
            for each in (*host.spellings(theirs), *beside):
                entries = entries_for(host, [handler_data(host, {Option.COMMAND: "true"})], {})
                path = relay_file(host, box.project, Scope.USER).path
                box.write(path, blank_file(host) | {"hooks": {each.name: entries}})
                assert not quiet(box, caller, host, own.kind), each.name


@pytest.mark.parametrize("kind", [*BEFORE_CALL, EventKind.SESSION_END])
def test_a_call_and_the_end_get_a_session_even_without_hooks(box, kind):
    assert not quiet(box, HOSTS["abacus"], HOSTS["claude"], kind)


def test_an_untrusted_project_is_reported_on_an_event_that_has_no_hook(box):
    box.write(CLAUDE, hooks("PreToolUse", "exit 2"))
    stdin = json.dumps(sample(box, HOSTS["codex"], EventKind.SESSION_START))
    assert "hook-lsp trust" in box.process("relay", "--host", "codex", "--run", "claude", stdin=stdin).out


def test_a_quiet_event_imports_no_event_loop_and_no_other_hosts_tables(box):
    box.write(CLAUDE, hooks("PreToolUse", "exit 2"))
    box.cli("trust", str(box.project), "--yes")
    program = "import sys, hook_lsp.cli; assert hook_lsp.cli.main() == 0; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, "relay", "--host", "codex", "--run", "claude"],
        input=json.dumps(sample(box, HOSTS["codex"], EventKind.AFTER_TOOL)),
        env=environment(box, HOSTS["codex"]),
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(done.stdout.split())
    assert not loaded & {"asyncio", "argparse", "pydantic", "hook_lsp.checks", "hook_lsp.runtime.session"}
    tables = {each for each in loaded if each.startswith("hook_lsp.hosts.") and each.endswith(".events")}
    assert {each.split(".")[2] for each in tables} == {"codex", "claude", "claude_format"}
