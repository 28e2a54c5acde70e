"""The tools that Cursor's docs name. They give only the shell's input, so the other keys are assumed."""

from hook_lsp.base.shapes import maybe, needs, record
from hook_lsp.model.tool import Argument, Tool, ToolKind

_PATH = needs("file_path", "The file. The key is assumed from `beforeReadFile`.", role=Argument.PATH)

TOOLS = (
    Tool(
        "Shell",
        "Runs a shell command.",
        record(
            needs("command", "The command line.", role=Argument.COMMAND),
            maybe("working_directory", "The folder to run it in.", role=Argument.FOLDER),
        ),
        ToolKind.SHELL,
    ),
    Tool("Read", "Reads a file.", record(_PATH), ToolKind.READ, access="read"),
    Tool(
        "Write",
        "Creates or edits a file.",
        record(
            _PATH,
            maybe("content", "The new text. The key is assumed.", role=Argument.CONTENT),
            maybe("old_string", "What an edit replaces. The key is assumed.", role=Argument.OLD_TEXT),
            maybe("new_string", "What takes its place. The key is assumed.", role=Argument.NEW_TEXT),
        ),
        ToolKind.WRITE,
        access="edit",
    ),
    Tool(
        "Grep",
        "Searches inside files.",
        record(needs("pattern", "What to look for. The key is assumed.", role=Argument.PATTERN)),
        ToolKind.GREP,
        access="read",
    ),
    Tool("Delete", "Deletes a file.", record(_PATH), access="edit"),
    Tool("Task", "Starts a subagent.", kind=ToolKind.SUBAGENT),
    Tool("WebFetch", "Fetches a page.", kind=ToolKind.WEB_FETCH),
    Tool("WebSearch", "Searches the web.", kind=ToolKind.WEB_SEARCH),
)
