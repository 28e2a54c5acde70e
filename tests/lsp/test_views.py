"""What the editors' views and pages are made from."""

import asyncio

import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.support import ABACUS_USER, CLAUDE, CLAUDE_USER, command, eventually, hooks, script

WAITS = "echo so far; echo on stderr >&2; echo x >> ran; sleep 600"


@pytest.fixture
async def editor(box):
    async with start_editor(box, types.ClientCapabilities(experimental={"hooks": {"ui": True}})) as editor:
        yield editor


async def test_the_editor_hears_of_each_outside_change_to_what_it_has_listed(box, editor):
    box.write(CLAUDE, hooks("Stop", "./a.sh"))
    box.write(CLAUDE_USER, hooks("Stop", "~/own.sh"))
    box.write("project/a.sh", script("#!/bin/sh\n"))
    changes = [
        lambda: box.cli("trust", "--yes"),
        lambda: box.write("project/a.sh", script("#!/bin/sh\ntrue\n")),
        lambda: box.write("home/own.sh", script("#!/bin/sh\n")),
        lambda: box.write(CLAUDE_USER, {}),
        lambda: box.write(
            "home/.cursor/hooks.json", {"version": 1, "hooks": {"stop": [{"command": "true"}]}}
        ),
        lambda: box.write(
            "home/.claude/skills/a/.claude-plugin/plugin.json", {"name": "a", **hooks("Stop", "a")}
        ),
    ]
    listing = await editor.call("hooks/list")
    for change in changes:
        editor.notices.clear()
        change()
        await eventually(lambda: editor.noticed("hooks/didChange"))
        before, listing = listing, await editor.call("hooks/list")
        assert listing != before


async def test_one_agents_hook_is_stopped_alone_and_keeps_its_output(box, editor):
    box.write(CLAUDE_USER, hooks("Stop", WAITS))
    box.write(ABACUS_USER, hooks("Stop", WAITS))
    talks = [await editor.conversation(host) for host in ("claude", "abacus")]
    first, second = (asyncio.create_task(each.dispatch("Stop")) for each in talks)
    await eventually(lambda: len(box.ran()) == 2 and editor.noticed("hooks/didChange"))
    ids = {each["host"]: each["run"]["id"] for each in (await editor.call("hookLsp/running"))["running"]}
    assert await editor.call("hookLsp/stopRun", id=ids["claude"]) is True
    [run] = (await first)["runs"]
    assert (run["status"], run["stdout"], run["stderr"]) == ("stopped", "so far\n", "on stderr\n")
    assert await editor.call("hookLsp/stopRun", id=ids["claude"]) is False
    [left] = (await editor.call("hookLsp/running"))["running"]
    assert (left["sessionId"], left["run"]["id"], second.done()) == (talks[1].id, ids["abacus"], False)
    await talks[1].call("session/interrupt")
    assert ((await second)["runs"][0]["stdout"], await editor.call("hookLsp/running")) == (
        "so far\n",
        {"running": []},
    )


async def test_what_a_hook_printed_before_its_timeout_is_shown_and_decides_nothing(box, editor):
    answer = '{"decision": "block", "reason": "No"}'
    box.write(CLAUDE_USER, hooks("Stop", command(f"echo '{answer}'; sleep 600", timeout=2)))
    verdict = await (await editor.conversation("claude")).dispatch("Stop")
    [run] = verdict["runs"]
    assert (verdict["decision"], run["timedOut"], run["stdout"]) == ("none", True, f"{answer}\n")


async def test_the_history_says_how_much_output_it_has_cut(box, editor):
    box.write(CLAUDE_USER, hooks("Stop", "yes | head -c 150000; yes | head -c 10002 >&2"))
    await (await editor.conversation("claude")).dispatch("Stop")
    [past] = (await editor.call("hooks/history"))["runs"]
    assert [past["run"][name].splitlines()[-1] for name in ("stdout", "stderr")] == [
        "… (140,000 more characters)",
        "… (2 more characters)",
    ]


@pytest.mark.parametrize(
    ("content", "old", "reason"),
    [
        ("a\r\nb\r\n", "a\nb", "other line endings"),
        (None, "", "does not exist yet"),
        ("a a", "a", "in the file 2 times"),
        ("b", "a", "not in the file"),
        ("b", "", "is empty"),
        ("b" * 3_000_000, "a", "larger than the limit"),
    ],
    ids=["crlf", "new", "twice", "absent", "empty", "large"],
)
async def test_an_edit_with_no_certain_result_comes_with_its_texts(box, editor, content, old, reason):
    path = box.write("project/a.txt", content) if content else box.project / "a.txt"
    edit = {"file_path": str(path), "old_string": old, "new_string": "c\nd"}
    await (await editor.conversation()).authorize("Edit", edit)
    [prompt] = editor.questions
    assert reason in prompt["replacement"].pop("reason")
    assert (prompt["change"], prompt["replacement"]) == (
        None,
        {"uri": path.as_uri(), "old": old, "new": "c\nd"},
    )


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\xff", b"\0\0\0\x18ftyp", b"a\0b\0\0c"])
async def test_a_write_over_a_binary_file_shows_no_old_text(box, editor, content):
    path = box.write("project/a", content)
    await (await editor.conversation()).authorize("Write", {"file_path": str(path), "content": "c"})
    [prompt] = editor.questions
    assert "is not text" in prompt["replacement"].pop("reason")
    assert (prompt["change"], prompt["replacement"]) == (None, {"uri": path.as_uri(), "old": "", "new": "c"})
