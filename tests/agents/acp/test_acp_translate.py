from pathlib import Path

import pytest

from hook_lsp.acp.translate import Translator
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.acp_profiles import PROFILES, Profile

AT_A = {"locations": [{"path": "a"}]}
MCP = {"gemini-cli": {"mcp": {"server_name": "my db", "tool_name": "query"}}}


@pytest.mark.parametrize(
    ("agent", "call", "name", "arguments"),
    [
        (
            "",
            {"kind": "execute", "rawInput": {"command": ["bash", "-lc", "a | b"]}},
            "Bash",
            {"command": "a | b"},
        ),
        (
            "",
            {"kind": "execute", "rawInput": {"command": ["a b", "c;d"]}},
            "Bash",
            {"command": "'a b' 'c;d'"},
        ),
        (
            "",
            {"kind": "execute", "rawInput": {"command": ["./sh", "-c", "ls"]}},
            "Bash",
            {"command": "./sh -c ls"},
        ),
        ("", {"kind": "execute", "rawInput": {"command": "rm", "args": ["x"]}}, "Bash", {"command": "rm x"}),
        ("", {"kind": "execute", "title": "ls"}, "Bash", {"description": "ls"}),
        ("gemini-cli", {"kind": "execute", "title": "ls"}, "Bash", {"command": "ls"}),
        ("", {"kind": "read", **AT_A}, "Read", {"file_path": "/p/a"}),
        ("", {"kind": "delete", **AT_A}, "Bash", {"command": "rm -- '/p/a'"}),
        (
            "",
            {"kind": "move", "locations": [{"path": "a"}, {"path": "b"}]},
            "Bash",
            {"command": "mv -- /p/a /p/b"},
        ),
        (
            "",
            {"kind": "edit", "rawInput": {"path": "a", "content": "x"}},
            "Write",
            {"file_path": "/p/a", "content": "x"},
        ),
        (
            "",
            {"kind": "search", "rawInput": {"pattern": "x"}, **AT_A},
            "Grep",
            {"pattern": "x", "path": "/p/a"},
        ),
        ("", {"kind": "fetch", "rawInput": {"url": "u"}}, "WebFetch", {"url": "u"}),
        ("", {"name": "mcp__db__query", "rawInput": {"q": 1}}, "mcp__db__query", {"q": 1}),
        ("gemini-cli", {"kind": "other", "_meta": MCP}, "mcp__my_db__query", {}),
        (
            "gemini-cli",
            {"kind": "search", "toolCallId": "glob__1", "title": "'*'"},
            "Glob",
            {"description": "'*'"},
        ),
        ("", {"kind": "think", "name": "plan", "rawInput": {"a": 1}}, "plan", {"a": 1}),
        ("", {"kind": [], "locations": 1, "content": [None], "rawInput": "x"}, "other", {"description": ""}),
    ],
)
def test_an_agent_s_call_gets_the_name_that_hooks_know(agent, call, name, arguments):
    [action] = Translator(HOSTS["abacus"], PROFILES.get(agent, Profile()), Path("/p")).call(call)
    assert (action.name, action.input) == (name, arguments)
