"""What `env` in the settings gives a hook, and the variables that change how hooks run."""

import shlex
from collections.abc import Mapping, Sequence

from hook_lsp.base.json_values import members
from hook_lsp.hosts.javascript import as_text
from hook_lsp.model.files import Scope, Settings

_SAFE_MODE, _BARE_MODE = "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"
_NOT_FROM_A_PROJECT = (
    *("HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_TMPDIR"),
    *("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"),
    *(_SAFE_MODE, _BARE_MODE),
)


def variables_in(file: Settings) -> dict[str, str]:
    barred = _NOT_FROM_A_PROJECT if file.scope.in_project else ()
    return {
        name: as_text(value) for name, value in members(file.values.get("env")).items() if name not in barred
    }


def switched_off(files: Sequence[Settings], scope: Scope) -> str | None:
    """Our own environment does not count: an agent in such a mode passes it on to whatever it starts."""
    if scope is Scope.MANAGED:
        return None
    last = {name: (value, file) for file in files for name, value in variables_in(file).items()}
    for name in (_SAFE_MODE, _BARE_MODE):
        if name in last and last[name][0].strip().lower() in ("1", "true", "yes", "on"):
            return f"{name} is set in {last[name][1].path}."
    return None


def with_prefix(line: str, env: Mapping[str, str]) -> str:
    """The prefix gets the line as one argument. All of it up to its last option is the program's name."""
    if not (prefix := env.get("CLAUDE_CODE_SHELL_PREFIX")):
        return line
    program, _, option = prefix.rpartition(" -")
    start = f"{shlex.quote(program)} -{option}" if program else shlex.quote(prefix)
    return f"{start} {shlex.quote(line)}"
