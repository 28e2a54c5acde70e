"""`hook-lsp test`, with real hooks."""

import signal
import subprocess
from xml.etree import ElementTree

import pytest

from tests.cli.running_tests import BLOCKED, GEMINI, GUARD, PASSES, REFUSES, results, rows, write_tests
from tests.support import (
    ABACUS,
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


def test_a_call_reaches_each_host_in_its_own_words_and_never_runs(box):
    logs = "jq -c '[.tool_name, .tool_input]' >> ran; " + REFUSES
    box.write(CLAUDE, hooks("PreToolUse", logs))
    box.write(GEMINI, hooks("BeforeTool", logs))
    subjects = [
        'command = "touch x"',
        'read = "a"',
        'write = "x"\ncontent = "b"',
        'edit = "~/c"\ncontent = "d"',
    ]
    write_tests(box, *(f'{each}\nexpect = "block"' for each in subjects))
    assert box.cli("test", "--trust").code == 0
    assert sorted(box.ran()) == box.expand(
        [
            '["Bash",{"command":"touch x"}]',
            '["Edit",{"file_path":"<home>/c","old_string":"example","new_string":"d"}]',
            '["Read",{"file_path":"<project>/a"}]',
            '["Write",{"file_path":"<project>/x","content":"b"}]',
            '["read_file",{"file_path":"<project>/a"}]',
            '["replace",{"file_path":"<home>/c","instruction":"example","old_string":"example",'
            '"new_string":"d"}]',
            '["run_shell_command",{"command":"touch x"}]',
            '["write_file",{"file_path":"<project>/x","content":"b"}]',
        ]
    )
    assert not (box.project / "x").exists()


def test_wide_letters_keep_the_table_in_line(box):
    box.write(CLAUDE, hooks("PreToolUse", GUARD))
    write_tests(box, f'name = "禁止"\n{BLOCKED}', f'name = "fine"\n{PASSES}')
    wide, plain = box.cli("test", "--trust").out.splitlines()[1:3]
    assert wide.replace("禁止", "fine") == plain


def test_a_failure_says_what_happened_and_why(box):
    guards = together(hooks("PreToolUse", "true"), hooks("PreToolUse", REFUSES, matcher="Write"))
    box.write(CLAUDE, guards | {"permissions": {"ask": ["Bash(touch *)"]}})
    box.write(ABACUS, hooks("PreToolUse", GUARD))
    write_tests(box, f'name = "No \\u001b[2J"\n{BLOCKED}')
    done = box.cli("test", "--trust")
    assert done.code == 1
    assert [each.split() for each in done.out.splitlines()[:2]] == [
        ["hook-tests.toml", "abacus", "claude"],
        ["No", "\\x1b[2J", "ok", "FAIL"],
    ]
    for text in (
        "on Claude Code  hook-tests.toml:1",
        "Expected block, but the user is asked.",
        "The rule `Bash(touch *)` at .claude/settings.json:",
        "The hook `true` ran, and did not object.",
        'did not run. The matcher "Write" does not select "Bash".',
    ):
        assert text in done.out
    assert "\x1b" not in done.out


def test_each_expectation_holds_for_its_own_outcome_only(box):
    rules = {"deny": ["Bash(touch no)"], "ask": ["Bash(touch maybe)"], "allow": ["Bash(touch yes)"]}
    box.write(CLAUDE, {"permissions": rules})
    calls = 'command = ["touch no", "touch maybe", "touch yes", "touch other"]'
    write_tests(box, *(f'{calls}\nexpect = "{each}"' for each in ("block", "ask", "allow", "pass")))
    assert [row[:2] for row in rows(box, "expected subject passed") if row[2]] == [
        ("block", "touch no"),
        ("ask", "touch maybe"),
        ("ask", "touch other"),
        ("allow", "touch yes"),
        ("pass", "touch yes"),
        ("pass", "touch other"),
    ]


def test_reasons_context_prompts_and_events(box):
    start = hooks("SessionStart", "echo On branch main", matcher="startup")
    box.write(CLAUDE, together(hooks("UserPromptSubmit", GUARD), hooks("Stop", REFUSES), start))
    tests = {
        'prompt = "the forbidden word"\nexpect = "block"\nreason = "not that"': True,
        'prompt = "the forbidden word"\nexpect = "block"\nreason = "other"': False,
        'prompt = "hello"\nexpect = "pass"': True,
        'event = "Stop"\nexpect = "block"': True,
        'event = "Stop"\nexpect = "pass"': False,
        'event = "SessionStart"\ninput = { source = "startup" }\ncontext = "On branch"': True,
        'event = "SessionStart"\ninput = { source = "clear" }\ncontext = "On branch"': False,
    }
    write_tests(box, *tests)
    assert [each["passed"] for each in results(box)] == list(tests.values())


def test_cwd_mode_and_env_reach_only_their_own_test(box):
    (box.project / "src").mkdir()
    fields = "jq -j '.permission_mode, \" \", .tool_input.file_path'"
    box.write(CLAUDE, hooks("PreToolUse", f'echo "$({fields}) $PWD $STAGE." >&2; exit 2'))
    plain = 'write = "a"\nexpect = "block"'
    write_tests(box, f'{plain}\ncwd = "src"\nmode = "plan"\nenv = {{ STAGE = "live" }}', plain)
    assert [each["reason"] for each in results(box)] == box.expand(
        ["plan <project>/src/a <project>/src live.", "default <project>/a <project> ."]
    )


def test_the_fields_of_an_event_before_a_call_reach_the_hooks(box):
    box.write(CLAUDE, hooks("PreToolUse", "jq -j .agent_type >&2; exit 2"))
    write_tests(box, 'event = "PreToolUse"\ninput = { agent_type = "Explore" }\nexpect = "block"')
    assert rows(box, "reason") == [("Explore",)]


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        (prints({"continue": False}), "ask"),
        (says("PermissionRequest", decision={"behavior": "deny"}), "block"),
    ],
)
def test_ending_the_turn_does_not_answer_a_permission_prompt(box, line, outcome):
    box.write(CLAUDE, hooks("PermissionRequest", line))
    write_tests(box, 'event = "PermissionRequest"\nexpect = "block"')
    assert rows(box, "outcome") == [(outcome,)]


def test_a_test_in_one_hosts_words_leaves_the_others_out(box):
    box.write(CLAUDE, hooks("PreToolUse", REFUSES))
    box.write(GEMINI, hooks("BeforeTool", REFUSES))
    tools = ("Bash", "run_shell_command")
    write_tests(box, *(f'tool = "{each}"\ninput = {{ command = "ls" }}\nexpect = "block"' for each in tools))
    assert rows(box, "host subject passed") == [("claude", "ls", True), ("gemini", "ls", True)]
    assert rows(box, "host", "--host", "gemini") == [("gemini",)]
    assert rows(box, "host", "-k", "ls") == [("claude",), ("gemini",)]
    assert "Left out" in box.cli("test", "--trust", "--host", "gemini").out
    write_tests(box, BLOCKED, head='hosts = ["gemini"]\n')
    assert rows(box, "host") == [("gemini",)]


def test_personal_files_count_only_when_asked_for(box):
    box.write(CLAUDE, hooks("PreToolUse", "true"))
    box.write(CLAUDE_USER, hooks("PreToolUse", GUARD))
    box.write("project/.claude/settings.local.json", {"permissions": {"deny": ["Bash(mkdir *)"]}})
    write_tests(box, 'command = ["touch forbidden", "mkdir a"]\nexpect = "block"')
    assert rows(box, "passed") == [(False,), (False,)]
    assert rows(box, "decidedBy", "--personal") == [("hook",), ("rule",)]


def test_a_named_plugin_brings_its_host(box):
    box.write("guards/.claude-plugin/plugin.json", {"name": "guards"})
    box.write("guards/hooks/hooks.json", hooks("PreToolUse", GUARD))
    write_tests(box, BLOCKED)
    assert "--plugin" in box.cli("test", "--trust").err
    assert rows(box, "host passed", "--plugin", "../guards") == [("claude", True)]


@pytest.mark.parametrize("files", ["hooks/hooks.json", ".claude-plugin/plugin.json"])
def test_a_project_that_is_a_plugin_tests_itself_once_it_is_trusted(box, files):
    box.write("project/.claude-plugin/plugin.json", {"name": "guards"})
    box.write(f"project/{files}", hooks("PreToolUse", f"echo guard >> ran; {GUARD}", name="guards"))
    write_tests(box, BLOCKED)
    assert (box.cli("test").code, box.ran()) == (2, [])
    assert (box.cli("test", "--plugin", ".").code, box.ran()) == (0, ["guard"])
    box.cli("trust", "--yes")
    assert (box.cli("test").code, box.ran()) == (0, ["guard"] * 2)


@pytest.mark.parametrize(
    ("tests", "flags", "cause"),
    [
        ([], [], "No test is in"),
        ([BLOCKED], ["-k", "other"], 'No test holds "other"'),
        ([BLOCKED], ["gone.toml"], "gone.toml"),
        ([BLOCKED, 'command = "ls"\nexpect = "blok"'], [], "hook-tests.toml:6: "),
        ([BLOCKED, f'{BLOCKED}\ncwd = "gone"'], [], "hook-tests.toml:4: The test's cwd"),
        ([BLOCKED, 'prompt = "hi"\nexpect = "pass"'], [], "hook-tests.toml:4: The test checks nothing"),
        ([BLOCKED, 'prompt = "hi"\nexpect = "allow"'], [], "hook-tests.toml:4: The test checks nothing"),
        ([BLOCKED, 'event = "AfterAgent"\nexpect = "block"'], [], ":4: The test checks nothing"),
        (['event = "Stop"\nexpect = "block"'], ["--host", "gemini"], "No test is for Gemini CLI"),
    ],
)
def test_what_cannot_run_is_an_error_before_any_hook_runs(box, tests, flags, cause):
    box.write(CLAUDE, hooks("PreToolUse", "echo guard >> ran"))
    write_tests(box, *tests)
    done = box.cli("test", "--trust", *flags)
    assert (done.code, done.out, box.ran()) == (2, "", [])
    assert cause in done.err


def test_files_are_found_below_and_above_and_each_has_its_project(box, monkeypatch):
    assert "There is no hook-tests.toml" in box.cli("test").err
    box.write(CLAUDE, hooks("PreToolUse", GUARD))
    box.write("project/app/.gemini/settings.json", hooks("BeforeTool", GUARD))
    write_tests(box, BLOCKED, PASSES)
    write_tests(box, BLOCKED, name="project/app/hook-tests.toml")
    write_tests(box, BLOCKED, name="project/vendor/hook-tests.toml")
    box.write("project/.hook-lsp.toml", 'exclude = ["vendor/"]')
    assert rows(box, "path host", "-k", "FORBIDDEN") == [
        ("app/hook-tests.toml", "gemini"),
        ("hook-tests.toml", "claude"),
    ]
    assert rows(box, "host", "app", "--project", ".") == [("claude",)]
    (box.project / "src").mkdir()
    monkeypatch.chdir("src")
    assert len(results(box)) == 3


def test_tests_run_at_the_same_time(box):
    waits = command("touch $ME; until [ -e a ] && [ -e b ]; do sleep 0.02; done", timeout=30)
    box.write(CLAUDE, hooks("PreToolUse", waits))
    write_tests(box, *(f'{PASSES}\nenv = {{ ME = "{each}" }}' for each in "ab"))
    assert rows(box, "passed") == [(True,), (True,)]


async def test_a_signal_ends_the_hooks(box):
    box.write(CLAUDE, hooks("PreToolUse", "echo $$ >> ran; exec sleep 60"))
    write_tests(box, PASSES)
    with subprocess.Popen([*COMMAND, "test", "--trust"], stdout=subprocess.PIPE) as process:
        [pid] = await eventually(box.ran)
        process.send_signal(signal.SIGTERM)
        assert (process.communicate(timeout=30)[0], process.returncode) == (b"", 130)
    assert not is_alive(pid)


def test_it_names_the_guards_that_never_refused(box):
    idle, asks = "grep -q never && exit 2; exit 0", says("PreToolUse", permissionDecision="ask")
    before = hooks("PreToolUse", GUARD, idle, asks, "cat >> log", "cat > /dev/null; echo seen >> log")
    unseen = hooks("PreToolUse", "some-linter --hook", matcher="Write")
    box.write(CLAUDE, together(before, unseen, hooks("UserPromptSubmit", "date"), hooks("Stop", REFUSES)))
    write_tests(box, BLOCKED)
    done = box.cli("test", "--trust", "--format", "json")
    assert (done.code, [each["command"] for each in done.json["unproven"]]) == (
        0,
        [idle, "some-linter --hook"],
    )
    assert idle in box.cli("test", "--trust").out.partition("block in no test")[2]


def test_every_format_warns_of_a_doubtful_test(box):
    box.write(CLAUDE, hooks("PreToolUse", "true"))
    write_tests(box, 'tool = "Teleport"\nexpect = "pass"')
    for style in ("text", "json", "github"):
        assert "hook-tests.toml:2: " in box.cli("test", "--trust", "--format", style).out


def test_junit_and_github_keep_text_as_text(box):
    box.write(CLAUDE, hooks("PreToolUse", r"printf '<a>\033[2J\n::error::x' >&2; exit 2"))
    write_tests(box, BLOCKED, f'name = "<é>\\u0000, \\uffff"\n{PASSES}')
    done = box.cli("test", "--trust", "--format", "junit")
    [suite] = ElementTree.fromstring(done.out)
    assert (done.code, suite.get("tests"), suite.get("failures")) == (1, "2", "1")
    assert [(each.get("classname"), each.get("line"), len(each)) for each in suite] == [
        ("claude", "1", 0),
        ("claude", "4", 1),
    ]
    assert "<a>\\x1b[2J" in suite[1][0].text
    annotation, summary = box.cli("test", "--trust", "--format", "github").out.splitlines()
    assert annotation.startswith("::error file=hook-tests.toml,line=4,title=")
    assert summary.startswith("1 of 2 tests failed")
    assert "decided: <a>\\x1b[2J ::error::x\n" in box.cli("test", "--trust").out


def test_a_deny_or_ask_rule_holds_from_the_project_too_once_the_agent_has_moved(box):
    """As recorded from Claude Code 2.1.358, after `cd src`. An allow rule moves with the agent."""
    (box.project / "src").mkdir()
    rules = {"deny": ["Read(key)", "Edit(src/gen/**)"], "ask": ["Read(notes)"], "allow": ["Edit(a/b/**)"]}
    box.write(CLAUDE, {"permissions": rules})
    outcomes = {
        'read = "../key"': "block",
        'command = "cat ../key"': "block",
        'write = "gen/a"': "block",
        'read = "../notes"': "ask",
        'write = "a/b/c"': "allow",
        'write = "../a/b/c"': "ask",
    }
    write_tests(box, *(f'{each}\ncwd = "src"\nexpect = "block"' for each in outcomes))
    assert [each["outcome"] for each in results(box)] == list(outcomes.values())
