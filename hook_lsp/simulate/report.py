"""The verdict of a handler or an event that was fired by hand, in a few lines."""

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import Json
from hook_lsp.ide.hints import outcome
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Verdict
from hook_lsp.verdicts.summary import changes, headline, heard_by_model, heard_by_person, subject

_WIDTH = 300


def describe_verdict(host: Host, event: Event, given: Json, verdict: Verdict) -> list[str]:
    """Describes a verdict. The decision comes first, as an editor may show only one line."""
    about = f"{event.name} ({what})" if (what := subject(host, event, given)) else event.name
    if not verdict.runs:
        return [f"No hook runs on {about}. {' '.join(verdict.warnings)}".strip()]
    fails_closed = verdict.decision != "none" and all(run.status == "failed" for run in verdict.runs)
    failed = "the hook failed, so " if fails_closed else ""
    said = {
        "The model is told": heard_by_model(event, verdict),
        "The user is shown": heard_by_person(event, verdict),
        "Changes": changes(verdict),
        "Its stderr, which is not shown on exit 0": [
            run.stderr.strip() for run in verdict.runs if run.exit_code == 0
        ],
        "Warning": verdict.warnings,
    }
    return [
        f"{about}: {failed}{headline(event, verdict)}",
        *(f"{title}: {shorten(text, _WIDTH)}" for title, texts in said.items() for text in texts if text),
        *(f"Ran {shorten(run.command)} ({outcome(run)})." for run in verdict.runs),
    ]
