"""What one hook's ending means to its host."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hook_lsp.base.shapes import mismatches
from hook_lsp.base.text import backticked, quoted, shorten
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.verdict import Decision, Entry, Outcome, Status, Verdict
from hook_lsp.verdicts.output import SPECIFIC, Output, read_output, unread_fields

IGNORED = "Ignored"
STDERR_MARK = " It said: "
_PERMISSIONS: Mapping[str, Decision] = {"allow": "allow", "ask": "ask", "defer": "defer", "deny": "block"}
_MISSING_SCRIPT = re.compile(r"no such file|can't open", re.IGNORECASE)
_ANSI = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


@dataclass
class Answer:
    """One hook's share of the verdict."""

    verdict: Verdict
    status: Status = "completed"
    entries: list[Entry] = field(default_factory=list)
    rewake: str | None = None
    """What the model is to be woken with."""


def judge(hook: Hook, outcome: Outcome, payload: Mapping[str, Any], *, hosted: bool = False) -> Answer:
    return _Judge(hook, payload).judge(outcome, hosted)


class _Judge:
    def __init__(self, hook: Hook, payload: Mapping[str, Any]) -> None:
        self.hook, self.host, self.event, self.payload = hook, hook.host, hook.event, payload
        self.verdict = Verdict(hook.event.name)
        self.failure: str | None = None
        self.failure_is_ours = False
        self.rewake: str | None = None
        block = hook.event.block
        self.block = (
            None if block and block.unless and payload.get(block.unless[0]) == block.unless[1] else block
        )

    def judge(self, outcome: Outcome, hosted: bool) -> Answer:
        if outcome.stopped:
            if self.block and self.block.is_gate and not self.hook.is_async:  # silence is not consent
                self._decide("block", f"The hook {self._name} was stopped before it answered.")
            return Answer(self.verdict, "stopped")
        if outcome.failure:
            self.failure, self.failure_is_ours = outcome.failure, outcome.ours
        else:
            self._ended(outcome)
        if self.failure:
            self._failed(outcome)
        if self.hook.is_async:
            self._in_background(outcome)
        if hosted and self.event.hosted:
            self._hosted()
        return self._answer()

    def _ended(self, outcome: Outcome) -> None:
        code, stderr = outcome.exit_code, outcome.stderr.strip()
        output = read_output(self.host, self.event, outcome.stdout, fails_closed=self.hook.fails_closed)
        if code != 0 and not self.host.json_on_any_exit and (output.fields is not None or output.error):
            self._ignore("JSON", f"{self.host.title} reads it only on exit 0.")
            output = Output()
        if output.fields and output.fields.get("async") is True:
            self._ignore("the result", 'It printed {"async": true}, which sends a hook to the background.')
            return
        if output.fields is not None:
            self._fields(output.fields)
        if code == 0 and not output.error:
            self._plain(output.text)
        elif output.text:
            self._ignore(
                "stdout", "A reason belongs on stderr." if code == 2 else "It counts only on exit 0."
            )
        if code == 2:
            self._exit_two(outcome, "" if output.misnamed else stderr)
        if output.error and code == 2:
            self._ignore("JSON", f"{output.error}.")
        elif output.error:
            reader = "hook-lsp" if output.too_deep else self.host.title
            self.failure = f"printed output that {reader} rejects: {output.error}"
            self.failure_is_ours = output.too_deep
        elif code not in (0, 2) and (output.fields is None or self.hook.fails_closed):
            self.failure = f"exited with {code}"

    def _exit_two(self, outcome: Outcome, stderr: str) -> None:
        if not (self.block and self.block.by_exit):
            if self.event.shows_stderr and stderr:
                self.verdict.messages.append(stderr)
            how = f" It blocks only through {SPECIFIC}." if self.block else ""
            self._ignore("exit 2", f"That does not block {self.event.name}.{how}")
        elif (
            self.host.excuses_missing_stop_script
            and self.block.keeps_working
            and not outcome.stdout.strip()
            and _MISSING_SCRIPT.search(stderr)
        ):
            self.failure = "exited with 2 for want of its script"
        elif self.verdict.decision != "block":
            self._decide("block", stderr)

    def _failed(self, outcome: Outcome) -> None:
        detail = shorten(outcome.stderr, 300)
        self.failure = f"{self.failure}.{STDERR_MARK + detail if detail else ''}"
        self.verdict.warnings.append(f"Hook failed: {self._name} {self.failure}")
        if self.hook.fails_closed and self.block and self.verdict.decision != "block":
            self._decide("block", f"The hook {self._name} fails closed, and it {self.failure}")
        elif self.failure_is_ours and self.hook.is_guard and self.block and self.verdict.decision != "block":
            reason = f"The hook {self._name} might have refused this, but it {self.failure}"
            self._decide("ask" if self.event.on_tool else "block", reason)

    def _plain(self, text: str) -> None:
        if self.event.plain_stdout == "worktreePath" and text:
            self.verdict.extra["worktreePath"] = _ANSI.sub("", text).strip().rpartition("\n")[2].strip()
        elif self.event.plain_stdout == "worktreePath" and not self.verdict.extra:
            self.failure = "printed no path"
        elif self.event.plain_stdout and text:
            self.verdict.context.append(text)
        elif text:
            why = "It is not one JSON object, and nothing else. " if "{" in text else ""
            self._ignore("stdout", f"{why}{self.event.name} has no use for plain text.")

    def _fields(self, fields: Json) -> None:
        for sentence in unread_fields(self.host, self.event, fields):
            self._ignore("a field", sentence)
        given = fields.get(SPECIFIC, {})
        specific = {name: value for name, value in given.items() if self.event.has_output(name)}
        self._decisions(fields, specific)
        if self.verdict.decision != "defer":
            self._specifics(specific)
        common = {each.name: fields[each.name] for each in self.host.common_outputs if each.name in fields}
        if common.get("additionalContext"):
            self.verdict.context.append(common["additionalContext"])
        if "terminalSequence" in common:
            self._ignore("terminalSequence", "hook-lsp never passes terminal escapes on.")
        if common.get("systemMessage") and self._honoured("systemMessage", self.event.honours_message):
            self.verdict.messages.append(common["systemMessage"])
        if common.get("continue") is False and self._honoured("continue", self.event.honours_continue):
            self.verdict.continue_, self.verdict.stop_reason = False, common.get("stopReason")

    def _decisions(self, fields: Json, specific: Json) -> None:
        reason = fields.get("reason", "")
        permission = specific.pop("permissionDecision", None)
        permission_reason = specific.pop("permissionDecisionReason", "") or reason
        if fields.get("decision") == "approve" and self.event.has_output("permissionDecision"):
            permission = permission or "allow"
        if permission in self.host.ignored_decisions:
            self._ignore(quoted(permission), f"{self.host.title} goes on to the usual permission check.")
        elif permission:
            self._decide(_PERMISSIONS[permission], permission_reason)
        if fields.get("decision") == "block" and self.verdict.decision != "block":
            if self.block and self.block.by_decision:
                self._decide("block", reason)
            else:
                self._ignore('"decision": "block"', f"That does not block {self.event.name}.")
        if answer := specific.pop("decision", None):
            self._prompt_answer(answer)

    def _prompt_answer(self, answer: Json) -> None:
        if answer["behavior"] == "allow":
            self._decide("allow", "")
            self.verdict.updated_input = answer.get("updatedInput")
            self.verdict.updated_permissions = answer.get("updatedPermissions")
        else:
            self._decide("block", answer.get("message", ""))
            self.verdict.continue_ = not answer.get("interrupt")

    def _specifics(self, specific: Json) -> None:
        if context := specific.pop("additionalContext", None):
            self.verdict.context.append(context)
            if self.block and self.block.keeps_working and self.verdict.decision != "block":
                self._decide("block", "")
        title = specific.pop("sessionTitle", None)
        if title and self._honoured(
            "sessionTitle", self.payload.get("source") not in self.event.keeps_title_on
        ):
            self.verdict.session_title = title
        self.verdict.retry = specific.pop("retry", False)
        self._rewrites(specific)
        if specific.get("action") == "decline":
            self._decide("block", "")
        self.verdict.extra.update(specific)

    def _rewrites(self, specific: Json) -> None:
        name = str(self.payload.get("tool_name"))
        tool = self.host.tool(name) if self.host.checks_rewrites else None
        if (new_input := specific.pop("updatedInput", None)) is not None:
            if tool and (mismatch := next(mismatches(tool.input, new_input), None)):
                self._decide("block", f"A hook's updatedInput is not valid for {name}: {mismatch}.")
            else:
                self.verdict.updated_input = new_input
        new_output = specific.pop("updatedMCPToolOutput", None)
        if new_output is not None and not name.startswith("mcp__"):
            new_output = None
            self._ignore("updatedMCPToolOutput", f"{name} is not an MCP tool.")
        new_output = specific.pop("updatedToolOutput", new_output)
        if tool and new_output is not None and (mismatch := next(mismatches(tool.output, new_output), None)):
            self._ignore("updatedToolOutput", f"It must have the shape of {name}'s result. {mismatch}.")
        else:
            self.verdict.updated_tool_output = new_output

    def _in_background(self, outcome: Outcome) -> None:
        said = self.verdict
        self.verdict = Verdict(said.event, warnings=said.warnings, messages=said.messages)
        if self.host.async_reaches_model:
            self.verdict.context, self.verdict.messages = [*said.context, *said.messages], []
        if self.hook.options.get("asyncRewake") and outcome.exit_code == 2:
            self.rewake = (outcome.stderr.strip() or outcome.stdout.strip())[: self.host.text_limit]
            self.verdict.context.append(self.rewake)
        elif said.decision != "none" or not said.continue_ or said.updated_input is not None:
            self._ignore("the decision", "An async hook decides nothing.")

    def _hosted(self) -> None:
        verdict = self.verdict
        if verdict.context:
            self._ignore("context", f"On {self.host.title} models, {self.event.name} cannot reach the model.")
            verdict.context = []
        if self.event.hosted == "observes" and not verdict.goes_ahead:
            self._ignore("the decision", f"On {self.host.title} models, {self.event.name} only observes.")
            verdict.decision, verdict.reason, verdict.continue_, verdict.stop_reason = (
                "none",
                None,
                True,
                None,
            )

    def _answer(self) -> Answer:
        verdict = self.verdict
        blocked = verdict.decision == "block"
        entries = [Entry("warning", text) for text in verdict.messages]
        if self.failure:
            entries.append(Entry("error", f"The hook {self.failure}"))
        if blocked and verdict.reason:
            entries.append(Entry("feedback", verdict.reason))
        if not verdict.continue_:
            entries.append(Entry("stop", verdict.stop_reason or ""))
        status: Status = "blocked" if blocked else "failed" if self.failure else "completed"
        return Answer(verdict, status, entries, self.rewake)

    def _decide(self, decision: Decision, reason: str) -> None:
        self.verdict.decision, self.verdict.reason = decision, reason.strip() or None

    def _honoured(self, name: str, honoured: bool) -> bool:
        if not honoured:
            self._ignore(name, f"{self.host.title} does not read it on this {self.event.name}.")
        return honoured

    def _ignore(self, what: str, why: str) -> None:
        self.verdict.warnings.append(f"{IGNORED} {what} from {self._name}. {why}")

    @property
    def _name(self) -> str:
        return backticked(self.hook.label)
