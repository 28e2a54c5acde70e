"""What must hold for every host. Each case is built from the host's tables."""

import json
import shlex
from dataclasses import replace

import pytest

from hook_lsp import open_conversation
from hook_lsp.config.additions import add_entries
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.config.loader import load
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.model.verdict import Outcome, Verdict
from hook_lsp.relay.places import relay_file
from hook_lsp.verdicts.judge import judge
from hook_lsp.verdicts.reply import reply
from tests.agents.acp.agent import shell
from tests.agents.acp.rig import start_rig
from tests.relaying import answers

every_host = pytest.mark.parametrize("host", HOSTS.values(), ids=list(HOSTS))
RULES = [{"type": "addRules", "rules": [{"toolName": "A"}], "behavior": "allow", "destination": "session"}]
FIELDS = {
    Effect.CONTEXT: {"context": ["Mind the tests."]},
    Effect.MESSAGE: {"messages": ["Hello."]},
    Effect.CONTINUE: {"continue_": False, "stop_reason": "Enough."},
    Effect.INPUT: {"updated_input": {"a": 1}},
    Effect.RESULT: {"updated_tool_output": "hidden"},
    Effect.PERMISSIONS: {"updated_permissions": RULES},
    Effect.TITLE: {"session_title": "A title"},
    Effect.RETRY: {"retry": True},
}
SAMPLES = {"string": "x", "boolean": True, "array": [], "object": {}}


def user_file(box, host, event, line, matcher=None):
    source = relay_file(host, box.project, Scope.USER)
    handler = handler_data(host, {Option.COMMAND: line, Option.TIMEOUT: 30})
    entries = entries_for(host, [handler], {MATCHER: matcher} if matcher else {})
    return source, add_entries(source, "", event.name, entries)


def install(box, host):
    event, tool = host.event_of(EventKind.BEFORE_TOOL), host.tool_of(ToolKind.SHELL)
    line = f"if grep -q forbidden; then {answers(box, host, 'block', 'Not that.')}\nfi"
    source, text = user_file(box, host, event, line, tool.name)
    return box.write(source.path, text)


def shell_call(box, host, line):
    event, tool = host.event_of(EventKind.BEFORE_TOOL), host.tool_of(ToolKind.SHELL)
    call = {Role.TOOL: tool.name, Role.ARGUMENTS: tool.arguments({Argument.COMMAND: line})}
    return Payload.of(event, {Role.EVENT: event.name, Role.CWD: str(box.project), **call})


def decode(box, host, payload, outcome):
    """What the host makes of a hook that ended so."""
    [hook] = load(*user_file(box, host, payload.event, "true")).hooks
    return judge(hook, outcome, payload).verdict


def relayed(box, caller, payload, *flags):
    flags = ("--host", caller.name, "--event", payload.event.name, *flags)
    done = box.process("relay", *flags, stdin=json.dumps(payload.data))
    return decode(box, caller, payload, Outcome(done.code, done.out, done.err))


@every_host
def test_a_guard_blocks_through_run(box, host):
    install(box, host)
    for line, decision in (("echo forbidden", "block"), ("echo fine", "none")):
        payload = shell_call(box, host, line)
        assert box.verdict(payload.event.name, payload.data, "--host", host.name)["decision"] == decision


@every_host
async def test_a_guard_blocks_through_authorize(box, host):
    install(box, host)
    async with open_conversation(host.name, box.project, permission_mode="bypassPermissions") as talk:
        calls = [await talk.describe("shell", {"command": f"echo {word}"}) for word in ("forbidden", "fine")]
        refused, allowed = [await talk.authorize(each.tool_name, each.tool_input) for each in calls]
    assert (refused.allowed, refused.decided_by, refused.reason) == (False, "hook", "Not that.")
    assert allowed.allowed


@every_host
async def test_a_guard_blocks_through_acp(box, host):
    install(box, host)
    async with start_rig(box, host=host.name) as rig:
        await rig.initialize()
        await rig.open()
        await rig.begin()
        answers = [await rig.agent.ask(shell(f"echo {word}", word)) for word in ("forbidden", "fine")]
        await rig.end()
    assert (answers, rig.editor.questions) == (["no", "once"], [])


@every_host
def test_a_failure_of_the_relay_blocks_a_call(box, host):
    payload = shell_call(box, host, "ls")
    other = next(name for name in HOSTS if name != host.name)
    for given, flags in (
        (payload, ("--run", "nope")),
        (payload, ("--run", other, "--typo")),
        (payload, ("--socket", str(box.root / "gone"))),
        (payload.but({Role.TOOL: ""}), ("--run", other)),
    ):
        assert relayed(box, host, given, *flags).decision == "block", shlex.join(flags)


def verdicts_for(event):
    """Each decision that the event can carry, alone and with each field that may stand beside it."""
    keeps_working = event.block and event.block.keeps_working
    for decision in ("none", "allow", "ask", "defer", "block"):
        ways = event.ways_to(decision)
        if decision != "none" and not ways:
            continue
        reasons = {each.path[:-1]: each.variant for each in event.outputs_for(Effect.REASON)}
        words = {None, *((member.path[-1], word) for member, word in ways)}
        has_reason = decision != "none" and reasons.get(ways[-1][0].path[:-1], ()) in words
        plain = Verdict(event.name, decision, "Because." if has_reason else None)
        yield plain
        for effect, values in FIELDS.items():
            is_a_block = effect is Effect.CONTEXT and keeps_working
            fits = any(each.variant in words for each in event.outputs_for(effect))
            fits = fits and not (effect is Effect.INPUT and decision == "block")
            if fits and not is_a_block and decision != "defer":
                yield replace(plain, **values)
        for member in event.outputs_for(Effect.EXTRA) if decision == "none" else ():
            shape = member.field.shape
            value = next(iter(shape.choices), None) or SAMPLES[next(iter(shape.kinds), "string")]
            yield replace(plain, extra={member.field.name: value})


@every_host
def test_a_reply_decodes_to_the_same_verdict(box, host):
    for event in host.events.values():
        payload = Payload.of(event, {Role.TOOL: host.mcp.name("db", "query"), Role.RESULT: "secret"})
        for verdict in verdicts_for(event):
            output = reply(host, payload, verdict)
            decoded = decode(box, host, payload, Outcome(0, json.dumps(output) if output else ""))
            if output:
                assert decoded == verdict, output
            else:
                assert verdict == Verdict(event.name)


@every_host
def test_fix_leaves_a_valid_file_alone(box, host):
    path = install(box, host)
    before = path.read_bytes()
    assert box.cli("check", "--fix", path).code == 0
    assert path.read_bytes() == before
