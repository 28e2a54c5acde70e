"""A program that only defines its work, as if the host were to call it."""

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator.state import State
from hook_lsp.scripts.source import Source

_DOES_THE_WORK = Regex(r"(?i)\bstdin\b|\bexit\(|decision|\btool")


def note_idle(state: State, source: Source, body: tree.Node) -> None:
    """For the main file, once it has run."""
    found = state.behaviour
    has_acted = state.costs or state.callbacks or found.prints or found.exits or found.launches
    may_have_acted = found.reads_stdin or found.prints_unseen or found.unfollowed or state.foreign
    if has_acted or may_have_acted or found.defects or not _only_defines(body):
        return
    for function, closure in state.closures.items():
        if closure.scope.source is source and _DOES_THE_WORK.search(source.code, *function.span):
            problem = (
                "The script defines this function and calls nothing, so it ends without looking at the event."
            )
            advice = "Call it at the end of the file, with the JSON from stdin."
            state.defect(source.line_at(function.span.start), "never-called", problem, advice, None)


def _only_defines(node: tree.Node) -> bool:
    if isinstance(node, tree.Block):
        return all(map(_only_defines, node.body))
    return isinstance(node, tree.Assign | tree.Import | tree.Constant)
