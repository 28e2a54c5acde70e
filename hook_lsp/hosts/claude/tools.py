"""Claude Code's built-in tools. Which of them a conversation has depends on its set-up."""

import re

from hook_lsp.base.shapes import ANY, BOOLEAN, LIST, NUMBER, OBJECT, STRING, Field, needs, record
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude_format import tools
from hook_lsp.model.tool import Argument, Tool, ToolKind

_SHELL = tools.BASH.but(
    input=record(
        *tools.BASH.input.fields,
        Field("description", STRING, "What the model says the command does.", role=Argument.DESCRIPTION),
        Field("dangerouslyDisableSandbox", BOOLEAN, "Asks to run outside the sandbox."),
    ),
    output=record(
        needs("stdout", "What it printed."),
        needs("stderr", "Its error output."),
        needs("interrupted", "It was stopped.", BOOLEAN),
        Field("isImage", BOOLEAN, "What it printed is a picture."),
    ),
)
_TASK_ID = needs("taskId", "Identifies the task.")
_SUBJECT = Field("subject", STRING, "The task's title.")
_SERVER = Field("server", STRING, "The MCP server.")
_MESSAGE = Field("message", ANY, "What to send.")

TOOLS = (
    _SHELL,
    _SHELL.but(name="PowerShell", kind=ToolKind.POWERSHELL, doc="Runs a PowerShell command."),
    *(tool.but(output=OBJECT) for tool in (tools.READ, tools.WRITE, tools.EDIT, tools.GREP, tools.GLOB)),
    Tool(
        "NotebookEdit",
        "Changes a cell of a Jupyter notebook.",
        record(
            needs("notebook_path", "The absolute path of the notebook.", role=Argument.PATH),
            needs("new_source", "The cell's new text.", role=Argument.NEW_TEXT),
            Field("cell_id", STRING, "Which cell."),
        ),
        ToolKind.NOTEBOOK_EDIT,
        output=OBJECT,
        access="edit",
    ),
    Tool(
        "Agent",
        "Starts a subagent. `Task` is its older name, and still selects it.",
        record(
            needs("prompt", "The subagent's task.", role=Argument.PROMPT),
            needs("description", "The task in a few words.", role=Argument.DESCRIPTION),
            Field("subagent_type", STRING, "Which subagent.", default="general-purpose", role=Argument.NAME),
            Field("model", STRING, "Which model."),
            Field("run_in_background", BOOLEAN, "The agent does not wait for it.", role=Argument.BACKGROUND),
        ),
        ToolKind.SUBAGENT,
        output=OBJECT,
        access="none",
        aliases=("Task",),
    ),
    Tool(
        "Skill",
        "Loads a skill.",
        record(needs("skill", "Its name.", role=Argument.NAME), Field("args", STRING, "Its arguments.")),
        ToolKind.SKILL,
    ),
    tools.WEB_FETCH.but(output=OBJECT),
    tools.WEB_SEARCH.but(output=OBJECT),
    *tools.CONVERSATION,
    Tool("EnterPlanMode", "Switches to planning.", kind=ToolKind.ENTER_PLAN, access="none"),
    Tool("TaskCreate", "Adds a task to the task list.", record(_SUBJECT), access="none"),
    Tool("TaskGet", "Reads one task.", record(_TASK_ID), access="none"),
    Tool("TaskList", "Lists the tasks.", access="none"),
    Tool(
        "TaskUpdate",
        "Changes a task.",
        record(_TASK_ID, _SUBJECT, Field("status", STRING, "Its new state.")),
        access="none",
    ),
    Tool(
        "CronCreate",
        "Schedules a prompt.",
        record(
            needs("cron", "When, as a cron expression."),
            needs("prompt", "What to do then.", role=Argument.PROMPT),
        ),
        access="none",
    ),
    Tool("CronDelete", "Cancels a scheduled prompt.", record(needs("id", "Which one.")), access="none"),
    Tool("CronList", "Lists the scheduled prompts.", access="none"),
    Tool(
        "EnterWorktree",
        "Moves into a git worktree.",
        record(Field("name", STRING, "For a new one."), Field("path", STRING, "Of an existing one.")),
    ),
    Tool("ExitWorktree", "Leaves a worktree.", record(needs("action", "Whether it is kept.")), access="none"),
    Tool(
        "Monitor",
        "Follows a background command's output.",
        record(
            Field("command", STRING, "The command line.", role=Argument.COMMAND),
            Field("timeout_ms", NUMBER, "For how long."),
        ),
    ),
    Tool("LSP", "Asks a language server about the code.", access="none"),
    Tool("ToolSearch", "Loads tools on demand.", record(needs("query", "What to look for.")), access="none"),
    Tool("ListMcpResourcesTool", "Lists the resources of MCP servers.", record(_SERVER), access="none"),
    Tool(
        "ReadMcpResourceTool",
        "Reads a resource of an MCP server.",
        record(_SERVER, needs("uri", "Which resource.")),
        access="none",
    ),
    Tool("WaitForMcpServers", "Waits until MCP servers have connected.", access="none"),
    Tool("ListAgents", "Lists the agents that can be messaged.", access="none"),
    Tool("SendMessage", "Writes to another agent.", record(_MESSAGE), access="none"),
    Tool("SendUserFile", "Sends a file to the user's device."),
    Tool("PushNotification", "Notifies the user's device.", record(_MESSAGE), access="none"),
    Tool("RemoteTrigger", "Manages routines that run in the cloud.", record(needs("action", "What to do."))),
    Tool("ReportFindings", "Reports a review's findings.", record(Field("findings", LIST, "The findings."))),
    Tool("ShareOnboardingGuide", "Uploads a guide for teammates."),
    Tool("Artifact", "Publishes a file as a page.", record(Field("file_path", STRING, "The file."))),
    Tool("Workflow", "Runs a script that directs subagents.", record(Field("script", STRING, "The script."))),
)


def coerce_input(tool: Tool, arguments: Json) -> Json:
    """These tools take a number or a boolean in quotes, as `jq --arg` writes it."""
    if tool.kind not in (ToolKind.SHELL, ToolKind.READ, ToolKind.EDIT):
        return arguments
    result = dict(arguments)
    for field in tool.input.fields:
        if isinstance(text := arguments.get(field.name), str):
            if field.shape is BOOLEAN and text in ("true", "false"):
                result[field.name] = text == "true"
            elif field.shape is NUMBER and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text.strip()):
                result[field.name] = float(text) if "." in text else int(text)
    return result
