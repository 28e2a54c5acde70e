"""Scripts and programs that cannot start."""

from hook_lsp.checks.codes.model import LOG, REFUSE, Code, settings

_PATH = ".claude/hooks/guard.sh"
_HOOK = settings("PreToolUse", f'"$CLAUDE_PROJECT_DIR"/{_PATH}', "Write")
_TEXT = f"#!/bin/sh\n{REFUSE}\n"
_SCRIPT = {_PATH: _TEXT}

CODES = (
    Code(
        "missing-script",
        "The script that the command names does not exist.",
        "The shell exits 127, which blocks nothing, so a guard lets everything through. "
        "Python exits 2 on a missing script, so there the guard blocks every call. "
        "Gemini CLI takes the shell's error for a refusal, so there a missing guard locks the tool.",
        _HOOK,
        _SCRIPT,
    ),
    Code(
        "not-executable",
        "The script lacks the permission to run.",
        "The shell exits 126, which blocks nothing, so a guard lets everything through. "
        "Run `chmod +x` on it, and commit the new mode. In Gemini CLI, such a guard blocks every call.",
        {**_HOOK, **_SCRIPT},
        _SCRIPT,
        modes={_PATH: 0o644},
    ),
    Code(
        "crlf-script",
        "The script has Windows line endings.",
        "The carriage return becomes part of the interpreter's name and of each line's last word. "
        "Save it with LF. `*.sh text eol=lf` in `.gitattributes` keeps it so.",
        {**_HOOK, _PATH: _TEXT.replace("\n", "\r\n")},
        _SCRIPT,
    ),
    Code(
        "missing-interpreter",
        "The script's first line does not name an interpreter that is there.",
        "The script cannot start, or is read by a program that does not know its language.",
        {**_HOOK, _PATH: _TEXT.replace("/bin/sh", "/bin/shell")},
        _SCRIPT,
    ),
    Code(
        "missing-program",
        "The command's program is not on `PATH`.",
        "The shell exits 127, which blocks nothing. The agent's `PATH` may differ from the one that "
        "hook-lsp was started with. In Gemini CLI, such a guard blocks every call.",
        settings("Stop", LOG.replace("date", "daet")),
        settings("Stop", LOG),
    ),
    Code(
        "writable-script",
        "Any user of this machine may change the script.",
        "A hook runs as you, unasked, so whoever can write to its script can act as you. "
        "Run `chmod o-w` on it.",
        {**_HOOK, **_SCRIPT},
        _SCRIPT,
        modes={_PATH: 0o777},
    ),
)
