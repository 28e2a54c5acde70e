"""Tools by the names and inputs that hooks see."""

from hook_lsp.base.shapes import BOOLEAN, LIST, NUMBER, OBJECT, STRING, STRINGS, Field, needs, record
from hook_lsp.model.tool import Argument, Tool, ToolKind

FILE_PATH = needs("file_path", "The absolute path of the file.", role=Argument.PATH)
_SEARCH_ROOT = Field("path", STRING, "Where to search.", role=Argument.FOLDER)
_TASK_ID = Field("task_id", STRING, "Identifies the task.")

BASH = Tool(
    "Bash",
    "Runs a shell command.",
    record(
        needs("command", "The command line.", role=Argument.COMMAND),
        Field("timeout", NUMBER, "A time limit in milliseconds."),
        Field("run_in_background", BOOLEAN, "The agent does not wait for it.", role=Argument.BACKGROUND),
    ),
    ToolKind.SHELL,
)
READ = Tool(
    "Read",
    "Reads a file.",
    record(
        FILE_PATH,
        Field("offset", NUMBER, "The first line.", role=Argument.FIRST_LINE),
        Field("limit", NUMBER, "How many lines.", role=Argument.LINE_COUNT),
    ),
    ToolKind.READ,
    access="read",
)
WRITE = Tool(
    "Write",
    "Creates a file or replaces all of it.",
    record(FILE_PATH, needs("content", "The new text.", role=Argument.CONTENT)),
    ToolKind.WRITE,
    access="edit",
)
EDIT = Tool(
    "Edit",
    "Replaces text inside a file.",
    record(
        FILE_PATH,
        needs("old_string", "The text to replace.", role=Argument.OLD_TEXT),
        needs("new_string", "What takes its place.", role=Argument.NEW_TEXT),
        Field("replace_all", BOOLEAN, "Every occurrence, not just one.", role=Argument.EVERY_MATCH),
    ),
    ToolKind.EDIT,
    access="edit",
)
GREP = Tool(
    "Grep",
    "Searches inside files.",
    record(
        needs("pattern", "A regular expression.", role=Argument.PATTERN),
        _SEARCH_ROOT,
        Field("glob", STRING, "Which files.", role=Argument.FILE_PATTERN),
    ),
    ToolKind.GREP,
    access="read",
)
GLOB = Tool(
    "Glob",
    "Finds files by name.",
    record(needs("pattern", "A glob.", role=Argument.PATTERN), _SEARCH_ROOT),
    ToolKind.GLOB,
    access="read",
)
WEB_FETCH = Tool(
    "WebFetch",
    "Fetches a web page.",
    record(
        needs("url", "Its address.", role=Argument.URL),
        needs("prompt", "What to take from it.", role=Argument.PROMPT),
    ),
    ToolKind.WEB_FETCH,
)
WEB_SEARCH = Tool(
    "WebSearch",
    "Searches the web.",
    record(
        needs("query", "The search terms.", role=Argument.QUERY),
        Field("allowed_domains", STRINGS, "Only these sites."),
        Field("blocked_domains", STRINGS, "Never these sites."),
    ),
    ToolKind.WEB_SEARCH,
)
CONVERSATION = (
    Tool(
        "TodoWrite",
        "Rewrites the to-do list.",
        record(needs("todos", "The items.", LIST)),
        ToolKind.TODO,
        access="none",
    ),
    Tool(
        "ExitPlanMode",
        "Asks for a plan to be approved.",
        record(Field("plan", STRING, "The plan.")),
        ToolKind.EXIT_PLAN,
        interactive=True,
    ),
    Tool(
        "AskUserQuestion",
        "Puts questions to the user.",
        record(needs("questions", "The questions.", LIST), Field("answers", OBJECT, "Answers, by question.")),
        ToolKind.QUESTION,
        access="none",
        interactive=True,
    ),
    Tool("TaskOutput", "Reads the output of a background task.", record(_TASK_ID), access="none"),
    Tool("TaskStop", "Stops a background task.", record(_TASK_ID), access="none"),
    Tool(
        "ScheduleWakeup",
        "Sets a time at which the agent carries on.",
        record(
            Field("delaySeconds", NUMBER, "The wait."),
            Field("prompt", STRING, "What to do then.", role=Argument.PROMPT),
        ),
        access="none",
    ),
)
