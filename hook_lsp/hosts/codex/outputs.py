"""The JSON that a hook may print. Anything else in it makes Codex discard all of it."""

import re
from collections.abc import Iterator
from typing import Any

from hook_lsp.base.shapes import (
    BOOLEAN,
    OBJECT,
    UNKNOWN,
    Field,
    Shape,
    maybe,
    mismatches,
    one_of,
    record,
    such_as,
)
from hook_lsp.base.text import closest, quoted
from hook_lsp.base.wire import Json
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind
from hook_lsp.model.output import Effect

SPECIFIC, TAG = "hookSpecificOutput", "hookEventName"

CONTEXT = maybe("additionalContext", "Text for the model.", role=Effect.CONTEXT)
PERMISSION = (
    Field(
        "permissionDecision",
        one_of(deny="Blocks.", allow="Valid only beside `updatedInput`. It skips no prompt."),
        "The hook's answer. Codex has no `ask`.",
        role=Effect.DECISION,
        terms={"deny": "block", "allow": "none"},
    ),
    maybe("permissionDecisionReason", "Tells the model why. `deny` needs it.", role=Effect.REASON),
    maybe("updatedInput", "Replaces the input of the call. It needs `allow`.", OBJECT, Effect.INPUT),
)
PROMPT_ANSWER = maybe(
    "decision",
    "Answers the prompt in the user's place: `behavior` is `allow` or `deny`.",
    record(
        Field(
            "behavior",
            one_of(allow="Grants it.", deny="Refuses it."),
            "The answer.",
            required=True,
            role=Effect.DECISION,
            terms={"allow": "allow", "deny": "block"},
        ),
        maybe("message", "Tells the model why it is refused.", role=Effect.REASON),
        maybe("interrupt", "Only `false` is valid.", BOOLEAN),
    ),
)
_MESSAGE = maybe("systemMessage", "A warning for the user. The model does not get it.", role=Effect.MESSAGE)
_BLOCK = (
    Field("decision", one_of(block="Blocks."), "Says no.", role=Effect.DECISION, terms={"block": "block"}),
    maybe("reason", "Goes with `decision`, which needs it.", role=Effect.REASON),
)
_RESERVED = ("updatedMCPToolOutput", "updatedInput", "updatedPermissions")
"""Codex decodes these where it does not support them."""
_UNSUPPORTED = {"decision": "approve", "permissionDecision": "ask"}
"""And these values on PreToolUse."""
HALF_PAIR = re.compile("[\ud800-\udfff]")
_TAGS = (
    *("PreToolUse", "PermissionRequest", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart"),
    *("SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Interrupt"),
)


def shape_of(event: Event) -> Shape:
    if event.name == "Interrupt":
        return record(_MESSAGE)
    if event.kind in BEFORE_CALL:
        ending = "Only `true` is valid."
    elif event.on_tool:
        ending = "`false` replaces the result with `stopReason`, and the turn goes on."
    else:
        ending = "Changes nothing." if Effect.CONTINUE in event.ignores else "`false` ends the turn."
    tag = Field(TAG, such_as(**{event.name: event.doc}), "The event that fired.", True, role=Effect.EVENT)
    return record(
        Field("continue", BOOLEAN, ending, default=True, role=Effect.CONTINUE),
        maybe("stopReason", "Says why `continue` is `false`.", role=Effect.STOP_REASON),
        _MESSAGE,
        *(_BLOCK if event.block and event.kind is not EventKind.PERMISSION_REQUEST else ()),
        maybe("suppressOutput", "Only `false` is valid." if event.on_tool else "Changes nothing.", BOOLEAN),
        *([maybe(SPECIFIC, "The event's own fields.", record(tag, *event.outputs))] if event.outputs else []),
    )


def is_read(event: Event) -> bool:
    return Effect.MESSAGE not in event.ignores


def fault(event: Event, fields: Json) -> str | None:
    return (malformed(event, fields) or unsupported(event, fields)) if is_read(event) else None


def malformed(event: Event, fields: Json) -> str | None:
    """Why Codex cannot decode the output. A value may be `UNKNOWN`."""
    return next(_faults(event, event.output_shape, fields, ()), None)


def _faults(event: Event, shape: Shape, fields: Json, path: tuple[str, ...]) -> Iterator[str]:
    for name, value in fields.items():
        field = shape.by_name.get(name)
        if field is None:
            if not (name in _RESERVED and _is_reserved(event, name, path)):
                yield _unknown(event, shape, name)
        elif field.role is Effect.INPUT or (
            event.kind is EventKind.BEFORE_TOOL and (name, value) in _UNSUPPORTED.items()
        ):
            continue
        elif isinstance(value, str) and HALF_PAIR.search(value):
            yield f"{quoted(name)} holds half of a surrogate pair"
        elif field.shape.fields and isinstance(value, dict):
            yield from _faults(event, field.shape, value, (*path, name))
        elif name == TAG and value is not UNKNOWN and value not in _TAGS:
            yield f"{quoted(TAG)} must be {quoted(event.name)}"
        elif value is not None or field.required or field.shape is BOOLEAN:
            yield from map(str, mismatches(field.shape, value, (name,)))
    yield from (f"{quoted(f.name)} is missing" for f in shape.fields if f.required and f.name not in fields)


def _is_reserved(event: Event, name: str, path: tuple[str, ...]) -> bool:
    if name == "updatedMCPToolOutput":
        return event.kind is EventKind.AFTER_TOOL and len(path) == 1
    return len(path) == 2


def _unknown(event: Event, shape: Shape, name: str) -> str:
    if place := next((each.path for each in event.output_shape.members if each.field.name == name), None):
        return f"{quoted(name)} belongs {f'inside {place[-2]}' if place[1:] else 'at the top level'}"
    meant = closest(name, shape.by_name)
    return f"{event.name} has no field {quoted(name)}" + (f" (it has {quoted(meant)})" if meant else "")


def unsupported(event: Event, fields: Json) -> str | None:
    """Why Codex does not act on output that it can decode. A value may be `UNKNOWN`."""
    if event.kind in BEFORE_CALL and fields.get("continue") is False:
        return f'{event.name} does not support "continue": false'
    if event.kind in BEFORE_CALL and isinstance(fields.get("stopReason"), str):
        return f'{event.name} does not support "stopReason"'
    if event.on_tool and fields.get("suppressOutput") is True:
        return f'{event.name} does not support "suppressOutput": true'
    own = fields.get(SPECIFIC) or {}
    if own is UNKNOWN:
        return None
    if has_own_answer(own):
        return _unsupported_answer(*(own.get(each.name) for each in PERMISSION))
    inner = answer if isinstance(answer := own.get("decision"), dict) else own
    for name in (*_RESERVED, "interrupt"):
        if inner.get(name) is not None and inner[name] is not False:
            return f"{event.name} does not support {quoted(name)}"
    if fields.get("decision") == "approve":
        return '"decision": "approve" is not supported. To let a call pass, print nothing'
    if fields.get("decision") == "block" and _is_blank(fields.get("reason")):
        return '"decision": "block" needs a "reason"'
    is_idle = fields.get("decision") is None and fields.get("continue") is not False
    if event.on_tool and is_idle and isinstance(fields.get("reason"), str):
        return '"reason" needs a "decision"'
    return None


def has_own_answer(specific: Json) -> bool:
    """Whether Codex goes by `permissionDecision`, and not by the older `decision`."""
    return any(specific.get(each.name) is not None for each in PERMISSION)


def _unsupported_answer(decision: Any, reason: Any, rewrite: Any) -> str | None:
    if decision is UNKNOWN:
        return None
    if decision == "ask":
        return '"permissionDecision": "ask" is not supported, so the call goes ahead. Write "deny"'
    if rewrite is not None and rewrite is not UNKNOWN and decision != "allow":
        return '"updatedInput" needs "permissionDecision": "allow"'
    if decision == "allow" and rewrite is None:
        return '"permissionDecision": "allow" needs "updatedInput". To let a call pass, print nothing'
    if decision == "deny" and _is_blank(reason):
        return '"permissionDecision": "deny" needs a "permissionDecisionReason"'
    if decision is None and isinstance(reason, str):
        return '"permissionDecisionReason" needs a "permissionDecision"'
    return None


def _is_blank(text: object) -> bool:
    return text is None or (isinstance(text, str) and not text.strip())


def fit(output: Json) -> Json:
    """A reply with what Codex demands beside a block and beside a rewrite."""
    own, silent = dict(output.get(SPECIFIC, {})), "A hook refused this, and gave no reason."
    if own.get("permissionDecision") == "deny":
        own.pop("updatedInput", None)
        own["permissionDecisionReason"] = own.get("permissionDecisionReason", "").strip() or silent
    elif "updatedInput" in own:
        own["permissionDecision"] = "allow"
    lacks_reason = output.get("decision") == "block" and _is_blank(output.get("reason"))
    return output | ({SPECIFIC: own} if own else {}) | ({"reason": silent} if lacks_reason else {})
