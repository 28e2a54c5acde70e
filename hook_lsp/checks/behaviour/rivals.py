"""Hooks that rewrite the same call."""

from collections.abc import Iterable, Iterator

from hook_lsp.checks.behaviour.answers import Answer
from hook_lsp.checks.behaviour.faults import Fault
from hook_lsp.checks.behaviour.tools import ANY_OTHER_TOOL, selected_names
from hook_lsp.model.finding import Related


def rewrites(answer: Answer) -> bool:
    """False too where the program picks among the tools itself."""
    if answer.voice.hook.is_async or not answer.output or "updatedInput" not in answer.output.text:
        return False
    picks_tools = any("tool_name" in each.text for each in answer.voice.conditions(answer.fact))
    return answer.verdict.updated_input is not None and not (
        picks_tools and selected_names(answer.voice.hook)[1:]
    )


def rival_faults(rewriters: Iterable[Answer]) -> Iterator[tuple[Answer, Fault]]:
    """For each rewrite that meets an earlier hook's. Different `if` rules are taken to keep two apart."""
    first: dict[tuple[str, str], dict[str, Answer]] = {}
    for answer in rewriters:
        hook, fault = answer.voice.hook, None
        for name in selected_names(hook):
            by_rule = first.setdefault((hook.event.name, name), {})
            rival = (
                by_rule.get(hook.condition)
                or by_rule.get("")
                or (None if hook.condition else next(iter(by_rule.values()), None))
            )
            by_rule.setdefault(hook.condition, answer)
            if rival and not fault and rival.voice.hook.identity != hook.identity:
                fault = _fault(answer, rival, "the same tools" if name == ANY_OTHER_TOOL else name)
        if fault:
            yield answer, fault


def _fault(answer: Answer, rival: Answer, tool: str) -> Fault:
    other = rival.voice.hook
    line = other.group.document.lines.position(other.node.start)[0]
    message = (
        f"Another hook ({other.source.path.name}:{line + 1}) also rewrites the input of {tool}. "
        "Each starts from the original, so when both answer, one rewrite is lost. Make it one hook."
    )
    return Fault(
        answer.fact, "rival-rewrites", message, related=(Related(other.source.path, line, "The other hook."),)
    )
