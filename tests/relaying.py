"""Any host's hooks and calls, built from its tables, and what a caller makes of the relay's answer."""

import json
import subprocess

from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.config.loader import load
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.model.verdict import Outcome, Verdict
from hook_lsp.relay.client import named_event
from hook_lsp.relay.entries import blank_file, entries, relays
from hook_lsp.relay.places import relay_file
from hook_lsp.relay.server import Relay
from hook_lsp.runtime.ports import Nobody
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.verdicts.judge import judge
from hook_lsp.verdicts.reply import reply
from tests.support import prints


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def call(box, host, kind, **values):
    tool = host.tool_of(kind)
    arguments = tool.arguments({Argument[name.upper()]: value for name, value in values.items()})
    return named_call(box, host, tool.name, arguments)


def named_call(box, host, name, arguments, kind=EventKind.BEFORE_TOOL):
    if host.event_of(kind).takes_bare_input and name == "apply_patch":
        [arguments] = arguments.values()
    return event(box, host, kind, {Role.TOOL: name, Role.ARGUMENTS: arguments})


def event(box, host, kind, values=None):
    own = host.event_of(kind)
    usual = {Role.EVENT: own.name, Role.SESSION: "s1", Role.CWD: str(box.project)}
    return Payload.of(own, usual | (values or {}))


def shell(box, host, line):
    return call(box, host, ToolKind.SHELL, command=line)


def answers(box, host, decision="none", reason=None, **fields):
    """A command that gives this verdict on a call, in the host's own words."""
    payload = shell(box, host, "ls")
    return prints(reply(host, payload, Verdict(payload.event.name, decision, reason, **fields)))


def install(box, host, *hooks):
    """Each hook is a matcher and a command. They go before a call, in the user's own file."""
    groups = [
        entry
        for matcher, line in hooks
        for entry in entries_for(host, [handler_data(host, {Option.COMMAND: line})], {MATCHER: matcher})
    ]
    events = {host.event_of(EventKind.BEFORE_TOOL).name: groups}
    box.write(relay_file(host, box.project, Scope.USER).path, blank_file(host) | {"hooks": events})


def environment(box, caller):
    return box.env | dict.fromkeys(filter(None, ("PWD", caller.project_variable)), str(box.project))


async def relayed(box, caller, run, payload):
    """The caller's verdict. The relay's server is in this process, and the hooks are real."""
    async with open_runtime() as runtime:
        relay, data = Relay(runtime, Nobody()), named_event(payload.data, payload.event.name)
        output = await relay.answer(caller.name, run.name, data, environment(box, caller))
        await relay.close()
    events = {payload.event.name: entries_for(caller, [entries(caller, run)[payload.event.name]], {})}
    text = json.dumps(blank_file(caller) | {"hooks": events})
    [hook] = load(relay_file(caller, box.project, None), text).hooks
    return _judged(hook, Outcome(0, json.dumps(output) if output else ""), payload)


def through_entry(box, caller, payload, scope=None, *, env=None, cwd=None, stdin=None):
    """The caller's verdict, when it starts the command that `connect` has written."""
    source = relay_file(caller, box.project, scope)
    [hook] = [each for each in relays(load(source, source.path.read_text())) if each.event is payload.event]
    done = subprocess.run(
        ["/bin/sh", "-c", hook.command.line],
        input=stdin or json.dumps(payload.data),
        env=environment(box, caller) | (env or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    return _judged(hook, Outcome(done.returncode, done.stdout, done.stderr), payload)


def _judged(hook, outcome, payload):
    verdict = judge(hook, outcome, payload).verdict
    assert outcome.exit_code or not verdict.warnings, outcome
    return verdict
