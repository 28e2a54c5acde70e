"""An exit 2 that never reaches the host."""

from collections.abc import Iterator

from hook_lsp.base.text import quoted, shorten
from hook_lsp.checks.behaviour import intent
from hook_lsp.checks.behaviour.faults import Fault
from hook_lsp.checks.behaviour.voices import Voice
from hook_lsp.scripts.facts import Exit
from hook_lsp.scripts.statuses import KEEPS_STATUS


def swallowed_faults(voice: Voice) -> Iterator[Fault]:
    """Only for guards: after the fact, `|| true` is how people keep a hook from interrupting."""
    hook, block = voice.hook, voice.hook.event.block
    if not (block and block.is_gate and block.by_exit) or hook.is_async:
        return
    if hook.options.get("onFailure") == "block" or KEEPS_STATUS.search(hook.options["command"]):
        return
    if voice.owns_stdout and any(each.stream == "stdout" and each.fields for each in voice.speech.prints):
        return  # it may say no in JSON as well
    for ending, why in _lost(voice):
        if ending.code == 2 and voice.is_for_event(ending) and not intent.is_incidental(voice, ending):
            message = f"This exit 2 never reaches {hook.host.title}, so it blocks nothing: {why}"
            yield Fault(ending, "swallowed-block", message)


def _lost(voice: Voice) -> Iterator[tuple[Exit, str]]:
    hidden_by = next((each.hidden_by for each in reversed(voice.launches) if not each.is_last), None)
    if hidden_by:
        why = f"{quoted(shorten(hidden_by))} decides the exit code. Let the guard run last."
        yield from ((ending, why) for ending in voice.speech.exits)
    elif voice.language == "shell":
        why = 'it ends only its own ( ) or pipe. Use { } for ( ), or write "|| exit 2" after it.'
        yield from ((ending, why) for ending in voice.speech.caught)
    else:
        why = 'a bare "except:" catches sys.exit too. Write "except Exception:".'
        yield from ((ending, why) for ending in voice.speech.caught)
