"""`import` between Gemini CLI and the hosts of Claude Code's format."""

import json

import pytest

from tests.support import ABACUS, CLAUDE, command, hooks, script, together

GEMINI = "project/.gemini/settings.json"
FILES = {
    "claude": CLAUDE,
    "abacus": ABACUS,
    "hipmmcode": "project/.hipmmcode/settings.json",
    "gemini": GEMINI,
}


def bring(box, source, target, content=None):
    if content is not None:
        box.write(FILES[source], content)
    return box.cli("import", "--from", source, "--to", target)


def imported(box, source, target, content):
    """The target's hooks, once a second import and one back have added nothing."""
    assert bring(box, source, target, content).code == 0
    assert "Added 0 hooks" in bring(box, source, target).out
    assert "Added 0 hooks" in bring(box, target, source).out
    return json.loads((box.root / FILES[target]).read_text())["hooks"]


@pytest.mark.parametrize(
    ("source", "event", "matcher", "target", "new_event", "matchers"),
    [
        ("claude", "PreToolUse", "Bash", "gemini", "BeforeTool", ["^run_shell_command$"]),
        ("abacus", "PostToolUse", "Edit|Write", "gemini", "AfterTool", ["^(replace|write_file)$"]),
        ("hipmmcode", "PreToolUse", "File", "gemini", "BeforeTool", ["^(replace|write_file)$"]),
        ("claude", "PreToolUse", "mcp__git__add_all", "gemini", "BeforeTool", ["^mcp_git_add_all$"]),
        ("claude", "PreToolUse", "mcp__(a|b)__.*", "gemini", "BeforeTool", ["mcp_(a|b)_.*"]),
        ("claude", "PreToolUse", "^Ba.h", "gemini", "BeforeTool", ["^Ba.h|^run_shell_command$"]),
        ("claude", "SessionStart", "startup|resume", "gemini", "SessionStart", ["startup", "resume"]),
        ("claude", "SessionStart", "^c", "gemini", "SessionStart", ["clear"]),
        ("claude", "SessionStart", ".*", "gemini", "SessionStart", [""]),
        ("claude", "Notification", "permission_prompt", "gemini", "Notification", [""]),
        ("gemini", "Notification", None, "claude", "Notification", ["permission_prompt"]),
        ("gemini", "BeforeTool", " write_file|replace", "claude", "PreToolUse", ["Write|Edit"]),
        ("gemini", "BeforeTool", "^run_shell_command$", "hipmmcode", "PreToolUse", ["^Bash$"]),
        ("gemini", "BeforeTool", "mcp_git_.*", "abacus", "PreToolUse", ["mcp__git__.*"]),
        ("gemini", "BeforeTool", "^mcp_a_b_c$", "claude", "PreToolUse", ["^mcp__a(?:_|__)b(?:_|__)c$"]),
        ("gemini", "AfterAgent", None, "claude", "Stop", [None]),
    ],
)
def test_events_and_matchers(box, source, event, matcher, target, new_event, matchers):
    new = imported(box, source, target, hooks(event, "true", matcher=matcher))
    assert [group.get("matcher") for group in new[new_event]] == matchers


@pytest.mark.parametrize(
    ("source", "handler", "translated"),
    [
        ("claude", command("true"), command("true", timeout=600000)),
        (
            "claude",
            command('ls "$CLAUDE_PROJECT_DIR" ${CLAUDE_PROJECT_DIR:-.}', timeout=1.5, statusMessage="Look"),
            command('ls "${CLAUDE_PROJECT_DIR}" ${CLAUDE_PROJECT_DIR}', timeout=1500, name="Look"),
        ),
        ("gemini", command("true", timeout="5000", name="a"), command("true", timeout=5, statusMessage="a")),
        ("gemini", command("true", args=["a"], if_="Edit"), command("true")),
        ("gemini", command("ls $GEMINI_PROJECT_DIR/a"), command('ls "$CLAUDE_PROJECT_DIR"/a')),
        ("gemini", command("env", env={"A": "b c"}), command("export A='b c'; env")),
    ],
)
def test_handlers(box, source, handler, translated):
    events, target = {"claude": "Stop", "gemini": "AfterAgent"}, "gemini" if source == "claude" else "claude"
    new = imported(box, source, target, hooks(events[source], handler))
    assert new == hooks(events[target], translated)["hooks"]


def test_arguments_reach_the_program_as_they_were(box):
    arguments = ["%s|", "a b", "$HOME", "it's", "", "$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}/x; y"]
    imported(box, "claude", "gemini", hooks("Stop", command("printf", args=arguments)))
    [run] = box.verdict("AfterAgent", {}, "--host", "gemini")["runs"]
    assert run["stdout"] == f"a b|$HOME|it's||$CLAUDE_PROJECT_DIR|{box.project}/x; y|"


@pytest.mark.parametrize(
    ("source", "content", "reason"),
    [
        ("claude", hooks("PreToolUse", command("true", if_="Bash(git *)")), 'has no "if"'),
        ("claude", hooks("Stop", command("true", async_=True)), "no hooks in the background"),
        ("claude", hooks("Stop", command("dir", shell="powershell")), "bash would run it"),
        ("claude", hooks("PostToolUseFailure", "true"), "would run it too often"),
        ("claude", hooks("PreToolUse", "true", matcher="NotebookEdit"), "no BeforeTool for NotebookEdit"),
        ("claude", hooks("Notification", "true", matcher="idle_prompt"), "cannot select Notification"),
        ("gemini", hooks("BeforeModel", "true"), "never fires BeforeModel"),
        ("gemini", hooks("SessionStart", "true", matcher="startup|resume"), "so it never ran"),
        ("gemini", hooks("AfterAgent", "true", hooksConfig={"disabled": ["true"]}), "It is switched off."),
    ],
)
def test_what_would_run_otherwise_is_left_behind(box, source, content, reason):
    done = bring(box, source, "gemini" if source == "claude" else "claude", content)
    assert reason in done.out
    assert "0 already there, 1 left behind" in done.out


@pytest.mark.parametrize(
    ("source", "event", "fields", "text", "note"),
    [
        ("claude", "PreToolUse", {"onFailure": "block"}, "", "the action goes ahead"),
        ("claude", "PreToolUse", {}, "grep Bash", 'mentions Bash. In Gemini CLI, tool_name is "run_shell_'),
        ("claude", "PreToolUse", {}, "echo permissionDecision", "prints permissionDecision, which Gemini"),
        ("claude", "PreToolUse", {}, "exit 2", "may print no reason"),
        ("claude", "PreToolUse", {}, "echo no; exit 3", "3, which blocks in Gemini CLI and not in Claude"),
        ("gemini", "BeforeTool", {}, "echo no; exit 3", "3, which blocks in Gemini CLI and not in Claude"),
        ("claude", "Stop", {}, "jq .last_assistant_message", "It sends prompt_response."),
        ("claude", "SessionStart", {}, "", "plain stdout"),
        ("claude", "PreCompact", {}, "", "before every model request"),
        ("gemini", "AfterTool", {}, "", "PostToolUseFailure fires then"),
        ("gemini", "BeforeTool", {}, """echo '{"decision": "deny"}'""", "blocks nothing in Claude Code"),
    ],
)
def test_what_will_differ_is_said(box, source, event, fields, text, note):
    box.write("project/a.sh", script(f"#!/bin/sh\n{text}\n"))
    content = hooks(event, command('"${CLAUDE_PROJECT_DIR}"/a.sh', **fields))
    done = bring(box, source, "gemini" if source == "claude" else "claude", content)
    assert note in done.out.partition("Carried over with a warning")[2]


def test_sequential_is_dropped_with_a_warning(box):
    content = hooks("AfterAgent", "true")
    content["hooks"]["AfterAgent"][0]["sequential"] = True
    assert "all at once" in bring(box, "gemini", "claude", content).out
    assert json.loads((box.root / CLAUDE).read_text()) == hooks("Stop", "true")


def test_other_settings_and_comments_stay(box):
    own = '{\n  // mine\n  "ui": {"theme": "x"} /* too */\n}\n'
    path = box.write(GEMINI, own)
    done = bring(box, "claude", "gemini", together(hooks("Stop", "true"), hooks("PreToolUse", "true")))
    assert "Added 2 hooks" in done.out, done.err
    assert all(part in path.read_text() for part in ("// mine\n", '"ui": {"theme": "x"}', "/* too */"))
