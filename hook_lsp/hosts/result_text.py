"""Reads the text out of a tool's result, whichever host shaped it."""

import json
from dataclasses import replace

from hook_lsp.model.verdict import Verdict


def result_text(result: object) -> str:
    """The text of a tool result in any of the usual shapes, or else its JSON."""
    match result:
        case str():
            return result
        case {"stdout": str(out), "stderr": str(errors)}:
            return "\n".join(filter(None, (out, errors)))
        case {"content": str(text)} | {"file": {"content": str(text)}} | {"stdout": str(text)}:
            return text
        case {"type": "text", "text": str(text)}:
            return text
        case {"text": str(text), **rest} if not rest:
            return text
        case [{"type": "text"} | {"text": str()}, *_]:
            return "\n".join(map(result_text, result))
    return json.dumps(result, ensure_ascii=False)


def as_block(verdict: Verdict) -> Verdict:
    """For a host that has no output to replace a tool's result, but where the reason of a block does."""
    texts = [result_text(verdict.updated_tool_output), verdict.reason, *verdict.context]
    reason = "\n".join(filter(None, texts)) or "A hook removed this result."
    return replace(verdict, decision="block", reason=reason, context=[], updated_tool_output=None)
