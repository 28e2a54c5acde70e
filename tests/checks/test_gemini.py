"""What differs in a Gemini CLI file."""

import pytest

from hook_lsp.checks import check
from hook_lsp.checks.codes.model import one_hook
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify

GEMINI = "project/.gemini/settings.json"
SCRIPT = {"text": "#!/bin/sh\nexit 0\n", "executable": True}


@pytest.fixture
def found(box):
    def found(config, name=GEMINI):
        path = box.write(name, config)
        return check(load(identify(path, text := path.read_text()), text)).findings

    return found


@pytest.mark.parametrize(
    ("event", "matcher", "meant"),
    [
        ("BeforeTool", "Bash", "run_shell_command"),
        ("BeforeTool", "Edit|Write", "replace|write_file"),
        ("BeforeTool", "Edit|write_file", "replace|write_file"),
        ("BeforeTool", "mcp__git__push", "mcp_git_push"),
        ("BeforeTool", "^mcp__git__push$", "^mcp_git_push$"),
        ("BeforeTool", "mcp__.*__push", "mcp_.*_push"),
        ("BeforeTool", "run*command", "run.*command"),
        ("BeforeTool", "/replace/", "replace"),
        ("BeforeTool", "write_file,replace", "write_file|replace"),
        ("SessionStart", ".*", "*"),
        ("SessionStart", "^startup$", "startup"),
        ("SessionStart", "startup|resume", "startup"),
    ],
)
def test_a_dead_matcher_is_respelt(after_fix, event, matcher, meant):
    assert after_fix(one_hook(event, "true", matcher), "dead-matcher", GEMINI)["matcher"] == meant


@pytest.mark.parametrize(
    "matcher", [" replace ", "shell", "mcp_.*", "mcp_git", "mcp_git_push", "Bash|run_shell_command"]
)
def test_a_sound_matcher_gets_nothing(found, matcher):
    assert found(one_hook("BeforeTool", "true", matcher)) == []


@pytest.mark.parametrize("matcher", ["run_shell_command(git *)", "Bash(git:*)", "git push"])
def test_no_condition_is_advised(found, matcher):
    (finding,) = found(one_hook("BeforeTool", "true", matcher))
    assert "in the hook" in finding.message
    assert '"if"' not in finding.message


def test_an_event_of_another_host_is_translated(found):
    (finding,) = found(one_hook("UserPromptSubmit", "true"))
    assert finding.fixes[0].title == 'Rename to "BeforeAgent"'


@pytest.mark.parametrize(("timeout", "meant"), [(30, 30000), (600, 600000), ("5s", 5000), (0, None)])
def test_a_timeout_in_seconds(after_fix, timeout, meant):
    group = after_fix(one_hook("BeforeTool", "true", timeout=timeout), "timeout-unit", GEMINI)
    assert group["hooks"][0].get("timeout") == meant


@pytest.mark.parametrize("timeout", [500, 5000, "5000", 60000])
def test_a_timeout_in_milliseconds(found, timeout):
    assert found(one_hook("BeforeTool", "true", timeout=timeout)) == []


def test_ignored_fields_say_what_they_cost(found, after_fix):
    assert "on every call" in found(one_hook("BeforeTool", "true", if_="Bash(git *)"))[0].message
    group = after_fix(one_hook("BeforeTool", "true", args=["a b"]), "unknown-field", GEMINI)
    assert group["hooks"] == [{"type": "command", "command": "true 'a b'"}]


def test_a_missing_script_locks_the_tool(found):
    (finding,) = found(one_hook("BeforeTool", "$GEMINI_PROJECT_DIR/guard.sh"))
    assert "every call that it sees is blocked" in finding.message


@pytest.mark.parametrize(
    ("command", "codes"),
    [
        ("$GEMINI_PROJECT_DIR/ok.sh", []),
        ('"${GEMINI_PROJECT_DIR}"/ok.sh', []),
        ('test -n "$(cat $GEMINI_PROJECT_DIR/ok.sh)"', []),
        ('x=${x:-1}; test -n "$x"', []),
        ('"$GEMINI_PROJECT_DIR"/ok.sh', ["quoted-variable"]),
        ("'$GEMINI_PROJECT_DIR/ok.sh'", ["quoted-variable"]),
        ("${GEMINI_PROJECT_DIR}/ok.sh", ["unquoted-variable"]),
        ('x=$(cat); test -n "${x:-1}"', ["early-expansion"]),
        ('"${GEMINI_PROJECT_DIR}"${/}ok.sh', ["unset-variable"]),
    ],
)
def test_variables_in_a_path_with_a_space(box, found, command, codes):
    box.write("my project/ok.sh", SCRIPT)
    findings = found(one_hook("BeforeTool", command), "my project/.gemini/settings.json")
    assert [(each.code, each.severity != "information") for each in findings] == [(c, True) for c in codes]


@pytest.mark.parametrize("variable", ["$CLAUDE_PLUGIN_ROOT", "$extensionPath"])
def test_an_extension_names_its_folder_in_braces(box, after_fix, alarms, variable):
    box.write("extension/gemini-extension.json", {"name": "guard", "version": "1.0.0"})
    box.write("extension/ok.sh", SCRIPT)
    config, name = one_hook("BeforeTool", f'"{variable}"/ok.sh'), "extension/hooks/hooks.json"
    assert alarms(config, name) == ["unset-variable"]
    assert after_fix(config, "unset-variable", name)["hooks"][0]["command"] == '"${extensionPath}"/ok.sh'


def test_a_renamed_variable_gets_braces(box, after_fix):
    box.write("project/ok.sh", SCRIPT)
    group = after_fix(one_hook("BeforeTool", '"$GEMINI_PROJECT_ROOT"/ok.sh'), "unset-variable", GEMINI)
    assert group["hooks"][0]["command"] == '"${GEMINI_PROJECT_DIR}"/ok.sh'


@pytest.mark.parametrize(
    ("setting", "code", "cost"),
    [
        ({"hooksConfig": {"disabled": ["guard"]}}, "hooks-disabled", "hook"),
        ({"hooksConfig": {"enabled": False}}, "hooks-disabled", "file"),
        ({"disableAllHooks": True}, "ineffective-field", None),
    ],
)
def test_switches(found, setting, code, cost):
    findings = found(one_hook("BeforeTool", "true", name="guard") | setting)
    assert [(each.code, each.disables) for each in findings] == [(code, cost)]
