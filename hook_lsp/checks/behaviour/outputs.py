"""Output that the host rejects or ignores."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import ANY, UNKNOWN, Field, Member, mismatches
from hook_lsp.base.text import closest, quoted
from hook_lsp.base.wire import Json
from hook_lsp.checks.behaviour import exit_rules
from hook_lsp.checks.behaviour.audience import asks_or_tells, is_status, warns
from hook_lsp.checks.behaviour.exit_rules import event_tag, how_to_refuse, is_refusal, output_with
from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.fixes import advice_for, script_fix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.syntax import later_output, mixed_output, pasted_field, unparsed_output
from hook_lsp.checks.behaviour.tools import input_key, selected_tools
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import guesses
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect, unread_fields
from hook_lsp.scripts.facts import Fact, Print
from hook_lsp.scripts.templates import HOLE, write_json

_CODE = "invalid-output"
_INVENTED_NO = Regex(r"block(?:ed)?|deny")
_INVENTED_YES = Regex(r"allow(?:ed)?|approved?|permission|action|ok")
_SAYS_NOTHING = (None, Effect.CONTINUE, Effect.REASON, Effect.EVENT)
_CONTEXT_EVENTS = (EventKind.SESSION_START, EventKind.PROMPT)
_STATUS_KEYS = ("status", "result", "verdict")
_STATUS = Regex(r"[a-z_-]+|OK")
_PRINTS_PROSE = Regex(r"git (?:status|log|diff|branch)\b.*|cat .*\.(?:md|txt)")


def output_findings(program: Program) -> Iterator[ScriptFinding]:
    hook = program.hook
    refusals = [each for each in program.behaviour.exits if each.code and is_refusal(hook, each.code)]
    codes = {said: ending.code or 0 for ending in refusals for said in ending.said}
    last = next((each for each in reversed(program.prints) if each.stream == "stdout"), None)
    for each in program.prints:
        if not program.is_parsed(each):
            message = _on_stderr(program, each)
        elif each.fields is None:
            message = unparsed_output(program, each) or mixed_output(program, each)
        else:
            message = _misread(hook, each.fields) or mixed_output(program, each)
            message = message or later_output(program, each, last) or pasted_field(program, each)
        if message and each in codes and _exit_still_blocks(hook, codes[each], each):
            if each.stream == "stderr" or any(said.stream == "stderr" for said in each.after):
                continue
            message += f" Exit {codes[each]} still blocks, without what this says."
        if message:
            yield ScriptFinding(each, _CODE, message, _fix(program, each))
    yield from _plain_context(program)


def _exit_still_blocks(hook: Hook, code: int, output: Print) -> bool:
    text = "".join(each.text for each in output.after if each.stream == output.stream)
    text += output.text if output.fields is None else write_json(output.fields)
    reading = exit_rules.read(hook, code, **{str(output.stream): text})
    return bool(hook.event.block and hook.event.block.by_exit) and reading.refusal is not None


def _plain_context(program: Program) -> Iterator[ScriptFinding]:
    """Reports plain text on the events where other hosts give it to the model, and this one does not."""
    hook, event = program.hook, program.hook.event
    places = event.outputs_for(Effect.CONTEXT)
    if event.kind not in _CONTEXT_EVENTS or event.plain_stdout or not places:
        return
    prints = [each for each in program.prints if each.stream == "stdout"]
    if any(each.text.lstrip().startswith("{") for each in prints):
        return
    reasons = {said for ending in program.behaviour.exits if ending.code != 0 for said in ending.said}
    facts: list[Fact] = [
        each for each in prints if each not in reasons and each.text.lstrip()[:1] not in HOLE
    ]
    if all(is_status(each.text) for each in prints):
        facts = []
    facts += [
        each
        for each in program.behaviour.launches
        if each.streams[0] == "stdout" and program.owns_stdout and program.is_for_event(each)
        if _PRINTS_PROSE.fullmatch(" ".join(each.argv))
    ]
    message = (
        f"{hook.host.title} does not give plain text on {event.name} to the model. "
        f"To add context, print {json.dumps(output_with(event, places[0], '…'), ensure_ascii=False)}."
    )
    yield from (ScriptFinding(each, _CODE, message) for each in facts)


def _misread(hook: Hook, fields: Json) -> str | None:
    host, event = hook.host, hook.event
    if fault := host.output_fault(event, fields):
        return f"{host.title} rejects this output, and none of it counts: {fault}.{_advice(hook, fields)}"
    lost: list[str] = []
    # A wrong value explains the missing ones better than they explain it.
    if wrong := sorted(mismatches(event.output_shape, fields), key=lambda mismatch: mismatch.missing):
        reading = exit_rules.read(hook, 0, write_json(fields))
        if reading.fields is None:
            return (
                f"{host.title} rejects this output, and none of it counts: {wrong[0]}.{_advice(hook, fields)}"
            )
        lost += [f"{each}." for each in wrong if reading.ignored and each.found is not None]
    lost += unread_fields(event.output_shape, _meant_for_host(hook, fields), host.title, event.name)
    if lost:
        return f"{host.title} ignores part of this output. {' '.join(lost[:3])}{_advice(hook, fields)}"
    for member in event.outputs_for(Effect.INPUT):
        rewrite = member.get(fields)
        if isinstance(rewrite, dict) and host.checks_rewrites and (tools := selected_tools(hook)):
            refused = [next(mismatches(tool.input, rewrite), None) for tool in tools]
            if all(refused):
                name = member.field.name
                return f"{name} replaces the whole input, and {host.title} refuses this one: {refused[0]}."
    return None


def _wrapper(event: Event) -> Field | None:
    """The output field that holds the event's own fields, for a host that nests them."""
    return next(
        (each for each in event.output_shape.fields if each.shape.fields and each not in event.outputs), None
    )


def _wrapped(event: Event, fields: Json) -> Json:
    wrapper = _wrapper(event)
    inner = fields.get(wrapper.name) if wrapper else None
    return inner if isinstance(inner, dict) else {}


def _borrowed(hook: Hook, name: str) -> Effect | None:
    """What a key does on another host, if no event of this host has it."""
    return None if name in _output_keys(hook.host) else guesses.OUTPUTS.get(name)


@cache
def _output_keys(host: Host) -> set[str]:
    shapes = (event.output_shape for event in host.events.values())
    return {each.field.name for shape in shapes for each in shape.members if len(each.path) < 3}


@lru_cache(maxsize=1024)
def _closest_key(host: Host, name: str) -> str | None:
    return closest(name, _output_keys(host), 0.9)


def _is_misplaced_wrapper(hook: Hook, name: str) -> bool:
    """Whether the key nests an event's own fields, though only on the host's other events."""
    wrappers = filter(None, map(_wrapper, hook.host.events.values()))
    return _wrapper(hook.event) is None and any(each.name == name for each in wrappers)


def _tag_keys(hook: Hook) -> set[str]:
    return {
        each.field.name for event in hook.host.events.values() for each in event.outputs_for(Effect.EVENT)
    }


def _advice(hook: Hook, fields: Json) -> str:
    event, wrapper = hook.event, _wrapper(hook.event)
    names = [*fields, *_wrapped(event, fields)]

    if nested := next((name for name in fields if _is_misplaced_wrapper(hook, name)), None):
        return f" On {event.name}, what is inside {nested} belongs at the top level."

    def write(*places: Member) -> str:
        example = json.dumps(output_with(event, places[-1], "…"), ensure_ascii=False)
        return f" Write {example.replace(quoted('…'), '…')}."

    if _is_meant_as_rewrite(hook, fields):
        return write(*event.outputs_for(Effect.INPUT))
    for name in names:
        if (effect := _borrowed(hook, name)) and effect is not Effect.REASON and event.outputs_for(effect):
            return write(*event.outputs_for(effect))
    decisions = event.outputs_for(Effect.DECISION)
    if decisions and decisions[-1].path[2:] and guesses.DECISION_KEYS.intersection(names):
        return write(*decisions)
    own = {each.name for each in event.outputs}
    if wrapper and wrapper.name not in fields and own.intersection(names):
        return write(
            next(
                each
                for each in event.output_shape.members
                if each.path[1:] and each.path[1] in own.intersection(names)
            )
        )
    is_answer = any(_INVENTED_NO.fullmatch(name) or _INVENTED_YES.fullmatch(name) for name in {*names} - own)
    is_answer |= any(_is_invented_answer(name, fields.get(name)) for name in _STATUS_KEYS)
    is_answer |= fields.get("continue") is False and "continue" not in event.output_shape.by_name
    if (
        event.outputs_for(Effect.CONTEXT)
        and (guesses.CONTEXT_KEYS | guesses.TEXT_KEYS).intersection(names)
        and not is_answer
    ):
        return write(*event.outputs_for(Effect.CONTEXT))
    is_foreign = any(guesses.OUTPUTS.get(name) is Effect.DECISION and name not in own for name in names)
    return f" {how_to_refuse(hook)}" if is_answer or is_foreign else ""


def _meant_for_host(hook: Hook, fields: Json) -> Json:
    """The unread fields, without a script's own extra keys and copies of what is also in the right place."""
    event, wrapper = hook.event, _wrapper(hook.event)
    top, inner = event.output_shape.by_name, wrapper.shape.by_name if wrapper else {}
    specific = _wrapped(event, fields)
    said = {name: top[name] for name in fields if name in top}
    said |= {name: inner[name] for name in specific if name in inner}
    is_mute = all(each.role in _SAYS_NOTHING and (each not in event.outputs) for each in said.values())
    tags = {each.field.name for each in event.outputs_for(Effect.EVENT) if each.field.required}
    spare = {each.field.name for each in event.outputs_for(Effect.EVENT)}
    if not (wrapper and wrapper.name in fields):
        spare -= tags

    is_alone = len(fields.keys() - top.keys()) == 1

    def matters(name: str, value: object) -> bool:
        if isinstance(value, dict) and _is_misplaced_wrapper(hook, name):
            return any(matters(*pair) for pair in value.items() if pair[0] not in _tag_keys(hook))
        if _is_meant_as_rewrite(hook, fields):
            return True
        is_idle_yes = value in tuple(guesses.YES) and not event.ways_to("allow")
        if meant := _closest_key(hook.host, name):
            return meant not in said and meant not in spare and value != "" and not is_idle_yes
        if effect := _borrowed(hook, name):
            return not is_idle_yes and all(each.role is not effect for each in said.values())
        is_answer = bool(event.block or not event.plain_stdout) and _is_invented_answer(name, value)
        return is_mute and (is_answer or _is_own_context(event, name, value, is_alone))

    outer = {name: value for name, value in fields.items() if name not in top and matters(name, value)}
    unread = {
        name: value
        for name, value in specific.items()
        if name not in inner and ((is_mute and not _borrowed(hook, name)) or matters(name, value))
    }
    return outer | ({wrapper.name: unread} if wrapper else {})


def _is_meant_as_rewrite(hook: Hook, fields: Json) -> bool:
    """Whether it hands the call's arguments back under the key that they came in."""
    return [*fields] == [input_key(hook, Role.ARGUMENTS)] and bool(hook.event.outputs_for(Effect.INPUT))


def _is_own_context(event: Event, name: str, value: object, is_alone: bool) -> bool:
    """Whether it is text for the model under a key of the script's own. A line of a log has more keys."""
    if not (value is UNKNOWN or (isinstance(value, str) and value.strip())):
        return name in ("feedback", "context") and bool(value)
    if name not in guesses.TEXT_KEYS or (isinstance(value, str) and _STATUS.fullmatch(value)):
        return name in guesses.CONTEXT_KEYS
    takes_context = event.kind in _CONTEXT_EVENTS
    if isinstance(value, str):
        return asks_or_tells(value) or warns(value) or (takes_context and is_alone)
    return takes_context or is_alone


def _is_invented_answer(name: str, value: object) -> bool:
    """Unknown keys that mean "allow" are harmless, because allowing is the default."""
    if _INVENTED_NO.fullmatch(name):
        return value is not False
    if name == "continue":
        return value is False
    if name in _STATUS_KEYS:
        return value in ("block", "blocked", "deny", "denied")
    is_yes = value in (True, "allow", "approve", "continue")
    return name == "behavior" or (bool(_INVENTED_YES.fullmatch(name)) and not is_yes)


def _on_stderr(program: Program, output: Print) -> str | None:
    hook, fields = program.hook, output.fields or {}
    decisions = [
        each.get(fields) for each in hook.event.output_shape.members if each.field.role is Effect.DECISION
    ]
    is_answer = bool(_wrapped(hook.event, fields)) or any(each in tuple(guesses.NO) for each in decisions)
    repeats = (each.stream == "stdout" and each.text == output.text for each in program.behaviour.prints)
    if (
        not is_answer
        or any(repeats)
        or program.launches[1:]
        or any(each.code != 0 for each in program.behaviour.exits)
    ):
        return None
    if not exit_rules.reads_json_on_stderr(hook):
        return f"This JSON goes to stderr, and {hook.host.title} reads JSON only from stdout. Print it there."
    if any(each.stream == "stdout" and each.text.replace(HOLE, "").strip() for each in output.after):
        return f"{hook.host.title} reads stderr only if stdout is empty. Print this JSON alone on stdout."
    return None


def _fix(program: Program, output: Print) -> ScriptFix | None:
    """Corrects an object that is written out in the print itself."""
    hook, fields = program.hook, output.fields
    if fields is None or output.stream != "stdout" or program.inside:
        return None
    if not _misread(hook, fields) or _misread(hook, _corrected(hook, fields)):
        return None

    def change(written: Json) -> Json:
        return _corrected(hook, written) if _has_same_keys(written, fields) else written

    source = advice_for(program).with_output(output.place.source, change)
    return script_fix(f"Write the output as {hook.event.name} takes it", output, source)


def _has_same_keys(written: object, printed: object) -> bool:
    if not isinstance(printed, dict):
        return True
    return (
        isinstance(written, dict)
        and written.keys() == printed.keys()
        and all(_has_same_keys(written[key], printed[key]) for key in printed)
    )


def _corrected(hook: Hook, fields: Json) -> Json:
    """The output with each key under the name, and at the depth, at which the host reads it."""
    event, wrapper = hook.event, _wrapper(hook.event)
    members = [each for each in event.output_shape.members if len(each.path) < 3]
    for name, inner in fields.items():
        if isinstance(inner, dict) and _is_misplaced_wrapper(hook, name):
            fields = {
                key: each for key, each in (fields | inner).items() if key not in (name, *_tag_keys(hook))
            }
    given = [((), name, value) for name, value in fields.items() if not (wrapper and name == wrapper.name)]
    inside = [((wrapper.name,), *pair) for pair in _wrapped(event, fields).items()] if wrapper else []
    corrected: Json = {}
    for level, name, value in (*given, *inside):
        # A name at the key's own depth wins over the same name at the other.
        places = {each.field.name: each for each in sorted(members, key=lambda each: each.path[:-1] == level)}
        effect = _borrowed(hook, name)
        known = places.get(closest(name, places, 0.9) or "")
        member = known or next(iter(event.outputs_for(effect) if effect else ()), None)
        member = member or Member((*level, name), Field(name, ANY, ""))
        if member.field.role is not Effect.EVENT:
            start = event_tag(event) if member.path[1:] and member.path[0] not in corrected else {}
            corrected = member.put(corrected | start, _choice(value, [*member.field.shape.choices]))
    return corrected


def _choice(value: object, choices: list[str]) -> object:
    if not isinstance(value, str) or value in choices:
        return value
    same = next((group for group in (guesses.NO, guesses.YES) if value.lower() in group), {value.lower()})
    return next((choice for choice in choices if choice in same), value)
