"""Keys and values that load, and do not do what they seem to."""

from typing import Any

from hook_lsp.base.wire import Json
from hook_lsp.checks.codes.model import LOG, REFUSE, SETTINGS, Code, one_handler, settings

_PUSH = "Bash(git push *)"
_URL = "https://audit.example.com/events"
_TOKEN = {"Authorization": "Bearer $AUDIT_TOKEN"}


def _group(command: str) -> str:
    return f'{{"hooks": [{{"type": "command", "command": "{command}"}}]}}'


def _post(**fields: Any) -> Json:
    return one_handler("PostToolUse", type="http", url=_URL, **fields)


CODES = (
    Code(
        "duplicate-key",
        "An object has the same key twice.",
        "The later one silently wins, so the hooks under the earlier one never run.",
        {SETTINGS: f'{{"hooks": {{\n  "Stop": [{_group(LOG)}],\n  "Stop": [{_group("sync")}]\n}}}}\n'},
        {SETTINGS: f'{{"hooks": {{\n  "Stop": [\n    {_group(LOG)},\n    {_group("sync")}\n  ]\n}}}}\n'},
    ),
    Code(
        "unknown-field",
        "The host has no such key, and ignores it.",
        "Often it is a misspelling, or comes from another tool, as `timeout_ms`, `enabled` and `onError` do. "
        "Keys that are plainly notes, such as `description` or `_comment`, are not reported. "
        "Gemini CLI has no `args`, `if` or `async`.",
        settings("Stop", LOG, timeout_ms=5000),
        settings("Stop", LOG, timeout=5),
    ),
    Code(
        "misplaced-field",
        "A valid field is placed where the host does not read it.",
        "`matcher` belongs on the group and every other field on the handler, if its type has that field. "
        "An `if` on a group filters nothing, so the hook runs for every call.",
        {
            SETTINGS: {
                "hooks": {
                    "PreToolUse": [
                        {"matcher": "Bash", "if": _PUSH, "hooks": [{"type": "command", "command": REFUSE}]}
                    ]
                }
            }
        },
        settings("PreToolUse", REFUSE, "Bash", if_=_PUSH),
    ),
    Code(
        "timeout-unit",
        "The timeout seems to be in the wrong unit.",
        "`timeout` counts seconds. With 5000, a hook that hangs holds the agent up for 83 minutes. "
        "Gemini CLI counts milliseconds, so there a hook with 30 is stopped almost at once.",
        settings("Stop", LOG, timeout=5000),
        settings("Stop", LOG, timeout=5),
    ),
    Code(
        "ineffective-field",
        "A field is valid, and does nothing here.",
        "Claude Code honours `once` only in a skill's frontmatter. `onFailure` needs an event that "
        "can be blocked, and a hook that the host waits for.",
        settings("SessionStart", LOG, "startup", once=True),
        settings("SessionStart", LOG, "startup"),
    ),
    Code(
        "header-variable",
        "A header uses a variable that it is not allowed to read.",
        "A variable is filled in only if the handler's `allowedEnvVars` lists it, and "
        "`httpHookAllowedEnvVars` too where that is set. Otherwise it is sent as empty text.",
        {SETTINGS: _post(headers=_TOKEN)},
        {SETTINGS: _post(headers=_TOKEN, allowedEnvVars=["AUDIT_TOKEN"])},
    ),
    Code(
        "blocked-url",
        "The host will not post to this address.",
        "Once any settings file has `allowedHttpHookUrls`, an `http` hook runs only if a pattern "
        "there matches its URL. The URL must start with `http://` or `https://`.",
        {SETTINGS: {"allowedHttpHookUrls": ["https://hooks.example.com/*"], **_post()}},
        {SETTINGS: {"allowedHttpHookUrls": ["https://audit.example.com/*"], **_post()}},
    ),
)
