"""Which way a hook fails, according to the runtime's own verdict."""

from hook_lsp.config.hooks import Hook
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome
from hook_lsp.verdicts.judge import judge


def blocks(hook: Hook, exit_code: int | None, stderr: str) -> bool:
    """Without an exit code, the program could not be started. Some hosts block only with a text."""
    outcome = Outcome(exit_code, stderr=stderr, failure="could not start" if exit_code is None else None)
    return judge(hook, outcome, Payload(hook.event, {})).verdict.decision == "block"


def consequence(hook: Hook, exit_code: int | None, stderr: str = "") -> str:
    """The rest of "It fails, …"."""
    block = hook.event.block
    if block and blocks(hook, exit_code, stderr):
        if block.is_gate:
            return f"so every {'call' if hook.event.on_tool else hook.event.name} that it sees is blocked"
        return (
            "so the agent is kept working"
            if block.keeps_working
            else "and the model is sent the error each time"
        )
    is_guard = block and block.is_gate and hook.event.on_tool
    return "so the guard lets everything through" if is_guard else "so the hook does nothing"
