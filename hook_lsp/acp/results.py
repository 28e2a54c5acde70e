"""Runs PostToolUse hooks on file reads and terminal output, on their way from the editor to the agent."""

from collections.abc import Awaitable, Callable

from hook_lsp.acp.calls import Terminal, TrackedCall
from hook_lsp.acp.chat import Chat
from hook_lsp.acp.message import Message, object_at, text_at
from hook_lsp.acp.translate import Operation
from hook_lsp.rpc.framing import CANCELLED

TERMINAL_NEWS = ("terminal/output", "terminal/wait_for_exit", "terminal/release")


async def read_result(chat: Chat, call: TrackedCall, action: Operation, response: Message) -> Message:
    """The response to a file read, with the text that hooks leave of it."""

    async def through_hooks() -> Message:
        text = await chat.fire_result(action, _claim(call, action), response.result, failed=False)
        if text is None:
            return response
        chat.calls.redacted.add(action.path)
        return response.answer(content=text)

    return await _unless_interrupted(chat, response, through_hooks)


async def terminal_result(chat: Chat, terminal: Terminal, request: Message, response: Message) -> Message:
    """The response to one of `TERMINAL_NEWS`. Hooks see each new output, also while the command runs."""
    result = response.result
    status = result if request.method == "terminal/wait_for_exit" else object_at(result, "exitStatus")
    if status:
        terminal.status = "completed" if status.get("exitCode") == 0 else "failed"
    if request.method == "terminal/release":
        _release(chat, terminal, text_at(request.params, "terminalId"))
    if "output" not in result:
        return response

    async def through_hooks() -> Message:
        async with terminal.reading:
            await _judge_output(chat, terminal, text_at(result, "output"))
        if terminal.replacement is None:
            return response
        kept = {key: result[key] for key in ("truncated", "exitStatus") if key in result}
        return response.answer(output=terminal.replacement, **kept)

    return await _unless_interrupted(chat, response, through_hooks)


async def _judge_output(chat: Chat, terminal: Terminal, output: str) -> None:
    turn, failed = chat.session.turn, terminal.status == "failed"
    if terminal.seen == (output, failed) or not (output or terminal.status):
        return
    use_id = _claim(terminal.call, terminal.action) if terminal.status else terminal.call.id
    replacement = await chat.fire_result(
        terminal.action, use_id, output, failed=failed, interrupted=chat.turn.stopped
    )
    if not turn.stopped:
        terminal.seen = output, failed
        if not failed:  # a failure's hooks cannot replace it, and must not bring back what was hidden
            terminal.replacement = replacement


def _release(chat: Chat, terminal: Terminal, terminal_id: str) -> None:
    """Releases a terminal. If it stands for a tool call, its result is reported now at the latest."""
    chat.calls.terminals.pop(terminal_id, None)
    if terminal.seen and terminal.status == "completed":
        _claim(terminal.call, terminal.action)
    if terminal.stands_alone:
        terminal.call.fields = {
            "status": terminal.status,
            "rawOutput": terminal.seen[0] if terminal.seen else "",
        }
        chat.report(terminal.call)


def _claim(call: TrackedCall, action: Operation) -> str:
    """Keeps the call's end from reporting the action again. Returns its `tool_use_id`."""
    call.reported_parts.append(action)
    return call.use_id(next((n for n, each in enumerate(call.actions) if each.is_same_step(action)), 0))


async def _unless_interrupted(
    chat: Chat, response: Message, through_hooks: Callable[[], Awaitable[Message]]
) -> Message:
    """Withholds the result after an interrupt, since a hook that was stopped might have redacted it."""
    turn = chat.session.turn
    if not chat.conversation.ended:
        judged = await through_hooks()
        if not turn.stopped:
            return judged
    return response.refuse(CANCELLED, "The request was cancelled.")
