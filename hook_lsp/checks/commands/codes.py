"""Command lines that the shell does not read as they were meant."""

from hook_lsp.checks.codes.model import Code, Files, one_hook, settings

_SCRIPT = ".claude/hooks/log.sh"
_BODY = {_SCRIPT: "#!/bin/sh\ndate >> ~/agent.log\n"}
_ANCHORED = settings("Stop", f'"$CLAUDE_PROJECT_DIR"/{_SCRIPT}')


def _runs(command: str) -> Files:
    return {**settings("Stop", command), **_BODY}


CODES = (
    Code(
        "shell-syntax",
        "The shell cannot parse the command.",
        "A shell exits 2 on a syntax error, which is also the code that blocks. "
        "So a guard with one blocks every call that it is asked about. "
        "A `[ … ]` without spaces inside its brackets is reported here too: that test always fails.",
        settings("SessionStart", "echo 'Run the tests first."),
        settings("SessionStart", "echo 'Run the tests first.'"),
    ),
    Code(
        "bash-syntax",
        "The command needs bash, and the host runs it with `sh`.",
        'Claude Code uses `/bin/sh`, even with `"shell": "bash"`. On Debian and Ubuntu that is dash, which '
        "has no `[[`, `<<<` or arrays. Write POSIX shell, or a script that starts with `#!/bin/bash`.",
        settings("SessionStart", "if [[ -f ~/notes.md ]]; then cat ~/notes.md; fi"),
        settings("SessionStart", "if [ -f ~/notes.md ]; then cat ~/notes.md; fi"),
    ),
    Code(
        "exec-form",
        "A handler with `args` is written as if a shell read it.",
        "Beside `args`, `command` is the name of one program. Nothing splits it into words, "
        "and pipes and redirections mean nothing.",
        settings("SessionStart", "date -u", args=["+%F"]),
        settings("SessionStart", "date", args=["-u", "+%F"]),
    ),
    Code(
        "unset-variable",
        "The host never gives the hook this variable.",
        "No variable or argument holds the tool or its input: the event comes as JSON on stdin. "
        "Others are set only for plugins or for some events, or are removed. "
        "Variables that may be your own are not reported.",
        settings("PostToolUse", 'echo "$CLAUDE_TOOL_INPUT" >> ~/agent.log', "Bash"),
        settings("PostToolUse", "cat >> ~/agent.log", "Bash"),
    ),
    Code(
        "quoted-variable",
        "A variable is in single quotes, where the shell does not expand it.",
        "The path then contains the variable's name, and the script is not found. Use double quotes. "
        "Gemini CLI quotes `$GEMINI_PROJECT_DIR` itself, "
        'so write it bare or as `"${GEMINI_PROJECT_DIR}"`.',
        _runs(f"'$CLAUDE_PROJECT_DIR/{_SCRIPT}'"),
        _ANCHORED,
    ),
    Code(
        "unquoted-variable",
        "A variable that holds a path has no quotes.",
        "The shell splits it at each space, so the hook breaks in a folder such as `My Projects`. "
        "This is information until the project's own path has a space. "
        "In Gemini CLI, only the form with braces needs quotes.",
        _runs(f"$CLAUDE_PROJECT_DIR/{_SCRIPT}"),
        _ANCHORED,
    ),
    Code(
        "early-expansion",
        "The host fills in a variable's default before the variable is set.",
        "Gemini CLI replaces `${NAME:-default}` when it loads the file, from its own environment. "
        "A value that the command sets later is never seen. It leaves `${NAME:=default}` to the shell.",
        {
            ".gemini/settings.json": one_hook(
                "SessionEnd", 'who=$(whoami); echo "${who:-nobody}" >> ~/agent.log'
            )
        },
        {
            ".gemini/settings.json": one_hook(
                "SessionEnd", 'who=$(whoami); echo "${who:=nobody}" >> ~/agent.log'
            )
        },
    ),
    Code(
        "relative-path",
        "The script's path depends on the current folder.",
        "Claude Code starts a hook wherever the agent is. After a `cd` the script is not found, "
        "and a guard lets everything through. Start the path at the project's variable. "
        "This is a warning in a hook that can refuse, and information in any other.",
        _runs(_SCRIPT),
        _ANCHORED,
    ),
    Code(
        "backslash-path",
        "The shell removes the backslashes from this path.",
        "Outside quotes a backslash only escapes the next character, also in Git Bash on Windows. "
        "Forward slashes work everywhere.",
        settings("Stop", r'sh "$DOTFILES"/hooks\log.sh'),
        settings("Stop", 'sh "$DOTFILES"/hooks/log.sh'),
    ),
    Code(
        "no-terminal",
        "The hook uses `/dev/tty`, and has no terminal.",
        "It can neither ask a question there nor ring the bell. A guard can answer `ask`, "
        "and Claude Code passes a `terminalSequence` on to its own terminal.",
        settings("Notification", r"printf '\a' > /dev/tty"),
        settings("Notification", r"""printf '%s' '{"terminalSequence": "\u0007"}'"""),
    ),
)
