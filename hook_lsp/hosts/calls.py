"""What is known about a tool call beyond its own host's table."""

from collections.abc import Mapping
from functools import cache

from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.claude_format.tools import EDIT
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Tool


def tool_for_rules(host: Host, name: str) -> Tool | None:
    """The hosts with rules share their tool names, so a rule also holds for a tool that one table lacks."""
    return host.tool(name) or (_shared_tools().get(name) if host.permissions else None)


def mcp_names(payload: Payload) -> tuple[str, str] | None:
    """The server and the tool, where the payload has them. Gemini CLI's joined name is ambiguous."""
    match payload.data:
        case {"mcp_context": {"server_name": str(server), "tool_name": str(tool)}}:
            return server, tool
    return None


@cache
def _shared_tools() -> Mapping[str, Tool]:
    tools = [tool for host in HOSTS.values() if host.permissions for tool in host.tools.values()]
    # Only a host's own table can say that a tool needs no permission.
    return {
        tool.name: tool.but(access=None if tool.access == "none" else tool.access, interactive=False)
        for tool in (EDIT.but(name="MultiEdit"), *tools)
    }
