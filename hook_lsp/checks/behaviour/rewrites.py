"""Hooks that rewrite the same call."""

from collections.abc import Iterable, Iterator

from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import Response, responses
from hook_lsp.checks.behaviour.tools import any_other_tool, matched_names, mentions_input, selected_names
from hook_lsp.config.hooks import Group
from hook_lsp.model.event import Role
from hook_lsp.model.finding import Related
from hook_lsp.model.output import Effect


def first_rewrite(program: Program) -> Response | None:
    """The first response that replaces the tool's input, unless the program picks among tools itself."""
    hook = program.hook
    if hook.is_async or not hook.event.outputs_for(Effect.INPUT):
        return None
    for response in responses(program):
        if response.values(Effect.INPUT) and response.verdict.updated_input is not None:
            tests = program.conditions(response.fact)
            if not (
                any(mentions_input(each.text, hook, Role.TOOL) for each in tests) and selected_names(hook)[1:]
            ):
                return response
    return None


def conflict_findings(
    rewriters: Iterable[Response], groups: Iterable[Group]
) -> Iterator[tuple[Response, ScriptFinding]]:
    """Reports each rewrite that meets an earlier hook's. Different conditions keep two hooks apart."""
    # Where hooks run one after the other, each gets the input that the one before it wrote.
    in_order = [each for each in groups if each.is_sequential]
    first: dict[tuple[str, str], dict[str, Response]] = {}
    for response in rewriters:
        hook, found = response.program.hook, None
        for name in selected_names(hook):
            if any(each.event is hook.event and name in matched_names(each) for each in in_order):
                continue
            by_rule = first.setdefault((hook.event.name, name), {})
            earlier = (
                by_rule.get(hook.condition)
                or by_rule.get("")
                or (None if hook.condition else next(iter(by_rule.values()), None))
            )
            by_rule.setdefault(hook.condition, response)
            if earlier and not found and earlier.program.hook.identity != hook.identity:
                found = _finding(
                    response, earlier, "the same tools" if name == any_other_tool(hook.host) else name
                )
        if found:
            yield response, found


def _finding(response: Response, earlier: Response, tool: str) -> ScriptFinding:
    other = earlier.program.hook
    line = other.group.document.lines.position(other.node.start)[0]
    message = (
        f"Another hook ({other.source.path.name}:{line + 1}) also rewrites the input of {tool}. "
        "Each starts from the original, so when both answer, one rewrite is lost. Make it one hook."
    )
    return ScriptFinding(
        response.fact,
        "rival-rewrites",
        message,
        related=(Related(other.source.path, line, "The other hook."),),
    )
