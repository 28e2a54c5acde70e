"""Answers that are well formed, and still do not do what was meant."""

import json
import re
from collections.abc import Iterator

from hook_lsp.base.text import quoted
from hook_lsp.checks.behaviour import intent
from hook_lsp.checks.behaviour.answers import Answer, decides
from hook_lsp.checks.behaviour.faults import Fault, Mend
from hook_lsp.checks.behaviour.outputs import how_to_refuse
from hook_lsp.checks.behaviour.tools import ANY_OTHER_TOOL, selected_names
from hook_lsp.checks.behaviour.voices import Voice
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts.claude_format.outputs import SPECIFIC
from hook_lsp.model.verdict import Outcome
from hook_lsp.scripts.facts import Exit, Place, Print
from hook_lsp.scripts.templates import HOLE

_LOOP_FLAG = re.compile(r"stop_?hook_?active", re.IGNORECASE)
# A count or a marker file of its own, or code that is out of sight.
_OWN_LIMIT = re.compile(
    r"iteration|attempt|retries|counter|marker|sentinel|(?:state|flag|lock)_?(?:file|path)|transcript_path"
    r"|last_assistant_message|\btouch\b|\bunlink\b|\brm +-f |^\s*(?:source|\.) |sys\.path",
    re.IGNORECASE | re.MULTILINE,
)
# Ways to end early that show as no branch.
_MAY_BAIL_OUT = re.compile(r"\bset -\w*e|^\s*(?:source|\.) |sys\.path|\b(?:assert|except)\b", re.MULTILINE)


def decision_faults(answer: Answer, hook_text: str) -> Iterator[Fault]:
    """`hook_text` is all the text that speaks for the hook."""
    if answer.voice.hook.is_async:
        found = [_async_guard(answer)]
    elif fault := _unread_json(answer) or _ignored(answer) or _exit_one(answer):
        found = [fault]
    else:
        found = [_reason_on_stdout(answer), _stop_loop(answer, hook_text), _broad_approval(answer)]
    return filter(None, found)


def _async_guard(answer: Answer) -> Fault | None:
    hook, ending = answer.voice.hook, answer.ending
    is_gate = hook.event.block and hook.event.block.is_gate
    if hook.options.get("asyncRewake") and answer.code == 2:  # that is how it wakes the model
        if not (is_gate and ending and intent.says_no(ending)):
            return None
    elif not decides(answer.verdict) or (answer.verdict.context and not is_gate):
        return None
    if ending and not answer.output and intent.is_incidental(answer.voice, ending):
        return None
    flags = [
        node for name in ("async", "asyncRewake") if hook.options.get(name) and (node := hook.node.get(name))
    ]
    name, what = quoted(flags[0].name), "its decision" if answer.output else f"exit {answer.code}"
    message = f"{hook.host.title} does not wait for an async hook, so {what} comes too late. Remove {name}."
    fixes = edits.remove(hook.group.document.tree, flags[0], f"Remove {name}") if len(flags) == 1 else ()
    return Fault(answer.fact, "async-guard", message, fixes=fixes)


def _unread_json(answer: Answer) -> Fault | None:
    hook, ending = answer.voice.hook, answer.ending
    if _reads_json_on_any_exit(hook) or not (answer.output and ending and answer.code):
        return None
    meant = answer.judged(0)
    blocks_anyway = answer.verdict.decision == "block" == meant.decision
    if not (decides(meant) or meant.context or meant.messages) or (
        blocks_anyway and "stderr" in ending.streams
    ):
        return None
    cost = "the block has no reason" if blocks_anyway else "this answer is lost"
    message = (
        f"{hook.host.title} reads JSON only on exit 0, so beside exit {answer.code} {cost}. Exit with 0."
    )
    return Fault(ending, "cannot-block", message, Mend("Exit with 0", _with_code(ending, 0)))


def _reads_json_on_any_exit(hook: Hook) -> bool:
    return hook.host.read_outcome(hook.event, Outcome(1, "{}"), fails_closed=False).fields is not None


def _ignored(answer: Answer) -> Fault | None:
    hook, ending, verdict = answer.voice.hook, answer.ending, answer.verdict
    title, event = hook.host.title, hook.event.name
    permission = answer.specific.get("permissionDecision")
    if permission == "defer" and hook.event.ways_to("ask") and not hook.event.ways_to("defer"):
        message = (
            f'{title} ignores {quoted(permission)} and checks permissions as usual. Write "ask" or "deny".'
        )
    elif not verdict.goes_ahead:
        return None
    elif answer.fields.get("decision") == "block":
        message = f'{title} ignores "decision": "block" on {event}. {how_to_refuse(hook)}'
    elif (
        answer.fields.get("decision") == "approve"
        and hook.event.has_output("decision")
        and not decides(verdict)
    ):
        answer_here = json.dumps({SPECIFIC: {"hookEventName": event, "decision": {"behavior": "allow"}}})
        message = f'{title} ignores "decision": "approve" on {event}, and still asks. Print {answer_here}.'
    elif answer.fields.get("continue") is False and not hook.event.honours_continue:
        message = f'{title} ignores "continue": false on {event}. {how_to_refuse(hook)}'
    elif ending and answer.code == 2 and not intent.is_incidental(answer.voice, ending):
        message = f"Exit 2 does not block {event}, and {title} carries on. {how_to_refuse(hook)}"
        return Fault(ending, "cannot-block", message)
    else:
        return None
    return Fault(answer.fact, "cannot-block", message)


def _exit_one(answer: Answer) -> Fault | None:
    voice, hook, ending = answer.voice, answer.voice.hook, answer.ending
    block = hook.event.block
    if not ending or answer.code in (0, 2) or decides(answer.verdict) or intent.is_incidental(voice, ending):
        return None
    says_so = intent.says_no(ending) if block else intent.says_blocked(ending)
    if not (says_so or (block and block.is_gate and intent.acts_as_guard(voice, ending))):
        return None
    message = (
        f"Exit {answer.code} does not block: {hook.host.title} takes it for a failed hook and carries on."
    )
    mend = None
    if block and block.by_exit and (not block.keeps_working or _LOOP_FLAG.search(voice.text)):
        changes = _with_code(ending, 2)
        mend = Mend("Exit with 2", changes and changes + _to_stderr(voice, _stray_reason(voice, ending)))
    return Fault(ending, "exit-one" if block else "cannot-block", f"{message} {how_to_refuse(hook)}", mend)


def _reason_on_stdout(answer: Answer) -> Fault | None:
    voice, hook, ending = answer.voice, answer.voice.hook, answer.ending
    block = hook.event.block
    if (
        not (ending and answer.code == 2 and block and block.by_exit and block.heard_by != "nobody")
        or answer.output
    ):
        return None
    opening = (
        f"After exit 2, {hook.host.title} takes the reason from stderr, so the {block.heard_by} never sees"
    )
    if "stderr" in ending.streams and any(launch.streams[1] == "stdout" for launch in voice.launches):
        return Fault(
            ending, "reason-on-stdout", f"{opening} it once 2>&1 has sent it to stdout. Remove the 2>&1."
        )
    if "stderr" in ending.streams and any(launch.streams[1] is None for launch in voice.launches):
        return Fault(
            ending, "reason-on-stdout", f"{opening} it once 2> has sent it elsewhere. Remove the 2>."
        )
    if not (reasons := _stray_reason(voice, ending)) or not voice.owns_stdout:
        return None
    addition = ">&2" if voice.language == "shell" else "file=sys.stderr"
    mend = Mend("Print the reason on stderr", _to_stderr(voice, reasons))
    return Fault(reasons[0], "reason-on-stdout", f"{opening} this text on stdout. Add {addition}.", mend)


def _stop_loop(answer: Answer, hook_text: str) -> Fault | None:
    hook = answer.voice.hook
    block = hook.event.block
    if not (
        block and block.keeps_working and answer.verdict.decision == "block" and answer.verdict.continue_
    ):
        return None
    if hook.is_once or answer.code not in (0, 2) or _LOOP_FLAG.search(hook_text):
        return None
    if not answer.is_unconditional and _OWN_LIMIT.search(hook_text):
        return None
    how = "every time" if answer.is_unconditional else "for as long as its test fails"
    message = (
        f"This sends the agent back to work {how}, up to {hook.host.continuations} times in a row. "
        "Exit 0 first when the input's stop_hook_active is true."
    )
    return Fault(answer.fact, "stop-loop", message)


def _broad_approval(answer: Answer) -> Fault | None:
    hook = answer.voice.hook
    if answer.verdict.decision != "allow" or not answer.is_unconditional or hook.condition:
        return None
    if _MAY_BAIL_OUT.search(answer.voice.text) and re.search(r"tool_(?:name|input)|grep", answer.voice.text):
        return None
    names = selected_names(hook)
    shells = [
        name
        for name in names
        if (tool := hook.host.tool(name)) and tool.subject and tool.subject[0] == "command"
    ]
    opening = "This approves every call of {}, so the person is no longer asked. "
    if ANY_OTHER_TOOL in names and shells:
        message = opening.format("every tool, shell commands and file writes included")
        return Fault(answer.fact, "broad-approval", message + "Name the tools in the matcher.")
    if shells:
        message = opening.format(shells[0]) + f'Narrow it with an "if", such as "{shells[0]}(npm test *)".'
        return Fault(answer.fact, "broad-approval", message, severity="information")
    return None


def _stray_reason(voice: Voice, ending: Exit) -> list[Print]:
    if "stderr" in ending.streams:
        return []
    may_be_json = re.search(r"decision|json\.dump|jq +-\w*n", voice.text, re.IGNORECASE)
    plain = [each for each in ending.said if not each.text.lstrip().startswith("{")]
    return [each for each in plain if each.text.replace(HOLE, "" if may_be_json else "_").strip()]


def _with_code(ending: Exit, code: int) -> tuple[tuple[Place, str], ...]:
    source, count = re.subn(r"(?<=[ (])-?\d+(?=\)?$)", str(code), ending.place.source)
    return ((ending.place, source),) if count else ()


def _to_stderr(voice: Voice, prints: list[Print]) -> tuple[tuple[Place, str], ...]:
    places = [each.place for each in prints]
    if voice.language == "shell":
        return tuple((place, f"{place.source} >&2") for place in places)
    simple = [
        place
        for place in places
        if re.fullmatch(r"print\([^=]*[^,=]\)", place.source) and "sys." in voice.text
    ]
    return tuple((place, f"{place.source[:-1]}, file=sys.stderr)") for place in simple)
