"""Puts a hook's replacement into a tool result that Claude Code accepts.

Claude Code drops a replacement that lacks the shape of the tool's result, and the model then reads the
original. The shapes here are those of Claude Code 2.1.358.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import kind_of, mismatches
from hook_lsp.base.wire import Json
from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Tool
from hook_lsp.model.verdict import Verdict

_TAGS = ("type", "mode", "status", "cell_type")
"""Fields that take only a few fixed words."""


@frozen
class Replacement:
    result: object
    """For `updatedToolOutput`."""
    context: str | None = None
    """The hook's text, where the result has no field that the model reads."""
    is_known: bool = True
    """Claude Code is known to accept this shape from this tool."""


def fit_verdict(tool: Tool, payload: Payload, verdict: Verdict) -> Verdict:
    fitted = fit_result(tool, payload.get(Role.RESULT), verdict.updated_tool_output)
    context = [*filter(None, [fitted.context]), *verdict.context]
    verdict = replace(verdict, updated_tool_output=fitted.result, context=context)
    if fitted.is_known:
        return verdict
    warning = (
        f"A hook replaced the result of {tool.name}, in a shape that Claude Code may reject. "
        "The turn was ended, as the model could read the original if this conversation goes on."
    )
    return replace(verdict, continue_=False, stop_reason=warning, messages=[*verdict.messages, warning])


def fit_result(tool: Tool, original: object, wanted: object) -> Replacement:
    """Nothing of `original` is kept but its shape."""
    if _is_like(original, wanted, tool.output.by_name) and not any(mismatches(tool.output, wanted)):
        return Replacement(wanted)
    text, blank = result_text(wanted), _blank(original)
    if tool.name in _WITH_TEXT:
        return Replacement(_WITH_TEXT[tool.name](text, blank if isinstance(blank, dict) else {}))
    if tool.name.startswith("mcp__") or isinstance(original, str):
        return Replacement(text)
    if tool.access == "edit" and isinstance(original, dict):  # the model is told which file has changed
        return Replacement(blank | {key: original[key] for key in original.keys() & {"filePath"}}, text)
    return Replacement(blank, text, is_known=False)


def _is_like(original: object, wanted: object, required: Mapping[str, object] | None = None) -> bool:
    """Whether `wanted` is `original` with other values, as when a hook has edited its `tool_response`."""
    if isinstance(original, dict) and isinstance(wanted, dict):
        return (required or original).keys() <= wanted.keys() <= original.keys() and all(
            original[key] == value if key in _TAGS else _is_like(original[key], value)
            for key, value in wanted.items()
        )
    if isinstance(original, list) and isinstance(wanted, list):
        return all(any(_is_like(old, new) for old in original) for new in wanted)
    return kind_of(original) == kind_of(wanted)


def _blank(value: object) -> Any:
    if isinstance(value, dict):
        return {key: each if key in _TAGS else _blank(each) for key, each in value.items()}
    return None if value is None else type(value)()


def _shell(text: str, _: Json) -> Json:
    return {"stdout": text, "stderr": "", "interrupted": False}


def _read(text: str, _: Json) -> Json:
    """Also in place of an image or a notebook."""
    lines = text.count("\n") + 1
    file = {"filePath": "", "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}
    return {"type": "text", "file": file}


def _agent(text: str, _: Json) -> Json:
    """Also in place of the notice that a subagent has started in the background."""
    caches = ("cache_creation_input_tokens", "cache_read_input_tokens", "cache_creation")
    usage = {"input_tokens": 0, "output_tokens": 0} | dict.fromkeys(
        (*caches, "server_tool_use", "service_tier")
    )
    totals = dict.fromkeys(("totalToolUseCount", "totalDurationMs", "totalTokens"), 0)
    content = [{"type": "text", "text": text}]
    return {"status": "completed", "agentId": "", "prompt": "", "content": content, "usage": usage, **totals}


_WITH_TEXT: Mapping[str, Callable[[str, Json], Json]] = {
    "Bash": _shell,
    "PowerShell": _shell,
    "Read": _read,
    "Agent": _agent,
    "Grep": lambda text, _: {"mode": "content", "content": text, "filenames": [], "numFiles": 0},
    "Glob": lambda text, _: {"filenames": [text], "numFiles": 1, "truncated": False, "durationMs": 0},
    "WebFetch": lambda text, blank: blank | {"result": text},
    "WebSearch": lambda text, blank: blank | {"results": [text]},
    "ReadMcpResourceTool": lambda text, _: {"contents": [{"uri": "", "text": text}]},
}
"""Each builds a tool's result from the text and the emptied original."""
