"""A few whole hooks to start from."""

import json
import shlex
from dataclasses import dataclass
from string import Template

from hook_lsp.base.wire import Json
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Argument, ToolKind

_AS_JSON_STRING = r"""sed 's/[\\"]/\\&/g; s/$/\\n/' | tr -d '\n'"""


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    doc: str
    event: EventKind
    command: str
    """`$path`, `$arguments` and `$continued` stand for the host's keys."""
    status: str
    tools: tuple[ToolKind, ...] = ()
    needs: Effect | None = None
    """`DECISION` for a hook that blocks, and `CONTEXT` for one whose stdout is for the model."""

    def works_on(self, host: Host) -> bool:
        event = host.event_of(self.event)
        if event is None or self.needs is None:
            return event is not None
        if self.needs is Effect.DECISION:
            return bool(event.block and event.block.by_exit)
        return event.plain_stdout == "context" or bool(event.outputs_for(Effect.CONTEXT))

    def file(self, host: Host) -> Json:
        """Gives a hook file with only this hook, for a host that it works on."""
        event = host.event_of(self.event)
        assert event
        tools = [each for each in host.tools.values() if each.kind in self.tools]
        keys = {role: member.field.name for role, member in event.roles.items()}
        path = next((key for each in tools if (key := each.key(Argument.PATH))), "")
        line = Template(self.command).safe_substitute(
            path=path, arguments=keys.get(Role.ARGUMENTS), continued=keys.get(Role.CONTINUED)
        )
        if self.needs is Effect.CONTEXT and event.plain_stdout != "context":
            line = _as_context(event, line)
        values = {Option.COMMAND: line, Option.STATUS: self.status, Option.NAME: self.name}
        selectors = {MATCHER: _matcher(host, event, [each.name for each in tools])} if tools else {}
        return {"hooks": {event.name: entries_for(host, [handler_data(host, values)], selectors)}}


def _matcher(host: Host, event: Event, names: list[str]) -> str:
    text = "|".join(names)
    return text if read_matcher(host, event, text).kind == "names" else f"^({text})$"


def _as_context(event: Event, line: str) -> str:
    """Wraps a command's stdout in the JSON that hands it to the model."""
    output = event.outputs_for(Effect.CONTEXT)[0].put({}, "%s")
    for tag in event.outputs_for(Effect.EVENT):
        output = tag.put(output, event.name)
    return f'printf {shlex.quote(json.dumps(output))} "$({{ {line}; }} | {_AS_JSON_STRING})"'


# The guards test the event themselves: an "if" also lets in every command that it cannot read.
_RECIPES = (
    Recipe(
        "no-force-push",
        "Block force pushes",
        "Refuses git push with --force or -f, and tells the model why.",
        EventKind.BEFORE_TOOL,
        """if grep -Eq 'git push[^;&|]* (--force|-f)[ ";&|]'; """
        """then echo 'Do not force-push.' >&2; exit 2; fi""",
        "Checking the command",
        (ToolKind.SHELL,),
        Effect.DECISION,
    ),
    Recipe(
        "protect-env",
        "Keep file tools out of .env files",
        "Refuses to read or change .env and .env.* with a file tool.",
        EventKind.BEFORE_TOOL,
        """if grep -Eq '"$path": *"([^"]*/)?[.]env([.][^"/]*)?"'; """
        "then echo 'Leave .env files alone.' >&2; exit 2; fi",
        "Checking the path",
        (ToolKind.READ, ToolKind.WRITE, ToolKind.EDIT),
        Effect.DECISION,
    ),
    Recipe(
        "format",
        "Format each edited file",
        "Runs the project's Prettier on a file after an edit. Needs jq.",
        EventKind.AFTER_TOOL,
        'npx --no-install prettier --write --ignore-unknown "$(jq -r .$arguments.$path)" >/dev/null',
        "Formatting",
        (ToolKind.WRITE, ToolKind.EDIT),
    ),
    Recipe(
        "git-status",
        "Tell the model the git status",
        "Adds the branch and the changed files when a conversation begins.",
        EventKind.SESSION_START,
        "git status --short --branch 2>/dev/null || true",
        "Reading the git status",
        needs=Effect.CONTEXT,
    ),
    Recipe(
        "test-before-stop",
        "Run the tests before the agent stops",
        "Runs make test, and sends the agent back once if it fails.",
        EventKind.STOP,
        """grep -q '"$continued": *true' || make test >&2 || exit 2""",
        "Running the tests",
        needs=Effect.DECISION,
    ),
)


def recipes(host: Host) -> dict[str, Recipe]:
    """Gives the recipes that work on the host, by name."""
    return {each.name: each for each in _RECIPES if each.works_on(host)}
