"""`hook-lsp history`"""

import os
import shutil

import pytest

from hook_lsp.transcripts.reading import MAX_LINE
from tests.support import CLAUDE, command, hooks
from tests.transcripts.recording import BY_HOOK, Recording, failure


def commands(box, *flags):
    return [each["command"] for each in box.cli("history", "--format", "json", *flags).json["runs"]]


def test_failures_that_let_a_call_through_come_first(box):
    box.write(CLAUDE, hooks("PreToolUse", command("./guard.sh", statusMessage="Guarding"), "./log.sh"))
    talk = Recording(box)
    for _ in range(3):
        talk.call("rm x", failure("./log.sh", 1), decision=BY_HOOK, error="PreToolUse:Bash hook error: No.")
    talk.call("ls", failure("Guarding")).call("pwd", failure("Guarding"))
    through, others = box.cli("history").out.split("Other failures")
    assert "./guard.sh" in through and "./log.sh" not in through
    assert "with exit 127; the calls went ahead." in through and "Bash: pwd" in through
    assert "Failed 3 times" in others and "went ahead" not in others
    assert "records no run that succeeds in silence" in others


@pytest.mark.parametrize(
    ("text", "name", "code"),
    [
        ("[Team policy]: No", None, None),
        ("[guard]: No\n", "guard", 2),
        ("[./guard.py]: No", "./guard.py", 2),
        ("[exit 2]: No stderr output", "exit 2", 2),
    ],
)
def test_a_tag_in_a_reason_is_not_taken_for_a_command(box, text, name, code):
    Recording(box).call("ls", decision=BY_HOOK, error=f"PreToolUse:Bash hook error: {text}")
    [run] = box.cli("history", "--format", "json").json["runs"]
    assert (run["command"], run["exitCode"]) == (name, code)


def test_a_traceback_shows_its_error(box):
    frames = '  File "guard.py", line 3, in main\n    main()\n' * 9
    stderr = f"Traceback (most recent call last):\n{frames}KeyError: 'command'\n"
    Recording(box).call("ls", failure("./guard.py", 1, stderr))
    assert "KeyError: 'command'" in box.cli("history").out


def test_runs_come_oldest_first_and_a_copy_counts_once(box):
    first, second = Recording(box, "b", age=3 * 86400), Recording(box, "a", age=86400)
    first.call("ls", failure("old"))
    second.call("ls", failure("middle"))
    first.age = 0
    first.call("ls", failure("new"))
    shutil.copy(first.path, first.path.with_stem("fork"))
    assert commands(box) == ["old", "middle", "new"]
    assert commands(box, "--since", "2d") == ["middle", "new"]
    assert commands(box, "--host", "gemini") == []


def test_only_this_projects_conversations_count(box):
    project = box.root / "my-app"
    starts = ["my-app", "my-app/web", "my-app/nested", "my/app", "my-app-two", "my-app-web"]
    for start in starts:
        (box.root / start).mkdir(parents=True)
        Recording(box, start.replace("/", "+"), box.root / start).call("ls", failure(start))
    (project / "nested/.git").mkdir()
    (box.root / "link").symlink_to(project)
    assert commands(box, "--project", project) == commands(box, "--project", box.root / "link") == starts[:2]


def test_a_neighbours_files_are_not_opened(box, monkeypatch):
    neighbour = Recording(box, start=box.root / "project-two").call("ls", failure("theirs"))
    own = Recording(box).call("ls", failure("ours"))
    opened, real = [], type(own.path).open
    monkeypatch.setattr(
        type(own.path), "open", lambda path, *a, **k: opened.append(path) or real(path, *a, **k)
    )
    assert commands(box) == ["ours"]
    assert own.path in opened and neighbour.path not in opened


def test_the_config_folder_can_be_moved(box, monkeypatch):
    Recording(box, root=box.root / "moved").call("ls", failure("./guard.sh"))
    assert "Found no conversation" in box.cli("history").out
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.root / "moved"))
    assert commands(box) == ["./guard.sh"]


def test_odd_lines_are_counted_and_cost_nothing_else(box):
    talk = Recording(box).call("ls", failure("before"))
    talk.append(b"not json\n[1]\n{}\n\xff\xfe\n" + b"[" * 100_000 + b"\n\n")
    talk.line("attachment", attachment={"type": "hook_success", "hookEvent": 7})
    talk.line("attachment", attachment={"type": "hook_success", "hookEvent": "Stop"}, timestamp="soon")
    talk.line("assistant", message={"content": [{"type": "tool_use", "id": []}]})
    talk.line("user", message={"content": "x" * 2 * MAX_LINE})
    talk.call("ls", failure("after", code="1", stderr=[]) | {"durationMs": float("nan")})
    os.mkfifo(talk.path.with_stem("pipe"))
    done = box.cli("history", "--format", "json")
    assert [(each["command"], each["exitCode"]) for each in done.json["runs"]] == [
        ("before", 127),
        ("after", None),
    ]
    assert done.json["skippedLines"] == 9
    assert "Skipped 8 lines of an unknown shape" in box.cli("history").out


def test_what_a_transcript_says_stays_text_and_nothing_is_written(box):
    escape = "\x1b]0;title\x07\ud800"
    Recording(box).call(escape, failure(escape, stderr=escape), failure("a") | {"hookEvent": escape})
    before = sorted(box.root.rglob("*"))
    done = box.process("history")
    assert (done.code, done.err) == (0, "")
    assert "\x1b" not in done.out and "\\x1b]0;title" in done.out
    assert sorted(box.root.rglob("*")) == before


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--since", "2"], "such as 30m"), (["--host", "abacus"], "only those of Claude Code")],
)
def test_a_bad_option_is_explained(box, flags, words):
    done = box.cli("history", *flags)
    assert (done.code, done.out) == (2, "") and words in done.err
