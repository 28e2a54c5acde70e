import json
import signal
import subprocess

import pytest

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
    is_alive,
    prints,
    says,
    together,
)

GUARD = hooks("PreToolUse", command("echo 'not that' >&2; exit 2", if_="Bash(git push *)"), matcher="Bash")


def test_the_exit_code_is_the_verdict(box):
    box.write(CLAUDE, GUARD)
    blocked = box.process("run", "PreToolUse", "--trust", "--tool", "Bash", "--command", "cd a && git push")
    assert blocked.code == 2
    for part in (
        "blocked",
        "exit 2",
        " ms",
        ".claude/settings.json:7",
        "The tool does not run",
        "The model is told\n  not that",
    ):
        assert part in blocked.out
    assert box.process("run", "PreToolUse", "--trust", "--command", "git status").code == 0


def test_a_project_does_not_run_or_count_without_trust(box):
    box.write(CLAUDE, hooks("Stop", "echo project >> ran", disableAllHooks=True))
    box.write(CLAUDE_USER, hooks("Stop", "echo user >> ran"))
    assert "is not trusted" in box.cli("run", "Stop", "--settings", box.root / CLAUDE).out
    assert box.ran() == ["user"]


def test_the_report_says_who_hears_what_and_what_is_thrown_away(box):
    handlers = [says("PreToolUse", additionalContext="for the model"), prints({"systemMessage": "for you"})]
    box.write(
        CLAUDE,
        hooks(
            "PreToolUse", *handlers, "echo stray", "echo quiet >&2", prints({"permissionDecision": "deny"})
        ),
    )
    out = box.cli("run", "PreToolUse", "--trust").out
    assert "The model is told\n  for the model" in out
    assert "The user is shown\n  for you" in out
    for reason in ("no use for plain text", "nobody sees it: quiet", "only read inside hookSpecificOutput"):
        assert reason in out.partition("Discarded")[2]


def test_a_hooks_text_is_neither_markup_nor_an_escape(box):
    box.write(CLAUDE, hooks("PreToolUse", r"printf '\033[2J[bold]x[/bold]:smile:' >&2; exit 2"))
    out = box.process("run", "PreToolUse", "--trust").out
    assert "\x1b" not in out
    assert r"\x1b[2J[bold]x[/bold]:smile:" in out


def test_a_dry_run_starts_nothing_and_gives_each_reason(box):
    other = hooks("PreToolUse", "echo b >> ran", matcher="Edit")
    box.write(
        CLAUDE,
        together(
            GUARD,
            other,
            hooks("PreToolUse", "echo a >> ran", "echo a >> ran", {"type": "prompt", "prompt": "x"}),
        ),
    )
    done = box.cli("run", "PreToolUse", "--trust", "--dry-run", "--command", "ls")
    assert (done.code, box.ran()) == (0, [])
    for part in (
        "would run echo a",
        'does not match "Bash(git push *)"',
        '"Edit" does not select "Bash"',
        "runs once",
        "needs an agent",
    ):
        assert part in done.out
    plan = box.verdict("PreToolUse", BASH, "--dry-run")
    assert ([each["command"] for each in plan["selected"]], len(plan["skipped"])) == (["echo a >> ran"], 4)


def test_stream_json(box):
    box.write(ABACUS, hooks("PreToolUse", "echo no >&2; exit 2", command("sleep 30", timeout=0.1)))
    done = box.cli(
        "run",
        "PreToolUse",
        "--trust",
        "--format",
        "stream-json",
        "--input",
        "-",
        stdin=json.dumps({**BASH, "tool_use_id": "t1"}),
    )
    *lines, verdict = map(json.loads, done.out.splitlines())
    blocked, slow = ([each for each in lines if each["hook_id"] == run["id"]] for run in verdict["runs"])
    assert [(each["subtype"], each["run"]["status"]) for each in blocked] == [
        ("hook_started", "running"),
        ("hook_response", "blocked"),
    ]
    expected = {
        "type": "system",
        "hook_name": "PreToolUse:Bash",
        "tool_call_id": "t1",
        "outcome": "error",
        "exit_code": 2,
        "stderr": "no\n",
    }
    assert expected.items() <= blocked[1].items()
    assert blocked[1]["run"]["entries"] == [{"kind": "feedback", "text": "no"}]
    assert slow[1]["outcome"] == "cancelled"


def test_results_merge_in_file_order(box):
    first = "until [ -e done ]; do sleep 0.01; done; " + says(
        "PreToolUse", permissionDecision="ask", permissionDecisionReason="one", updatedInput={"command": "1"}
    )
    second = (
        says(
            "PreToolUse",
            permissionDecision="ask",
            permissionDecisionReason=" two\n",
            updatedInput={"command": "2"},
        )
        + "\ntouch done"
    )
    box.write(ABACUS, hooks("PreToolUse", first, second))
    verdict = box.verdict("PreToolUse", BASH)
    assert (verdict["reason"], verdict["updatedInput"]) == ("one\ntwo", {"command": "2"})
    assert "2 hooks set updatedInput" in verdict["warnings"][0]


def test_a_reason_is_capped(box):
    box.write(ABACUS, hooks("PreToolUse", "head -c 20000 /dev/zero | tr '\\0' x >&2; exit 2"))
    verdict = box.verdict("PreToolUse", BASH)
    assert (len(verdict["reason"]), len(verdict["warnings"])) == (10_000, 1)


def test_it_waits_for_async_hooks(box):
    box.write(ABACUS, hooks("Stop", command("sleep 0.2; echo late >> ran; exit 2", async_=True)))
    verdict = box.verdict("Stop", {})
    assert (box.ran(), verdict["decision"], verdict["runs"][0]["exitCode"]) == (["late"], "none", 2)


@pytest.mark.parametrize(("name", "shell"), [(ABACUS, "bash"), (CLAUDE, "/bin/sh")])
def test_the_shell_is_the_hosts(box, name, shell):
    box.write(name, hooks("Stop", command("echo $0 >> ran", shell="bash")))
    box.verdict("Stop", {})
    assert box.ran() == [shell]


def test_a_worktree_hook_must_print_a_path(box):
    box.write(CLAUDE, hooks("WorktreeCreate", "grep -q good && printf 'banner\\n/a/b\\n'"))
    assert box.verdict("WorktreeCreate", {"name": "good"})["extra"] == {"worktreePath": "/a/b"}
    assert box.verdict("WorktreeCreate", {"name": "bad"})["decision"] == "block"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["PreTooluse", "--host", "claude"], "", 'Did you mean "PreToolUse"?'),
        (["FileChanged", "--host", "abacus"], "", "never fires"),
        (["Stop", "--host", "windsurf"], "", "windsurf"),
        (["Stop"], "", "abacus and claude"),
        (["Stop", "--host", "claude", "--nope"], "", "--nope"),
        (["Stop", "--host", "claude", "--input", "-"], "{", "not valid JSON"),
        (["Stop", "--host", "claude", "--input", "-"], "[]", "must be a JSON object"),
        (["PreToolUse", "--host", "claude", "--input", "-"], '{"tool_input": 5}', "tool_input"),
        (["Stop", "--host", "claude", "--input", "gone.json"], "", "No such file"),
        (["Stop", "--host", "claude", "--settings", "gone.json"], "", "No such file"),
        (["Stop", "--host", "claude", "--project", "gone"], "", "not a folder"),
        (["Stop", "--host", "claude", "--command", "ls"], "", "tool call"),
    ],
)
def test_bad_input_exits_1_and_names_the_cause(box, arguments, stdin, cause):
    box.write(ABACUS_USER, hooks("Stop", "true"))
    box.write(CLAUDE_USER, hooks("Stop", "true"))
    done = box.process("run", *arguments, stdin=stdin)
    assert (done.code, cause in done.err, "Traceback" in done.err) == (1, True, False), done.err


async def test_a_signal_ends_the_hooks(box):
    box.write(CLAUDE_USER, hooks("PreToolUse", "sleep 600 & echo $! >> ran; wait"))
    with subprocess.Popen([*COMMAND, "run", "PreToolUse"], stdout=subprocess.DEVNULL) as process:
        [child] = await eventually(box.ran)
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 2
    await eventually(lambda: not is_alive(child))


def test_list_says_where_each_hook_comes_from_and_why_it_is_skipped(box):
    box.write(
        CLAUDE_USER, together(hooks("Stop", "one", command("two", if_="Bash")), hooks("Stopp", "three"))
    )
    box.write(ABACUS, hooks("Stop", "four"))
    listed = {each["command"]: each for each in box.cli("list", "--format", "json").json["hooks"]}
    assert (listed["one"]["scope"], listed["one"]["skipped"], listed["one"]["timeout"]) == ("user", None, 600)
    for name, reason in {
        "two": "never runs on Stop",
        "three": 'no event "Stopp"',
        "four": "not trusted",
    }.items():
        assert reason in listed[name]["skipped"]
        assert reason in box.cli("list").out
    assert (
        box.cli("list", "--host", "abacus", "--trust", "--format", "json").json["hooks"][0]["skipped"] is None
    )


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_events_that_never_fire_are_listed(box, flags):
    box.write(ABACUS, together(*(hooks(event, "true") for event in ("Stop", "Setup", "FileChanged"))))
    [warning] = box.verdict("Stop", {}, *flags)["warnings"]
    assert "Setup and FileChanged, which Abacus.AI never fires" in warning


@pytest.mark.parametrize("style", ["text", "json", "stream-json"])
def test_print_mode_writes_blocks_failures_and_notes_to_stderr(box, style):
    handlers = ["printf 'No \\033[2Jsecrets' >&2; exit 2", "exit 7", prints({"systemMessage": "A note"})]
    box.write(ABACUS, hooks("UserPromptSubmit", *handlers))
    done = box.process("run", "UserPromptSubmit", "--trust", "--format", style)
    written = [text in done.err for text in (r"blocked: No \x1b[2Jsecrets", "Hook failed", "A note")]
    assert (done.code, written) == (2, [style != "stream-json"] * 3)
    assert ('"subtype": "prompt_blocked"' in done.out) == (style != "text")


def test_only_a_blocked_prompt_has_a_subtype(box):
    box.write(ABACUS, hooks("PreToolUse", "exit 2"))
    assert "subtype" not in box.verdict("PreToolUse", BASH) | box.verdict("UserPromptSubmit", {})


@pytest.mark.parametrize(
    ("host", "event", "flags", "tool", "key"),
    [
        ("claude", "PreToolUse", ("--tool", "NotebookEdit", "--file"), "NotebookEdit", "notebook_path"),
        ("claude", "PreToolUse", ("--tool", "mcp__a__b", "--file"), "mcp__a__b", "file_path"),
        ("gemini", "BeforeTool", ("--command",), "run_shell_command", "command"),
        ("gemini", "BeforeTool", ("--file",), "write_file", "file_path"),
        ("gemini", "BeforeTool", ("--tool", "list_directory", "--file"), "list_directory", "dir_path"),
    ],
)
def test_a_shortcut_fills_the_tools_own_field(box, host, event, flags, tool, key):
    box.write(f"project/.{host}/settings.json", hooks(event, "cat > payload.json"))
    assert box.cli("run", event, "--trust", *flags, "a.ipynb").code == 0
    payload = json.loads((box.project / "payload.json").read_text())
    assert payload["tool_name"] == tool
    assert [name for name, value in payload["tool_input"].items() if value.endswith("a.ipynb")] == [key]


def test_hooks_for_gemini_do_not_make_the_choice_of_host_ambiguous(box):
    box.write("project/.gemini/settings.json", hooks("SessionStart", "echo gemini"))
    box.write("project/.claude/settings.json", hooks("SessionStart", "echo claude"))
    runs = box.cli("run", "SessionStart", "--trust", "--format", "json").json["runs"]
    assert [run["command"] for run in runs] == ["echo claude"]


def test_another_hosts_event_says_which_host_to_name(box):
    box.write(CLAUDE, hooks("PreToolUse", "true"))
    done = box.cli("run", "BeforeTool")
    assert (done.code, "--host gemini" in done.err) == (1, True)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("rm a", 'The rule "Bash(rm *)" at .claude/settings.json:4 would refuse this call.'),
        ("git push", 'The rule "Bash(git push *)" at .claude/settings.json:7 would ask about this call.'),
        ("sh -c 'rm a'", None),
    ],
)
def test_a_rule_that_objects_is_mentioned_and_changes_no_verdict(box, line, note):
    box.write(CLAUDE, {"permissions": {"deny": ["Bash(rm *)"], "ask": ["Bash(git push *)"]}})
    arguments = ("run", "PreToolUse", "--trust", "--host", "claude", "--command", line)
    for done in (box.cli(*arguments), box.cli(*arguments, "--dry-run")):
        assert done.code == 0
        assert note in done.out if note else "The rule" not in done.out
    verdict = box.cli(*arguments, "--format", "json").json
    assert (verdict["decision"], len(verdict["warnings"])) == ("none", bool(note))


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ({"toolInput": {"command": "rm a"}}, 'Did you mean "tool_input"?'),
        ({"command": "rm a"}, 'go inside "tool_input"'),
        ({"colour": "red"}, 'PreToolUse has no input "colour"'),
        ({"tool_input": {"cmd": "rm a"}}, 'Bash has no field "cmd". Did you mean "command"?'),
        ({"tool_name": "Write", "tool_input": {"path": ".env"}}, 'Did you mean "file_path"?'),
        ({"tool_input": {"command": "ls", "description": "Lists"}, "cwd": "/"}, None),
        ({"tool_name": "mcp__notes__add", "tool_input": {"cmd": "a"}}, None),
    ],
)
def test_a_key_that_no_real_event_has_gets_a_warning(box, given, hint):
    warnings = box.verdict("PreToolUse", given, "--host", "claude")["warnings"]
    assert [hint in each for each in warnings] == ([True] if hint else [])


def test_it_says_at_once_why_no_hook_ran(box):
    box.write(CLAUDE, GUARD)
    assert 'does not match "Bash(git push *)"' in box.cli("run", "PreToolUse", "--trust").out
    assert "The project is not trusted." in box.cli("run", "PreToolUse").out
    assert "There are no Stop hooks." in box.cli("run", "Stop", "--trust").out


def test_a_crash_is_not_reported_as_consent(box):
    box.write(CLAUDE, hooks("PreToolUse", "true", "exit 127"))
    out = box.cli("run", "PreToolUse", "--trust").out
    assert "Verdict: a hook failed, so go ahead without its answer.\n" in out


def test_a_saved_test_expects_what_a_rule_does_and_needs_trust(box):
    box.write(CLAUDE, hooks("PreToolUse", "true", permissions={"deny": ["Bash(rm *)"]}))
    arguments = ("run", "PreToolUse", "--command", "rm a", "--save-test")
    assert (box.cli(*arguments).code, box.cli(*arguments, "--trust").code) == (1, 0)
    assert (box.project / "hook-tests.toml").read_text().count('expect = "block"') == 1


def test_a_run_that_no_hook_could_fail_is_not_saved(box):
    box.write(CLAUDE, hooks("PreToolUse", "exit 2", matcher="Write"))
    refused = box.cli("run", "Stop", "--save-test", "--trust")
    assert (refused.code, "would check nothing" in refused.err) == (1, True)
    assert box.cli("run", "PreToolUse", "--command", "ls", "--save-test", "--trust").code == 0
    assert box.cli("test", "--trust").code == 0


@pytest.mark.parametrize(
    ("lock", "ran"),
    [(True, ["managed"]), (["hooks"], ["managed"]), (["skills"], ["managed", "project", "user"])],
)
def test_managed_settings_can_lock_hooks_to_plugins(box, lock, ran):
    box.write(CLAUDE_USER, hooks("Stop", "echo user >> ran", strictPluginOnlyCustomization=True))
    box.write(CLAUDE, hooks("Stop", "echo project >> ran"))
    managed = hooks("Stop", "echo managed >> ran", strictPluginOnlyCustomization=lock)
    box.write("managed/managed-settings.json", managed)
    box.verdict("Stop", {}, "--host", "claude")
    assert sorted(box.ran()) == ran


def test_brackets_in_a_rule_bring_no_warning_from_python(box):
    box.write(CLAUDE, hooks("PreToolUse", "true", permissions={"deny": ["Edit([[a&&]b)"]}))
    done = box.process("run", "PreToolUse", "--trust", "--file", "[b")
    assert ("would refuse" in done.out, done.err) == (True, "")
