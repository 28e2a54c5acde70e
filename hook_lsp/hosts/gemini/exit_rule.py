"""The text decides before the exit code does: JSON is obeyed, and other text blocks beside a code above 1."""

from hook_lsp.base.json_values import TooDeep, parse
from hook_lsp.model.event import Event
from hook_lsp.model.output import Reading, usable_fields
from hook_lsp.model.verdict import Outcome


def read_outcome(event: Event, outcome: Outcome) -> Reading:
    if outcome.failure and not outcome.signalled:
        return Reading(failure=outcome.failure, ours=outcome.ours)
    code, stdout = outcome.exit_code, outcome.stdout.lstrip("\ufeff").strip()
    text = stdout or outcome.stderr.strip()
    failure = outcome.failure or (f"exited with {code}" if code else None)
    try:
        value = parse(text or "null")
        value = parse(value) if isinstance(value, str) else value
    except TooDeep as error:
        return Reading(failure=f"printed output that hook-lsp rejects: {error}", ours=True)
    except ValueError:
        if code not in (None, 0, 1):
            hidden = [("stderr", "The reason is taken from stdout, unless that is empty.")]
            return Reading(refusal=text, ignored=hidden if stdout and outcome.stderr.strip() else [])
        # The user is shown the text, and the model never is. A failure already quotes stderr.
        return Reading(message=text if stdout or not failure else None, failure=failure)
    if not isinstance(value, dict):
        silent = code == 2 and f"{failure} and gave no reason, without which Gemini CLI blocks nothing"
        return Reading(failure=silent or failure)
    reading = Reading()
    reading.fields = usable_fields(event.output_shape, value, reading)
    if code == 2 and reading.fields.get("decision") not in ("deny", "block"):
        reading.ignored.append(("exit 2", "Beside JSON, Gemini CLI goes by the JSON alone."))
    return reading
