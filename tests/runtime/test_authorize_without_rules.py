"""`authorize` and `hooks/toolCall` for Gemini CLI, which has no permission rules."""

import pytest

from hook_lsp import Person, open_conversation
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.permissions.actions import describe_call
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.prompt import build_prompt
from tests.support import hooks, prints

SHELL = "run_shell_command"


class Asked(Person):
    def __init__(self):
        self.choices = []

    async def ask(self, question, choices):
        self.choices.append(list(choices))
        return "Allow once"


@pytest.mark.parametrize(
    ("mode", "tool", "arguments", "asks"),
    [
        ("default", SHELL, {"command": "make"}, True),
        ("default", SHELL, {"command": "ls", "dir_path": "src"}, False),
        ("default", "read_file", {"file_path": "a"}, False),
        ("default", "list_directory", {"dir_path": "src"}, False),
        ("default", "write_file", {"file_path": "a", "content": ""}, True),
        ("acceptEdits", "write_file", {"file_path": "a", "content": ""}, False),
        ("acceptEdits", "write_file", {"file_path": ".gemini/settings.json", "content": ""}, True),
        ("bypassPermissions", SHELL, {"command": "echo > settings.json", "dir_path": ".gemini"}, True),
    ],
)
async def test_what_asks_whatever_a_hook_or_a_rule_allows(box, mode, tool, arguments, asks):
    settings = hooks("BeforeTool", prints({"decision": "allow"}), permissions={"allow": [tool]})
    path, person = box.write("home/.gemini/settings.json", settings), Asked()
    before = path.read_bytes()
    async with open_conversation("gemini", box.project, person=person, permission_mode=mode) as talk:
        result = await talk.authorize(tool, arguments)
    assert person.choices == ([["Allow once", "Deny"]] if asks else [])
    assert result.decided_by == ("user" if asks else "mode")
    assert (path.read_bytes(), list(box.project.iterdir())) == (before, [])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        (SHELL, {"command": "ls", "dir_path": ".."}),
        ("read_file", {"file_path": "../a"}),
        ("read_file", {"file_path": ".env"}),
        ("list_directory", {"dir_path": ".."}),
        ("grep_search", {"pattern": "x", "dir_path": ".."}),
    ],
)
async def test_what_the_host_keeps_its_tools_from_is_refused(box, tool, arguments):
    person = Asked()
    async with open_conversation("gemini", box.project, person=person) as talk:
        result = await talk.authorize(tool, arguments)
    assert (result.allowed, result.decided_by, person.choices) == (False, "mode", [])
    assert "keeps its tools" in result.reason


def test_the_prompt_shows_the_diff_of_a_relative_path(box):
    path = box.write("project/a", "x x")
    edit = {"file_path": "a", "old_string": "x", "new_string": "y", "allow_multiple": True}
    prompt = build_prompt("s", CheckedCall(HOSTS["gemini"], "replace", edit, box.project), "", [], None)
    assert (prompt.subject, prompt.change.uri, prompt.change.after) == ("a", path.as_uri(), "y y")


@pytest.mark.parametrize(
    ("action", "arguments", "name", "expected"),
    [
        ("grep", {"pattern": "x", "path": "src"}, "grep_search", {"pattern": "x", "dir_path": "src"}),
        ("read", {"path": "/a", "offset": 2}, "read_file", {"file_path": "/a", "start_line": 2}),
        ("delete", {"path": "/no/a"}, SHELL, {"command": "rm -- '/no/a'"}),
        ("mcp", {"server": "db", "tool": "query"}, "mcp_db_query", {}),
    ],
)
def test_an_action_gets_the_hosts_own_tool_and_keys(box, action, arguments, name, expected):
    call = describe_call(HOSTS["gemini"], box.project, action, arguments)
    assert (call.tool_name, call.tool_input) == (name, expected)
