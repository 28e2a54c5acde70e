"""Scripts and programs that cannot start, or that never see the call."""

from textwrap import indent

from hook_lsp.checks.codes.model import LOG, REFUSE, Code, Files, settings

_PATH = ".claude/hooks/guard.sh"
_HOOK = settings("PreToolUse", f'"$CLAUDE_PROJECT_DIR"/{_PATH}', "Write")
_TEXT = f"#!/bin/sh\n{REFUSE}\n"
_SCRIPT = {_PATH: _TEXT}
_READ = "command=$(jq -r .tool_input.command)"
_TEST = f'case "$command" in *--force*) {REFUSE};; esac'
_NODE = """if (/--force/.test(require("fs").readFileSync(0, "utf8"))) {
  console.error("Leave that to a person.");
  process.exit(2);
}
"""


def _bash(*lines: str) -> dict[str, str]:
    return {_PATH: "\n".join(("#!/bin/bash", *lines, ""))}


def _guard(*lines: str) -> Files:
    return {**settings("PreToolUse", f'"$CLAUDE_PROJECT_DIR"/{_PATH}', "Bash"), **_bash(*lines)}


CODES = (
    Code(
        "missing-script",
        "The script that the command names does not exist.",
        "The shell exits 127, which blocks nothing, so a guard lets everything through. "
        "Python exits 2 on a missing script, so there the guard blocks every call. "
        "Gemini CLI treats the shell's error as a deny, so there a missing guard blocks every call of the "
        "tool.",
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
        "A program that the command or its guard needs is not on `PATH`.",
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
    Code(
        "script-syntax",
        "The script has a syntax error.",
        "Python and Node exit 1, which blocks nothing, so a guard lets everything through. A shell exits 2, "
        "which blocks every call that gets that far. In a shell script, only a quote or a block that is "
        "left open or closed wrongly is reported, and a wrong space as in `name = value` or `[-f a ]`. "
        "In Python, so is a standard module that is used and never imported.",
        _guard("if grep -q -e --force; then", f"  {REFUSE}"),
        _bash("if grep -q -e --force; then", f"  {REFUSE}", "fi"),
    ),
    Code(
        "missing-file",
        "A file that the script sources, imports or starts does not exist.",
        "The script ends before its checks, or goes on without the functions that it needs. "
        "A file that the script tests for first is not reported.",
        _guard("set -e", 'source "$(dirname "$0")/common.sh"', _READ, _TEST),
        {".claude/hooks/common.sh": "export LC_ALL=C\n"},
    ),
    Code(
        "empty-stdin",
        "The script reads stdin when the event is no longer there.",
        "The event can be read once, so a second `jq` or `cat` gets nothing. With `python3 <<EOF`, stdin "
        "holds the program and not the event. Read the event into a variable first.",
        _guard("tool=$(jq -r .tool_name)", _READ, _TEST),
        _bash(
            "event=$(cat)",
            'tool=$(jq -r .tool_name <<<"$event")',
            'command=$(jq -r .tool_input.command <<<"$event")',
            _TEST,
        ),
    ),
    Code(
        "quoted-value",
        "The output of `jq` is compared with a word, and still has its quotes.",
        'Without `-r`, jq prints `"Bash"`, which never equals `Bash`.',
        _guard("command=$(jq .tool_input.command)", f'[ "$command" != reboot ] || {{ {REFUSE}; }}'),
        _bash(_READ, f'[ "$command" != reboot ] || {{ {REFUSE}; }}'),
    ),
    Code(
        "cut-at-quote",
        "A guard cuts free text out of the JSON with a pattern that stops at a quote.",
        'Of `echo "hi" && git push --force`, it sees only `echo \\`. Names and paths are not reported, '
        "nor is a fallback for a missing `jq`.",
        _guard("""command=$(grep -o '"command": *"[^"]*"')""", _TEST),
        _bash(_READ, _TEST),
    ),
    Code(
        "early-exit",
        "`set -e` ends a guard when `grep` finds nothing, or at `((count++))`.",
        "`grep` exits 1 without a match, and so does an assignment from it. The script ends there with "
        "exit 1, which blocks nothing, and its later checks never run. `((count++))` does the same when "
        "the count is 0.",
        _guard("set -e", _READ, """remote=$(grep -o 'origin.*' <<<"$command")""", _TEST),
        _bash("set -e", _READ, """remote=$(grep -o 'origin.*' <<<"$command") || true""", _TEST),
    ),
    Code(
        "never-called",
        "A script defines its functions and calls none.",
        "The host starts the script as a program. It calls no `main` and no export, so the script exits 0 "
        "and a guard lets everything through.",
        {
            **settings("PreToolUse", 'node "$CLAUDE_PROJECT_DIR"/guard.js', "Bash"),
            "guard.js": f"module.exports = () => {{\n{indent(_NODE, '  ')}}};\n",
        },
        {"guard.js": _NODE},
    ),
    Code(
        "module-kind",
        "A script uses `require` in an ES module.",
        'Node treats a file as an ES module by `.mjs`, or by `"type": "module"` in the nearest '
        "`package.json`. There `require` is not defined, so the script exits 1 and a guard lets everything "
        "through. Name the file `.cjs`, or use `import`.",
        {
            **settings("PreToolUse", 'node "$CLAUDE_PROJECT_DIR"/guard.js', "Bash"),
            "guard.js": _NODE,
            "package.json": {"type": "module"},
        },
        {"package.json": {"type": "commonjs"}},
    ),
)
