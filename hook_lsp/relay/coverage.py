"""What works of one host's hooks on another, and what does not, in sentences made from their tables."""

import json
from collections.abc import Iterator

from hook_lsp.base.text import counted, listed
from hook_lsp.checks.borrowed_files import can_opt_out, opt_out
from hook_lsp.config.hooks import Hook
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.tool import Tool, ToolKind
from hook_lsp.relay.entries import relayed_events
from hook_lsp.relay.excuses import never_relayed
from hook_lsp.relay.fired import borrows
from hook_lsp.runtime.handlers.agent import needs_agent

_ACTS = (
    *(ToolKind.SHELL, ToolKind.READ, ToolKind.WRITE, ToolKind.EDIT, ToolKind.PATCH, ToolKind.GREP),
    *(ToolKind.GLOB, ToolKind.WEB_FETCH, ToolKind.WEB_SEARCH, ToolKind.SUBAGENT),
)
"""The tools that people guard."""
_OUTPUTS = {
    Effect.CONTEXT: "Context for the model",
    Effect.MESSAGE: "A message for the user",
    Effect.RESULT: "A replaced result",
}


class Coverage:
    def __init__(self, caller: Host, run: Host) -> None:
        self._caller, self._run = caller, run
        self._events: dict[Event, Event] = {}
        """The caller's event for each of the run host's that the relay fires."""
        for own in relayed_events(caller, run):
            others = own.also_fires_for if Role.ERROR in own.roles else ()  # or they cannot be told apart
            theirs = (event_counterpart(own, run), *map(run.event_of, others))
            self._events |= {each: own for each in theirs if each and each not in self._events}
        for each in run.events.values():
            if each.accompanies and (general := caller.event_of(each.accompanies)):
                self._events[each] = general

    def holds(self) -> Iterator[str]:
        yield f"Events: {', '.join(each.name for each in self._events)}."
        tools = [each.name for each in self._run.tools.values() if each.kind in _ACTS and self._sees(each)]
        yield f"Tools: {', '.join(tools)}, and those of MCP servers."
        if self._caller.tool_of(ToolKind.PATCH):
            yield "A patch counts as one call for each of its files, and a deny for one blocks all of it."

    def gaps(self) -> Iterator[str]:
        yield from self._missing()
        yield from self._decisions()
        yield from self._outputs()
        if self._run.permissions:
            yield f"Permission rules and the mode: only {self._caller.title}'s own apply."
        if borrows(self._caller, self._run):
            yield from self._overlap()
        if caveat := self._caller.caveat or self._run.caveat:
            yield caveat

    def never_runs(self, hook: Hook) -> str | None:
        """Why one of the run host's hooks would be dead, if it would."""
        if never_relayed(hook):
            return None
        if hook.event not in self._events:
            return f"{self._caller.title} has no event like {hook.event.name}."
        if needs_agent(hook):
            return f"The relay cannot run a {hook.type.name} handler."
        matcher = read_matcher(self._run, hook.event, hook.group.matcher)
        tools = [
            each for each in self._run.tools.values() if hook.event.on_tool and matcher.selects(each.name)
        ]
        is_for_mcp = bool(self._run.mcp.prefix) and self._run.mcp.prefix in hook.group.matcher
        if tools and not (is_for_mcp or any(map(self._sees, tools))):
            return f"{self._caller.title} reports no call like {listed(each.name for each in tools)}."
        return None

    def _sees(self, tool: Tool) -> bool:
        kind = ToolKind.WRITE if tool.kind is ToolKind.PATCH else tool.kind
        if kind is None:
            return self._caller.tool(tool.name) is not None
        # Of two tools for one job, the relay always names the first.
        return self._run.tool_of(kind) is tool and self._caller.tool_of(kind) is not None

    def _missing(self) -> Iterator[str]:
        caller, run = self._caller, self._run
        lacking = [each for each in run.events.values() if each not in self._events and not each.spelling_of]
        if lacking:
            named = [each.name for each in lacking if each.kind] or [each.name for each in lacking]
            rest = [counted(len(lacking) - len(named), "rarer one")] if len(lacking) > len(named) else []
            yield f"Events that {caller.title} lacks: {listed([*named, *rest], 'and')}."
        if tools := [each.name for each in run.tools.values() if each.kind in _ACTS and not self._sees(each)]:
            shell = run.tool_of(ToolKind.SHELL)
            instead = (
                f" If it does such work in the shell, only a hook on {shell.name} sees that." if shell else ""
            )
            yield f"Tools that {caller.title} does not report: {listed(tools, 'and')}.{instead}"
        if run.mcp.separator and not caller.mcp.separator:
            yield f"{caller.title} names no MCP server, so a matcher must name the server's tool in full."

    def _decisions(self) -> Iterator[str]:
        title = self._caller.title
        theirs, own = (each.event_of(EventKind.BEFORE_TOOL) for each in (self._run, self._caller))
        if not (theirs and own):
            return
        if any(each.ways_to("ask") for each in self._events if each.guards_calls) and not own.ways_to("ask"):
            yield f"An ask becomes a block with its reason, as {title} cannot ask the user."
        if theirs.ways_to("allow") and (self._caller.allow_beats_rules or not own.ways_to("allow")):
            why = "would override its deny rules" if self._caller.allow_beats_rules else "has no such answer"
            yield f"An allow skips no prompt, as {title} {why}."
        if self._caller.allow_beats_rules and (asked := self._run.event_of(EventKind.PERMISSION_REQUEST)):
            yield f"{asked.name} also fires for calls that {title} runs without a prompt."
        if theirs.outputs_for(Effect.INPUT) and not own.outputs_for(Effect.INPUT):
            yield f"A rewrite becomes a block, as {title} takes none."
        elif any(each.tool_of(ToolKind.PATCH) for each in (self._caller, self._run)):
            yield "A rewrite of a patch becomes a block."
        if lost := [x.name for x, own in self._events.items() if x.block and not (own.block or x.on_tool)]:
            yield f"A block is lost on {listed(lost, 'and')}."

    def _outputs(self) -> Iterator[str]:
        for effect, words in _OUTPUTS.items():
            given = {each: own for each, own in self._events.items() if each.outputs_for(effect)}
            lost = [each.name for each, own in given.items() if not _carries(own, effect)]
            if lost:
                where = "" if len(lost) == len(given) > 1 else f" on {listed(lost, 'and')}"
                yield f"{words} is lost{where}."

    def _overlap(self) -> Iterator[str]:
        caller, run = self._caller.title, self._run.title
        yield (
            f"{caller} also runs some of {run}'s files itself. The relay runs their guards once more. "
            f"Their other hooks are left to {caller}, which has its own payloads and may ignore their output."
        )
        event = self._caller.event_of(EventKind.BEFORE_TOOL)
        if event and event.block and event.block.by_any_failure:
            yield (
                "In that run an allow overrides deny rules, and a guard that crashes refuses the call, "
                "as many do on a patch, whose input is a string."
            )
        if event and can_opt_out(self._caller):
            name, entry = (self._run.event_of(EventKind.BEFORE_TOOL) or event).name, opt_out(self._run)
            yield f"{caller} skips that file, and leaves all to the relay, if {name} has {json.dumps(entry)}."


def _carries(event: Event, effect: Effect) -> bool:
    """Context that keeps the agent working goes as a block, and a block may replace a result."""
    if event.outputs_for(effect) or event.block is None:
        return bool(event.outputs_for(effect))
    return event.block.keeps_working if effect is Effect.CONTEXT else effect is Effect.RESULT
