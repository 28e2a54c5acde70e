"""`hook-lsp run`"""

import json
import sys
from argparse import Namespace
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from typing import Literal, NamedTuple

import anyio

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, decode
from hook_lsp.base.json_values import parse
from hook_lsp.base.text import listed, printable, quoted, shorten
from hook_lsp.base.wire import Json, dump
from hook_lsp.cli import run_report, stream
from hook_lsp.cli.conversations import WRONG_FOLDER, conversations
from hook_lsp.config.sources import Source
from hook_lsp.hosts import FIRST_CHOICES, HOSTS
from hook_lsp.hosts.abacus.stream import verdict_fields
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument
from hook_lsp.model.verdict import Verdict
from hook_lsp.rpc.framing import MAX_BODY
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.history import locate_hook
from hook_lsp.runtime.ports import Nobody, Unattended
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.samples import companion_input, sample_input, with_arguments
from hook_lsp.simulate.unknown_keys import unknown_keys


class _Terminal(Nobody):
    """The verdict says everything, so only progress is shown along the way."""

    @asynccontextmanager
    async def progress(self, title: str, cancel: Callable[[], None]) -> AsyncIterator[None]:
        if sys.stderr.isatty():
            print(f"… {printable(shorten(title))}", file=sys.stderr)
        yield


class _Sample(NamedTuple):
    event: Event
    given: Json
    warnings: list[str]


def main(options: Namespace) -> int:
    if not (posix.IS_POSIX or options.dry_run):  # a guard that cannot start would look like an allow
        raise InputError(f"Cannot run the hooks: {posix.ADVICE}.")
    if options.save_test and options.dry_run:
        raise InputError("--save-test needs a run, and --dry-run makes none.")
    conversation = _only(conversations(options))
    conversation.hosted = options.provider == "hosted"
    event = _event(conversation.host, options.event)
    given, warnings = _event_input(options, conversation, event)
    result = anyio.run(_run, options, conversation, _Sample(event, given, warnings))
    if isinstance(result, InputError):
        raise result
    return result


def _only(candidates: list[Conversation]) -> Conversation:
    candidates = [each for each in candidates if each.plugins] or candidates
    if len(candidates) == 1:
        return candidates[0]
    sources = {each: _hook_files(each) for each in candidates}
    # Installed plugins serve every project, so they say little about this one.
    found = [each for each in candidates if not all(source.plugin for source in sources[each])]
    found = found or [each for each in candidates if sources[each]]
    found = [each for each in found if each.host in FIRST_CHOICES] or found
    if len(found) == 1:
        return found[0]
    names = [each.host.name for each in found or candidates]
    if found:
        raise InputError(f"There are hooks for {listed(names, 'and')} here. Choose with --host.")
    raise InputError(f"No host has hooks here. {WRONG_FOLDER} Or choose {listed(names)} with --host.")


def _hook_files(conversation: Conversation) -> list[Source]:
    files = Configuration(replace(conversation, settings=())).files.values()
    return [each.source for each in files if each and (each.hooks or each.lost or each.dropped)]


def _event(host: Host, name: str) -> Event:
    if name not in host.events and name not in host.dormant_events:
        owners = [f"--host {each.name}" for each in HOSTS.values() if name in each.events]
        if owners:
            raise InputError(f"{host.title} has no event {quoted(name)}. It fires with {listed(owners)}.")
    return host.event(name)


def _event_input(options: Namespace, conversation: Conversation, event: Event) -> tuple[Json, list[str]]:
    """The event's fields, and the warnings about them."""
    given = _read_input(options.input) if options.input else {}
    names = {each.role: each.name for each in event.inputs}
    shortcuts = {
        "--tool": (names.get(Role.TOOL), options.tool),
        "--prompt": (names.get(Role.PROMPT), options.prompt),
        "--match": (event.matches, options.match),
    }
    for flag, (name, value) in shortcuts.items():
        if value is not None:
            if name is None:
                raise InputError(f"{flag} does not apply to {event.name}.")
            given[name] = value
    host, project = conversation.host, conversation.project
    file = options.file and str(absolute(options.file, project))
    values = {Argument.COMMAND: options.command, Argument.PATH: file}
    if arguments := {role: value for role, value in values.items() if value is not None}:
        if event.accompanies:
            given |= companion_input(host, event, project, arguments)
        elif event.on_tool:
            given = with_arguments(host, Payload(event, given), project, arguments).data
        else:
            raise InputError(f"--command and --file describe a tool call, and {event.name} is not about one.")
    sample = sample_input(host, event, project, given)
    return sample, unknown_keys(host, event, sample) if options.input else []


def _read_input(name: str) -> Json:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:  # it may be a pipe
            data = file.read(MAX_BODY + 1)
        if len(data) > MAX_BODY:
            raise InputError(f"--input is past the limit of {MAX_BODY >> 20} MiB.")
        given = parse(decode(data).strip() or "{}")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"--input is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InputError("--input must be a JSON object of the event's fields.")
    return given


async def _run(options: Namespace, conversation: Conversation, sample: _Sample) -> int | InputError:
    """An error is returned, as a task group would wrap a raised one."""
    async with open_runtime() as runtime:
        try:
            agent = (
                stream.StreamingAgent(conversation.host) if options.format == "stream-json" else Unattended()
            )
            with manual_session(runtime, conversation, _Terminal(), agent) as session:
                runtime.tasks.start_soon(_interrupt_on_signal, session)
                return await (_dry_run if options.dry_run else _fire)(options, session, sample)
        except InputError as error:
            return error
        finally:
            conversation.forget()


async def _interrupt_on_signal(session: Session) -> None:
    signalled = anyio.Event()
    posix.on_ending_signal(lambda _number: signalled.set())
    await signalled.wait()
    await session.close()


async def _fire(options: Namespace, session: Session, sample: _Sample) -> int:
    style, conversation, event, given = options.format, session.conversation, sample.event, sample.given
    if options.save_test and (distrust := session.configuration.view().distrust):
        raise InputError(f"The run cannot be saved as a test. {distrust.warning}")
    verdict = await session.dispatch_and_wait(event.name, given)
    verdict.warnings += [*sample.warnings, *_host_warnings(session, event.name)]
    expected, rule_note = _rule_objection(session, sample, verdict) or (None, None)
    if style == "text":
        skipped = {}
        if not verdict.runs:
            selection, view = await session.plan(event.name, given)
            skipped = selection.skipped | view.held_hooks(event)
        late = conversation.late_context
        run_report.verdict(conversation.host, event, given, verdict, late, skipped, rule_note)
    else:
        verdict.warnings += [rule_note] if rule_note else []
        _print_json(style, dump(verdict) | verdict_fields(event, verdict))
    # On a terminal, the report has just said all of it.
    if style == "json" or (style == "text" and not (sys.stdout.isatty() and sys.stderr.isatty())):
        run_report.notes(verdict)
    if options.save_test:
        from hook_lsp.cli.run_save import save_test  # only writers need locks

        save_test(session, given, verdict, expected)
    return 0 if verdict.goes_ahead else 2


def _rule_objection(
    session: Session, sample: _Sample, verdict: Verdict
) -> tuple[Literal["block", "ask"], str] | None:
    """What a permission rule does to a call that the hooks let through, and a note that says so."""
    files = session.configuration.view().layers.files
    has_rules = any(file.permissions(name) for file in files for name in ("deny", "ask"))
    is_call = sample.event.kind is EventKind.BEFORE_TOOL
    if not (has_rules and is_call) or session.conversation.host.stops_call(verdict):
        return None
    from hook_lsp.simulate.outcome import objecting_rule  # the shell's grammar is slow to import

    payload = Payload(sample.event, sample.given)
    arguments = payload.arguments if verdict.updated_input is None else verdict.updated_input
    if (found := objecting_rule(session, payload.tool, arguments)) is None:
        return None
    outcome, rule = found
    deed = "refuse" if outcome == "block" else "ask about"
    return outcome, f"The rule {quoted(rule.name)} at {rule.place} would {deed} this call."


async def _dry_run(options: Namespace, session: Session, sample: _Sample) -> int:
    style, event, given = options.format, sample.event, sample.given
    selection, view = await session.plan(event.name, given)
    skipped, warnings = selection.skipped | view.held_hooks(event), view.warnings(event)
    warnings += [f"The hook at {hook.place} {why}." for hook, why in selection.undecided.items()]
    warnings += [*sample.warnings, *_host_warnings(session, event.name)]
    if objection := _rule_objection(session, sample, Verdict(event.name)):
        warnings.append(objection[1])
    if style == "text":
        run_report.plan(session.conversation.host, event, given, selection.chosen, skipped, warnings)
        return 0
    entries = {
        hook: {"command": hook.label, "source": dump(locate_hook(hook, "utf-16"))}
        for hook in (*selection.chosen, *skipped)
    }
    plan = {
        "selected": [entries[hook] for hook in selection.chosen],
        "skipped": [{**entries[hook], "reason": reason} for hook, reason in skipped.items()],
    }
    _print_json(style, dump(Verdict(event.name, warnings=warnings)) | plan)
    return 0


def _host_warnings(session: Session, event: str) -> list[str]:
    """The host's caveat, the hooks that it has not approved, and those for events that it never fires."""
    host = session.conversation.host
    warnings = [host.caveat] if host.caveat else []
    warnings += session.configuration.view().layers.approval_notes(event)
    for file in session.configuration.view().layers.files:
        if names := dict.fromkeys(each.event for each in file.lost if each.event in host.dormant_events):
            events = listed(names, "and")
            warnings.append(f"{file.source.path} has hooks for {events}, which {host.title} never fires.")
    return warnings


def _print_json(style: str, value: object) -> None:
    print(json.dumps(value, indent=2 if style == "json" else None))
