"""The index through which the transcripts of Codex and Copilot CLI are found, and lines of odd shapes."""

import json
import sqlite3
from contextlib import closing

import pytest

INDEXES = {
    "codex": (".codex/sessions", ".codex/state_10.sqlite", "threads (cwd, rollout_path)"),
    "copilot": (".copilot/session-state", ".copilot/session-store.db", "sessions (cwd, id)"),
}
NOW = "2030-01-01T00:00:00Z"
BLOCKS = {
    "codex": {
        "type": "event_msg",
        "payload": {
            "type": "item_completed",
            "item": {"type": "HookPrompt", "fragments": [{"hookRunId": "stop:0:\0", "text": "No."}]},
        },
    },
    "copilot": {
        "type": "hook.end",
        "data": {"hookInvocationId": "a", "hookType": "agentStop", "output": {"decision": "block"}},
    },
}
pytestmark = pytest.mark.parametrize("host", INDEXES)


def record(box, host, start, *lines):
    folder, index, table = INDEXES[host]
    name = str(len(list((box.home / folder).glob("*"))))
    text = "".join(json.dumps({"timestamp": NOW.replace("00Z", f"0{name}Z")} | each) + "\n" for each in lines)
    path = box.write(f"home/{folder}/{name}/events.jsonl", text)
    with closing(sqlite3.connect(box.home / index)) as database, database:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        database.execute(
            f"INSERT INTO {table} VALUES (?, ?)", (str(start), str(path) if host == "codex" else name)
        )


def test_it_takes_the_project_and_its_plain_subfolders(box, host):
    box.write("project/nested/.git/HEAD", "")
    box.write(f"project/own/.{host}/README", "")
    box.write("home/.codex/state_9.sqlite", "An older version's.")
    for start in ("project", "project/a/b", "project-two", "project/nested/c", "project/own", "."):
        record(box, host, box.root / start, BLOCKS[host])
    found = box.cli("history", "--format", "json").json["runs"]
    assert [each["time"][-7:] for each in found] == ["00.000Z", "01.000Z"]


@pytest.mark.parametrize(("content", "cause"), [(None, "is missing"), ("x" * 999, "not a database")])
def test_an_index_that_cannot_be_read_is_named(box, host, content, cause):
    folder, index, _ = INDEXES[host]
    (box.home / folder).mkdir(parents=True)
    if content:
        box.write(f"home/{index}", content)
    done = box.cli("history")
    assert done.code == 0 and "Cannot read" in done.out and cause in " ".join(done.out.split())
    assert "--project" not in done.out + box.cli("replay").out


def test_a_line_of_another_shape_is_counted(box, host):
    odd = [
        {"type": "response_item", "payload": {"type": "function_call", "name": 1}, "data": []},
        {"type": "hook.end", "data": {"hookInvocationId": "a", "hookType": "x", "error": {}}},
        {"type": 7},
    ]
    record(box, host, box.project, *odd, BLOCKS[host])
    done = box.cli("history", "--format", "json").json
    assert (len(done["runs"]), done["skippedLines"]) == (1, 3 if host == "codex" else 2)


def test_a_folder_that_has_moved_is_read_where_it_is(box, host, monkeypatch):
    record(box, host, box.project, BLOCKS[host])
    monkeypatch.setenv(f"{host.upper()}_HOME", str((box.home / f".{host}").rename(box.root / "é %3f?#")))
    assert "1 recorded run in 1 conversation" in box.cli("history").out


def test_a_conversation_whose_file_is_gone_is_not_counted(box, host):
    record(box, host, box.project, BLOCKS[host])
    next(box.home.rglob("events.jsonl")).unlink()
    assert "Found no conversation" in box.cli("history").out


def test_an_open_index_behind_a_link_is_read_with_its_log(box, host):
    record(box, host, box.root, BLOCKS[host])
    index = box.home / INDEXES[host][1]
    index.symlink_to(index.rename(box.root / "index"))
    with closing(sqlite3.connect(index)) as agent:
        agent.executescript("PRAGMA journal_mode = wal; CREATE TABLE other (a)")
        record(box, host, box.project, BLOCKS[host])
        assert "1 recorded run" in box.process("history").out


def test_from_a_subfolder_with_no_conversation_it_takes_the_project(box, host, monkeypatch):
    for name in ("project/.git/HEAD", "project/src/a", "project/app/a", "project/nested/.git/HEAD"):
        box.write(name, "")
    record(box, host, box.project, BLOCKS[host])
    record(box, host, box.project / "app", BLOCKS[host])
    monkeypatch.chdir(box.project / "src")
    said = box.cli("history").out
    assert "in 2 conversations" in said and str(box.project) in said
    assert len(box.cli("history", "--format", "json").json["runs"]) == 2
    assert "have no tool call" in box.cli("replay").out
    assert "Found no conversation" in box.cli("history", "--project", ".").out
    monkeypatch.chdir(box.project / "app")
    assert "in 1 conversation" in box.cli("history").out
    monkeypatch.chdir(box.project / "nested")
    assert "Found no conversation" in box.cli("history").out


@pytest.mark.parametrize("log", ["", "x" * 5000], ids=["starting", "ended"])
def test_a_log_without_its_own_index_is_left_alone(box, host, log):
    record(box, host, box.project, BLOCKS[host])
    with closing(sqlite3.connect(box.home / INDEXES[host][1])) as database:
        database.execute("PRAGMA journal_mode = wal")
    box.write(f"home/{INDEXES[host][1]}-wal", log)
    before = set(box.home.rglob("*"))
    assert "1 recorded run" in box.cli("history").out
    assert set(box.home.rglob("*")) == before
