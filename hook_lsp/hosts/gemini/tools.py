"""Gemini CLI's built-in tools. Which of them a conversation has depends on its set-up."""

from hook_lsp.base.shapes import BOOLEAN, LIST, NUMBER, OBJECT, STRINGS, maybe, needs, record
from hook_lsp.model.tool import Argument, Tool, ToolKind

_PATH = needs("file_path", "The file, as the model wrote it: the path may be relative.", role=Argument.PATH)
_SEARCH_ROOT = maybe("dir_path", "Where to search.", role=Argument.FOLDER)
_WAITS = maybe("wait_for_previous", "The call starts only after the calls before it have ended.", BOOLEAN)
_TRACKER = ("create_task", "update_task", "get_task", "list_tasks", "add_dependency", "visualize")

TOOLS = (
    Tool(
        "run_shell_command",
        "Runs a shell command.",
        record(
            needs("command", "The command line.", role=Argument.COMMAND),
            maybe("description", "What the model says the command does.", role=Argument.DESCRIPTION),
            maybe("dir_path", "The folder to run it in.", role=Argument.FOLDER),
            maybe("is_background", "The agent does not wait for it.", BOOLEAN, Argument.BACKGROUND),
            maybe("delay_ms", "How long to collect the first output of a background command.", NUMBER),
        ),
        ToolKind.SHELL,
    ),
    Tool(
        "read_file",
        "Reads a file.",
        record(
            _PATH,
            maybe("start_line", "The first line.", NUMBER, Argument.FIRST_LINE),
            maybe("end_line", "The last line.", NUMBER),
        ),
        ToolKind.READ,
        access="read",
    ),
    Tool(
        "write_file",
        "Creates a file or replaces all of it.",
        record(_PATH, needs("content", "The new text.", role=Argument.CONTENT)),
        ToolKind.WRITE,
        access="edit",
    ),
    Tool(
        "replace",
        "Replaces text inside a file.",
        record(
            _PATH,
            needs("instruction", "What the model says the change is for.", role=Argument.DESCRIPTION),
            needs("old_string", "The text to replace.", role=Argument.OLD_TEXT),
            needs("new_string", "What takes its place.", role=Argument.NEW_TEXT),
            maybe("allow_multiple", "Every occurrence, not just one.", BOOLEAN, Argument.EVERY_MATCH),
        ),
        ToolKind.EDIT,
        access="edit",
    ),
    Tool(
        "grep_search",
        "Searches inside files.",
        record(
            needs("pattern", "A regular expression.", role=Argument.PATTERN),
            _SEARCH_ROOT,
            maybe("include_pattern", "Which files.", role=Argument.FILE_PATTERN),
            maybe("exclude_pattern", "Which lines to leave out."),
            maybe("names_only", "Lists the files, and not the lines.", BOOLEAN),
            maybe("max_matches_per_file", "The most lines to give from one file.", NUMBER),
            maybe("total_max_matches", "The most lines to give in all.", NUMBER),
        ),
        ToolKind.GREP,
        access="read",
    ),
    Tool(
        "glob",
        "Finds files by name.",
        record(
            needs("pattern", "A glob.", role=Argument.PATTERN),
            _SEARCH_ROOT,
            maybe("case_sensitive", "Upper and lower case differ.", BOOLEAN),
            maybe("respect_git_ignore", "Skips what `.gitignore` names.", BOOLEAN),
            maybe("respect_gemini_ignore", "Skips what `.geminiignore` names.", BOOLEAN),
        ),
        ToolKind.GLOB,
        access="read",
    ),
    Tool(
        "list_directory",
        "Lists a folder.",
        record(
            needs("dir_path", "The folder.", role=Argument.FOLDER),
            maybe("ignore", "Globs to skip.", STRINGS),
            maybe("file_filtering_options", "Which ignore files count.", OBJECT),
        ),
        ToolKind.LIST,
        access="read",
    ),
    Tool(
        "web_fetch",
        "Fetches web pages.",
        record(needs("prompt", "The addresses, and what to take from them.", role=Argument.PROMPT)),
        ToolKind.WEB_FETCH,
    ),
    Tool(
        "google_web_search",
        "Searches the web.",
        record(needs("query", "The search terms.", role=Argument.QUERY)),
        ToolKind.WEB_SEARCH,
    ),
    Tool(
        "invoke_agent",
        "Starts a subagent.",
        record(
            needs("agent_name", "Which subagent.", role=Argument.NAME),
            needs("prompt", "The subagent's task.", role=Argument.PROMPT),
            _WAITS,
        ),
        ToolKind.SUBAGENT,
        access="none",
    ),
    Tool(
        "activate_skill",
        "Loads a skill.",
        record(needs("name", "Its name.", role=Argument.NAME)),
        ToolKind.SKILL,
    ),
    Tool(
        "write_todos",
        "Rewrites the to-do list.",
        record(needs("todos", "The items.", LIST)),
        ToolKind.TODO,
        access="none",
    ),
    Tool(
        "ask_user",
        "Puts questions to the user.",
        record(needs("questions", "The questions.", LIST)),
        ToolKind.QUESTION,
        access="none",
        interactive=True,
    ),
    Tool(
        "enter_plan_mode",
        "Switches to planning.",
        record(maybe("reason", "Why.")),
        ToolKind.ENTER_PLAN,
        access="none",
    ),
    Tool("exit_plan_mode", "Asks for a plan to be approved.", kind=ToolKind.EXIT_PLAN, interactive=True),
    Tool(
        "update_topic",
        "Says what the agent is working on.",
        record(
            needs("strategic_intent", "What it means to do next."),
            maybe("title", "The topic."),
            maybe("summary", "What has been done so far."),
            _WAITS,
        ),
        access="none",
    ),
    Tool(
        "list_background_processes",
        "Lists the commands that run in the background.",
        record(_WAITS),
        access="none",
    ),
    Tool(
        "read_background_output",
        "Reads the output of a background command.",
        record(
            needs("pid", "Its process id.", NUMBER),
            maybe("lines", "How many of the last lines.", NUMBER),
            maybe("delay_ms", "How long to wait first.", NUMBER),
            _WAITS,
        ),
        access="none",
    ),
    Tool("list_mcp_resources", "Lists the resources of MCP servers.", access="none"),
    Tool("read_mcp_resource", "Reads a resource of an MCP server.", access="none"),
    Tool("get_internal_docs", "Reads the host's own manual.", access="none"),
    Tool("complete_task", "Ends a subagent's work.", access="none"),
    *(Tool(f"tracker_{each}", "Works on the optional task tracker.", access="none") for each in _TRACKER),
)
