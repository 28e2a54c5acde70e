"""What shows only when hooks and files are taken together."""

from hook_lsp.checks.codes.model import LOG, SETTINGS, Code, one_hook, settings

_HANDLER = {"type": "command", "command": LOG}
_LOCAL = ".claude/settings.local.json"
_OPTIONS = ".hook-lsp.toml"
_UNREAD = ".claude/hooks.json"

CODES = (
    Code(
        "duplicate-hook",
        "The same handler is given twice for the same calls.",
        "The host runs it once. On Claude Code, handlers are the same when their command and `if` are, "
        "and the last one supplies the other fields: an `async` copy stops a guard from blocking. "
        "On Gemini CLI, the command and `name` must agree, and the first one runs. "
        "On the other hosts, every field must agree.",
        {SETTINGS: {"hooks": {"Stop": [{"hooks": [_HANDLER, _HANDLER]}]}}},
        settings("Stop", LOG),
    ),
    Code(
        "hooks-disabled",
        "A setting turns off the hooks of this file.",
        "`disableAllHooks` or a managed `allowManagedHooksOnly` is in force, perhaps from another file. "
        "In Gemini CLI it is `hooksConfig`, which can also turn off single hooks.",
        {**settings("Stop", LOG), _LOCAL: {"disableAllHooks": True}},
        {_LOCAL: {"disableAllHooks": False}},
    ),
    Code(
        "unread-file",
        "No host reads hooks from this file.",
        "Only a plugin has a `hooks.json`. A project's hooks go in the host's settings file. "
        "hipmmcode does not list all the files that it reads, so there this is information.",
        {_UNREAD: one_hook("Stop", LOG)},
        settings("Stop", LOG),
        removed=(_UNREAD,),
    ),
    Code(
        "unused-ignore",
        "An `[[ignore]]` or an ignore comment silences nothing.",
        "Its finding has been fixed, or its path, command or line has changed. Left in place, it would hide "
        "the next such mistake. It is reported only if everything that it could match was checked, and never "
        "for a code that depends on the machine, such as `missing-program`.",
        {**settings("Stop", LOG), _OPTIONS: 'version = 1\n\n[[ignore]]\ncode = "dead-matcher"\n'},
        {_OPTIONS: "version = 1\n"},
    ),
)
