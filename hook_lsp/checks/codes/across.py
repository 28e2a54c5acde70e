"""What shows only when hooks and files are taken together."""

from hook_lsp.checks.codes.model import LOG, SETTINGS, Code, one_hook, settings

_HANDLER = {"type": "command", "command": LOG}
_LOCAL = ".claude/settings.local.json"
_STRAY = ".claude/hooks.json"

CODES = (
    Code(
        "duplicate-hook",
        "The same handler is given twice for the same calls.",
        "The host runs it once. Handlers are the same when their command and `if` are, "
        "so another timeout on the copy makes no second hook.",
        {SETTINGS: {"hooks": {"Stop": [{"hooks": [_HANDLER, _HANDLER]}]}}},
        settings("Stop", LOG),
    ),
    Code(
        "hooks-disabled",
        "A setting turns off the hooks of this file.",
        "`disableAllHooks` or a managed `allowManagedHooksOnly` is in force, perhaps from another file.",
        {**settings("Stop", LOG), _LOCAL: {"disableAllHooks": True}},
        {_LOCAL: {"disableAllHooks": False}},
    ),
    Code(
        "unread-file",
        "No host reads hooks from this file.",
        "Only a plugin has a `hooks.json`. A project's hooks go in the host's settings file.",
        {_STRAY: one_hook("Stop", LOG)},
        settings("Stop", LOG),
        removed=(_STRAY,),
    ),
)
