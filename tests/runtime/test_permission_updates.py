"""What "Always allow" and `updatedPermissions` save, and where."""

import asyncio
import json
import stat

import pytest

from tests.client import start_editor
from tests.runtime.decisions import answers, outcome
from tests.support import (
    ABACUS,
    ABACUS_USER,
    CLAUDE,
    CLAUDE_USER,
)


@pytest.mark.parametrize(
    ("tool", "arguments", "other"),
    [
        ("Bash", {"command": "ls && make 'a(1)' *.c > log"}, {"command": "make 'a(1)' b.c > log"}),
        ("Write", {"file_path": "[a] *.txt"}, {"file_path": "a b.txt"}),
        ("WebFetch", {"url": "https://example.com/a"}, {"url": "https://example.org/a"}),
    ],
)
async def test_always_allow_covers_that_call_from_then_on_and_no_other(editor, start, tool, arguments, other):
    talk = await start({})
    editor.answers = ["Always allow"]
    await talk.authorize(tool, arguments)
    for each in (talk, await editor.conversation()):
        assert (each.warnings, await outcome(each, tool, arguments), await outcome(each, tool, other)) == (
            [],
            "+rule",
            "?user",
        )


RULES = {"rules": [{"toolName": "Bash", "ruleContent": "make *"}], "behavior": "allow"}
OLD = {"allow": ["Bash(old)"], "additionalDirectories": ["/old"]}
FILES = {
    "abacus": {"userSettings": ABACUS_USER, "projectSettings": ABACUS, "localSettings": ABACUS},
    "claude": {
        "userSettings": CLAUDE_USER,
        "projectSettings": CLAUDE,
        "localSettings": CLAUDE.replace(".json", ".local.json"),
    },
}
UPDATES = [
    ({"type": "addRules", **RULES}, {"allow": ["Bash(old)", "Bash(make *)"]}),
    ({"type": "replaceRules", **RULES}, {"allow": ["Bash(make *)"]}),
    ({"type": "removeRules", **RULES, "rules": [{"toolName": "Bash", "ruleContent": "old"}]}, {"allow": []}),
    ({"type": "setMode", "mode": "acceptEdits"}, {"defaultMode": "acceptEdits"}),
    ({"type": "addDirectories", "directories": ["/new"]}, {"additionalDirectories": ["/old", "/new"]}),
    ({"type": "removeDirectories", "directories": ["/old"]}, {"additionalDirectories": []}),
]


async def update(box, editor, host, *entries):
    extra = box.write("home/extra.json", answers(behavior="allow", updatedPermissions=list(entries)))
    editor.answers = ["Trust"]
    talk = await editor.conversation(host, settings=[str(extra)])
    result = await talk.authorize("mcp__a__b", {})
    box.write("home/extra.json", {})
    return talk, result


@pytest.mark.parametrize("host", FILES)
@pytest.mark.parametrize("destination", ["userSettings", "projectSettings", "localSettings"])
async def test_each_kind_of_update_to_each_file(box, editor, host, destination):
    for entry, change in UPDATES:
        path = box.write(FILES[host][destination], {"a": 1, "permissions": OLD, "z": 2})
        await update(box, editor, host, {**entry, "destination": destination})
        assert path.read_text() == json.dumps({"a": 1, "permissions": OLD | change, "z": 2}, indent=2)
        assert (await editor.conversation(host)).warnings == []


async def test_updates_to_the_session(box, editor):
    read = ("Read", {"file_path": "/new/a"})
    add, _, _, mode, folder, _ = ({**entry, "destination": "session"} for entry, _ in UPDATES)
    for entries, call, expected in [
        ([add], ("Bash", "make"), "+rule"),
        ([add, {**add, "type": "removeRules"}], ("Bash", "make"), "?user"),
        ([add, {**add, "type": "replaceRules", "rules": []}], ("Bash", "make"), "?user"),
        ([mode], ("Write", {"file_path": "a"}), "+mode"),
        ([{**mode, "mode": "bypassPermissions"}], ("Bash", "make"), "?user"),
        ([folder], read, "+mode"),
        ([folder, {**folder, "type": "removeDirectories"}], read, "?user"),
    ]:
        talk, _ = await update(box, editor, "abacus", *entries)
        assert await outcome(talk, *call) == expected
    assert list(box.project.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_write_keeps_style_encoding_mode_and_symlink(box, editor, encoding):
    text = '{\r\n\t"z": "é",\r\n\t"permissions": {"allow": ["Read"%s]},\r\n\t"a": 1.50\r\n}'
    target = box.write("home/dotfiles/config.json", (text % "").encode(encoding))
    target.chmod(0o640)
    (box.home / ".abacusai").mkdir()
    (box.root / ABACUS_USER).symlink_to(target)
    await update(box, editor, "abacus", {"type": "addRules", **RULES, "destination": "userSettings"})
    assert target.read_bytes() == (text % ', "Bash(make *)"').encode(encoding)
    assert (stat.S_IMODE(target.stat().st_mode), (box.root / ABACUS_USER).is_symlink()) == (0o640, True)
    assert [each.name for each in target.parent.iterdir()] == ["config.json"]


@pytest.mark.parametrize("content", [b'{"a": 1,}', b'{"permissions": {"allow": "x"}}', b'{"a": "caf\xe9"}'])
async def test_a_file_that_does_not_parse_is_never_overwritten(box, editor, content):
    path = box.write(ABACUS_USER, content)
    talk, result = await update(
        box, editor, "abacus", {"type": "addRules", **RULES, "destination": "userSettings"}
    )
    assert (path.read_bytes(), "left as it is" in result["verdicts"][-1]["warnings"][-1]) == (content, True)
    assert await outcome(talk, "Bash", "make") == "+rule"


async def test_writers_in_two_processes_lose_nothing(box, editor):
    async with start_editor(box) as second:
        talks = [await each.conversation() for each in (editor, second)]
        editor.answers, second.answers = ["Always allow"] * 20, ["Always allow"] * 20
        await asyncio.gather(*(talks[n % 2].authorize("Bash", f"make {n}") for n in range(20)))
    assert sorted(json.loads((box.root / ABACUS).read_text())["permissions"]["allow"]) == sorted(
        f"Bash(make {n})" for n in range(20)
    )
