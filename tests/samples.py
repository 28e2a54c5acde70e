"""Hook files that several tests share."""

from tests.support import command

RICH = {
    "model": "sonnet",
    "hooks": {
        "PreToolUse": [
            {
                "matcher": "Bash|Write",
                "hooks": [
                    command('echo "$CLAUDE_PROJECT_DIR" >> log', timeout=30, statusMessage="Checking 😀"),
                    command("true", args=["a", "b"], async_=True, shell="bash"),
                ],
            },
            {"matcher": "Bash", "hooks": [command("true", if_="Bash(git *)", onFailure="block")]},
        ],
        "Stop": [{"hooks": [{"type": "http", "url": "http://localhost:1/", "headers": {"A": "b"}}]}],
    },
    "disableAllHooks": False,
    "permissions": {"allow": ["Bash(git:*)", "Read"]},
}
