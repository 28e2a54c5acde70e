"""Whether a name in a matcher or an `if` is one that the host will ever send.

A name that we merely do not know is normal: it may be a new tool, an MCP tool or a subagent.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import did_you_mean, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config.edits import same_letters
from hook_lsp.config.roots import config_root
from hook_lsp.hosts.foreign import mcp_pattern_meant, tool_meant, tool_owner
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.matcher import MatcherKind
from hook_lsp.model.payload import Payload

PROGRAMS = frozenset(
    [
        "git",
        "gh",
        "rm",
        "mv",
        "cp",
        "touch",
        "mkdir",
        "chmod",
        "sudo",
        "curl",
        "wget",
        "ssh",
        "npm",
        "npx",
        "pnpm",
        "yarn",
        "pip",
        "docker",
        "kubectl",
    ]
)
"""Commands that people guard, and that nobody runs without arguments."""
ENDINGS = r"[jt]sx?|py|go|rs|rb|java|php|md|json|ya?ml|css|html|sh|sql"
"""The extensions of the files that people write hooks for."""


@frozen
class NoMatch:
    """Why a name selects nothing."""

    why: str
    meant: str | None = None
    harmless: bool = False
    """Beside names that do select something, it is no mistake."""
    certain: bool = True
    """False where a tool that we do not know could be selected after all."""

    def __str__(self) -> str:
        return self.why + did_you_mean(self.meant)


def dead_name(context: Context, event: Event, name: str, kind: MatcherKind = "names") -> NoMatch | None:
    if event.on_tool and event.matched and not event.matched.shape.choices:
        if tool := context.host.tool(name):
            return _renamed_tool(context.host, event, tool.name, name, kind)
        return _dead_tool(context.host, name, context.options.tools)
    if event.matched and event.matched.role is Role.AGENT_TYPE:
        return _dead_subagent(context, event, name)
    return _dead_value(context.host, event, name)


def sent_name(host: Host, event: Event, tool: str) -> str:
    """What a hook of that event is told for one of the host's own tool names."""
    return host.payload_for(event, Payload.of(host.spellings(event)[0], {Role.TOOL: tool})).tool or tool


def _renamed_tool(host: Host, event: Event, tool: str, name: str, kind: MatcherKind) -> NoMatch | None:
    """For a name of a real tool, which this event may know by another."""
    names = host.matched_names(event, sent_name(host, host.spellings(event)[0], tool), kind)
    why = f"On {event.name}, {host.title} compares this with {quoted(names[0])}, never with {quoted(name)}."
    return None if name in names else NoMatch(why, names[0])


def _dead_subagent(context: Context, event: Event, name: str) -> NoMatch | None:
    """Only a name that was plainly meant for something else, and that no subagent's file bears."""
    host, project = context.host, context.file.source.project
    built_in = host.matcher_values(event)
    meant = next((each for each in built_in if same_letters(name, each)), None)
    may_be_own = re.fullmatch(r"[a-z-]+", name)
    if name in built_in or may_be_own or not (meant or host.tool(name)) or project is None:
        return None
    folders = (project / host.folder, config_root(host))
    if any(context.exists(folder / "agents" / f"{name}.md") for folder in folders):
        return None
    if meant:
        return NoMatch(f"No built-in subagent is spelt {quoted(name)}.", meant, certain=False)
    return NoMatch(f"{name} is a tool, and this matcher is compared with the subagent's name.", certain=False)


@lru_cache(maxsize=1024)
def _dead_tool(host: Host, name: str, extra: tuple[str, ...]) -> NoMatch | None:
    if host.tool(name) or name in extra:
        return None
    opening = f"{host.title} has no tool {quoted(name)}"
    if name in host.retired_tools:
        return NoMatch(f"{opening}.", tool_meant(name, host), harmless=True)
    mcp = host.mcp
    if respelt := mcp_respelt(host, name):
        return respelt
    if (parts := mcp.split(name)) and parts[1] and (parts[0] or not mcp.separator):
        return None
    if not mcp.prefix and (meant := mcp_pattern_meant(name, host)):
        return NoMatch(f"{host.title} names an MCP tool {mcp.name('SERVER', 'TOOL')}.", meant)
    if found := re.fullmatch(r"mcp(?:[-_:.]{1,2}((?:(?!__)[\w-])*?)_*)?", name, re.IGNORECASE):
        why = f"{quoted(name)} is not a whole tool name: those are {mcp.name('SERVER', 'TOOL')}."
        pattern = f"{mcp.prefix}{found[1] + mcp.separator if found[1] else ''}.*"
        return NoMatch(why, None if pattern == ".*" else pattern)
    if mcp.prefix and name.startswith(mcp.prefix):
        return None
    known = [*(each for tool in host.tools for each in host.names_of(tool)), *extra]
    if meant := misspelt(name, known):
        return NoMatch(f"{opening}{': letter case counts' if name.lower() == meant.lower() else ''}.", meant)
    if retired := misspelt(name, host.retired_tools):
        return NoMatch(f"{opening}.", tool_meant(retired, host), harmless=True)
    if meant := tool_meant(name, host):
        return NoMatch(f"{opening}.", meant, harmless=True)
    if tool_owner(name, host):
        return NoMatch(f"{opening}.", harmless=True)
    return _not_a_tool(host, name)


def mcp_respelt(host: Host, text: str) -> NoMatch | None:
    """For an MCP tool's name, or the start of one, with a hyphen that the host turns into an underscore."""
    mcp = host.mcp
    found = re.match(rf"\^?{re.escape(mcp.prefix)}\w*-\w[\w-]*", text)
    if not (found and re.match(mcp.unsafe, "-")):
        return None
    meant = found[0].replace("-", "_") + text[found.end() :]
    return NoMatch(f"{host.title} writes a hyphen in the name of an MCP tool as an underscore.", meant)


def _not_a_tool(host: Host, name: str) -> NoMatch | None:
    if name in PROGRAMS or " " in name:
        return NoMatch(f"{quoted(name)} is compared with the tool's name, never with its input.")
    if name.lower() in ("all", "any", "always"):
        return NoMatch(f"{quoted(name)} is read as a tool's name.", "*")
    if name in host.events:
        return NoMatch(f"{name} is an event, not a tool.")
    if owner := _event_with(host, name):
        return NoMatch(f"{quoted(name)} is a value of {owner.name}, not a tool.", harmless=name[0].isupper())
    return None


def _dead_value(host: Host, event: Event, name: str) -> NoMatch | None:
    field, values = event.matched, host.matcher_values(event)
    if field is None or not values or event.named_by_user or name in values:
        return None
    if word := event.fixed_subject:
        why = f"{host.title} compares a {event.name} matcher with the word {quoted(word)}, and nothing else."
        return NoMatch(f"{why} Filter by the input in the hook.", harmless=name.isidentifier())
    begun = [each for each in values if each.startswith(name.lower()) or name.lower().startswith(each)]
    meant = misspelt(name, values) or (begun[0] if len(begun) == 1 else None)
    owner = _event_with(host, name)
    if field.shape.open and not (meant or begun or owner or host.tool(name)):
        return None
    origin = f" It is a value of {owner.name}." if owner else " It is a tool." if host.tool(name) else ""
    choices = "" if meant else f" Write {listed(map(quoted, values))}."
    return NoMatch(
        f"In {host.title}, the {field.name} of {event.name} is never {quoted(name)}.{origin}{choices}", meant
    )


def _event_with(host: Host, value: str) -> Event | None:
    events = (each for each in host.events.values() if not each.on_tool)
    return next((each for each in events if value in host.matcher_values(each)), None)


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """The known name that is one typing error away. Anything further may be a real name."""
    names = list(known)
    same = next((each for each in names if same_letters(name, each)), None)
    return same or next(
        (each for each in names if len(each) > 3 and _one_edit_apart(name.lower(), each.lower())), None
    )


def _one_edit_apart(one: str, other: str) -> bool:
    at = next(
        (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
    one, other = one[at:], other[at:]
    swapped = one[1:2] + one[:1] + one[2:]
    return other in (one[1:], swapped) or other[1:] in (one, one[1:])
