import pytest

from tests.support import ABACUS, CLAUDE, command, hooks

HIPMMCODE = "project/.hipmmcode/settings.json"


@pytest.mark.parametrize(
    ("matcher", "meant"),
    [
        ("bash", "Bash"),
        ("BASH", "Bash"),
        ("Bsah", "Bash"),
        ("Wrte", "Write"),
        ("web_fetch", "WebFetch"),
        ("Edit|write", "Edit|Write"),
        ("edit|write", "Edit|Write"),
        ("^bash$", "^Bash$"),
        ("^(Edit|write)$", "^(Edit|Write)$"),
        ("bash|mcp__a__.*", "Bash|mcp__a__.*"),
        ("Edit Write", "Edit|Write"),
        ("Edit or Write", "Edit|Write"),
        ("Edit;Write", "Edit|Write"),
        ("Edit | mcp__a__.*", "Edit|mcp__a__.*"),
        ("/Edit|Write/", "Edit|Write"),
        ("'Bash'", "Bash"),
        ("Shell", "Bash"),
        ("BashTool", "Bash"),
        ("FileEdit", "Edit"),
        ("MultiEdit", "Edit"),
        ("all", "*"),
        ("mcp__notes", "mcp__notes__.*"),
        ("mcp__my-db__", "mcp__my-db__.*"),
        ("mcp__", "mcp__.*"),
        ("^mcp__notes$", "mcp__notes__.*"),
        ("Edit, mcp__notes", "^Edit$|mcp__notes__.*"),
    ],
)
def test_a_dead_matcher_and_what_was_meant(alarms, after_fix, matcher, meant):
    config = hooks("PreToolUse", "true", matcher=matcher)
    assert alarms(config) == ["dead-matcher"]
    assert after_fix(config, "dead-matcher")["matcher"] == meant


@pytest.mark.parametrize(
    ("event", "matcher", "code"),
    [
        ("PreToolUse", "git commit", "dead-matcher"),
        ("PreToolUse", "rm", "dead-matcher"),
        ("PreToolUse", "startup", "dead-matcher"),
        ("PreToolUse", "|", "dead-matcher"),
        ("PreToolUse", r"\.py$", "dead-matcher"),
        ("PreToolUse", "src/.*", "dead-matcher"),
        ("PreToolUse", "Skill.*deploy", "dead-matcher"),
        ("PreToolUse", r"Write.*\.md|Edit.*\.md", "dead-matcher"),
        ("PreToolUse", "Read|Bash(git *)", "rule-in-matcher"),
        ("PreToolUse", "Agent(Explore)", "rule-in-matcher"),
        ("PreToolUse", "*.ts", "invalid-regex"),
        ("PreToolUse", "(?i)bash", "invalid-regex"),
        ("PreToolUse", r"^(\w+_?)+$", "slow-regex"),
        ("SessionStart", "init", "dead-matcher"),
        ("SessionStart", "startup|resum", "dead-matcher"),
        ("SessionStart", "^start$", "dead-matcher"),
        ("PreCompact", "automatic", "dead-matcher"),
        ("Notification", "idle", "dead-matcher"),
        ("Notification", "Bash", "dead-matcher"),
        ("Stop", "Bash", "ignored-matcher"),
        ("UserPromptSubmit", "/deploy", "ignored-matcher"),
    ],
)
def test_other_mistakes(alarms, event, matcher, code):
    assert alarms(hooks(event, "true", matcher=matcher)) == [code]


@pytest.mark.parametrize(
    ("event", "matcher"),
    [
        *(
            ("PreToolUse", each)
            for each in (
                "Edit|MultiEdit|Write",
                "Write|str_replace_editor",
                "Bash|",
                "Bash*",
                "Bash(.*)",
                "Task(Create|Update)",
                "Notebook.*",
                "TaskDelete",
                "a_tool_of_tomorrow",
                "mcp__notes__add",
                "mcp__notes__*",
                "^mcp__notes",
                "mcp__notes|Edit.*",
                "mcp__.*__(write|edit).*",
                ".*delete.*",
                "^(?!Bash$)",
                r"mcp__my\-db__.*",
                "(?:Edit|Write)+",
            )
        ),
        ("SessionStart", "startup|resume"),
        ("SessionStart", "^(?!compact)"),
        ("Notification", "a_type_of_tomorrow"),
        ("SubagentStop", "explore"),
        ("FileChanged", ".envrc|.env"),
        ("Stop", ".*"),
    ],
)
def test_sound_matchers(alarms, event, matcher):
    assert alarms(hooks(event, "true", matcher=matcher)) == []


@pytest.mark.parametrize(
    ("name", "event", "matcher", "codes"),
    [
        (ABACUS, "PreToolUse", "Agent", []),
        (ABACUS, "PreToolUse", "Task", []),
        (ABACUS, "PreToolUse", "Bash|WebFetch", ["unhooked-tool"]),
        (ABACUS, "PreToolUse", "Edit|Write|NotebookEdit", []),
        (ABACUS, "SubagentStop", "reviewer", ["unhooked-tool"]),
        (HIPMMCODE, "PreToolUse", "Edit|Write", []),
        (HIPMMCODE, "PreToolUse", "Grep", []),
        (HIPMMCODE, "PreToolUse", "^Edit$", ["dead-matcher"]),
        (HIPMMCODE, "PreToolUse", "Bash, FileEdit", ["dead-matcher"]),
        (CLAUDE, "PreToolUse", "Bash, Edit", []),
    ],
)
def test_each_host_is_judged_by_its_own_rules(alarms, name, event, matcher, codes):
    assert alarms(hooks(event, "true", matcher=matcher), name) == codes


def test_only_the_dead_name_is_marked(box):
    [finding] = box.findings(CLAUDE, hooks("PreToolUse", "true", matcher="Edit|write"))
    assert (finding["endColumn"] - finding["column"], finding["disables"]) == (len("write"), None)


def test_rules_move_from_the_matcher_to_if(after_fix):
    group = after_fix(
        hooks("PostToolUse", "true", matcher="Write(*.rs)|Edit(*.rs)|MultiEdit(*.rs)"), "rule-in-matcher"
    )
    assert group == {
        "matcher": "Write|Edit",
        "hooks": [command("true", if_="Write(*.rs)"), command("true", if_="Edit(*.rs)")],
    }


@pytest.mark.parametrize(
    ("rule", "code", "meant"),
    [
        ("bash(git *)", "dead-if", ["Bash(git *)"]),
        (" Bash(git *)", "invalid-if", ["Bash(git *)"]),
        ("Bash (git *)", "invalid-if", ["Bash(git *)"]),
        ("Bash(git *", "invalid-if", ["Bash(git *)"]),
        ("git push", "invalid-if", ["Bash(git push *)"]),
        ("Bash(git *) || Bash(npm *)", "invalid-if", ["Bash(git *)", "Bash(npm *)"]),
        ("Edit(*.ts), Write(*.ts)", "invalid-if", ["Edit(*.ts)", "Write(*.ts)"]),
        ("Bash|Write", "invalid-if", ["Bash", "Write"]),
        ("Bash(git *|npm *)", "dead-if", ["Bash(git *)", "Bash(npm *)"]),
        ("Bash(git .*)", "dead-if", ["Bash(git *)"]),
        ("Bash(rm)", "dead-if", ["Bash(rm *)"]),
        ("Write(*.{ts,js})", "dead-if", ["Write(*.ts)", "Write(*.js)"]),
        ("Write(*.ts|*.js)", "dead-if", ["Write(*.ts)", "Write(*.js)"]),
        (r"Write(.*\.ts)", "dead-if", ["Write(*.ts)"]),
        ("Write(/etc/**)", "dead-if", ["Write(//etc/**)"]),
        ("Write($CLAUDE_PROJECT_DIR/src/**)", "dead-if", ["Write(/src/**)"]),
        ("WebFetch(domain:example.com)", "dead-if", ["WebFetch"]),
        ("Agent(Explore)", "dead-if", ["Agent"]),
    ],
)
def test_a_faulty_if_and_what_was_meant(alarms, after_fix, rule, code, meant):
    config = hooks("PreToolUse", command("true", if_=rule))
    assert alarms(config) == [code]
    assert [each["if"] for each in after_fix(config, code)["hooks"]] == meant


@pytest.mark.parametrize(
    ("matcher", "rules", "codes"),
    [
        (None, ["*"], ["invalid-if"]),
        (None, ["!Bash(git *)"], ["invalid-if"]),
        (None, ["tool_input.command contains 'git'"], ["invalid-if"]),
        (None, ["mcp__notes"], ["dead-if"]),
        (None, ["Bash(curl * | sh)"], ["dead-if"]),
        ("bash", ["Bash(git *)"], ["dead-matcher"]),
        ("Edit", ["Write(*.ts)"], ["dead-if"]),
        ("Bash|Read", ["Bash(git *)"], ["partial-if"]),
        ("Edit|Write", ["Edit(*.ts)", None], ["partial-if"]),
        ("Edit|Write", ["Edit(*.ts)", "Write(*.ts)"], []),
        ("Edit|Write|NotebookEdit", ["Edit(*.ts)", "Write(*.ts)"], []),
        ("Edit|MultiEdit", ["Edit(*.ts)"], []),
        ("Bash|Read", ["Bash(git *)", None], []),
        (".*", ["Edit(*.ts)"], []),
        ("Agent", ["Task"], []),
        ("mcp__notes__.*", ["mcp__notes__add"], []),
        (None, ["Bash(rm .*)", "Bash(git:*)", "Bash(npm test)", "Bash(grep 'a|b' *)", "Read(.env*)"], []),
        (None, ["Write(/src/**)", "Write(//etc/**)", "Write(~/notes/**)", "Write(*.[tj]s)", "Grep(a|b)"], []),
    ],
)
def test_an_if_beside_its_matcher(alarms, matcher, rules, codes):
    handlers = [command("true", **({"if": rule} if rule else {})) for rule in rules]
    assert alarms(hooks("PreToolUse", *handlers, matcher=matcher)) == codes


def test_the_tool_that_an_if_leaves_out_gets_a_handler(after_fix):
    group = after_fix(
        hooks("PostToolUse", command("true", if_="Edit(*.ts)"), matcher="Edit|Write"), "partial-if"
    )
    assert [each["if"] for each in group["hooks"]] == ["Edit(*.ts)", "Write(*.ts)"]


@pytest.mark.parametrize(
    ("event", "matcher", "meant"),
    [
        ("PreToolUse", '["Edit", "Write"]', "Edit|Write"),
        ("PreToolUse", r"\ABash\z", "^Bash$"),
        ("PreToolUse", "mcp__*__write*", "mcp__.*__write.*"),
        ("SubagentStop", "general_purpose", "general-purpose"),
    ],
)
def test_a_matcher_in_another_notation_is_fixed(after_fix, event, matcher, meant):
    assert after_fix(hooks(event, "true", matcher=matcher), "dead-matcher")["matcher"] == meant


@pytest.mark.parametrize(
    ("event", "matcher"),
    [
        ("PreToolUse", ".env"),
        ("PreToolUse", "Edit|Write:*.ts"),
        ("PreToolUse", "Bash[git]"),
        ("SubagentStop", "Task"),
    ],
)
def test_a_matcher_that_is_aimed_at_something_else(alarms, event, matcher):
    assert alarms(hooks(event, "true", matcher=matcher)) == ["dead-matcher"]


def test_a_subagent_of_ones_own_may_have_any_name(box, alarms):
    box.write("project/.claude/agents/Task.md", "---\nname: Task\n---\n")
    assert alarms(hooks("SubagentStart", "true", matcher="Task|reviewer")) == []


@pytest.mark.parametrize(
    ("rule", "meant"),
    [
        ('Bash("touch *")', ["Bash(touch *)"]),
        ("Bash(touch *))", ["Bash(touch *)"]),
        ("Bash(command:touch *)", ["Bash(touch *)"]),
        ("Bash(touch:* b)", ["Bash(touch * b)"]),
        ("Bash(touch {a,b} *)", ["Bash(touch a *)", "Bash(touch b *)"]),
        ("Write(.ts)", ["Write(*.ts)"]),
        ("Write(file_path:*.ts)", ["Write(*.ts)"]),
        (r"Write(src\*.ts)", ["Write(src/*.ts)"]),
    ],
)
def test_a_pattern_in_another_notation_is_fixed(after_fix, rule, meant):
    group = after_fix(hooks("PreToolUse", command("true", if_=rule)), "dead-if")
    assert [each["if"] for each in group["hooks"]] == meant


@pytest.mark.parametrize(("rule", "codes"), [("Write(!*.md)", ["dead-if"]), ("Bash(git add .*)", [])])
def test_a_pattern_is_no_more_than_a_glob(alarms, rule, codes):
    assert alarms(hooks("PreToolUse", command("true", if_=rule))) == codes
