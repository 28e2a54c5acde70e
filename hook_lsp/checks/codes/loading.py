"""What a host ignores while it loads a file."""

from hook_lsp.checks.codes.model import LOG, REFUSE, SETTINGS, Code, one_handler, one_hook, settings

_HANDLER = {"type": "command", "command": LOG}
_GROUP = f'{{"hooks": [{{"type": "command", "command": "{LOG}"}}]}}'
_FILE = f'{{"hooks": {{"Stop": [{_GROUP}]}}}}\n'
_GUARD = one_hook("PreToolUse", REFUSE, "Write")
_ABACUS = ".abacusai/config.json"

CODES = (
    Code(
        "syntax-error",
        "The file is not valid JSON or TOML, or its frontmatter is not valid YAML.",
        "The host takes nothing from a file that does not parse, so every guard in it is off. "
        "The rest of the file is still checked. In frontmatter, any entry counts, such as a description that "
        "starts with a quoted word. What the host tolerates is not reported.",
        {SETTINGS: _FILE.replace('"command",', '"command"')},
        {SETTINGS: _FILE},
    ),
    Code(
        "comment",
        "JSON has no comments.",
        "Many editors accept them in settings, but the host drops the whole file. "
        'A key such as `"description"` is ignored, and can hold the note.',
        {SETTINGS: f"// Log each turn\n{_FILE}"},
        {SETTINGS: _FILE},
    ),
    Code(
        "trailing-comma",
        "A comma follows the last entry of a list or object.",
        "JSON does not allow it, and the host drops the whole file.",
        {SETTINGS: _FILE.replace("]}}", ",]}}")},
        {SETTINGS: _FILE},
    ),
    Code(
        "not-checked",
        "hook-lsp could not read or check some of the file.",
        "The file is past one of hook-lsp's own limits, or hook-lsp has a bug. The host may accept the file, "
        "but what was not checked may contain mistakes. hook-lsp runs no hooks from a file that it cannot "
        "load.",
        {SETTINGS: f'{{"notes":\n{"[" * 100}\n{"]" * 100}\n}}\n'},
        {SETTINGS: {"notes": []}},
    ),
    Code(
        "invalid-structure",
        "An event, group or handler is not nested as the host expects.",
        "`hooks` maps each event to a list of groups, and each group has a list of handlers under its own "
        "`hooks`. The host skips what does not fit. Under PreToolUse or PermissionRequest, "
        "Claude Code drops the whole file.",
        {SETTINGS: {"hooks": {"Stop": [_HANDLER]}}},
        settings("Stop", LOG),
    ),
    Code(
        "invalid-setting",
        "A top-level setting has a value of the wrong type.",
        "Claude Code drops a file with such a value, hooks included, even where the setting has nothing "
        "to do with hooks. Where a host's reaction is undocumented, this is a warning.",
        {SETTINGS: {"disableAllHooks": "false", **_GUARD}},
        {SETTINGS: {"disableAllHooks": False, **_GUARD}},
    ),
    Code(
        "misplaced-event",
        "An event is somewhere other than directly inside `hooks`.",
        "Its hooks never run. If it is PreToolUse or PermissionRequest, Claude Code drops the whole file.",
        {SETTINGS: _GUARD["hooks"]},
        {SETTINGS: _GUARD},
    ),
    Code(
        "unknown-event",
        "No host has an event of this name.",
        "Event names are case-sensitive, and other agents use other names. The hooks under it never run.",
        settings("sessionStart", LOG),
        settings("SessionStart", LOG),
    ),
    Code(
        "unsupported-event",
        "The event belongs to another host.",
        "This host never fires it. Abacus.AI accepts most of Claude Code's events in a file, "
        "and fires only some of them.",
        {_ABACUS: one_hook("PostToolBatch", LOG)},
        {_ABACUS: one_hook("PostToolUse", LOG)},
    ),
    Code(
        "unsupported-handler",
        "The host, or this event, does not run handlers of this type.",
        "Abacus.AI and hipmmcode run `command` handlers only. In Claude Code it depends on the event.",
        {SETTINGS: one_handler("SessionStart", type="prompt", prompt="Write the time to the log.")},
        settings("SessionStart", LOG),
    ),
    Code(
        "missing-field",
        "A handler lacks a field that its type requires, or a subagent its name or description.",
        "Every handler needs `type`. The host skips one that is incomplete. "
        "Under PreToolUse or PermissionRequest, Claude Code drops the whole file.",
        {SETTINGS: one_handler("Stop", command=LOG)},
        settings("Stop", LOG),
    ),
    Code(
        "invalid-value",
        "A matcher or a handler's field has a value that the host refuses.",
        "Hosts convert nothing: a number in quotes is text, and a matcher is one string, never a list. "
        "The entry is skipped. Under PreToolUse or PermissionRequest, Claude Code drops the whole file.",
        settings("Stop", LOG, timeout="30"),
        settings("Stop", LOG, timeout=30),
    ),
)
