"""Responses that are well formed, and still do not do what was meant."""

import json
import re
from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.base.text import listed, quoted, shorten
from hook_lsp.checks.behaviour import exit_rules, intent
from hook_lsp.checks.behaviour.exit_rules import blocking_code, how_to_refuse, is_refusal, output_with
from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.fixes import advice_for, exit_with, exit_with_reason, to_stderr
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import Response, decides
from hook_lsp.checks.behaviour.tools import input_key, mentions_input
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import guesses
from hook_lsp.model.event import Role
from hook_lsp.model.handler import Option
from hook_lsp.model.output import Effect
from hook_lsp.scripts.facts import Exit, Print
from hook_lsp.scripts.templates import HOLE

# A count or a marker file of its own.
_OWN_LIMIT = Regex(
    r"iteration|attempt|retries|counter|marker|sentinel|(?:state|flag|lock)_?(?:file|path)"
    r"|\btouch\b|\bunlink|\brm +-f |\brmSync\b",
    re.IGNORECASE,
)
_BUILDS_JSON = Regex(r"decision|json\.(?:dump|stringify)|jq +-\w*n", re.IGNORECASE)


def decision_findings(response: Response, hook_code: str) -> Iterator[ScriptFinding]:
    """`hook_code` is the code of all the hook's programs."""
    if response.program.hook.is_async:
        return filter(None, [_async_guard(response)])
    exit_checks = (_ignored_exit, _overruled_exit, _silent_exit, _exit_one)
    for check in (_after_going_async, _unread_json, _ignored_field, *exit_checks):
        if found := check(response):
            return iter([found])
    return filter(None, [_reason_on_stdout(response), _stop_loop(response, hook_code)])


def _async_guard(response: Response) -> ScriptFinding | None:
    hook, ending = response.program.hook, response.ending
    is_gate = hook.event.block and hook.event.block.is_gate
    if hook.handler.rewakes and is_refusal(hook, response.code):  # that is how it wakes the model
        if not (is_gate and ending and intent.says_no(ending)):
            return None
    elif not decides(response.verdict) or (response.verdict.context and not is_gate):
        return None
    if ending and not response.output and intent.is_incidental(response.program, ending):
        return None
    nodes = map(hook.handler.node_of, (Option.ASYNC, Option.REWAKE))
    flags = [node for node in nodes if node and node.data() not in (False, None)]
    name, what = quoted(flags[0].name), "its decision" if response.output else f"exit {response.code}"
    message = f"{hook.host.title} does not wait for an async hook, so {what} comes too late. Remove {name}."
    fixes = edits.remove(hook.group.document.tree, flags[0], f"Remove {name}") if len(flags) == 1 else ()
    return ScriptFinding(response.fact, "async-guard", message, fixes=fixes)


def _after_going_async(response: Response) -> ScriptFinding | None:
    """Reports a refusal that follows a first line for which the host stops waiting."""
    program, hook, ending = response.program, response.program.hook, _refusing_exit(response)
    last = response.output or (ending.said[-1] if ending and ending.said else None)
    is_refused = ending or response.verdict.decision == "block"
    first = next((each for each in (*last.after, last) if each.stream == "stdout"), None) if last else None
    if not (is_refused and first and program.owns_stdout and exit_rules.sends_to_background(hook, first)):
        return None
    message = (
        f"{hook.host.title} stops waiting for a hook that prints {shorten(first.text)} first, "
        "so this refusal comes too late. Leave that line out."
    )
    return ScriptFinding(response.fact, "async-guard", message)


def _unread_json(response: Response) -> ScriptFinding | None:
    hook, ending = response.program.hook, response.ending
    if not (response.output and ending and response.code) or exit_rules.reads_json_beside(
        hook, response.code
    ):
        return None
    meant = response.judged(0)
    blocks_anyway = response.verdict.decision == "block" == meant.decision
    if not (decides(meant) or meant.context or meant.messages) or (
        blocks_anyway and "stderr" in ending.streams
    ):
        return None
    cost = "the block has no reason" if blocks_anyway else "this answer is lost"
    message = (
        f"{hook.host.title} reads JSON only on exit 0, so beside exit {response.code} {cost}. Exit with 0."
    )
    return ScriptFinding(ending, "cannot-block", message, ScriptFix("Exit with 0", exit_with(ending, 0)))


def _ignored_field(response: Response) -> ScriptFinding | None:
    if not (response.output and response.verdict.goes_ahead):
        return None
    message = next(_ignored_values(response), None)
    return ScriptFinding(response.fact, "cannot-block", message) if message else None


def _ignored_values(response: Response) -> Iterator[str]:
    hook = response.program.hook
    title, event = hook.host.title, hook.event
    for member, word in response.values(Effect.DECISION):
        if not isinstance(word, str) or word not in member.field.shape.choices:
            continue
        terms = member.field.terms
        opening = f"{title} ignores {quoted(member.field.name)}: {quoted(word)} on {event.name}"
        if word in guesses.NO or (word not in terms and not event.ways_to("ask")):
            yield f"{opening}. {how_to_refuse(hook)}"
        elif word not in terms:
            words = [each for each, meaning in terms.items() if meaning in ("ask", "block")]
            advice = f"Write {listed(map(quoted, sorted(words)))}."
            yield f"{title} ignores {quoted(word)} and checks permissions as usual. {advice}"
        elif terms[word] == "none" and (ways := event.ways_to("allow")) and not decides(response.verdict):
            yield f"{opening}, and still asks. Print {json.dumps(output_with(event, *ways[-1]))}."
    for member, value in response.values(Effect.CONTINUE):
        if value is False and Effect.CONTINUE in event.ignores:
            yield f"{title} ignores {quoted(member.field.name)}: false on {event.name}. {how_to_refuse(hook)}"


def _refusing_exit(response: Response) -> Exit | None:
    """The response's exit, if its code is one that refuses and it is meant that way."""
    program, ending = response.program, response.ending
    if not ending or not is_refusal(program.hook, response.code) or intent.is_incidental(program, ending):
        return None
    return ending if response.code == blocking_code(program.hook) or intent.says_no(ending) else None


def _ignored_exit(response: Response) -> ScriptFinding | None:
    """Reports a refusing exit code on an event that it cannot block."""
    hook, ending = response.program.hook, _refusing_exit(response)
    block = hook.event.block
    if not ending or (block and block.by_exit and not block.unless) or not response.verdict.goes_ahead:
        return None
    if intent.is_passed_on(response.program, ending):
        return None
    message = f"Exit {response.code} does not block {hook.event.name}, and {hook.host.title} carries on."
    return ScriptFinding(ending, "cannot-block", f"{message} {how_to_refuse(hook)}")


def _overruled_exit(response: Response) -> ScriptFinding | None:
    """Reports a refusing exit code beside JSON that does not refuse, where the host goes by the JSON."""
    program, hook, ending = response.program, response.program.hook, _refusing_exit(response)
    if not ending or not (ways := hook.event.ways_to("block")):
        return None
    printed = (*ending.said[-1].after, ending.said[-1]) if ending.said else ()
    parsed = [each for each in printed if program.is_parsed(each)]
    if len(parsed) != 1 or parsed[0].fields is None or not program.owns_stdout:
        return None
    both = Response(program, ending, parsed[0], ending)
    values = (*both.values(Effect.DECISION), *both.values(Effect.CONTINUE))
    if decides(both.verdict) or any(value is UNKNOWN for _, value in values):
        return None
    message = (
        f"Beside JSON, {hook.host.title} goes by the JSON alone, so exit {response.code} blocks nothing. "
        f"Print {json.dumps(output_with(hook.event, *ways[0]))}, or only the reason as plain text."
    )
    return ScriptFinding(ending, "cannot-block", message)


def _silent_exit(response: Response) -> ScriptFinding | None:
    program, hook, ending = response.program, response.program.hook, _refusing_exit(response)
    block = hook.event.block
    if not (ending and block and block.by_exit and response.is_silent and response.verdict.goes_ahead):
        return None
    message = f"{hook.host.title} blocks on exit {response.code} only if the hook prints a reason, "
    if ending.streams:
        message += "and the command sends this one elsewhere. Remove the redirect."
        return ScriptFinding(ending, "cannot-block", message)
    fix = ScriptFix("Print a reason", exit_with_reason(program, ending, response.code))
    return ScriptFinding(ending, "cannot-block", message + "and this prints none. Print one on stderr.", fix)


def _exit_one(response: Response) -> ScriptFinding | None:
    program, hook, ending = response.program, response.program.hook, response.ending
    block, right = hook.event.block, blocking_code(hook)
    if not ending or response.code in (0, right) or decides(response.verdict):
        return None
    says_so = intent.says_no(ending) if block else intent.says_blocked(ending)
    is_guard = says_so or (block and block.is_gate and intent.acts_as_guard(program, ending))
    if is_guard and not intent.is_incidental(program, ending):
        message = (
            f"Exit {response.code} does not block: {hook.host.title} treats it as a failed hook "
            f"and carries on. {how_to_refuse(hook)}"
        )
    elif intent.is_feedback(program, ending):
        message = _lost_feedback(hook, response.code)
    else:
        return None
    fix = None
    if (
        block
        and block.by_exit
        and (not block.keeps_working or _reads_loop_flag(hook, program.behaviour.code))
    ):
        changes = exit_with(ending, right)
        if not ending.streams and not exit_rules.blocks_without_reason(hook):
            changes = exit_with_reason(program, ending, right)
        elif response.judged(right).decision != "block":
            changes = ()
        elif changes and not exit_rules.takes_reason_from_stdout(hook):
            changes += to_stderr(program, _reason_prints(program, ending))
        fix = ScriptFix(f"Exit with {right}", changes)
    return ScriptFinding(ending, "exit-one" if block else "cannot-block", message, fix)


def computed_exit_findings(program: Program) -> Iterator[ScriptFinding]:
    """Reports `exit $failed` after feedback, where the variable is only ever 0 or 1."""
    for ending in program.exits if not program.hook.is_async else ():
        name = re.search(r"\b([A-Za-z_]\w*)\W*$", ending.place.source)
        if ending.code is None and name and not is_refusal(program.hook, 1):
            changes = re.findall(rf"\b{name[1]} *([-+|]?=(?!=) *[^\s;]+|\+\+)", program.behaviour.code)
            values = {each.lstrip("= ") for each in changes}
            if values == {"0", "1"} and intent.is_feedback(program, ending):
                yield ScriptFinding(ending, "exit-one", _lost_feedback(program.hook, 1))


def _lost_feedback(hook: Hook, code: int) -> str:
    return (
        f"{hook.host.title} treats exit {code} as a failed hook, so the model never gets this feedback. "
        f"Print it on stderr and exit {blocking_code(hook)}."
    )


def _reason_on_stdout(response: Response) -> ScriptFinding | None:
    program, hook, ending = response.program, response.program.hook, response.ending
    block = hook.event.block
    if response.output or not (ending and block and block.by_exit and block.heard_by != "nobody"):
        return None
    if not is_refusal(hook, response.code) or exit_rules.takes_reason_from_stdout(hook):
        return None
    if not exit_rules.takes_reason_from_stderr(hook):
        return _lost_reason(program, ending)
    opening = (
        f"After exit {response.code}, {hook.host.title} takes the reason from stderr, "
        f"so the {block.heard_by} never sees"
    )
    if not exit_rules.blocks_without_reason(hook):
        opening = (
            f"{hook.host.title} blocks on exit {response.code} only with a reason on stderr, and never sees"
        )
    if "stderr" in ending.streams and any(launch.streams[1] == "stdout" for launch in program.launches):
        return ScriptFinding(
            ending, "reason-on-stdout", f"{opening} it once 2>&1 has sent it to stdout. Remove the 2>&1."
        )
    if "stderr" in ending.streams and any(launch.streams[1] is None for launch in program.launches):
        return ScriptFinding(
            ending, "reason-on-stdout", f"{opening} it once 2> has sent it elsewhere. Remove the 2>."
        )
    if not (reasons := _reason_prints(program, ending)) or not program.owns_stdout:
        return None
    fix = ScriptFix("Print the reason on stderr", to_stderr(program, reasons))
    return ScriptFinding(
        reasons[0],
        "reason-on-stdout",
        f"{opening} this text on stdout. {advice_for(program).use_stderr}",
        fix,
    )


def _lost_reason(program: Program, ending: Exit) -> ScriptFinding | None:
    """For a host that blocks on the exit code, and takes a reason only from JSON."""
    hook = program.hook
    if not ending.said or any(each.text.lstrip().startswith(("{", HOLE)) for each in ending.said):
        return None
    member, word = hook.event.ways_to("block")[0]
    reason = hook.event.outputs_for(Effect.REASON)[0]
    message = (
        f"This blocks, but {hook.host.title} does not tell the model why. "
        f"To give a reason, print {json.dumps(reason.put(output_with(hook.event, member, word), '...'))}."
    )
    return ScriptFinding(ending, "unheard-output", message, severity="information")


def _stop_loop(response: Response, hook_code: str) -> ScriptFinding | None:
    hook = response.program.hook
    block = hook.event.block
    if not (
        block and block.keeps_working and response.verdict.decision == "block" and response.verdict.continue_
    ):
        return None
    if hook.is_once or hook.event.counts_continuations or _reads_loop_flag(hook, hook_code):
        return None
    if response.code and not is_refusal(hook, response.code):
        return None
    has_limit = _OWN_LIMIT.search(hook_code) or mentions_input(
        hook_code, hook, Role.TRANSCRIPT, Role.LAST_MESSAGE
    )
    if (has_limit or response.program.behaviour.unread) and not response.is_unconditional:
        return None
    how = "every time" if response.is_unconditional else "for as long as its test fails"
    message = (
        f"This sends the agent back to work {how}, up to {hook.host.continuations} times in a row. "
        f"Exit 0 first when the input's {input_key(hook, Role.CONTINUED)} is true."
    )
    return ScriptFinding(response.fact, "stop-loop", message)


def _reads_loop_flag(hook: Hook, text: str) -> bool:
    """Also true for a host that sends no such flag, as there is then nothing to advise."""
    return input_key(hook, Role.CONTINUED).replace("_", "").lower() in text.replace("_", "").lower()


def _reason_prints(program: Program, ending: Exit) -> list[Print]:
    if "stderr" in ending.streams:
        return []
    may_be_json = _BUILDS_JSON.search(program.behaviour.code)
    plain = [each for each in ending.said if not each.text.lstrip().startswith("{")]
    return [each for each in plain if each.text.replace(HOLE, "" if may_be_json else "_").strip()]
