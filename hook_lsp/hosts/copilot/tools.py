"""Copilot CLI's built-in tools. The first alias is the name that a PascalCase hook is told."""

from hook_lsp.base.shapes import ANY, BOOLEAN, LIST, NUMBER, STRINGS, maybe, needs, record
from hook_lsp.hosts.codex import patches
from hook_lsp.model.payload import BARE_INPUT
from hook_lsp.model.tool import Argument, Tool, ToolKind

_PATH = needs("path", "The file, as the model wrote it: the path may be relative.", role=Argument.PATH)
_ROOTS = maybe("paths", "Where to search: a path, or a list of them.", ANY, role=Argument.FOLDER)
_SHELL_ID = needs("shellId", "Which shell.")
_COMMAND = record(
    needs("command", "The command line.", role=Argument.COMMAND),
    maybe("description", "What the model says the command does.", role=Argument.DESCRIPTION),
    maybe("shellId", "The shell to run it in."),
    maybe("mode", "Whether the agent waits for it: `sync` or `async`."),
    maybe("detach", "It outlives the conversation.", BOOLEAN),
    maybe("initial_wait", "The seconds to wait for its first output.", NUMBER),
)
_SEARCH = record(
    needs("pattern", "A regular expression.", role=Argument.PATTERN),
    _ROOTS,
    maybe("glob", "Which files.", role=Argument.FILE_PATTERN),
    maybe("type", "Which kind of files."),
    maybe("output_mode", "Whether to give lines, files or counts."),
    maybe("head_limit", "The most results to give.", NUMBER),
    maybe("multiline", "A match may span lines.", BOOLEAN),
    maybe("-i", "Upper and lower case are alike.", BOOLEAN),
    maybe("-n", "Gives line numbers.", BOOLEAN),
    maybe("-A", "Lines to give after a match.", NUMBER),
    maybe("-B", "Lines to give before a match.", NUMBER),
    maybe("-C", "Lines to give around a match.", NUMBER),
)
_QUERY = (needs("description", "What the query is for."), needs("query", "The SQL."))

TOOLS = (
    Tool("bash", "Runs a shell command.", _COMMAND, ToolKind.SHELL, aliases=("Bash",)),
    Tool("powershell", "Runs a command on Windows.", _COMMAND, ToolKind.POWERSHELL, aliases=("Bash",)),
    Tool(
        "view",
        "Reads a file, or lists a folder.",
        record(
            _PATH,
            maybe("view_range", "The first and the last line.", LIST),
            maybe("forceReadLargeFiles", "Reads all of a large file.", BOOLEAN),
        ),
        ToolKind.READ,
        access="read",
        aliases=("Read",),
    ),
    Tool(
        "create",
        "Creates a file.",
        record(_PATH, needs("file_text", "Its text.", role=Argument.CONTENT)),
        ToolKind.WRITE,
        access="edit",
        aliases=("Write",),
    ),
    Tool(
        "edit",
        "Replaces text inside a file.",
        record(
            _PATH,
            maybe("old_str", "The text to replace.", role=Argument.OLD_TEXT),
            maybe("new_str", "What takes its place.", role=Argument.NEW_TEXT),
        ),
        ToolKind.EDIT,
        access="edit",
        aliases=("Edit",),
    ),
    Tool(
        "apply_patch",
        "`create` and `edit`, for GPT models. A hook gets the patch as a bare string.",
        record(needs(BARE_INPUT, "The patch.", role=Argument.PATCH)),
        ToolKind.PATCH,
        patches=patches,
        access="edit",
        aliases=("Edit",),
    ),
    Tool("grep", "Searches inside files.", _SEARCH, ToolKind.GREP, access="read", aliases=("Grep",)),
    Tool("rg", "`grep`, for GPT models.", _SEARCH, ToolKind.GREP, access="read", aliases=("Grep",)),
    Tool(
        "glob",
        "Finds files by name.",
        record(needs("pattern", "A glob.", role=Argument.PATTERN), _ROOTS),
        ToolKind.GLOB,
        access="read",
        aliases=("Glob",),
    ),
    Tool(
        "task",
        "Starts a subagent.",
        record(
            needs("name", "What to call it."),
            needs("description", "The task, in a few words.", role=Argument.DESCRIPTION),
            needs("prompt", "The subagent's task.", role=Argument.PROMPT),
            needs("agent_type", "Which kind of subagent.", role=Argument.NAME),
            maybe("model", "The model that it uses."),
            maybe("reasoning_effort", "How hard that model thinks."),
            maybe("context_tier", "The size of its context."),
            maybe("mode", "Whether the agent waits for it."),
        ),
        ToolKind.SUBAGENT,
        access="none",
        aliases=("Agent", "Task"),
    ),
    Tool(
        "web_fetch",
        "Fetches a web page.",
        record(
            needs("url", "The address.", role=Argument.URL),
            maybe("max_length", "The most characters to give.", NUMBER),
            maybe("start_index", "The first character to give.", NUMBER),
            maybe("raw", "Gives HTML in place of Markdown.", BOOLEAN),
        ),
        ToolKind.WEB_FETCH,
        aliases=("WebFetch",),
    ),
    Tool(
        "web_search",
        "Searches the web.",
        record(needs("query", "The search terms.", role=Argument.QUERY)),
        ToolKind.WEB_SEARCH,
        aliases=("WebSearch",),
    ),
    Tool(
        "ask_user",
        "Puts a question to the user.",
        kind=ToolKind.QUESTION,
        access="none",
        aliases=("AskUserQuestion",),
        interactive=True,
    ),
    Tool(
        "update_todo", "Rewrites the to-do list.", kind=ToolKind.TODO, access="none", aliases=("TodoWrite",)
    ),
    Tool(
        "skill",
        "Loads a skill.",
        record(needs("skill", "Its name.", role=Argument.NAME)),
        ToolKind.SKILL,
        access="none",
    ),
    Tool(
        "read_bash",
        "Reads the output of a command that is still running.",
        record(_SHELL_ID, needs("delay", "The seconds to wait first.", NUMBER)),
        access="none",
    ),
    Tool("stop_bash", "Stops a command.", record(_SHELL_ID), access="none"),
    Tool("list_bash", "Lists the shells.", access="none"),
    Tool("sql", "Queries the conversation's own database.", record(*_QUERY), access="none"),
    Tool(
        "session_store_sql",
        "Queries earlier conversations.",
        record(*_QUERY, maybe("source", "Which store.")),
        access="none",
    ),
    Tool(
        "read_agent",
        "Reads a subagent's answer.",
        record(
            needs("agent_id", "Which subagent."),
            maybe("wait", "Waits for it to end.", BOOLEAN),
            maybe("timeout", "The most seconds to wait.", NUMBER),
            maybe("since_turn", "Leaves out the earlier turns.", NUMBER),
        ),
        access="none",
    ),
    Tool(
        "write_agent",
        "Sends a message to subagents.",
        record(
            needs("message", "The text."),
            maybe("agent_id", "Which subagent."),
            maybe("agent_ids", "Which subagents.", STRINGS),
            maybe("scope", "A group of subagents."),
        ),
        access="none",
    ),
    Tool(
        "list_agents",
        "Lists the subagents.",
        record(maybe("include_completed", "Also those that have ended.", BOOLEAN), maybe("scope", "Which.")),
        access="none",
    ),
    Tool("fetch_copilot_cli_documentation", "Reads the host's own manual.", access="none"),
)
