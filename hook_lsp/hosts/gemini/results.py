"""Gemini CLI has no output that replaces a tool's result, but the reason of a block does."""

from dataclasses import replace

from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.verdict import Verdict


def fit_verdict(verdict: Verdict) -> Verdict:
    texts = [result_text(verdict.updated_tool_output), verdict.reason, *verdict.context]
    reason = "\n".join(filter(None, texts)) or "A hook removed this result."
    return replace(verdict, decision="block", reason=reason, context=[], updated_tool_output=None)
