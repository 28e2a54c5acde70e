"""Puts a caller's event in the words of the host whose hooks run, and their verdict in the caller's."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.hosts.calls import mcp_names
from hook_lsp.hosts.result_text import result_text
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import event_counterpart, translate_call
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.model.verdict import Verdict


@frozen
class Translation:
    caller: Host
    run: Host
    given: Payload
    cwd: Path

    @cached_property
    def event(self) -> Event | None:
        """The run host's event, if it has one."""
        if EventKind.TOOL_FAILURE in self.given.event.also_fires_for and self.given.get(Role.ERROR):
            return self.run.event_of(EventKind.TOOL_FAILURE)
        return event_counterpart(self.given.event, self.run)

    @property
    def folder(self) -> Path:
        """Where the call acts. A shell tool may name a folder of its own."""
        tool = self.caller.tool(self.given.tool)
        name = (
            tool.get(self.given.arguments, Argument.FOLDER) if tool and tool.kind is ToolKind.SHELL else None
        )
        folder = tool_path(name, self.cwd) if isinstance(name, str) else self.cwd
        return folder if os.path.isdir(folder) else self.cwd

    def payload(self, *without: Role) -> Payload:
        """A field that the run host has no place for keeps its key."""
        assert self.event
        old, new = self.given.event.roles, self.event.roles
        moved = [role for role in Role if role in old and role in new and old[role].path != new[role].path]
        gone = {old[role].path[0] for role in (*moved, *without) if role in old}
        values: dict[Role, object] = {role: self.given.get(role) for role in moved}
        if Role.CAUSE in old and (cause := self.given.text(Role.CAUSE)):
            values[Role.CAUSE] = self.event.word_for(old[Role.CAUSE].field.terms.get(cause, cause)) or cause
        if self.given.tool and isinstance(self.given.get(Role.ARGUMENTS), dict | None):
            values[Role.TOOL], values[Role.ARGUMENTS] = self._call
        kept = {key: value for key, value in self.given.data.items() if key not in gone}
        payload = Payload(self.event, kept).but(values)
        result = self.given.get(Role.RESULT if Role.RESULT in old else Role.ERROR)
        if result is not None and Role.RESULT in new and (Role.RESULT in moved or Role.RESULT not in old):
            payload = payload.but({Role.RESULT: self._shaped(payload, result_text(result))})
        return payload

    def verdict(self, verdict: Verdict) -> Verdict:
        if verdict.updated_input is not None:
            verdict = replace(verdict, updated_input=self._callers_input(verdict.updated_input))
        if self.event and self.event.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE):
            return self._after_tool(self.event, verdict) if verdict.decision == "block" else verdict
        return verdict

    @cached_property
    def _call(self) -> tuple[str, Json]:
        if names := mcp_names(self.given):
            return self.run.mcp.name(*names), self.given.arguments
        name, arguments = translate_call(self.given.tool, self.given.arguments, self.caller, self.run)
        key = tool.key(Argument.PATH) if (tool := self.run.tool(name)) else None
        # A guard that compares absolute paths would let a relative one through.
        if key and isinstance(path := arguments.get(key), str) and not Path(path).is_absolute():
            arguments = arguments | {key: str(tool_path(path, self.cwd))}
        return name, arguments

    def _callers_input(self, rewritten: Json) -> Json:
        name, seen = self._call
        if name == self.given.tool or not (tool := self.run.tool(name)):
            return rewritten
        # The hook cannot mean to drop a field that its own host's tool lacks, such as the shell's folder.
        foreign = {key: value for key, value in seen.items() if key not in tool.input.by_name}
        return translate_call(name, foreign | rewritten, self.run, self.caller)[1]

    def _shaped(self, payload: Payload, text: str) -> Any:
        """The text as a result of the run host's tool, which is the shape that its hooks read and return."""
        wanted = Verdict(payload.event.name, updated_tool_output=text)
        return self.run.fit_result(payload.but({Role.RESULT: text}), wanted).updated_tool_output or text

    def _after_tool(self, event: Event, block: Verdict) -> Verdict:
        """A block after a tool hides the result on some hosts, and is only feedback on others."""
        hides, would_hide = block_hides(self.run, event), block_hides(self.caller, self.given.event)
        if hides and not would_hide:
            hidden = replace(block, updated_tool_output=block.reason or "A hook removed this result.")
            can_replace = self.given.event.outputs_for(Effect.RESULT)
            return replace(hidden, decision="none", reason=None) if can_replace else hidden
        if would_hide and not hides:
            context = [*filter(None, [block.reason]), *block.context]
            return replace(block, decision="none", reason=None, context=context)
        return block


def block_hides(host: Host, event: Event) -> bool:
    """Whether the host's way to replace a result is to block."""
    replacement = Verdict(event.name, updated_tool_output="")
    return host.fit_result(Payload(event, {}), replacement).decision == "block"
