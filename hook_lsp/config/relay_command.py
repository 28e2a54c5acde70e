"""The command line of a relay's entry: how it is written, and how it is known again."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook

MODULE = ["-P", "-m", "hook_lsp"]
"""The arguments that start hook-lsp. Without -P, a json.py in the agent's folder would be imported."""
_OPTIONS = {"--host", "--run", "--event", "--untrusted"}
_IF_INSTALLED = "command -v hook-lsp >/dev/null && "
_OR_BLOCK = " || exit 2"
"""For a host with no setting to fail closed. A hook-lsp that is broken, or too old, exits with 1."""
_SHARED = re.compile(
    rf"{re.escape(_IF_INSTALLED)}(?:exec ([^;]*)|{{ ([^;]*); exit; }}); (?:true|echo '[^']*')"
)


@frozen
class RelayCommand:
    program: str
    options: Mapping[str, str]
    is_shared: bool

    @property
    def run(self) -> str | None:
        return self.options.get("run")


def local_line(options: Mapping[str, str], *, or_block: bool = False) -> str:
    """Starts this very hook-lsp. A symlink is not followed: it stays in place across upgrades."""
    program = [os.path.abspath(sys.argv[0])] if _is_script(sys.argv[0]) else [sys.executable, *MODULE]
    return shlex.join([*program, *_arguments(options)]) + (_OR_BLOCK if or_block else "")


def shared_line(options: Mapping[str, str], if_missing: Json | None, *, or_block: bool = False) -> str:
    """Starts the hook-lsp on anyone's PATH. Where there is none, it prints `if_missing`."""
    otherwise = f"echo {shlex.quote(json.dumps(if_missing))}" if if_missing else "true"
    line = shlex.join(["hook-lsp", *_arguments(options)])
    start = f"{{ {line}{_OR_BLOCK}; exit; }}" if or_block else f"exec {line}"
    return f"{_IF_INSTALLED}{start}; {otherwise}"


def relay_command(hook: Hook) -> RelayCommand | None:
    """Knows a relay wherever hook-lsp was installed. A command that does anything more is not one."""
    if (command := hook.command) is None or "relay" not in hook.label:
        return None
    found = _SHARED.fullmatch(command.line)
    line = (found[1] or found[2] or "" if found else command.line).removesuffix(_OR_BLOCK)
    try:
        words = shlex.split(line) if command.args is None else [line, *command.args]
    except ValueError:
        return None
    if "relay" not in words[1:]:
        return None
    start = words.index("relay", 1)
    program, rest = words[:start], words[start + 1 :]
    is_ours = program[1:] in (MODULE, MODULE[1:]) or (len(program) == 1 and _is_script(program[0]))
    if not is_ours or len(rest) % 2 or not _OPTIONS.issuperset(rest[::2]):
        return None
    options = {name.removeprefix("--"): value for name, value in zip(rest[::2], rest[1::2], strict=True)}
    is_plain = all(map(str.isalnum, options.values()))
    return RelayCommand(program[0], options, is_shared=bool(found)) if is_plain else None


def _arguments(options: Mapping[str, str]) -> list[str]:
    return ["relay", *(word for name, value in options.items() for word in (f"--{name}", value))]


def _is_script(word: str) -> bool:
    return os.path.basename(word) in ("hook-lsp", "hook-lsp.exe")
