"""Runs a call's operations through the guards and permissions, and reports the outcome to
person and model.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from hook_lsp.acp.calls import TrackedCall
from hook_lsp.acp.chat import Chat
from hook_lsp.acp.person import asking_about
from hook_lsp.acp.translate import Operation
from hook_lsp.model.event import EventKind
from hook_lsp.runtime.permissions.authorize import Authorization, grant, guard


async def guard_call(
    chat: Chat, call: TrackedCall, actions: list[Operation], *, rewritable: bool
) -> list[Authorization]:
    """Runs PreToolUse hooks and the deny and ask rules on each operation, until one is refused."""
    call.actions, call.state, results = list(actions), "refused", []  # until it is through
    for index, action in enumerate(actions):
        with _about(chat, call, action):
            result = await guard(
                chat.session, action.name, action.input, call.use_id(index), rewritable=rewritable
            )
        results.append(result)
        if not _heed(chat, call, action, result):
            return results
        call.actions[index] = replace(action, input=result.tool_input)
    call.state = "allowed"
    return results


async def grant_call(chat: Chat, call: TrackedCall, settled: set[int]) -> Authorization | None:
    """Finishes authorizing a guarded call that the agent asks about.

    Returns None if it is settled already.
    """
    call.state, result = "refused", None
    for index, action in enumerate(call.actions):
        if call.answered or index in settled:
            continue
        with _about(chat, call, action):
            mode = _granting_mode(chat, call, action)
            result = await grant(chat.session, action.name, action.input, call.use_id(index), mode)
        if not _heed(chat, call, action, result):
            return result
    call.state = "allowed"
    return result


def _granting_mode(chat: Chat, call: TrackedCall, action: Operation) -> str | None:
    """Picks the mode to authorize in.

    An agent that asks has found that its own mode does not cover the call, and is not overruled.
    """
    if action.vague or call.relayed:  # the latter has ask rules of its own, even for a read
        return None
    mode = chat.conversation.mode
    return "default" if mode == chat.agent_mode and mode != "plan" else mode


@contextmanager
def _about(chat: Chat, call: TrackedCall, action: Operation) -> Iterator[None]:
    conversation, before = chat.conversation, chat.conversation.cwd
    conversation.cwd = action.folder or before
    try:
        with asking_about(call):
            yield
    finally:
        if action.folder:
            conversation.cwd = before


def _heed(chat: Chat, call: TrackedCall, action: Operation, result: Authorization) -> bool:
    request = chat.conversation.host.event_of(EventKind.PERMISSION_REQUEST)
    by_hook = any(
        request and each.event == request.name and each.decision == "allow" for each in result.verdicts
    )
    call.answered |= result.allowed and (result.decided_by == "user" or by_hook)
    is_announced = any(not each.goes_ahead for each in result.verdicts)
    if not (result.allowed or is_announced or result.decided_by == "user"):
        chat.person.tell("warning", f"{action.name} was refused. {result.reason}")
    return result.allowed
