"""`hook-lsp test`, with real hooks."""

import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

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
    script,
    together,
)

GEMINI = "project/.gemini/settings.json"
REFUSES = "echo not that >&2; exit 2"
GUARD = "grep -q forbidden && { echo not that >&2; exit 2; }; exit 0"
BLOCKED = 'command = "touch forbidden"\nexpect = "block"'
PASSES = 'command = "touch fine"\nexpect = "pass"'
DENY = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no"}


def write_tests(box, *tests, head="", name="project/hook-tests.toml"):
    box.write(name, head + "".join(f"[[test]]\n{each}\n" for each in tests))


def results(box, *flags):
    return box.cli("test", "--trust", "--format", "json", *flags).json["results"]


def rows(box, keys, *flags):
    return [tuple(each[key] for key in keys.split()) for each in results(box, *flags)]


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
        "Expected block, but the person is asked.",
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


BROKEN = {
    "a crash": "exit 1",
    "a timeout": command("sleep 30", timeout=0.2),
    "a crash that blocks": command("exit 1", onFailure="block"),
    "a missing script that blocks": f"{sys.executable} gone.py",
    "a missing shell script": "sh gone.sh",
    "a syntax error that blocks": "if then",
    "a missing program": "no-such-program; exit 0",
    "a missing program after a log line": "echo starting >&2; no-such-program; exit 0",
    "an exception that is made to block": f"{sys.executable} -c 'raise OSError' || exit 2",
    "a deny that is rejected": prints({"hookSpecificOutput": {"permissionDecision": "deny"}}),
    "a deny after a banner": f"echo hello; {prints({'hookSpecificOutput': DENY})}",
    "a deny in the wrong place": prints({"permissionDecision": "deny"}),
    "a reason on stdout": "echo no; exit 2",
    "a refusal in the background": command(REFUSES, async_=True),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_hook_fails_the_test_though_a_rule_blocks(box, name):
    box.write(CLAUDE, hooks("PreToolUse", BROKEN[name], permissions={"deny": ["Bash(touch *)"]}))
    write_tests(box, BLOCKED)
    assert rows(box, "outcome passed") == [("block", False)]


@pytest.mark.parametrize(
    "line",
    [
        "./gone.sh",
        f"echo hello; {prints({'decision': 'deny'})}",
        f"echo hello; {prints({'decision': 'deny'})} | jq .",
        "echo \"{'decision': 'deny'}\"",
        f"echo hello; {REFUSES}",
    ],
)
def test_a_broken_hook_fails_the_test_where_any_text_is_an_answer(box, line):
    box.write(GEMINI, hooks("BeforeTool", line, REFUSES))
    write_tests(box, BLOCKED)
    assert rows(box, "outcome passed") == [("block", False)]


@pytest.mark.parametrize("ending", ["", " || exit 2"])
def test_a_crash_is_told_by_its_error_and_not_its_stack(box, ending):
    box.write("project/guard.py", "import json\njson.loads('')\n")
    box.write(CLAUDE, hooks("PreToolUse", f"{sys.executable} guard.py{ending}"))
    write_tests(box, BLOCKED)
    said = results(box)[0]["failures"][-1].partition("It said: ")[2]
    assert said == "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)"


def test_so_is_a_crash_of_node(box):
    stack = "/a/guard.js:3\n  throw x;\n  ^\n\nError: x\n    at f (/a/guard.js:3:9)\n\nNode.js v22.1.0\n"
    box.write("project/said", stack)
    box.write(CLAUDE, hooks("PreToolUse", "cat said >&2; exit 1"))
    write_tests(box, PASSES)
    assert results(box)[0]["failures"][0].endswith("It said: Error: x")


def test_a_reason_may_quote_a_crash(box):
    quotes = "printf 'Fix the tests first:\\nTraceback (most recent call last):' >&2; exit 2"
    box.write(CLAUDE, hooks("PreToolUse", quotes))
    write_tests(box, BLOCKED)
    assert rows(box, "passed") == [(True,)]


def test_a_log_line_and_another_hosts_words_fail_nothing(box):
    both = prints({"hookSpecificOutput": DENY, "permission": "deny"})
    box.write(CLAUDE, hooks("PreToolUse", "echo checking; echo noted >&2", both))
    write_tests(box, BLOCKED)
    assert rows(box, "passed") == [(True,)]


@pytest.mark.parametrize("log", ["echo 'Checking ${HOME}'", 'echo "Got $(cat)"'])
def test_a_log_line_may_have_braces(box, log):
    box.write(CLAUDE, hooks("PreToolUse", log))
    box.write(GEMINI, hooks("BeforeTool", log))
    write_tests(box, PASSES)
    assert rows(box, "passed") == [(True,), (True,)]


def test_a_hook_that_went_unheard_is_not_said_to_have_no_objection(box):
    box.write(CLAUDE, hooks("PreToolUse", BROKEN["a deny in the wrong place"]))
    write_tests(box, BLOCKED)
    out = box.cli("test", "--trust").out
    assert ("Ignored a field" in out, "did not object" in out) == (True, False)


def test_a_hook_that_needs_a_model_fails_the_tests_that_it_has_a_say_in(box):
    asks_model = hooks("PreToolUse", {"type": "prompt", "prompt": "Safe?"}, matcher="Bash")
    box.write(CLAUDE, together(hooks("PreToolUse", GUARD), asks_model))
    write_tests(box, BLOCKED, PASSES, 'read = "a"\nexpect = "pass"')
    blocked, passes, unrelated = results(box)
    assert (blocked["passed"], passes["passed"], unrelated["passed"]) == (True, False, True)
    assert "only an agent can run it" in passes["failures"][0]


def test_a_file_that_does_not_load_passes_nothing(box):
    box.write(CLAUDE, '{"hooks": {},}')
    write_tests(box, PASSES)
    assert rows(box, "passed") == [(False,)]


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
    assert idle in box.cli("test", "--trust").out.partition("no test has made refuse")[2]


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


class TestTrust:
    @pytest.fixture(autouse=True)
    def project(self, box):
        box.write(CLAUDE, hooks("PreToolUse", "bash guard.sh"))
        box.write("project/guard.sh", "echo guard >> $CLAUDE_PROJECT_DIR/ran; exit 2")
        box.write("project/src/guard.sh", script("echo other >> $CLAUDE_PROJECT_DIR/ran; exit 2"))

    def test_an_untrusted_project_is_an_error(self, box):
        write_tests(box, PASSES)
        done = box.cli("test")
        assert (done.code, box.ran()) == (2, [])
        assert "is not trusted" in done.err

    def test_a_project_below_is_trusted_in_its_own_folder(self, box):
        box.write("project/app/.claude/settings.json", hooks("PreToolUse", GUARD))
        write_tests(box, BLOCKED, name="project/app/hook-tests.toml")
        box.cli("trust", "--yes")
        assert box.cli("test").err.endswith("See `hook-lsp trust`. Run it in that folder.\n")
        box.cli("trust", "--yes", "app")
        assert box.cli("test").code == 0

    def test_new_calls_need_no_new_trust(self, box):
        box.cli("trust", "--yes")
        (box.project / "docs").mkdir()
        write_tests(box, BLOCKED)
        assert (box.cli("test", "--vary").code, set(box.ran())) == (1, {"guard"})

    def test_variations_keep_out_of_a_folder_with_another_script(self, box):
        box.cli("trust", "--yes")
        write_tests(box, BLOCKED)
        box.cli("test", "--vary")
        assert set(box.ran()) == {"guard"}

    @pytest.mark.parametrize(
        "test",
        [
            f'{BLOCKED}\nenv = {{ BASH_ENV = "src/guard.sh" }}',
            f'{BLOCKED}\ncwd = "src"',
            f'{BLOCKED}\ncwd = ".."',
            'event = "PreToolUse"\ninput = { cwd = "src" }\nexpect = "block"',
        ],
    )
    def test_a_test_cannot_change_what_a_trusted_hook_runs(self, box, test):
        box.cli("trust", "--yes")
        write_tests(box, test)
        done = box.cli("test")
        assert (done.code, box.ran()) == (2, [])
        assert "hook-tests.toml:1: " in done.err
        assert "not trusted" in done.err

    def test_nor_what_a_personal_hook_runs(self, box):
        box.write(CLAUDE, {})
        box.write(CLAUDE_USER, hooks("PreToolUse", "bash -c true"))
        write_tests(box, f'{PASSES}\nenv = {{ BASH_ENV = "src/guard.sh" }}')
        assert (box.cli("test", "--personal").code, box.ran()) == (2, [])

    def test_trust_shows_and_covers_the_variables_as_they_are(self, box):
        write_tests(box, f'{BLOCKED}\nenv = {{ STAGE = "live" }}')
        assert '+ env {"STAGE": "live"}' in box.cli("trust", "--yes").out
        assert box.cli("test").code == 0
        assert "nothing new" in box.cli("trust").out
        write_tests(box, f'{BLOCKED}\nenv = {{ STAGE = "other" }}')
        assert box.cli("test").code == 2
