"""A guard's deny counts, or the user is asked, whatever goes wrong on our side."""

import asyncio
import os
import resource
import shutil
import signal
import sys

import anyio
import pytest

from tests.client import start_editor
from tests.runtime.decisions import answers, decides, outcome
from tests.support import (
    ABACUS,
    ABACUS_USER,
    BASH,
    CLAUDE,
    CLAUDE_USER,
    COMMAND,
    command,
    eventually,
    hooks,
    script,
    together,
)

AT_SIGNAL = "echo began >> ran; until [ -e go ]; do sleep 0.02; done"


@pytest.mark.parametrize("size", [1, 1_000_000], ids=["answers meanwhile", "waits for its input"])
async def test_time_in_which_the_server_is_suspended_is_not_the_hooks(box, editor, start, size):
    talk = await start(hooks("PreToolUse", command(f"{AT_SIGNAL}; cat >/dev/null; exit 2", timeout=2)))
    call = {"tool_name": "Write", "tool_input": {"content": "x" * size}}
    pending = asyncio.create_task(talk.dispatch("PreToolUse", call))
    await eventually(box.ran)
    editor.process.send_signal(signal.SIGSTOP)
    box.write("project/go", "")
    await anyio.sleep(2.5)
    editor.process.send_signal(signal.SIGCONT)
    assert [(run["status"], run["timedOut"]) for run in (await pending)["runs"]] == [("blocked", False)]


async def test_an_answer_counts_though_a_child_holds_the_output_past_the_timeout(start):
    talk = await start(hooks("PreToolUse", command("sleep 5 & exit 2", timeout=0.24)))
    assert (await talk.dispatch("PreToolUse", BASH))["decision"] == "block"


@pytest.mark.parametrize("host", ["abacus", "claude"])
@pytest.mark.parametrize("remove", [shutil.rmtree, lambda path: path.rename(path.with_name("moved"))])
async def test_a_guard_runs_after_the_workspace_is_gone(box, start, host, remove):
    talk = await start(hooks("PreToolUse", "pwd >&2; exit 2"), host, permissionMode="bypassPermissions")
    await talk.call("session/update", cwd="gone")
    assert (await talk.authorize())["reason"] == str(box.project)
    remove(box.project)
    assert (await talk.authorize())["reason"] == str(box.home)


@pytest.mark.skipif(sys.platform != "linux", reason="changes another process's limits")
async def test_a_guard_that_we_have_no_descriptors_for_is_asked_about(editor, start):
    talk = await start(hooks("PreToolUse", "exit 2"), permissionMode="bypassPermissions")
    assert await outcome(talk) == "-hook"
    in_use = len(os.listdir(f"/proc/{editor.process.pid}/fd"))
    resource.prlimit(editor.process.pid, resource.RLIMIT_NOFILE, (in_use + 2, in_use + 2))
    assert await outcome(talk) == "?user"
    assert "Too many open files" in editor.questions[0].message


async def test_only_the_user_stands_in_for_a_guard_that_we_did_not_start(box, start):
    guard = hooks("PreToolUse", "exit 2", matcher=r"^(\w+_?)+$")
    talk = await start(together(guard, answers(behavior="allow")))
    assert await outcome(talk, "mcp__" + "a" * 60 + "-x", {}) == "?user"


@pytest.mark.parametrize(
    ("event", "given", "decision"),
    [("PreToolUse", BASH, "ask"), ("UserPromptSubmit", {}, "block"), ("PostToolUse", BASH, "none")],
)
def test_only_a_guard_holds_an_action_up_when_we_cannot_start_it(box, monkeypatch, event, given, decision):
    monkeypatch.setenv("HOOK_LSP_DEPTH", "3")
    box.write(ABACUS_USER, hooks(event, "true"))
    verdict = box.verdict(event, given)
    assert (verdict["decision"], "could not start" in verdict["warnings"][0]) == (decision, True)


def test_a_guard_whose_answer_is_past_our_limit_is_asked_about(box):
    box.write(
        ABACUS_USER, hooks("PreToolUse", """printf '{"reason": "'; head -c 9000000 /dev/zero | tr '\\0' x""")
    )
    assert box.verdict("PreToolUse", BASH)["decision"] == "ask"


def trust_guard(box, line):
    box.write(ABACUS, hooks("PreToolUse", line))
    guard = box.write("project/guard.sh", script("#!/bin/sh\nexit ${STATUS:-2}\n"))
    assert box.cli("trust", "--yes").code == 0
    return guard


@pytest.mark.parametrize("stand_in", [None, "#!/bin/sh\nexit 0\n"], ids=["gone", "swapped"])
async def test_a_guard_whose_script_changes_as_it_starts_is_held_back(box, editor, stand_in):
    restore = "status=$?; mv away guard.sh; exit $status"
    guard = trust_guard(box, f"{AT_SIGNAL}; ./guard.sh; {restore}")
    talk = await editor.conversation(permissionMode="bypassPermissions")
    pending = asyncio.create_task(outcome(talk))
    await eventually(box.ran)
    guard.rename(box.project / "away")
    if stand_in:
        box.write("project/guard.sh", script(stand_in))
    box.write("project/go", "")
    assert await pending == "?user"
    assert "held back" in editor.questions[0].message


async def test_a_guard_may_make_its_own_script_executable(box, editor):
    trust_guard(box, "chmod +x guard.sh && STATUS=0 ./guard.sh")
    talk = await editor.conversation(permissionMode="bypassPermissions")
    assert [await outcome(talk), await outcome(talk)] == ["+mode", "+mode"]


FAULTY = """
import sys
from hook_lsp.runtime import {module} as module
real = module.{name}
def faulty(*arguments, **options):
    texts = (getattr(each, "label", each) for each in arguments)
    if any(isinstance(each, str) and "FAULT" in each for each in texts):
        raise KeyError("a bug")
    return real(*arguments, **options)
module.{name} = faulty
from hook_lsp.cli import main
sys.exit(main())
"""


def with_bug(module, name):
    """The real server, in which one function raises whenever its arguments hold the word FAULT."""
    return [COMMAND[0], "-c", FAULTY.format(module=module, name=name)]


@pytest.mark.parametrize(("module", "name"), [("runner", "run_command"), ("selection", "condition_holds")])
async def test_a_bug_that_one_hook_meets_spares_the_others(box, module, name):
    faulty = command("true FAULT", if_="Bash(* FAULT)" if module == "selection" else "Bash")
    box.write(ABACUS_USER, hooks("PreToolUse", faulty, "grep -q push && exit 2; true"))
    async with start_editor(box, program=with_bug(module, name)) as editor:
        talk = await editor.conversation(permissionMode="bypassPermissions")
        assert [await outcome(talk, "Bash", each) for each in ("git push", "ls")] == ["-hook", "?user"]
        assert "KeyError" in editor.questions[0].message


async def test_a_bug_that_the_watcher_meets_does_not_end_the_server(box):
    box.write(ABACUS_USER, hooks("PreToolUse", "exit 2"))
    async with start_editor(box, program=with_bug("configuration", "load")) as editor:
        talk = await editor.conversation()
        box.write(ABACUS_USER, {"note": "FAULT"})
        await eventually(lambda: any("a bug" in each for each in editor.shown))
        box.write(ABACUS_USER, hooks("PreToolUse", "echo new >&2; exit 2"))
        assert (await talk.authorize())["reason"] == "new"


async def test_the_transcript_of_a_killed_server_is_removed_by_the_next(box, editor):
    folder = box.root / "tmp"
    await (await editor.conversation()).dispatch("UserPromptSubmit", {"prompt": "private"})
    [alive] = folder.glob("*/transcript.jsonl")
    async with start_editor(box) as killed:
        await (await killed.conversation()).dispatch("UserPromptSubmit", {"prompt": "private"})
        killed.process.kill()
    assert len(list(folder.glob("*/transcript.jsonl"))) == 2
    async with start_editor(box):
        await eventually(lambda: list(folder.glob("*/transcript.jsonl")) == [alive])


@pytest.mark.parametrize("run", [[], ["--run", "abacus"]], ids=["plain", "with another host's hooks"])
async def test_a_connected_relay_does_not_take_over_the_runtimes_own_prompt(box, editor, run):
    box.write(CLAUDE_USER, decides("ask", permissionDecisionReason="Mind the branch."))
    box.write(ABACUS_USER, hooks("PreToolUse", "grep -q push && exit 2; true"))
    assert box.process("connect", "claude", "--user", *run).code == 0
    talk = await editor.conversation("claude")
    assert not (await talk.authorize())["allowed"]
    assert ["Mind the branch." in each.message for each in editor.questions] == [True]
    await talk.dispatch("Notification", {"message": "Once."})
    assert sum("Once." in each for each in editor.shown) == 1
    assert await outcome(talk, "Bash", "git push") == ("-hook" if run else "?user")


@pytest.mark.parametrize(
    "guard",
    [command("echo 'No \ud83d' >&2; exit 2"), command("sh", args=["-c", "exit 2", "./\ud83d"])],
    ids=["line", "args"],
)
def test_half_an_emoji_does_not_keep_a_guard_from_starting(box, guard):
    box.write(CLAUDE, hooks("PreToolUse", guard))
    assert box.cli("trust", "--yes").code == 0
    done = box.cli("run", "PreToolUse", "--host", "claude", "--command", "ls", "--format", "json")
    assert done.json["decision"] == "block"


def test_our_limit_on_nested_groups_is_not_blamed_on_the_host(box):
    path = box.write(
        CLAUDE, hooks("PreToolUse", "echo No >&2; exit 2", matcher=f"{'(' * 600}Bash{')' * 600}")
    )
    assert "invalid-regex" not in [each["code"] for each in box.findings(path)]
    verdict = box.verdict("PreToolUse", BASH)
    assert verdict["decision"] != "none"
    assert "too many nested groups" in " ".join([*verdict["warnings"], verdict["reason"] or ""])
