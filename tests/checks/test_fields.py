import os

import pytest

from hook_lsp.checks import check
from hook_lsp.checks.fixing import apply_file_change
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.hosts import HOSTS
from tests.support import ABACUS, ABACUS_USER, CLAUDE, CLAUDE_USER, command, hooks, together

HTTP = {"type": "http", "url": "http://localhost:8080/a", "headers": {"A": "$ONE ${TWO}"}}


@pytest.mark.parametrize(
    ("timeout", "seconds"),
    [(1000, 1), (2500, 2.5), (60000, 60), (180000, 180), (900, None), (1800, None), (7200, None)],
)
def test_timeouts(alarms, after_fix, timeout, seconds):
    config = hooks("Stop", command("true", timeout=timeout))
    assert (after_fix(config, "timeout-unit")["hooks"][0]["timeout"] if alarms(config) else None) == seconds


@pytest.mark.parametrize(
    ("name", "event", "fields", "idle"),
    [
        (CLAUDE, "Stop", {"once": True}, True),
        (CLAUDE, "Stop", {"once": False}, False),
        (ABACUS, "Stop", {"once": True}, False),
        (CLAUDE, "Stop", {"onFailure": "block"}, True),
        (CLAUDE, "PreToolUse", {"onFailure": "block"}, False),
        (CLAUDE, "PreToolUse", {"onFailure": "block", "async": True}, True),
        (CLAUDE, "SessionStart", {"onFailure": "continue"}, False),
    ],
)
def test_fields_that_do_nothing(alarms, name, event, fields, idle):
    assert alarms(hooks(event, command("true", **fields)), name) == (["ineffective-field"] if idle else [])


def test_header_variables_need_both_lists(alarms, after_fix):
    config = hooks("Stop", {**HTTP, "allowedEnvVars": ["ONE"]})
    assert after_fix(config, "header-variable")["hooks"][0]["allowedEnvVars"] == ["ONE", "TWO"]
    both = {**HTTP, "allowedEnvVars": ["ONE", "TWO"]}
    assert alarms(hooks("Stop", both, httpHookAllowedEnvVars=["ONE"])) == ["header-variable"]


@pytest.mark.parametrize(("allowed", "codes"), [("http://localhost:*", []), ("https://*", ["blocked-url"])])
def test_another_layer_may_rule_a_url_out(box, alarms, allowed, codes):
    box.write(CLAUDE_USER, {"allowedHttpHookUrls": [allowed]})
    assert alarms(hooks("Stop", {**HTTP, "headers": {}})) == codes


@pytest.mark.parametrize(
    ("name", "other", "switch"),
    [
        (CLAUDE, "project/.claude/settings.local.json", "disableAllHooks"),
        (CLAUDE, "managed/managed-settings.json", "allowManagedHooksOnly"),
        (ABACUS, ABACUS_USER, "disableAllHooks"),
    ],
)
def test_hooks_that_another_layer_switches_off(box, name, other, switch):
    path = box.write(other, {switch: True})
    [finding] = box.findings(name, hooks("Stop", "true"))
    assert (finding["code"], finding["severity"], str(path) in finding["message"]) == (
        "hooks-disabled",
        "warning",
        True,
    )


def test_a_switch_beside_its_hooks_is_no_alarm(alarms):
    assert alarms(hooks("Stop", "true", disableAllHooks=True)) == []


def test_duplicates_in_a_file_and_across_layers(box):
    config = hooks("Stop", "true")
    assert [each["code"] for each in box.findings(CLAUDE, together(config, config))] == ["duplicate-hook"]
    user = box.write(CLAUDE_USER, config)
    [finding] = box.findings(CLAUDE, config)
    assert finding["related"][0]["path"] == str(user)


@pytest.mark.parametrize(
    "name",
    [".claude/hooks.json", ".claude/hooks/hooks.json", ".claude/config.json", ".abacusai/settings.json"],
)
def test_a_file_that_no_host_reads(box, name):
    box.write(f"project/{name}", hooks("Stop", "true"))
    [finding] = box.cli("check", "--format", "json").json["findings"]
    assert (finding["path"], finding["code"], finding["disables"]) == (name, "unread-file", "file")


@pytest.mark.parametrize(
    ("name", "content"),
    [(".claude/settings.example.json", hooks("Stop", "true")), (".claude/config.json", {"theme": "dark"})],
)
def test_other_files_in_a_config_folder_are_left_alone(box, name, content):
    box.write(f"project/{name}", content)
    assert box.cli("check", "--format", "json").json["findings"] == []


def test_a_fifo_or_a_loop_in_place_of_a_script_hangs_nothing(box, alarms):
    os.mkfifo(box.project / "fifo.sh")
    (box.project / "loop.sh").symlink_to("loop.sh")
    assert alarms(hooks("Stop", "sh fifo.sh", "sh loop.sh")) == ["missing-script"]


@pytest.mark.parametrize("suffix", ["sh", "py"])
@pytest.mark.parametrize("event", HOSTS["abacus"].events)
def test_a_script_made_from_the_template_is_sound_and_runs(box, event, suffix):
    path = box.write(ABACUS, hooks(event, f"hooks/new.{suffix}"))
    [finding] = check(load(identify(path, text := path.read_text()), text)).findings
    apply_file_change(finding.fixes[0].file)
    assert box.findings(ABACUS) == []
    verdict = box.verdict(event, {})
    assert (verdict["runs"][0]["status"], verdict["warnings"]) == ("completed", [])
