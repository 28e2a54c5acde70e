"""The ready-made hooks. Each has a script and its tests in `hosts/recipes/`, as they use the hosts' words."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from string import Template

from hook_lsp import hosts
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.discovery import TEST_FILE
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.model.variable import REPOSITORY

_FOLDER = Path(hosts.__file__).with_name("recipes")


@frozen
class Recipe:
    name: str
    title: str
    doc: str
    event: EventKind
    status: str
    tools: tuple[ToolKind, ...] = ()
    needs: Effect | None = None
    """`DECISION` for a hook that blocks, and `CONTEXT` for one that tells the model something."""
    timeout: float | None = None

    def works_on(self, host: Host) -> bool:
        event = host.event_of(self.event)
        if event is None or self.needs is None:
            return event is not None
        if self.needs is Effect.DECISION:
            return bool(event.block and (event.block.by_exit or event.ways_to("block")))
        return bool(event.outputs_for(self.needs))

    @property
    def script(self) -> str:
        return (_FOLDER / f"{self.name}.py").read_text(encoding="utf-8")

    def script_path(self, host: Host) -> str:
        """Below the project. The scripts find the project two folders up."""
        return f"{own_locations(host)[0].path.partition('/')[0]}/hooks/{self.name}.py"

    def tests(self, host: Host) -> list[Json]:
        """The first shows the hook at work, as it is the hook's sample too."""
        from hook_lsp.syntax.toml.edits import inline  # the grammar is slow to import

        text = (_FOLDER / f"{self.name}.toml").read_text(encoding="utf-8")
        event, write = self._event(host), host.tool_of(ToolKind.WRITE)
        assert write
        is_counted = (
            Role.CONTINUED in event.roles and "number" in event.roles[Role.CONTINUED].field.shape.kinds
        )
        written = write.arguments({Argument.PATH: TEST_FILE, Argument.CONTENT: ""})
        inputs: dict[str, dict[Role, object]] = {
            "written": {Role.TOOL: write.name, Role.ARGUMENTS: written},
            "started": {Role.CAUSE: event.word_for("startup")},
            "continued": {Role.CONTINUED: 1 if is_counted else True},
        }
        values = {name: inline(Payload.of(event, each).data) for name, each in inputs.items()}
        text = Template(text).substitute(values, event=event.name, write=write.name)
        return [
            each for each in tomllib.loads(text)["test"] if "read" not in each or host.tool_of(ToolKind.READ)
        ]

    def command(self, host: Host, script_path: str) -> str:
        folder = f"${{{host.project_variable}}}" if host.project_variable else REPOSITORY
        path = re.sub(r'["$`\\]', r"\\\g<0>", script_path)
        line = f'python3 "{folder}/{path}"'
        if self.event is EventKind.STOP:  # or a missing script would keep the agent working
            return f"{line} || exit 1"
        # A guard also refuses if it cannot start.
        return f"{line} || exit 2" if self.event is EventKind.BEFORE_TOOL else line

    def file(self, host: Host, script_path: str) -> Json:
        """Gives a hook file with only this hook, for a host that it works on."""
        event = self._event(host)
        values = {
            Option.COMMAND: self.command(host, script_path),
            Option.STATUS: self.status,
            Option.NAME: self.name,
            Option.TIMEOUT: self.timeout,
        }
        names = [each.name for each in host.tools.values() if self._is_for(each)]
        selectors = {MATCHER: _matcher(host, event, names)} if names else {}
        return {"hooks": {event.name: entries_for(host, [handler_data(host, values)], selectors)}}

    def _is_for(self, tool: Tool) -> bool:
        if ToolKind.SHELL in self.tools:
            return bool(tool.key(Argument.COMMAND))
        # A guard of files is also for a shell that can apply a patch, and for a tool that deletes.
        is_guard = self.event is EventKind.BEFORE_TOOL
        changes_files = tool.patches or (
            tool.kind is None and tool.access == "edit" and tool.key(Argument.PATH)
        )
        return any(map(tool.does, self.tools)) or (is_guard and bool(changes_files))

    def _event(self, host: Host) -> Event:
        event = host.event_of(self.event)
        assert event
        return event


def own_locations(host: Host) -> list[KnownFile]:
    """The project's shared files that are the host's own, the usual one first."""
    return [each for each in host.locations if each.scope is Scope.PROJECT and not each.is_borrowed]


def _matcher(host: Host, event: Event, names: Sequence[str]) -> str:
    text = "|".join(names)
    return text if read_matcher(host, event, text).kind == "names" else f"^({text})$"


# The guards have no "if": it does not see a command inside `sh -c`.
_ALL = (
    Recipe(
        "no-force-push",
        "Block force pushes",
        "Refuses a git push that forces, and tells the model why.",
        EventKind.BEFORE_TOOL,
        "Checking the command",
        (ToolKind.SHELL,),
        Effect.DECISION,
    ),
    Recipe(
        "protect-env",
        "Keep file tools out of .env files",
        "Refuses to read, search or change .env and .env.* with a file tool.",
        EventKind.BEFORE_TOOL,
        "Checking the path",
        (ToolKind.READ, ToolKind.WRITE, ToolKind.EDIT, ToolKind.GREP),
        Effect.DECISION,
    ),
    Recipe(
        "format",
        "Format each edited file",
        "Runs the project's Prettier on a file after an edit.",
        EventKind.AFTER_TOOL,
        "Formatting",
        (ToolKind.WRITE, ToolKind.EDIT),
        Effect.CONTEXT,
    ),
    Recipe(
        "git-status",
        "Tell the model the git status",
        "Adds the branch and the changed files when a conversation begins.",
        EventKind.SESSION_START,
        "Reading the git status",
        needs=Effect.CONTEXT,
    ),
    Recipe(
        "test-before-stop",
        "Run the tests before the agent stops",
        "Runs make test, and sends the agent back once if it fails.",
        EventKind.STOP,
        "Running the tests",
        needs=Effect.DECISION,
        timeout=600,
    ),
)
RECIPES = {each.name: each for each in _ALL}


def recipes(host: Host) -> dict[str, Recipe]:
    """Gives the recipes that work on the host, by name."""
    return {name: each for name, each in RECIPES.items() if each.works_on(host)}
