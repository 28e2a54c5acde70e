"""Claude Code's settings files, which Cursor loads too unless the user turns third-party configs off."""

from hook_lsp.model.files import Dialect, KnownFile, Scope

_DIALECT = Dialect(
    "grouped",
    events={
        "PreToolUse": "preToolUse",
        "PostToolUse": "postToolUse",
        "UserPromptSubmit": "beforeSubmitPrompt",
        "Stop": "stop",
        "SubagentStop": "subagentStop",
        "SessionStart": "sessionStart",
        "SessionEnd": "sessionEnd",
        "PreCompact": "preCompact",
    },
    tools={"Bash": "Shell", "Edit": "Write"},
)

CLAUDE_FILES = tuple(
    KnownFile(
        scope,
        path,
        "Claude Code's hooks, which Cursor runs too.",
        is_borrowed=True,
        in_home=scope is Scope.USER,
        dialect=_DIALECT,
        ignored_settings=("version",),
    )
    for scope, path in (
        (Scope.USER, ".claude/settings.json"),
        (Scope.PROJECT, ".claude/settings.json"),
        (Scope.LOCAL, ".claude/settings.local.json"),
    )
)
