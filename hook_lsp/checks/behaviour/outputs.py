"""JSON that the host rejects or passes over."""

import json
import re
from collections.abc import Iterator

from hook_lsp.base.shapes import mismatches
from hook_lsp.base.text import closest
from hook_lsp.base.wire import Json
from hook_lsp.checks.behaviour.faults import Fault, Mend
from hook_lsp.checks.behaviour.tools import selected_tools
from hook_lsp.checks.behaviour.voices import Voice
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts.claude_format.outputs import SPECIFIC
from hook_lsp.model.output import unread_fields
from hook_lsp.model.verdict import Outcome
from hook_lsp.scripts.facts import Print
from hook_lsp.scripts.templates import HOLE, write_json

_CODE = "invalid-output"
_OUTPUT_KEY = re.compile(
    rf"\b(?:{SPECIFIC}|(?:permissionD|d)ecision|continue|systemMessage|additionalContext)\W{{0,2}}:"
)
_INVENTED_NO = re.compile(r"block(?:ed)?|deny")
_INVENTED_YES = re.compile(r"allow(?:ed)?|approved?|permission|action|ok")
_SAME_ANSWER = ({"block", "deny"}, {"approve", "allow"})


def output_faults(voice: Voice) -> Iterator[Fault]:
    with_exit_two = {said for ending in voice.speech.exits if ending.code == 2 for said in ending.said}
    for each in voice.prints:
        if each.stream == "stderr":
            message = _on_stderr(voice, each)
        elif each.fields is None:
            message = _unparsed(voice, each) or _mixed(voice, each)
        else:
            message = _misread(voice.hook, each.fields) or _mixed(voice, each)
        if message and each in with_exit_two and voice.hook.event.block and voice.hook.event.block.by_exit:
            if any(said.stream == "stderr" for said in each.after):
                continue
            message += " Exit 2 still blocks, without what this says."
        if message:
            yield Fault(each, _CODE, message, _mend(voice, each))


def how_to_refuse(hook: Hook) -> str:
    block = hook.event.block
    if block is None:
        return f"Nothing blocks {hook.event.name} on {hook.host.title}: a guard belongs on an earlier event."
    if block.by_exit:
        return "To block, print the reason on stderr and exit 2."
    refusal = {SPECIFIC: {"hookEventName": hook.event.name, "decision": {"behavior": "deny"}}}
    return f"To refuse, print {json.dumps(refusal)} and exit 0."


def _misread(hook: Hook, fields: Json) -> str | None:
    host, event = hook.host, hook.event
    specific = fields.get(SPECIFIC)
    if any(mismatches(event.output_shape, fields)) and not _blocks_anyway(hook, fields):
        # A wrong value explains the missing ones better than they explain it.
        found = sorted(mismatches(event.output_shape, fields), key=lambda mismatch: mismatch.missing)
        return f"{host.title} rejects this output, and none of it counts: {found[0]}.{_advice(hook, fields)}"
    if lost := [*unread_fields(event.output_shape, _meant_for_host(hook, fields), host.title, event.name)]:
        return f"{host.title} passes over a part of this output. {' '.join(lost[:3])}{_advice(hook, fields)}"
    rewrite = specific.get("updatedInput") if isinstance(specific, dict) else None
    if isinstance(rewrite, dict) and host.checks_rewrites and (tools := selected_tools(hook)):
        wrong = [next(mismatches(tool.input, rewrite), None) for tool in tools]
        if all(wrong):
            return f"updatedInput replaces the whole input, and {host.title} refuses this one: {wrong[0]}."
    return None


def _blocks_anyway(hook: Hook, fields: Json) -> bool:
    outcome = Outcome(0, write_json(fields))
    return hook.host.read_outcome(hook.event, outcome, fails_closed=False).fields is not None


def _advice(hook: Hook, fields: Json) -> str:
    event, specific = hook.event, fields.get(SPECIFIC)
    names = {*fields, *(specific if isinstance(specific, dict) else ())}
    opening = f' Write {{"{SPECIFIC}": {{"hookEventName": "{event.name}", '
    if event.has_output("decision") and names & {"permissionDecision", "decision", "behavior"}:
        return opening + '"decision": {"behavior": …}}}.'
    if SPECIFIC not in fields and any(map(event.has_output, names)):
        return opening + "…}}."
    if event.has_output("additionalContext") and names & {"feedback", "context"}:
        return opening + '"additionalContext": …}}.'
    is_answer = any(_INVENTED_NO.fullmatch(name) or _INVENTED_YES.fullmatch(name) for name in names)
    is_foreign = "permissionDecision" in names and not event.has_output("permissionDecision")
    return f" {how_to_refuse(hook)}" if is_answer or is_foreign else ""


def _meant_for_host(hook: Hook, fields: Json) -> Json:
    """Without a script's own extra keys, and without a stray copy of what is also said in the right place."""
    top = hook.event.output_shape.by_name
    inner = top[SPECIFIC].shape.by_name
    anywhere = {*top, *inner, *(each.name for event in hook.host.events.values() for each in event.outputs)}
    specific = fields[SPECIFIC] if isinstance(fields.get(SPECIFIC), dict) else {}
    said = {name for name in fields if name in top} | {name for name in specific if name in inner}
    is_mute = not said - {"continue", "suppressOutput", "reason", SPECIFIC, "hookEventName"}

    def matters(name: str, value: object) -> bool:
        if meant := closest(name, anywhere, 0.9):
            return meant not in said and (meant != "hookEventName" or SPECIFIC not in fields) and value != ""
        return is_mute and not hook.event.plain_stdout and _is_invented_answer(name, value)

    outer = {name: value for name, value in fields.items() if name not in top and matters(name, value)}
    unread = {name: value for name, value in specific.items() if name not in inner}
    return outer | {
        SPECIFIC: {name: value for name, value in unread.items() if is_mute or matters(name, value)}
    }


def _is_invented_answer(name: str, value: object) -> bool:
    """An invented yes loses nothing, as saying nothing is a yes too."""
    if _INVENTED_NO.fullmatch(name):
        return value is not False
    if name in ("status", "result", "verdict"):
        return value in ("block", "blocked", "deny", "denied")
    is_yes = value in (True, "allow", "approve", "continue")
    return name in ("behavior", "feedback", "context") or (bool(_INVENTED_YES.fullmatch(name)) and not is_yes)


def _unparsed(voice: Voice, output: Print) -> str | None:
    text = output.text.strip()
    if not (text.startswith("{") and _OUTPUT_KEY.search(text)):
        return None
    others = [each.text for each in voice.speech.prints if each.stream == "stdout" and each is not output]
    may_go_on = not text.endswith("}") and (others or voice.speech.launches)
    in_pieces = may_go_on or any(other.lstrip().startswith(("}", ",", '"', "]")) for other in others)
    # A hole may hold any piece of JSON, though none that would mend a key's quotes.
    has_bad_key = re.match(r"\{\s*['A-Za-z]", text)
    if not has_bad_key and (in_pieces or HOLE in text):
        return None
    if voice.language == "python" and text.startswith("{'"):
        cause = "It is Python's own notation: print json.dumps(…) instead."
    elif has_bad_key and '"' in output.place.source and '"' not in text and "'" not in text:
        cause = "The shell removes its double quotes: put all of it in single quotes."
    else:
        cause = "Check its quotes, commas and braces, or have jq -n build it."
    return f"This output is not valid JSON, so {voice.hook.host.title} reads none of its fields. {cause}"


def _mixed(voice: Voice, output: Print) -> str | None:
    for earlier in output.after:
        texts = [each.text.replace(HOLE, "").strip() for each in (earlier, output) if each.fields is None]
        has_answer = any(each.fields and _OUTPUT_KEY.search(each.text) for each in (earlier, output))
        if earlier.stream == "stdout" and has_answer and all(texts):
            return (
                f"Other text shares stdout with this JSON, so {voice.hook.host.title} reads none of it. "
                "Print one JSON object there, and everything else on stderr."
            )
    return None


def _on_stderr(voice: Voice, output: Print) -> str | None:
    fields = output.fields or {}
    is_answer = SPECIFIC in fields or fields.get("decision") == "block"
    repeated = any(each.stream == "stdout" and each.text == output.text for each in voice.speech.prints)
    if not is_answer or repeated or voice.launches[1:] or any(each.code != 0 for each in voice.speech.exits):
        return None
    return (
        f"This JSON goes to stderr, and {voice.hook.host.title} reads JSON only from stdout. Print it there."
    )


def _mend(voice: Voice, output: Print) -> Mend | None:
    """For literal JSON in single quotes."""
    literal = f"'{output.text.strip()}'"
    if (
        output.fields is None
        or output.stream != "stdout"
        or voice.inside
        or literal not in output.place.source
    ):
        return None
    fields = _mended(voice.hook, output.fields)
    if fields == output.fields or _misread(voice.hook, fields) or "\\" in literal or HOLE in literal:
        return None
    source = output.place.source.replace(literal, f"'{json.dumps(fields, ensure_ascii=False)}'")
    return Mend(f"Write the output as {voice.hook.event.name} takes it", ((output.place, source),))


def _mended(hook: Hook, fields: Json) -> Json:
    top = hook.event.output_shape.by_name
    inner = top[SPECIFIC].shape.by_name
    specific = fields[SPECIFIC] if isinstance(fields.get(SPECIFIC), dict) else {}
    outer: Json = {}
    nested: Json = {}
    for given, own, home, other, abroad in (
        (fields, top, outer, inner, nested),
        (specific, inner, nested, top, outer),
    ):
        for name, value in given.items():
            if known := closest(name, own, 0.9):
                home[known] = _choice(value, [*own[known].shape.choices])
            elif known := closest(name, other, 0.9):
                abroad[known] = _choice(value, [*other[known].shape.choices])
            else:
                home[name] = value
    if not nested:
        return outer
    nested.pop("hookEventName", None)
    return outer | {SPECIFIC: {"hookEventName": hook.event.name, **nested}}


def _choice(value: object, choices: list[str]) -> object:
    if not isinstance(value, str) or value in choices:
        return value
    same = next((group for group in _SAME_ANSWER if value.lower() in group), {value.lower()})
    return next((choice for choice in choices if choice in same), value)
