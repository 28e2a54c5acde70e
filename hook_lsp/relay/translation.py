"""Puts a caller's event in the words of the host whose hooks run, and their verdict in the caller's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.shapes import mismatches
from hook_lsp.base.wire import Json
from hook_lsp.hosts.result_text import result_text
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import event_counterpart, translate_call
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, FileEdit, Tool, ToolKind
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.calls import Call, addresses, call_for, edit_call, with_full_path

_OF_THE_CALL = (Role.TOOL, Role.ARGUMENTS, Role.RESULT)


@frozen_by_identity
class Translation:
    caller: Host
    run: Host
    given: Payload
    cwd: Path
    matchers: tuple[str, ...] = ()
    """Those of the run host's hooks. They tell how it spells the names of MCP servers."""
    edit: FileEdit | None = None
    """The one file of a patch that this is about."""
    root: str | None = None
    """The one place that this is about, of a search that lists several."""
    url: str | None = None
    """The one address that this is about, of a fetch that has them in its prompt."""

    @cached_property
    def event(self) -> Event | None:
        """The run host's event, if it has one."""
        if EventKind.TOOL_FAILURE in self.given.event.also_fires_for and self.given.get(Role.ERROR):
            return self.run.event_of(EventKind.TOOL_FAILURE)
        return event_counterpart(self.given.event, self.run)

    @property
    def folder(self) -> Path:
        """Where the call acts. A shell tool may name a folder of its own."""
        tool = self._tool
        name = tool.get(self.given.arguments, Argument.FOLDER) if tool and self._is(ToolKind.SHELL) else None
        folder = tool_path(name, self.cwd) if isinstance(name, str) else self.cwd
        return folder if os.path.isdir(folder) else self.cwd

    @property
    def is_in_command(self) -> bool:
        """It is about a patch that stands in a shell command."""
        return self.edit is not None and self._is(ToolKind.SHELL)

    @property
    def keeps_shape(self) -> bool:
        """Whether the two tools' inputs differ in nothing but their keys."""
        tool = self.run.tool(self._call[0])
        is_whole = self.edit is None and self.root is None and self.url is None and not self._is_bare
        return is_whole and (not (tool and self._tool) or tool.kind is self._tool.kind)

    @property
    def is_read_alike(self) -> bool:
        """Whether the two hosts are known to give a hook the same input."""
        return not self.caller.docs_only and self.payload().arguments == self.given.arguments

    def parts(self) -> list["Translation"]:
        """One for each place of a search, each address of a fetch, or each file of a patch.

        Raises `InputError` for a patch that names no file, and might run.
        """
        tool, editor = self._tool, self.run.tool_of(ToolKind.WRITE)
        if tool and isinstance(roots := tool.get(self.given.arguments, Argument.FOLDER), list):
            return [replace(self, root=str(each)) for each in roots or ["."]]
        if tool and (urls := addresses(self.run, tool, self.given.arguments)):
            return [replace(self, url=each) for each in urls]
        if editor is None or editor.kind is ToolKind.PATCH:
            return [self]
        is_ahead = self.given.event.kind in BEFORE_CALL
        edits = [replace(self, edit=each) for each in (tool.edits(self.given.arguments) if tool else ())]
        if not self._is(ToolKind.PATCH):
            return [self, *edits] if is_ahead else [self]
        if is_ahead and not edits:
            raise InputError("The patch names no file that hook-lsp can read.")
        return edits or [self]

    def payload(self, *without: Role) -> Payload:
        """A field that the run host has no place for keeps its key."""
        assert self.event
        old, new = self.given.event.roles, self.event.roles
        moved = [role for role in Role if role in old and role in new and old[role].path != new[role].path]
        values: dict[Role, object] = {role: self.given.get(role) for role in moved}
        unfit = [role for role in Role if role not in _OF_THE_CALL and not self._fits(role)]
        values |= dict.fromkeys(unfit)
        if Role.CONTINUED in unfit:  # one host counts the times, and the others only say whether
            count = self.given.get(Role.CONTINUED)
            values[Role.CONTINUED] = int(count) if isinstance(count, bool) else bool(count)
        if Role.CAUSE in old and (cause := self.given.text(Role.CAUSE)):
            values[Role.CAUSE] = self.event.word_for(old[Role.CAUSE].field.terms.get(cause, cause)) or cause
        if self.given.tool and (
            self._is(ToolKind.PATCH) or isinstance(self.given.get(Role.ARGUMENTS), dict | None)
        ):
            values[Role.TOOL], values[Role.ARGUMENTS] = self._call
        gone = {old[role].path[0] for role in (*moved, *unfit, *without) if role in old}
        kept = {key: value for key, value in self.given.data.items() if key not in gone}
        payload = Payload(self.event, kept).but({k: v for k, v in values.items() if k not in without})
        result = self.given.get(Role.RESULT if Role.RESULT in old else Role.ERROR)
        if result is not None and Role.RESULT in new and (Role.RESULT in moved or self._is_text_to_one()):
            payload = payload.but({Role.RESULT: self._shaped(payload, result_text(result))})
        return payload

    def verdict(self, verdict: Verdict) -> Verdict:
        if self.given.event.kind in BEFORE_CALL:
            return self._before_call(verdict)
        if self.event and self.event.kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE):
            return self._after_tool(self.event, verdict) if verdict.decision == "block" else verdict
        return verdict

    @property
    def _tool(self) -> Tool | None:
        patcher = self.caller.tool_of(ToolKind.PATCH)
        is_by_alias = patcher and self.given.tool in patcher.aliases and self._is_bare
        name = dict(self.caller.renamed_tools).get(self.given.tool, self.given.tool)
        return patcher if is_by_alias else self.caller.tool(name)

    @property
    def _is_bare(self) -> bool:
        """The input is no object, but the patch itself."""
        return self.given.event.takes_bare_input and isinstance(self.given.get(Role.ARGUMENTS), str)

    def _is(self, kind: ToolKind) -> bool:
        return self._tool is not None and self._tool.kind is kind

    @cached_property
    def _call(self) -> Call:
        given, tool = self.given, self._tool
        if tool and self.root is not None:
            one_place = given.arguments | tool.arguments({Argument.FOLDER: self.root})
            given = given.but({Role.ARGUMENTS: one_place})
        call = edit_call(self.run, self.edit) if self.edit else None
        call = call or call_for(self.run, self.caller, tool, given, self.matchers)
        if self.url and (fetch := self.run.tool(call[0])):
            call = call[0], call[1] | fetch.arguments({Argument.URL: self.url})
        return with_full_path(self.run, call, self.folder)

    def _fits(self, role: Role) -> bool:
        """Whether the caller's value is of a type that the run host's hooks expect."""
        assert self.event
        if role not in self.event.roles or (member := self.given.event.roles.get(role)) is None:
            return True
        if member.path[0] not in self.given.data:
            return True
        return not any(mismatches(self.event.roles[role].field.shape, self.given.get(role)))

    def _is_text_to_one(self) -> bool:
        """Whether a result is plain text to only one of the hosts."""
        assert self.event
        old, new = self.given.event.roles.get(Role.RESULT), self.event.roles[Role.RESULT]
        return old is None or isinstance(old.field.default, str) != isinstance(new.field.default, str)

    def _before_call(self, verdict: Verdict) -> Verdict:
        if self.run.stops_call(verdict) and not self.caller.stops_call(verdict):
            return replace(verdict, decision="block", reason=verdict.stop_reason)
        if verdict.decision == "allow" and not self._may_allow():
            verdict = replace(verdict, decision="none", reason=None, updated_permissions=None)
        if verdict.updated_input is None:
            return verdict
        if self.keeps_shape:
            return replace(verdict, updated_input=self._callers_input(verdict.updated_input))
        if verdict.updated_input == self._call[1]:
            return replace(verdict, updated_input=None)
        reason = f"A hook rewrites this call, and that cannot be put in {self.caller.title}'s terms."
        return replace(verdict, decision="block", reason=reason, updated_input=None)

    def _may_allow(self) -> bool:
        """An allow must not grant more than on its own host, by beating a deny rule or by deleting."""
        tool = self._tool
        deletes = (
            self.edit.action == "delete" if self.edit else tool and tool.access == "edit" and not tool.kind
        )
        return not (deletes or self.caller.allow_beats_rules)

    def _callers_input(self, rewritten: Json) -> Json:
        name, seen = self._call
        own, tool = self._tool, self.run.tool(name)
        if not (own and tool) or own.input is tool.input:
            return rewritten
        # The hook cannot mean to drop a field that its own host's tool lacks, such as the shell's folder.
        foreign = {key: value for key, value in seen.items() if key not in tool.input.by_name}
        given, required = self.given.arguments, (each.name for each in own.input.fields if each.required)
        needed = {key: given[key] for key in required if key in given}
        return needed | translate_call(name, foreign | rewritten, self.run, self.caller)[1]

    def _shaped(self, payload: Payload, text: str) -> Any:
        """The text as a result of the run host's tool, which is the shape that its hooks read and return."""
        wanted = Verdict(payload.event.name, updated_tool_output=text)
        return self.run.fit_result(payload.but({Role.RESULT: text}), wanted).updated_tool_output or text

    def _after_tool(self, event: Event, block: Verdict) -> Verdict:
        """A block after a tool hides the result on some hosts, and is only feedback on others."""
        own = self.given.event
        hides, would_hide = block_hides(self.run, event), block_hides(self.caller, own)
        if hides and not would_hide:
            hidden = replace(block, updated_tool_output=block.reason or "A hook removed this result.")
            return replace(hidden, decision="none", reason=None) if own.outputs_for(Effect.RESULT) else hidden
        if not hides and (would_hide or (own.outputs_for(Effect.CONTEXT) and not own.ways_to("block"))):
            context = [*filter(None, [block.reason]), *block.context]
            return replace(block, decision="none", reason=None, context=context)
        return block


def joined(verdicts: Sequence[Verdict]) -> Verdict:
    """The verdict on a call, from those on its parts. One deny is enough, and an allow needs all of them."""
    lead = min(verdicts, key=lambda each: ("block", "defer", "ask", "none", "allow").index(each.decision))
    reasons = (each.reason for each in verdicts if each.decision == lead.decision)
    stopped = next((each for each in verdicts if not each.continue_), lead)
    hidden = (each.updated_tool_output for each in verdicts if each.updated_tool_output is not None)
    return replace(
        lead,
        reason="\n".join(dict.fromkeys(filter(None, reasons))) or None,
        continue_=stopped.continue_,
        stop_reason=stopped.stop_reason,
        context=list(dict.fromkeys(text for each in verdicts for text in each.context)),
        messages=list(dict.fromkeys(text for each in verdicts for text in each.messages)),
        warnings=list(dict.fromkeys(text for each in verdicts for text in each.warnings)),
        updated_input=None if lead.decision == "block" else verdicts[0].updated_input,
        updated_tool_output=next(hidden, None),
        runs=[run for each in verdicts for run in each.runs],
    )


def block_hides(host: Host, event: Event) -> bool:
    """Whether a block after a tool replaces its result. For some hosts that is the only way to."""
    if event.block and event.block.hides_result:
        return True
    replacement = Verdict(event.name, updated_tool_output="")
    return host.fit_result(Payload(event, {}), replacement).decision == "block"
