"""Where Abacus.AI and hipmmcode are not Claude Code."""

import pytest

from tests.support import ABACUS, ABACUS_USER, BASH, CLAUDE, CLAUDE_USER, command, hooks, prints

FILES = {
    "abacus": (ABACUS_USER, ABACUS),
    "claude": (CLAUDE_USER, CLAUDE),
    "hipmmcode": ("home/.hipmmcode/config.json", "project/.hipmmcode/settings.json"),
}


def with_copy(box, host, guard, copy):
    for name, handler in zip(FILES[host], (guard, copy), strict=True):
        box.write(name, hooks("PreToolUse", handler))
    return box.verdict("PreToolUse", BASH, "--host", host)


@pytest.mark.parametrize("host", ["abacus", "hipmmcode"])
@pytest.mark.parametrize(
    "change", [{}, {"async": True}, {"once": True}, {"timeout": 0.001}, {"onFailure": "continue"}], ids=str
)
def test_only_identical_handlers_run_as_one(box, host, change):
    guard = command("exit 1", onFailure="block")
    verdict = with_copy(box, host, guard, guard | change)
    assert (verdict["decision"], len(verdict["runs"])) == ("block", 2 if change else 1)


def test_on_claude_code_an_async_copy_replaces_a_guard_with_a_warning(box):
    verdict = with_copy(box, "claude", command("exit 2"), command("exit 2", async_=True))
    assert (verdict["decision"], "may not block" in verdict["warnings"][0]) == ("none", True)


@pytest.mark.parametrize("text", ["{branch} main", "{a} {b}", '{"a": 1} {"b": 2}', '{"decision":'])
def test_on_abacus_what_is_not_one_object_is_plain_text(box, text):
    box.write(ABACUS, hooks("UserPromptSubmit", f"echo '{text}'"))
    verdict = box.verdict("UserPromptSubmit", {"prompt": "a"}, "--host", "abacus")
    assert (verdict["context"], verdict["runs"][0]["status"]) == ([text], "completed")


@pytest.mark.parametrize(
    ("folder", "line", "codes"),
    [
        ("project/plugin", 'sh "$HIPMMCODE_PLUGIN_ROOT/a.sh"', []),
        ("project/plugin", 'sh "${HIPMMCODE_PLUGIN_ROOT}/gone.sh"', ["missing-script"]),
        ("home/.hipmmcode/plugins/a", 'sh "$CLAUDE_PLUGIN_ROOT/a.sh"', []),
    ],
)
def test_a_plugin_of_hipmmcode_is_checked_as_one(box, folder, line, codes):
    box.write(f"{folder}/a.sh", 'date >> "$HIPMMCODE_PLUGIN_DATA/log"\n')
    found = box.findings(f"{folder}/hooks/hooks.json", hooks("PostToolUse", line, matcher="FileEdit"))
    assert [each["code"] for each in found] == codes


def test_hipmmcode_is_not_said_to_skip_a_file(box):
    [finding] = box.findings("project/.hipmmcode/settings.local.json", hooks("Stop", "date >> ~/log"))
    assert (finding["severity"], "undocumented" in finding["message"]) == ("information", True)


@pytest.mark.parametrize("event", ["PreCompact", "TaskCreated", "TaskCompleted"])
@pytest.mark.parametrize("is_named", [False, True])
def test_on_claude_code_naming_an_event_without_fields_loses_a_block(box, event, is_named):
    named = {"hookSpecificOutput": {"hookEventName": event}} if is_named else {}
    box.write(CLAUDE, hooks(event, prints({"decision": "block", "reason": "No."} | named)))
    assert box.verdict(event, {}, "--host", "claude")["decision"] == ("none" if is_named else "block")
    assert bool(box.findings(CLAUDE)) == is_named
