"""Runs the handlers that need the agent's model or its MCP servers: `prompt`, `agent` and `mcp_tool`."""

import json
import re
from typing import Any

from hook_lsp.base.errors import InputError
from hook_lsp.base.json_values import encode
from hook_lsp.base.shapes import BOOLEAN, STRING, Field, mismatches, record
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.handler import McpCall, Option, Question
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.ports import Agent

MODEL_ANSWER = record(
    Field("ok", BOOLEAN, "`false` says no.", required=True),
    Field("reason", STRING, "Why not."),
    Field("impossible", BOOLEAN, "The condition can never be met, so the agent may stop."),
)
TOOL_ANSWER = record(
    Field("text", STRING, "The tool's text, which is read as a hook's stdout.", required=True),
    Field("isError", BOOLEAN, "The tool reported an error."),
)


def needs_agent(hook: Hook) -> bool:
    return isinstance(hook.handler.action, Question | McpCall)


async def evaluate(
    hook: Hook, action: Question | McpCall, payload: Payload, session_id: str, agent: Agent
) -> Outcome:
    filled: dict[Option, object] = {Option.TIMEOUT: hook.timeout}
    if isinstance(action, Question):
        filled[Option.PROMPT] = _prompt(action.prompt, encode(payload.data).decode())
    else:
        filled[Option.TOOL_INPUT] = _fill(action.input, payload.data)
    handler = {"type": hook.type.name, **hook.handler.written}
    handler |= {hook.type.by_option[option].name: value for option, value in filled.items()}
    try:
        answer: Any = await agent.evaluate(session_id, hook.event.name, handler, payload.data)
    except InputError as error:
        return Outcome(failure=f"could not be evaluated: {error}")
    if isinstance(answer, dict):
        answer = {name: value for name, value in answer.items() if value is not None}
    if mismatch := next(mismatches(MODEL_ANSWER if hook.type.asks_model else TOOL_ANSWER, answer), None):
        return Outcome(failure=f"got an answer that is not valid: {mismatch}")
    if isinstance(action, Question):
        return _model_outcome(hook, action, answer)
    if answer.get("isError"):
        return Outcome(stderr=answer["text"], failure="got an error from its tool")
    return Outcome(0, answer["text"])


def _model_outcome(hook: Hook, question: Question, answer: Json) -> Outcome:
    block, is_prompt, reason = hook.event.block, hook.type.name == "prompt", answer.get("reason", "")
    if answer["ok"] or (is_prompt and answer.get("impossible") and block and block.keeps_working):
        return Outcome(0, "{}" if hook.fails_closed else "")  # there, silence may count as a failure
    ends_turn = is_prompt and block and block.prompt_ends_turn and not question.goes_on
    output, places = {}, hook.event.output_shape.by_role
    if ends_turn:
        output = places[Effect.STOP_REASON].put(places[Effect.CONTINUE].put({}, False), reason)
    return Outcome(2, json.dumps(output), reason)


def _prompt(template: str, arguments: str) -> str:
    if not re.search(r"(?<!\\)\$ARGUMENTS", template):
        template += "\n\n$ARGUMENTS"
    return re.sub(r"\\\$|\$ARGUMENTS", lambda found: "$" if found[0] == "\\$" else arguments, template)


def _fill(value: Any, payload: Json) -> Any:
    """Replaces each `${a.b}` with that field of the event."""

    def field(found: re.Match[str]) -> str:
        inner: Any = payload
        for key in found[1].split("."):
            inner = inner.get(key, "") if isinstance(inner, dict) else ""
        return inner if isinstance(inner, str) else encode(inner).decode()

    if isinstance(value, dict):
        return {key: _fill(item, payload) for key, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, payload) for item in value]
    return re.sub(r"\$\{([\w.]+)\}", field, value) if isinstance(value, str) else value
