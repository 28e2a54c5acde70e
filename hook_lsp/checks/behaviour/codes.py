"""The codes for what a hook reads, prints and exits with."""

import json

from hook_lsp.base.wire import Json
from hook_lsp.checks.codes.model import SETTINGS, Code, Files, one_hook

_FORCE = "jq -r .tool_input.command | grep -q -e --force"
_GUARD = f"if {_FORCE}; then echo 'Blocked: no force' >&2; exit 2; fi"
_FOR_TOOL = """if [ "$(jq -r .tool_name)" = %s ]; then echo 'Work alone' >&2; exit 2; fi"""
_TESTS = "make test >&2 || exit 2"


def _file(event: str, command: str, matcher: str | None = None, **fields: object) -> Files:
    return {SETTINGS: one_hook(event, command, matcher, **fields)}


def _prints(output: Json) -> str:
    return f"echo '{json.dumps(output)}'"


def _says(event: str, **fields: object) -> str:
    return _prints({"hookSpecificOutput": {"hookEventName": event, **fields}})


def _rewrites(*changes: str) -> Files:
    program = """jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (.tool_input + %s)}}'"""
    handlers = [{"type": "command", "command": program % change} for change in changes]
    return {SETTINGS: {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": handlers}]}}}


_APPROVE = _says("PermissionRequest", decision={"behavior": "allow"})

CODES = (
    Code(
        "exit-one",
        "A hook means to block, and exits with a code other than 2.",
        "Only exit 2 blocks. Any other code is a failed hook: the host notes the failure and carries on, "
        'unless the handler has `"onFailure": "block"`. An exit for a missing program or for unreadable '
        "input is not reported. After a tool or a turn, lint errors and other feedback reach the model "
        "only with exit 2. Gemini CLI blocks on any code above 1, if the hook also prints a reason.",
        _file("PreToolUse", _GUARD.replace("exit 2", "exit 1"), "Bash"),
        _file("PreToolUse", _GUARD, "Bash"),
    ),
    Code(
        "blocks-by-accident",
        "A guard fails on ordinary calls, and its host blocks on any failure.",
        "Before a tool call, Copilot CLI treats every exit code but 0 as a deny. A script that ends in "
        "`TEST && exit 2` exits with 1 when the test is false. One that decodes `toolArgs` a second time "
        "crashes, as that field is an object. So does one that looks up a key in a patch, which GPT models "
        "send as a string. Cursor blocks on stdout that is not JSON, and with "
        "`failClosed` on no output at all.",
        {".github/hooks/guard.json": one_hook("preToolUse", "grep -q -e --force && exit 2")},
        {".github/hooks/guard.json": one_hook("preToolUse", "grep -q -e --force && exit 2; exit 0")},
    ),
    Code(
        "swallowed-block",
        "A guard exits with 2, and the host gets another exit code.",
        "The host sees the code of whatever ran last, so `|| true`, `; exit 0` or a pipe after a guard "
        "undoes it. An `exit` inside `( )` or a pipe ends only that part. In Python, a bare `except:` "
        "catches `sys.exit` too.",
        _file("PreToolUse", f"({_GUARD}) || true", "Bash"),
        _file("PreToolUse", _GUARD, "Bash"),
    ),
    Code(
        "reason-on-stdout",
        "A hook blocks, and prints its reason where the host does not look.",
        "After exit 2 the reason is taken from stderr. With the text on stdout the call is still blocked, "
        "but nobody learns why, so the model tends to try again. Gemini CLI takes the reason from either.",
        _file("PreToolUse", _GUARD.replace(" >&2", ""), "Bash"),
        _file("PreToolUse", _GUARD, "Bash"),
    ),
    Code(
        "cannot-block",
        "A hook gives an answer that the host ignores on this event.",
        "Some events only observe, and some accept a deny in one form only: PermissionRequest wants JSON, "
        "not exit 2. Hosts differ too. Abacus.AI ignores `defer`. It, hipmmcode and Codex read JSON only "
        "from a hook that exits with 0. On Gemini CLI, exit 2 blocks nothing if the hook prints "
        "nothing, or prints JSON that does not refuse.",
        _file("PermissionRequest", "echo 'Not here' >&2; exit 2", "Bash"),
        _file("PermissionRequest", _says("PermissionRequest", decision={"behavior": "deny"}), "Bash"),
    ),
    Code(
        "async-guard",
        "A hook that runs in the background tries to decide.",
        "The host does not wait for an `async` hook, so its exit 2, its decision and its rewritten input "
        "all come too late. Keep `async` for logging and notifications. "
        'Claude Code also stops waiting for a hook whose first line of output is `{"async": true}`.',
        _file("PreToolUse", _GUARD, "Bash", async_=True),
        _file("PreToolUse", _GUARD, "Bash"),
    ),
    Code(
        "invalid-output",
        "A hook prints JSON that the host rejects or ignores.",
        "Stdout must be one JSON object and nothing else. A raw line break in a string breaks it, and so "
        "does a quote in a command that is pasted into it. An event's own fields go inside "
        "`hookSpecificOutput`, beside a `hookEventName` that names the event. One wrong value invalidates "
        "the whole output, a `deny` in it included, and a field at the wrong depth is silently skipped. "
        "Gemini CLI skips just the wrong value, needs no `hookEventName`, ignores `permissionDecision` and "
        "`updatedInput`, and never gives plain text to the model.",
        _file("PreToolUse", _prints({"permissionDecision": "deny"}), "Bash"),
        _file("PreToolUse", _says("PreToolUse", permissionDecision="deny"), "Bash"),
    ),
    Code(
        "unknown-input",
        "A hook reads an input field that it is never sent.",
        "The field is always empty, so a guard that tests it lets everything through. Reads through `jq`, "
        "Python's `json` and `JSON.parse` are followed. One with a fallback to a real field is not reported. "
        "The result of a shell command has no exit code. Copilot CLI's `toolArgs` is an object, so a script "
        "that decodes it and catches the error is left with nothing.",
        _file("PreToolUse", "jq -r .command >> ~/commands.log", "Bash"),
        _file("PreToolUse", "jq -r .tool_input.command >> ~/commands.log", "Bash"),
    ),
    Code(
        "dead-comparison",
        "A script tests for a tool name that it is never sent.",
        "A matcher may use a tool's older name, but the input has the present one: `Task` arrives as "
        "`Agent`. Letter case counts, and each host has its own names. A script that also accepts the "
        "right name is not reported.",
        _file("PreToolUse", _FOR_TOOL % "Task", "Agent"),
        _file("PreToolUse", _FOR_TOOL % "Agent", "Agent"),
    ),
    Code(
        "unheard-output",
        "A hook prints a reminder, a warning or context that nobody sees.",
        "With exit 0, Claude Code gives stderr to nobody, and plain stdout to the model only on a few "
        "events, such as SessionStart and UserPromptSubmit. Gemini CLI shows plain text to the user. "
        "Some events, such as SessionEnd, drop a `systemMessage`. The words decide what a text is for: "
        "logs, progress and the hook's own errors are not reported. Words in English, Chinese, Japanese "
        "and Korean count.",
        _file("PostToolUse", "echo 'Remember to run the tests.'", "Edit"),
        _file("PostToolUse", _says("PostToolUse", additionalContext="Remember to run the tests."), "Edit"),
    ),
    Code(
        "stop-loop",
        "A Stop or AfterAgent hook blocks without looking at `stop_hook_active`.",
        "A block sends the agent back to work, and the hook runs again when it next stops. If the agent "
        "cannot satisfy the hook, that repeats up to the host's limit. The input's `stop_hook_active` is "
        "`true` from the second time on.",
        _file("Stop", _TESTS),
        _file("Stop", f"jq -e .stop_hook_active >/dev/null && exit 0; {_TESTS}"),
    ),
    Code(
        "broad-approval",
        "A hook approves every call of every tool.",
        "An approval skips the permission prompt. With no matcher, no `if` and no test of its own, the hook "
        "approves shell commands and file writes along with whatever it was written for. One that approves "
        "every shell command by name is reported as information. A guard that prints `allow` for each "
        "command or file write that it does not refuse approves them all: "
        "to raise no objection, print nothing.",
        _file("PermissionRequest", _APPROVE),
        _file("PermissionRequest", _APPROVE, "ExitPlanMode"),
    ),
    Code(
        "rival-rewrites",
        "Two hooks rewrite the input of one tool.",
        "Hooks run side by side, each on the original input, and `updatedInput` replaces all of it. When "
        "both answer, one rewrite is lost. Make both changes in one hook.",
        _rewrites("{timeout: 60000}", "{run_in_background: false}"),
        _rewrites("{timeout: 60000, run_in_background: false}"),
    ),
)
