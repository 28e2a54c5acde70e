"""A run, written down as a test."""

import json
import re
import tomllib

import pytest

from hook_lsp.base.errors import InputError
from hook_lsp.config.test_files import read_test_file
from hook_lsp.config.test_format.writing import save
from hook_lsp.hosts import HOSTS
from hook_lsp.model.verdict import Verdict
from hook_lsp.simulate.saved_tests import table_for_run
from tests.support import ROOT

FILE = "project/hook-tests.toml"


def saved(box, host, given, verdict):
    table = table_for_run(HOSTS[host], box.project, box.expand(given), verdict)
    save(box.root / FILE, [table])
    return tomllib.loads((box.root / FILE).read_text("utf-8"))["test"][-1]


@pytest.mark.parametrize(
    ("tool", "arguments", "subject"),
    [
        (
            "Bash",
            {"command": "cat <project>/.env <home>/x", "description": "Look"},
            {"command": "cat ./.env ~/x"},
        ),
        ("Bash", {"command": 'x"\n[[test]]\n\x1b[2J'}, {"command": 'x"\n[[test]]\n\x1b[2J'}),
        ("Bash", {"command": "x", "run_in_background": True}, None),
        ("Read", {"file_path": "<home>/.ssh/id"}, {"read": "~/.ssh/id"}),
        ("Read", {"file_path": "/etc/passwd"}, {"read": "/etc/passwd"}),
        ("Write", {"file_path": "<project>/a/b", "content": "c"}, {"write": "a/b", "content": "c"}),
        ("Edit", {"file_path": "a", "old_string": "b", "new_string": "c"}, None),
        ("mcp__db__get", {"row_id": 5}, None),
    ],
)
def test_a_call_is_in_neutral_words_where_they_lose_nothing(box, tool, arguments, subject):
    given = {"tool_name": tool, "tool_input": arguments, "tool_use_id": "1", "permission_mode": "default"}
    test = saved(box, "claude", given, Verdict("PreToolUse", "block"))
    assert test == (subject or {"tool": tool, "input": arguments}) | {"expect": "block"}


def test_the_folder_the_mode_and_the_context_are_kept(box):
    given = {"cwd": "<project>/src", "permission_mode": "plan", "prompt": "Read <project>/a"}
    test = saved(box, "claude", given, Verdict("UserPromptSubmit", context=["\nBe brief.\nMore"]))
    assert test == {
        "prompt": "Read ../a",
        "cwd": "src",
        "mode": "plan",
        "expect": "pass",
        "context": "Be brief.",
    }


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_every_recorded_payload_makes_a_sound_test_with_nothing_of_its_machine(box, host):
    payloads = json.loads((ROOT / f"tests/conformance/payloads/{host}.json").read_text("utf-8"))["payloads"]
    for each in payloads:
        saved(box, host, each, Verdict(each["hook_event_name"]))
    file = read_test_file(box.root / FILE)
    assert (len(file.tests), file.mistakes, file.warnings) == (len(payloads), (), ())
    assert str(box.root) not in file.tree.text
    assert not re.search(r"[0-9a-f]{8}-[0-9a-f]{4}", file.tree.text)


def test_the_file_keeps_its_encoding_and_its_line_ends(box):
    before = '# é\r\n[[test]]\r\n  read = "a"\r\n  expect = "denied"'
    path = box.write(FILE, before.encode("utf-16"))
    assert save(path, [{"read": "b", "expect": "ask"}]) == 6
    assert (
        path.read_bytes().decode("utf-16")
        == f'{before}\r\n\r\n[[test]]\r\n  read = "b"\r\n  expect = "ask"\r\n'
    )


@pytest.mark.parametrize(
    ("before", "why"),
    [
        ("\n[[test", "until line 2 is fixed"),
        ("version = 2", "reads version 1"),
        ("[test]", "two brackets"),
        ('hosts = ["gemini"]', 'Gemini CLI has no event "Stop"'),
    ],
)
def test_a_file_that_could_not_run_the_test_stays_as_it_is(box, before, why):
    path = box.write(FILE, before)
    with pytest.raises(InputError, match=why):
        save(path, [{"event": "Stop", "expect": "block"}])
    assert path.read_text() == before


def test_a_path_starts_at_the_agents_folder(box):
    given = {"cwd": "<project>/src", "tool_name": "read_file", "tool_input": {"file_path": "<project>/.env"}}
    assert saved(box, "gemini", given, Verdict("BeforeTool")) == {
        "read": "../.env",
        "cwd": "src",
        "expect": "pass",
    }
