"""What became of a tool call, by the line that holds its result."""

import re

from hook_lsp.base.wire import Json
from hook_lsp.model.transcript import Cause, RecordedCall, optional

HOOK_BLOCK = re.compile(r"PreToolUse:\S+ hook (?:blocking )?error: ")
_RULE_BLOCK = re.compile(
    r"Permission to (?:use|read|edit) .* has been denied\.$|<tool_use_error>.* by your permission settings",
    re.DOTALL,
)
_MODE_BLOCK = re.compile(r"Permission to use \S+ has been denied because")
_REFUSED_AT_PROMPT = re.compile(
    r"The user doesn't want to|Claude requested permissions|This command requires"
)
_HOOK_FILES = ("userSettings", "projectSettings", "localSettings", "policySettings")


def with_result(call: RecordedCall, line: Json, error: str | None) -> RecordedCall:
    """`call.was` is `ask` already where a hook has asked, or has answered the prompt."""
    if decision := optional(line, "permissionDecision", dict):
        return _by_decision(call, decision)
    if error is not None:
        if HOOK_BLOCK.match(error):
            return call._replace(was="block", cause="hook", ran=False)
        if _RULE_BLOCK.match(error):
            return call._replace(was="block", cause="rule", ran=False)
        if _MODE_BLOCK.match(error):
            return call._replace(was="block", cause="mode", ran=False)
        if _REFUSED_AT_PROMPT.match(error):
            return call._replace(was="ask", ran=False)
        if error.startswith("<tool_use_error>"):  # the input was rejected
            return call._replace(was=None, ran=False)
    return call._replace(ran=True) if call.was else call._replace(was="allow", ran=True, may_have_asked=True)


def _by_decision(call: RecordedCall, decision: Json) -> RecordedCall:
    """Only what was settled without a question has a `reasonType`."""
    ran, settled_by = decision.get("decision") == "accept", decision.get("reasonType")
    by_person = str(decision.get("source")).startswith("user_") and settled_by != "rule"
    code = decision.get("reasonCode")
    is_answer = code == "hook:PermissionRequest" or (ran and call.was == "ask")
    if by_person or is_answer or not (ran or settled_by):
        cause = "hook" if code == "hook:PreToolUse" or call.cause == "hook" else _rule_or_mode(decision)
        return call._replace(was="ask", cause=cause, ran=ran)
    cause = "hook" if settled_by == "hook" else _rule_or_mode(decision)
    return call._replace(was="allow" if ran else "block", cause=cause, ran=ran)


def _rule_or_mode(decision: Json) -> Cause:
    if source := decision.get("ruleSource"):
        return "rule" if source in _HOOK_FILES else "other"
    return "mode"
