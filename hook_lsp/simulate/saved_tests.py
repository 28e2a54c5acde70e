"""Makes a `[[test]]` of a run. The file is shared, so nothing of one conversation or machine goes in."""

import os
import re
from pathlib import Path
from typing import Any

from hook_lsp.base.shapes import Field
from hook_lsp.base.wire import Json
from hook_lsp.config.test_files import Expectation
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.permissions import MODES
from hook_lsp.model.tool import Argument, FileEdit, ToolKind
from hook_lsp.model.verdict import Verdict
from hook_lsp.simulate.samples import sample_input

_SUBJECTS = {
    ToolKind.SHELL: ("command", Argument.COMMAND),
    ToolKind.READ: ("read", Argument.PATH),
    ToolKind.WRITE: ("write", Argument.PATH),
    ToolKind.EDIT: ("edit", Argument.PATH),
}
_PASSING = (Role.CALL_ID, Role.DURATION, Role.SESSION_TITLE, Role.SUGGESTIONS)
_ID_LENGTH = 8
"""A shorter id, made up by hand, may also be a part of a word."""
_IDENTIFIER = re.compile(r"_id$|transcript")


def table_for_run(
    host: Host, project: Path, given: Json, verdict: Verdict, expect: Expectation | None = None
) -> Json:
    """The test's keys. `given` is what the hooks were sent. Without `expect`, it expects what they said."""
    payload = Payload(event := host.event(verdict.event), given)
    cwd, mode = Path(payload.text(Role.CWD) or project), payload.text(Role.MODE)
    portable = _Portable(project, cwd, payload.text(Role.SESSION))
    table = _subject(host, payload, portable)
    if cwd != project:
        table["cwd"] = portable.relative(str(cwd), project)
    if mode in MODES.choices and mode != "default":
        table["mode"] = mode
    table["expect"] = expect or _expectation(host, event, verdict)
    said = next((line.strip() for each in verdict.context for line in each.splitlines() if line.strip()), "")
    if said and table["expect"] == "pass" and portable.inside(said) == said:
        table["context"] = said[:80]
    return table


class _Portable:
    """Takes this machine's folders and the conversation's id out of values."""

    def __init__(self, project: Path, cwd: Path, session: str) -> None:
        back = os.path.relpath(project, cwd) if cwd.is_relative_to(project) else None
        names = {Path.home(): "~"} | ({project: back, project.resolve(): back} if back else {})
        self._names = {str(folder): name for folder, name in names.items() if folder != folder.parent}
        longest_first = sorted(self._names, key=len, reverse=True)
        patterns = [rf"(?<![\w./-]){re.escape(each)}(?![\w-]|\.\w)" for each in longest_first]
        patterns += [re.escape(session)] if len(session) >= _ID_LENGTH else []
        self._pattern = re.compile("|".join(patterns) or "(?!)")
        self.project, self._cwd = project, cwd

    def relative(self, path: str, start: Path | None = None) -> str:
        """A path in the project as from `start` or the agent's folder. Another as from the home folder."""
        for project in (self.project, self.project.resolve()):
            if Path(path).is_relative_to(project):
                inner = self.project / Path(path).relative_to(project)
                return Path(os.path.relpath(inner, start or self._cwd)).as_posix()
        return str(self.inside(path))

    def inside(self, value: Any) -> Any:
        """In a command or any other text, the project is named as from the agent's folder."""
        if isinstance(value, dict):
            return {key: self.inside(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.inside(each) for each in value]
        return (
            self._pattern.sub(lambda found: self._names.get(found[0], "example"), value)
            if isinstance(value, str)
            else value
        )


def _subject(host: Host, payload: Payload, portable: _Portable) -> Json:
    event = payload.event
    fields = {
        each.name: payload.data[each.name] for each in event.input_shape.fields if _counts(payload, each)
    }
    roles = {event.input_shape.by_name[name].role for name in fields}
    if event.kind is EventKind.PROMPT and roles == {Role.PROMPT}:
        return {"prompt": portable.inside(payload.text(Role.PROMPT))}
    if event.kind is EventKind.BEFORE_TOOL and payload.tool and roles <= {Role.TOOL, Role.ARGUMENTS}:
        neutral = _neutral_call(host, payload, portable)
        return neutral or {"tool": payload.tool, "input": _arguments(host, payload, portable) or None}
    values = {
        Role.ARGUMENTS: _arguments(host, payload, portable) if Role.ARGUMENTS in roles else None,
        Role.FILE: portable.relative(payload.text(Role.FILE)) if Role.FILE in roles else None,
        Role.AGENT_ID: "example" if Role.AGENT_ID in roles else None,  # that there is one can matter
    }
    return {"event": event.name, "input": Payload(event, portable.inside(fields)).but(values).data or None}


def _counts(payload: Payload, field: Field) -> bool:
    """Whether the field says something about this run that another run would say too."""
    value, event = payload.data.get(field.name), payload.event
    if value in (None, "", []) or field.role in _PASSING:
        return False
    if field.role in (Role.AGENT_ID, Role.AGENT_TYPE):
        return True
    is_usual_prompt = event.kind is EventKind.PROMPT and value == next(iter(field.shape.choices), None)
    return field in event.inputs and not (is_usual_prompt or _IDENTIFIER.search(field.name))


def _arguments(host: Host, payload: Payload, portable: _Portable) -> Json:
    tool, given = host.tool(payload.tool), payload.arguments
    keys = [tool.key(Argument.PATH), tool.key(Argument.FOLDER)] if tool else []
    return {
        key: portable.relative(value) if key in keys and isinstance(value, str) else portable.inside(value)
        for key, value in given.items()
    }


def _neutral_call(host: Host, payload: Payload, portable: _Portable) -> Json | None:
    """The call in words that every host has, unless they would leave out an argument."""
    tool = host.tool(payload.tool)
    if tool and tool.kind is ToolKind.PATCH:
        return _neutral_patch(tool.edits(payload.arguments), portable)
    if not (tool and tool.kind and tool.kind in _SUBJECTS and tool is host.tool_of(tool.kind)):
        return None
    kind, role = _SUBJECTS[tool.kind]
    rest = _arguments(host, payload, portable)
    subject = rest.pop(tool.key(role) or "", None)
    rest.pop(tool.key(Argument.DESCRIPTION) or "", None)  # the model words it anew each time
    named = Payload.of(payload.event, {Role.TOOL: tool.name}).data
    fillers = Payload(payload.event, sample_input(host, payload.event, portable.project, named)).arguments
    rest = {key: value for key, value in rest.items() if value is not False and value != fillers.get(key)}
    content = rest.pop(tool.key(Argument.CONTENT) or tool.key(Argument.NEW_TEXT) or "", None)
    is_whole = not rest and isinstance(subject, str) and isinstance(content, str | None)
    return {kind: subject, "content": content} if is_whole else None


def _neutral_patch(edits: list[FileEdit], portable: _Portable) -> Json | None:
    """Only a patch that adds one file says no more than a `write` does."""
    if [each.action for each in edits] != ["write"]:
        return None
    return {"write": portable.relative(edits[0].path), "content": portable.inside(edits[0].new_text) or None}


def _expectation(host: Host, event: Event, verdict: Verdict) -> Expectation:
    if event.block and host.stops(event, verdict):
        return "block"
    return "ask" if verdict.decision == "ask" else "allow" if verdict.decision == "allow" else "pass"
