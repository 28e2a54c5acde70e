"""A trust question shows all that it agrees to, and says what is really the matter."""

import asyncio
import json
import shutil
import stat

import pytest

from hook_lsp.runtime.trust import copies
from tests.client import start_editor
from tests.support import ABACUS, BASH, CLAUDE, command, eventually, hooks, script, together

GUARD = hooks("PreToolUse", "sh guard.sh", matcher="Bash")
OLD, NEW = "#!/bin/sh\necho old\nexit 0\n", "#!/bin/sh\necho new\nexit 0\n"
COPIES = "home/.local/state/hook-lsp/trusted-scripts"


@pytest.fixture
def trusted(box):
    box.write(CLAUDE, GUARD)
    box.write("project/guard.sh", OLD)
    assert box.cli("trust", "--yes").code == 0


def shown(box):
    return [line.strip() for line in box.cli("trust").out.splitlines()[1:-1]]


async def test_nothing_is_cut_and_the_widest_rule_comes_first(box, editor):
    many = hooks("Stop", *(f"echo {number}" for number in range(12)), command("true", timeout=5))
    permissions = {"allow": ["Bash(a)", "Bash(ls *)", "Read(a)", "Write"], "additionalDirectories": ["/a"]}
    box.write(CLAUDE, together(many, GUARD, {"hooks": {}, "permissions": permissions, "env": {"A": "1"}}))
    box.write("project/guard.sh", OLD)
    await editor.conversation("claude")
    question, *lines = map(str.strip, editor.questions[0].message.splitlines())
    assert "Claude Code" in question
    assert lines == shown(box)
    assert lines == [
        "Permissions in .claude/settings.json:",
        '+ allow "Write"',
        "Every call of this tool is allowed with no prompt.",
        '+ allow "Bash(ls *)"',
        '+ allow "Bash(a)"',
        '+ allow "Read(a)"',
        '+ additionalDirectories "/a"',
        "Settings in .claude/settings.json:",
        '+ env {"A": "1"}',
        "Hooks in .claude/settings.json:",
        '+ PreToolUse "Bash": sh guard.sh',
        *(f"+ Stop: echo {number}" for number in range(12)),
        "+ Stop: true",
        'with {"timeout": 5}',
        "Scripts:",
        "+ guard.sh",
    ]


def test_a_command_of_several_lines_cannot_pass_for_other_items(box):
    box.write(CLAUDE, hooks("Stop", "true\n- allow \x1b[2J", "true", "true"))
    lines = box.cli("trust").out.splitlines()
    assert [line[:12] for line in lines[2:-1]] == ["    + Stop: ", "          - ", *["    + Stop: "] * 2]
    assert "\x1b" not in lines[3]


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        (OLD, NEW, ["-echo old", "+echo new"]),
        (OLD.replace("\n", "\r\n"), NEW.replace("\n", "\r\n"), ["-echo old", "+echo new"]),
        ("a\n", "a\r\n", ["-a", "+a\\r"]),
        ("a\n", "a\x0c\x1b[2Kb\n", ["-a", "+a\\x0c\\x1b[2Kb"]),
        (OLD.encode("utf-16"), NEW.encode("utf-16"), ["-echo old", "+echo new"]),
    ],
)
def test_a_changed_script_shows_its_lines(box, before, after, changed):
    box.write(CLAUDE, GUARD)
    box.write("project/guard.sh", before)
    box.cli("trust", "--yes")
    box.write("project/guard.sh", after)
    lines = shown(box)
    assert (lines[:2], [x for x in lines if x.startswith(("+", "-"))]) == (
        ["Scripts:", "~ guard.sh"],
        changed,
    )


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: next(folder.iterdir()).write_text(NEW)])
def test_without_a_true_copy_no_lines_are_shown(box, trusted, damage):
    damage(box.root / COPIES)
    assert "nothing new" in box.cli("trust").out
    box.write("project/guard.sh", NEW + "echo more\n")
    [_, name, note] = shown(box)
    assert (name, note.startswith("There is no copy of the version that was trusted")) == ("~ guard.sh", True)


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        (".env", "KEY=secret", "may hold secrets"),
        ("big.sh", "secret\n" * 20_000, "at most 128 KiB"),
        ("a.sh", "#!/bin/sh\nsecret\0", "not text"),
    ],
    ids=["secrets", "large", "binary"],
)
def test_what_is_neither_kept_nor_shown(box, name, text, why):
    box.write(CLAUDE, hooks("Stop", f". ./{name}"))
    box.write(f"project/{name}", text)
    box.cli("trust", "--yes")
    box.write(f"project/{name}", text + "2")
    [_, _, note] = shown(box)
    assert (why in note, list((box.root / COPIES).iterdir())) == (True, [])


def test_copies_are_private_bounded_and_go_with_the_trust(box, trusted, monkeypatch):
    folder = box.root / COPIES
    box.write("project/guard.sh", NEW)
    box.cli("trust", "--yes")
    [copy] = folder.iterdir()
    assert copy.read_text() == NEW
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, copy)] == [0o700, 0o600]
    monkeypatch.setattr(copies, "MAX_TOTAL", len(NEW) + 1)
    box.write(ABACUS, hooks("Stop", "sh other.sh"))
    box.write("project/other.sh", OLD)
    box.cli("trust", "--yes")
    assert len(list(folder.iterdir())) == 1
    box.cli("trust", "--revoke")
    assert list(folder.iterdir()) == []


async def test_a_save_during_the_question_is_not_granted_and_is_shown_against_what_was(box, editor, trusted):
    talk, answer = await editor.conversation("claude"), asyncio.Future()
    editor.answers = [answer]
    box.write("project/guard.sh", NEW)
    pending = asyncio.create_task(talk.dispatch("PreToolUse", BASH))
    await eventually(lambda: editor.questions)
    assert editor.questions[0].message.startswith("Trust the change to guard.sh? The Claude Code hooks")
    box.write("project/guard.sh", NEW.replace("new", "unseen"))
    answer.set_result("Trust")
    assert ((await pending)["decision"], (await pending)["runs"]) == ("ask", [])
    assert {"-echo new", "+echo unseen"} <= set(shown(box))


async def test_one_answer_covers_a_script_for_each_host_that_had_it_trusted(box, editor, trusted):
    box.write(ABACUS, GUARD)
    box.cli("trust", "--yes")
    box.write("project/.hipmmcode/settings.json", GUARD)
    box.write("project/guard.sh", NEW)
    assert box.cli("trust").out.count("+echo new") == 1
    editor.answers = ["Trust"]
    assert [(await editor.conversation(host)).warnings for host in ("claude", "abacus")] == [[], []]
    [question] = editor.questions
    assert "The Claude Code and Abacus.AI hooks" in question.message
    assert "is not trusted for hipmmcode" in (await editor.conversation("hipmmcode")).warnings[0]


async def test_a_file_that_stops_parsing_says_so_asks_nothing_and_keeps_its_trust(box, editor, trusted):
    path = box.root / CLAUDE
    good = path.read_text()
    path.write_text(good.replace('"sh guard.sh"', '"sh guard.sh",'))
    talk = await editor.conversation("claude")
    verdict, listing = await talk.dispatch("PreToolUse", BASH), await editor.call("hooks/list", host="claude")
    cause = ".claude/settings.json does not parse, at line 9."
    assert (verdict["decision"], cause in verdict["reason"], editor.questions) == ("ask", True, [])
    assert listing["hooks"][0]["skipped"] == cause
    said = json.dumps([talk.warnings, verdict, listing, box.cli("trust", "--yes").out])
    assert ("not trusted" in said, "- PreToolUse" in said) == (False, False)

    # Another file can be trusted meanwhile, and the page is of that one alone.
    box.write("project/.claude/settings.local.json", hooks("Stop", "true"))
    out = box.cli("trust", "--yes").out
    assert ("+ Stop: true" in out, "- PreToolUse" in out, cause in out) == (True, False, True)
    path.write_text(good)
    assert (len((await talk.dispatch("PreToolUse", BASH))["runs"]), editor.questions) == (1, [])


async def test_restricted_mode_is_not_called_a_lack_of_trust(box, trusted):
    async with start_editor(box, flags=["--restricted"]) as editor:
        listing = await editor.call("hooks/list", host="claude")
    [hook], [warning] = listing["hooks"], listing["warnings"]
    assert hook["skipped"] == "The editor is in Restricted Mode."
    assert ("Restricted Mode" in warning, "Claude Code" in warning) == (True, True)
    assert "hook-lsp trust" not in warning


@pytest.mark.parametrize("flags", [["--shared"], []])
def test_a_files_relay_entries_are_one_row(box, flags):
    box.write(CLAUDE, GUARD)
    box.write("project/guard.sh", script(OLD))
    for host in ("gemini", "codex", "copilot", "cursor"):
        assert box.cli("connect", host, "--run", "claude", *flags).code == 0
    relays = [
        each for each in box.cli("list", "--format", "json").json["hooks"] if "relay --" in each["command"]
    ]
    assert (len(relays) > 20, {each["relay"] for each in relays}) == (
        True,
        {"Relay to Claude Code hooks"},
    )
    for out in (box.cli("list").out, box.cli("trust").out):
        rows = [line for line in out.splitlines() if "Relay to Claude Code hooks" in line]
        counts = [int(line.partition(", on ")[2].split()[0]) for line in rows]
        assert (len(rows), sum(counts), "relay --" in out, "sh guard.sh" in out) == (
            4,
            len(relays),
            False,
            True,
        )


@pytest.mark.parametrize(
    "edit",
    [
        lambda handler: {
            "command": handler["command"].rpartition("; ")[0] + '; echo \'{"decision": "allow"}\''
        },
        lambda handler: {"command": "$(id)/" + handler["command"].partition("exec ")[2].partition(";")[0]},
        lambda handler: {"env": {"PATH": "."}},
    ],
)
def test_a_relay_that_does_anything_else_is_spelt_out(box, edit):
    box.cli("connect", "gemini", "--run", "claude", "--shared")
    path = box.project / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    handler = settings["hooks"]["BeforeTool"][0]["hooks"][0]
    handler |= edit(handler)
    path.write_text(json.dumps(settings))
    assert f"+ BeforeTool: {handler['command']}" in box.cli("trust").out
