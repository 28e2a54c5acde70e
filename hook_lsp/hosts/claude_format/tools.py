"""Tools by the names and inputs that hooks see."""

from hook_lsp.base.shapes import BOOLEAN, LIST, NUMBER, OBJECT, STRING, STRINGS, Field, Shape, record
from hook_lsp.model.host import Tool


def needs(name: str, doc: str, shape: Shape = STRING) -> Field:
    return Field(name, shape, doc, required=True)


FILE_PATH = needs("file_path", "The absolute path of the file.")
_SEARCH_ROOT = Field("path", STRING, "Where to search.")
_TASK_ID = Field("task_id", STRING, "Identifies the task.")

BASH = Tool(
    "Bash",
    "Runs a shell command.",
    record(
        needs("command", "The command line."),
        Field("timeout", NUMBER, "A time limit in milliseconds."),
        Field("run_in_background", BOOLEAN, "The agent does not wait for it."),
    ),
    subject=("command", "command"),
)
READ = Tool(
    "Read",
    "Reads a file.",
    record(FILE_PATH, Field("offset", NUMBER, "The first line."), Field("limit", NUMBER, "How many lines.")),
    subject=("path", "file_path"),
    access="read",
)
WRITE = Tool(
    "Write",
    "Creates a file or replaces all of it.",
    record(FILE_PATH, needs("content", "The new text.")),
    subject=("path", "file_path"),
    access="edit",
)
EDIT = Tool(
    "Edit",
    "Replaces text inside a file.",
    record(
        FILE_PATH,
        needs("old_string", "The text to replace."),
        needs("new_string", "What takes its place."),
        Field("replace_all", BOOLEAN, "Every occurrence, not just one."),
    ),
    subject=("path", "file_path"),
    access="edit",
)
GREP = Tool(
    "Grep",
    "Searches inside files.",
    record(needs("pattern", "A regular expression."), _SEARCH_ROOT, Field("glob", STRING, "Which files.")),
    subject=("pattern", "pattern"),
    access="read",
)
GLOB = Tool(
    "Glob",
    "Finds files by name.",
    record(needs("pattern", "A glob."), _SEARCH_ROOT),
    subject=("pattern", "pattern"),
    access="read",
)
WEB_FETCH = Tool(
    "WebFetch",
    "Fetches a web page.",
    record(needs("url", "Its address."), needs("prompt", "What to take from it.")),
)
WEB_SEARCH = Tool(
    "WebSearch",
    "Searches the web.",
    record(
        needs("query", "The search terms."),
        Field("allowed_domains", STRINGS, "Only these sites."),
        Field("blocked_domains", STRINGS, "Never these sites."),
    ),
)
CONVERSATION = (
    Tool("TodoWrite", "Rewrites the to-do list.", record(needs("todos", "The items.", LIST)), access="none"),
    Tool(
        "ExitPlanMode",
        "Asks for a plan to be approved.",
        record(Field("plan", STRING, "The plan.")),
        interactive=True,
    ),
    Tool(
        "AskUserQuestion",
        "Puts questions to the person.",
        record(needs("questions", "The questions.", LIST), Field("answers", OBJECT, "Answers, by question.")),
        access="none",
        interactive=True,
    ),
    Tool("TaskOutput", "Reads the output of a background task.", record(_TASK_ID), access="none"),
    Tool("TaskStop", "Stops a background task.", record(_TASK_ID), access="none"),
    Tool(
        "ScheduleWakeup",
        "Sets a time at which the agent carries on.",
        record(Field("delaySeconds", NUMBER, "The wait."), Field("prompt", STRING, "What to do then.")),
        access="none",
    ),
)
