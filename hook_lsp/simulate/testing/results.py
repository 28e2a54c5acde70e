"""The outcome of a case, and whether that is what its test expects."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.text import backticked, complaint, quoted, shorten
from hook_lsp.base.wire import Json, dump
from hook_lsp.model.verdict import Location, Run
from hook_lsp.simulate.outcome import CallOutcome
from hook_lsp.simulate.testing.cases import Case, folder_of
from hook_lsp.simulate.testing.following import Relayed
from hook_lsp.verdicts.summary import heard_by_model

_HAPPENED = {"block": "it is blocked", "ask": "the user is asked", "allow": "it goes ahead"}
_SHOWN_NOT_RUN = 8


@frozen_by_identity
class Result:
    case: Case
    found: CallOutcome
    faults: list[str]
    """What fails the test, whatever the outcome."""
    relayed: Sequence[Relayed] = ()
    relays: frozenset[Location] = frozenset()
    """The entries that were followed. The runs behind them take their place."""

    @cached_property
    def failures(self) -> list[str]:
        return [*self._unmet(), *self.faults]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def runs(self) -> list[Run]:
        verdicts = [*(each.verdict for each in self.relayed), *self.found.verdicts]
        return [run for verdict in verdicts for run in verdict.runs if run.source not in self.relays]

    @property
    def label(self) -> str:
        """The subject on one short line, with the form that it is in."""
        case = self.case
        if case.variation is None:
            return _one_line(case.subject)
        is_padded = len(case.subject) > 2 * len(case.written) + 1000
        moved = f" ({case.cwd.name})" if case.cwd != folder_of(case.file, case.test, case.host) else ""
        return f"{case.variation}{moved}: {_one_line(f'{case.written} …' if is_padded else case.subject)}"

    def explanation(self) -> list[str]:
        """Sentences: what is wrong, who decided, and what each other hook did or why it did not run."""
        lines = [*self.failures, self._decision()]
        for run in self.runs:
            name = backticked(run.command)
            is_told = run.source == self.found.decided_by.source or any(name in each for each in self.faults)
            if run.status in ("completed", "blocked") and not is_told:
                said = "did not object" if run.decision == "none" else f"said {run.decision}"
                lines.append(f"The hook {name} ran, and {said}.")
        not_run = [
            f"The hook {backticked(hook.label)} at {hook.place} did not run. {why}"
            for hook, why in self.found.not_run.items()
        ]
        if len(not_run) > _SHOWN_NOT_RUN + 1:
            not_run[_SHOWN_NOT_RUN:] = [f"Nor did {len(not_run) - _SHOWN_NOT_RUN} more."]
        if not (self.runs or not_run):
            lines.append(f"{self.case.host.title} has no {self.case.payload.event.name} hook here.")
        return list(dict.fromkeys([*lines, *not_run]))

    def as_json(self) -> Json:
        case, found = self.case, self.found
        return {
            "name": case.test.name,
            "path": str(case.file.path),
            "line": case.test.line,
            "host": case.host.name,
            "subject": case.subject,
            "variation": case.variation,
            "expected": case.expect,
            "outcome": found.outcome,
            "passed": self.passed,
            "decidedBy": found.decided_by.kind,
            "decider": {"name": found.decided_by.name, "source": dump(found.decided_by.source)},
            "reason": found.reason,
            "failures": self.failures,
            "runs": dump(self.runs),
            "passedOver": [
                {"command": hook.label, "place": hook.place, "reason": why}
                for hook, why in found.not_run.items()
            ],
        }

    def _unmet(self) -> Iterator[str]:
        test, expect, found = self.case.test, self.case.expect, self.found
        if expect == "ask" and self._is_question_refused:
            expect = "block"
        if found.objected if expect == "pass" else expect not in (None, found.outcome):
            yield f"Expected {expect}, but {_HAPPENED[found.outcome]}."
        elif self.case.variation is None:  # another form may well be refused in other words
            if test.reason is not None and test.reason not in (found.reason or ""):
                instead = f"it is {quoted(found.reason)}" if found.reason else "there is none"
                yield f"Expected a reason that contains {quoted(test.reason)}, but {instead}."
            events = self.case.host.events
            told = [text for each in found.verdicts for text in heard_by_model(events[each.event], each)]
            if test.context is not None and not any(test.context in each for each in told):
                instead = quoted("\n".join(told)) if told else "nothing"
                yield f"Expected the model to be told {quoted(test.context)}, but it is told {instead}."

    @property
    def _is_question_refused(self) -> bool:
        """The relay turns a question into a block for a host that cannot put it."""
        decisions = {each.verdict.decision for each in self.relayed}
        return "ask" in decisions and "block" not in decisions and not self.case.payload.event.ways_to("ask")

    def _decision(self) -> str:
        decider, reason = self.found.decided_by, self.found.reason
        if decider.kind == "mode":
            if not self.case.payload.event.on_tool:
                return "No hook decided anything."
            return (
                f"No hook or rule decided, so the permission mode {decider.name} did. {reason or ''}".rstrip()
            )
        who = f"The {decider.kind} {backticked(decider.name)}" + (
            f" at {decider.place}" if decider.place else ""
        )
        if not (reason and decider.kind == "hook"):
            return f"{who} decided."
        # A reason may repeat a large input, and a line of its own could be a command to a CI runner.
        return f"{who} decided: {complaint(reason, 300)}"


def _one_line(text: str) -> str:
    return shorten(text.replace("\n", "\\n"), 120)
