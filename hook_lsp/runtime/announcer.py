"""What the user is told about a conversation."""

import time

from hook_lsp.model.event import Event, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.ports import Level, Person
from hook_lsp.verdicts.judge import IGNORED, STDERR_MARK

QUIET_SECONDS = 60
_REMEMBERED = 200


def notice(payload: Payload, heading: str = "") -> str:
    """The text of a notification. `heading` is for one that has none."""
    parts = payload.get(Role.HEADING) or heading, payload.get(Role.MESSAGE)
    return ": ".join(str(each) for each in parts if each)


def notable(verdict: Verdict) -> list[tuple[str, str]]:
    """The warnings worth showing, each after the topic by which a repeat is known."""
    # Unused output is normal for a formatter, and a failure's stderr may differ each time.
    shown = (each for each in verdict.warnings if not each.startswith(f"{IGNORED} stdout"))
    return [(each.partition(STDERR_MARK)[0], each) for each in shown]


class Announcer:
    """Shows a message once, and then holds its repeats back for a while."""

    def __init__(self, person: Person, *, in_view: bool = False) -> None:
        self._person, self._in_view = person, in_view
        self.muted = False
        self._said: dict[str, tuple[float, int]] = {}

    def verdict(self, event: Event, verdict: Verdict) -> None:
        if self.muted:
            return
        for message in verdict.messages:
            self.say("info", message)
        for topic, warning in notable(verdict):
            self.say("warning", warning, topic)
        if not verdict.continue_:
            self.say("warning", f"A {event.name} hook ended the turn. {verdict.stop_reason or ''}".strip())
        if verdict.decision == "block" and event.block and event.block.heard_by != "nobody":
            did = "blocked this" if event.block.is_gate else "answered"
            text = (
                f"A {event.name} hook {did}: "
                f"{verdict.reason or ' '.join(verdict.context) or 'no reason given'}"
            )
            if event.block.heard_by == "person":  # it answers something that the user has just done
                self._person.tell("warning", text)
            else:
                show = self._person.tell if self._in_view else self.say
                show("warning" if event.block.is_gate else "info", text)

    def say(self, level: Level, text: str, topic: str | None = None) -> None:
        topic, now = topic or text, time.monotonic()
        last, held = self._said.pop(topic, (now - QUIET_SECONDS, 0))
        if now - last < QUIET_SECONDS:
            self._said[topic] = last, held + 1
            return
        self._person.tell(level, f"{text} (and {held} more like it)" if held else text)
        self._said[topic] = now, 0
        if len(self._said) > _REMEMBERED:
            del self._said[next(iter(self._said))]
