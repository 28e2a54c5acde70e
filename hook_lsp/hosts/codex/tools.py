"""Codex's tools, by the names and inputs that hooks see. Which of them it offers depends on the model."""

import os

from hook_lsp.base.shapes import LIST, STRING, maybe, needs, record
from hook_lsp.hosts.codex import patches
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, Tool, ToolKind

_BOOKKEEPING = {
    # A hook sees these with their namespace in front, and nothing between the two.
    "multi_agent_v1wait_agent": "Waits for a subagent.",
    "multi_agent_v1send_input": "Sends a subagent more to do.",
    "multi_agent_v1resume_agent": "Picks up a subagent that was closed.",
    "multi_agent_v1close_agent": "Ends a subagent.",
    "tool_search": "Looks for tools that the model has not been shown yet.",
    "list_agent_models": "Lists the models that a subagent can have.",
    "get_goal": "Reads the goal of the conversation.",
    "create_goal": "Sets a goal for the conversation.",
    "update_goal": "Changes the state of that goal.",
    "list_mcp_resources": "Lists the resources of MCP servers.",
    "list_mcp_resource_templates": "Lists their resource templates.",
    "read_mcp_resource": "Reads a resource of an MCP server.",
}

TOOLS = (
    Tool(
        "Bash",
        "Runs a shell command. Codex also reads and searches files this way.",
        record(
            needs("command", "The command line.", role=Argument.COMMAND),
            maybe("description", "On PermissionRequest, why the model asks.", role=Argument.DESCRIPTION),
        ),
        ToolKind.SHELL,
        STRING,
        patches=patches,
    ),
    Tool(
        "apply_patch",
        "Adds, changes, moves and deletes files.",
        record(
            needs(
                "command",
                "The patch. Its files are named in lines such as `*** Update File: PATH`.",
                role=Argument.PATCH,
            )
        ),
        ToolKind.PATCH,
        access="edit",
        aliases=("Edit", "Write"),
        patches=patches,
    ),
    Tool(
        "spawn_agent",
        "Starts a subagent.",
        record(
            maybe("message", "The subagent's task.", role=Argument.PROMPT),
            maybe("agent_type", "Which subagent.", role=Argument.NAME),
        ),
        ToolKind.SUBAGENT,
        access="none",
        aliases=("Agent",),
    ),
    Tool(
        "view_image",
        "Shows the model an image file.",
        record(needs("path", "The file.", role=Argument.PATH)),
        access="read",
    ),
    Tool(
        "update_plan",
        "Rewrites the list of steps.",
        record(needs("plan", "The steps.", LIST), maybe("explanation", "Why the plan has changed.")),
        ToolKind.TODO,
        access="none",
    ),
    Tool(
        "request_user_input",
        "Puts questions to the user.",
        record(needs("questions", "The questions.", LIST)),
        ToolKind.QUESTION,
        access="none",
        interactive=True,
    ),
    Tool("request_permissions", "Asks the user to widen the sandbox.", interactive=True),
    *(Tool(name, doc, access="none") for name, doc in _BOOKKEEPING.items()),
)


def patch_in_shell(payload: Payload) -> list[Payload]:
    """A command that only applies a patch fires PreToolUse once more, as that patch."""
    line = payload.arguments.get("command") if payload.tool == "Bash" else None
    is_before = payload.event.kind is EventKind.BEFORE_TOOL
    if not (is_before and isinstance(line, str) and (found := patches.taken_over(line))):
        return []
    cwd, call = payload.text(Role.CWD), payload.text(Role.CALL_ID)
    values = {
        Role.TOOL: "apply_patch",
        Role.ARGUMENTS: {"command": found[1]},
        Role.CWD: os.path.normpath(os.path.join(cwd, found[0])),
        Role.CALL_ID: f"{call}-patch",
    }
    more = {"parent_tool_use_id": call, "workspace_cwd": cwd, "tool_target_is_remote": False}
    return [Payload(payload.event, payload.data | more).but(values)]
