"""A few whole hooks to start from."""

from dataclasses import dataclass

from hook_lsp.base.wire import Json
from hook_lsp.model.host import Host


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    doc: str
    event: str
    command: str
    status: str
    tools: tuple[str, ...] = ()
    """Names, or what the tools do to files."""

    def file(self, host: Host) -> Json:
        names = [each.name for each in host.tools.values() if each.name in self.tools] or [
            each.name
            for each in host.tools.values()
            if each.access in self.tools and "file_path" in each.input.by_name
        ]
        handler = {"type": "command", "command": self.command, "statusMessage": self.status}
        return {
            "hooks": {self.event: [({"matcher": "|".join(names)} if names else {}) | {"hooks": [handler]}]}
        }


# The guards test the event themselves: an "if" also lets in every command that it cannot read.
_RECIPES = (
    Recipe(
        "no-force-push",
        "Block force pushes",
        "Refuses git push with --force or -f, and tells the model why.",
        "PreToolUse",
        """if grep -Eq 'git push[^;&|]* (--force|-f)[ ";&|]'; """
        """then echo 'Do not force-push.' >&2; exit 2; fi""",
        "Checking the command",
        ("Bash",),
    ),
    Recipe(
        "protect-env",
        "Keep file tools out of .env files",
        "Refuses to read or change .env and .env.* with a file tool.",
        "PreToolUse",
        """if grep -Eq '"file_path": *"([^"]*/)?[.]env([.][^"/]*)?"'; """
        "then echo 'Leave .env files alone.' >&2; exit 2; fi",
        "Checking the path",
        ("read", "edit"),
    ),
    Recipe(
        "format",
        "Format each edited file",
        "Runs the project's Prettier on a file after an edit. Needs jq.",
        "PostToolUse",
        'npx --no-install prettier --write --ignore-unknown "$(jq -r .tool_input.file_path)" >/dev/null',
        "Formatting",
        ("edit",),
    ),
    Recipe(
        "git-status",
        "Tell the model the git status",
        "Adds the branch and the changed files when a conversation begins.",
        "SessionStart",
        "git status --short --branch 2>/dev/null || true",
        "Reading the git status",
    ),
    Recipe(
        "test-before-stop",
        "Run the tests before the agent stops",
        "Runs make test, and sends the agent back once if it fails.",
        "Stop",
        """grep -q '"stop_hook_active": *true' || make test >&2 || exit 2""",
        "Running the tests",
    ),
)


def recipes(host: Host) -> dict[str, Recipe]:
    """Those that work on the host."""
    return {
        each.name: each for each in _RECIPES if host.events[each.event].block or "exit 2" not in each.command
    }
