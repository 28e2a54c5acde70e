"""Why the relay leaves out a hook that an event selects."""

from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook
from hook_lsp.config.relay_command import relay_command
from hook_lsp.model.event import Role
from hook_lsp.model.output import Effect
from hook_lsp.relay.overlap import Overlap, mentions
from hook_lsp.relay.translation import Translation
from hook_lsp.runtime.session import Session


def never_relayed(hook: Hook) -> str | None:
    if hook.source.is_borrowed:
        return "Its file is another agent's."
    return "It is a relay itself." if relay_command(hook) else None


@frozen
class Excuses:
    session: Session
    overlap: Overlap
    part: Translation

    def __call__(self, hook: Hook) -> str | None:
        if reason := never_relayed(hook):
            return reason
        if (self.part.is_in_command or self.overlap.runs_too(hook)) and not self._is_worth_two_runs(hook):
            what = "may report this patch again" if self.part.is_in_command else "runs it itself"
            return f"It guards nothing, and {self.part.caller.title} {what}."
        return None

    def _is_worth_two_runs(self, hook: Hook) -> bool:
        """Before an action, any doubt is enough. Later, it takes a block that the caller would miss."""
        if hook.event.block is None or hook.is_async:
            return False
        own = self.part.given.event.block
        misses_exit, misses_input = not (own and own.by_exit), self._misses_input(hook)
        if not (hook.is_guard or misses_exit or misses_input):
            return False
        # The readers of scripts are slow to import.
        from hook_lsp.checks.behaviour.programs import programs
        from hook_lsp.checks.behaviour.refusals import may_print_refusal, may_refuse, refusals
        from hook_lsp.checks.behaviour.responses import responses
        from hook_lsp.checks.context import Context
        from hook_lsp.checks.options import Options
        from hook_lsp.scripts.facts import Exit

        files = self.session.configuration.view().layers.files
        if (file := next((each for each in files if hook in each.hooks), None)) is None:
            return hook.is_guard
        context = Context(file, Options())
        found = programs(context, hook)
        if not hook.is_guard:
            blocks = (fact for each in found for fact in refusals(each))
            return any(misses_input or isinstance(each, Exit) for each in blocks)
        verdicts = (response.verdict for each in found for response in responses(each))
        return (
            any(x.decision == "defer" or not x.continue_ for x in verdicts)
            or any(None in each.exit_codes for each in found)
            or may_refuse(context, hook)
            or may_print_refusal(context, hook)
            or self._loses_rewrite(hook)
        )

    def _misses_input(self, hook: Hook) -> bool:
        """Whether the caller's own run of a hook after a tool lacks the file or the result that it reads."""
        if (result := hook.event.roles.get(Role.RESULT)) is None:
            return False
        key = result.path[0]
        is_sent = any(key in x.input_shape.by_name for x in self.part.caller.spellings(self.part.given.event))
        return self.part.edit is not None or (not is_sent and mentions(hook, key))

    def _loses_rewrite(self, hook: Hook) -> bool:
        """Whether the caller's own run may rewrite keys that its tool does not read."""
        rewrites = any(mentions(hook, each.field.name) for each in hook.event.outputs_for(Effect.INPUT))
        return rewrites and not self.part.is_read_alike
