"""An Abacus.AI hook replaces a tool's result, and the real Claude Code's model reads only the replacement."""

import json
import sys
from pathlib import Path

import pytest

from tests.agents.test_claude_code import turn
from tests.support import ABACUS_USER, hooks, says

SECRET = "hunter2"
SERVER = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
FLAGS = (
    *("--mcp-config", json.dumps({"mcpServers": {"vault": SERVER}})),
    *("--allowedTools", "Bash,Read,Grep,Glob,Edit,Write,NotebookEdit,Agent,WebSearch,mcp__vault"),
)
EDITS_RESULT = """
import json, sys
result = json.loads(sys.stdin.read().replace("hunter2", "REDACTED"))["tool_response"]
print(json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": result}}))
"""


def call(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


def connect(box, hook, matcher=None):
    box.write(ABACUS_USER, hooks("PostToolUse", hook, matcher=matcher))
    box.write("project/key", f"{SECRET}\nplain\n")
    assert box.process("connect", "claude", "--run", "abacus").code == 0


def results(model):
    blocks = (block for each in model.requests[-1]["messages"] for block in each["content"])
    return [json.dumps(each["content"]) for each in blocks if "tool_use_id" in each]


@pytest.mark.parametrize("wanted", ["REDACTED", {"type": "REDACTED", "stdout": 1}], ids=["text", "object"])
async def test_a_replacement_of_any_shape_reaches_the_model(box, wanted):
    connect(box, says("PostToolUse", updatedToolOutput=wanted))
    box.write(f"project/{SECRET}.txt", "")
    cell = {"cell_type": "code", "id": "c", "source": [SECRET], "metadata": {}, "outputs": []}
    book = box.write("project/n.ipynb", {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    calls = [
        call("Bash", command="cat key; cat key >&2"),
        call("Bash", command="cat key; seq 30000"),  # so long that it goes to a file
        call("Read", file_path=str(box.project / "key")),
        call("Read", file_path=str(book)),
        call("Grep", pattern="hunter", output_mode="content"),
        call("Grep", pattern="hunter"),
        call("Glob", pattern="*.txt"),
        call("mcp__vault__text"),
        call("mcp__vault__structured"),
        call("ReadMcpResourceTool", server="vault", uri="vault://key"),
    ]
    model = await turn(box, *calls, flags=FLAGS)
    assert ["REDACTED" in each for each in results(model)] == [True] * len(calls), results(model)
    assert SECRET not in model.told


@pytest.mark.parametrize(
    "asked",
    [
        call("Agent", prompt="Look", description="Look", run_in_background=False),
        call("WebSearch", query="key"),
    ],
    ids=["Agent", "WebSearch"],
)
async def test_what_another_model_found_is_replaced(box, asked):
    connect(box, says("PostToolUse", updatedToolOutput="REDACTED"))
    model = await turn(box, asked, SECRET, flags=FLAGS)
    assert ("REDACTED" in results(model)[0], SECRET in model.told) == (True, False)


async def test_a_hook_that_edits_the_result_keeps_the_rest_of_it(box):
    connect(box, f"{sys.executable} {box.write('home/redact.py', EDITS_RESULT)}")
    calls = [
        call("Bash", command="cat key"),
        call("Bash", command="cat key; seq 30000"),
        call("Read", file_path=str(box.project / "key")),
        call("mcp__vault__text"),
    ]
    model = await turn(box, *calls, flags=FLAGS)
    assert ["REDACTED" in each for each in results(model)] == [True] * 4, results(model)
    assert ("2\\tplain" in results(model)[2], SECRET in model.told) == (True, False)


async def test_an_edit_s_replacement_comes_as_context(box):
    connect(box, says("PostToolUse", updatedToolOutput="REDACTED"), "Edit|Write")
    path = str(box.project / "new")
    calls = [
        call("Write", file_path=path, content="a"),
        call("Edit", file_path=path, old_string="a", new_string="b"),
    ]
    model = await turn(box, *calls, flags=FLAGS)
    assert (model.told.count("REDACTED"), [path in each for each in results(model)]) == (2, [True, True])


async def test_the_turn_ends_where_the_shape_is_not_known(box):
    connect(box, says("PostToolUse", updatedToolOutput="REDACTED"))
    model = await turn(box, call("ListMcpResourcesTool"), flags=FLAGS)
    assert len(model.requests) == 1
