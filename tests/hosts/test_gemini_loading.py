"""Which of Gemini CLI's files count, and what a bad one costs."""

import codecs
import json

import pytest

from tests.support import command, eventually, hooks, together

SETTINGS, USER = "project/.gemini/settings.json", "home/.gemini/settings.json"
EXTENSION = "home/.gemini/extensions/guard"
CALL = {"tool_name": "run_shell_command", "tool_input": {"command": "touch x"}}
GUARD = hooks("BeforeTool", "echo no >&2; exit 2")


def logs(word, **more):
    return hooks("BeforeTool", f"echo {word} >> ran", **more)


def fire(box):
    return box.verdict("BeforeTool", CALL, "--host", "gemini")


def install(box, folder=EXTENSION, config=GUARD):
    box.write(f"{folder}/gemini-extension.json", {"name": "guard", "version": "1.0.0"})
    return box.write(f"{folder}/hooks/hooks.json", config)


def test_the_layers_add_up_from_the_system_defaults_to_the_extensions(box):
    names = ["managed/system-defaults.json", USER, SETTINGS, "managed/settings.json"]
    for number, name in enumerate(names):
        config = logs(number)
        config["hooks"]["BeforeTool"][0]["sequential"] = True
        box.write(name, config)
    install(box, config=logs(4))
    fire(box)
    assert box.ran() == ["0", "1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("overrides", "decision"),
    [
        ([], "block"),
        (["!<project>/"], "none"),
        (["!/*"], "none"),
        (["!/*", "<project>/*"], "block"),
        (["!<project>/below/*"], "block"),
    ],
)
def test_an_extension_runs_where_it_is_enabled(box, overrides, decision):
    install(box)
    box.write("home/.gemini/extensions/extension-enablement.json", {"guard": {"overrides": overrides}})
    assert fire(box)["decision"] == decision


def test_a_linked_extension_runs_from_its_source(box):
    install(box, "source", hooks("BeforeTool", "echo ${extensionPath} >> ran"))
    link = {"type": "link", "source": str(box.root / "source")}
    box.write(f"{EXTENSION}/.gemini-extension-install.json", link)
    fire(box)
    assert box.ran() == [str(box.root / "source")]


def test_an_extension_inside_the_project_is_not_loaded(box):
    install(box, "project/.gemini/extensions/guard")
    assert fire(box)["runs"] == []


async def test_an_extension_installed_during_a_conversation_counts(box, editor):
    talk = await editor.conversation("gemini")
    assert (await talk.dispatch("BeforeTool", CALL))["decision"] == "none"
    install(box)
    assert (await talk.dispatch("BeforeTool", CALL))["decision"] == "block"


def test_a_comment_is_fine_in_settings_and_loses_an_extension(box):
    text = "// why\n" + json.dumps(GUARD)
    assert box.findings(SETTINGS, text) == []
    install(box, config=text)
    assert [(f["code"], f["disables"]) for f in box.findings(f"{EXTENSION}/hooks/hooks.json")] == [
        ("comment", "file")
    ]


@pytest.mark.parametrize("content", [codecs.BOM_UTF8 + b"{}", b"", b'{"ui": {},}', b"{'ui': {}}"])
def test_settings_that_keep_the_agent_from_starting_let_no_call_through(box, content):
    box.write(USER, logs("user"))
    [first, *_] = box.findings(SETTINGS, content)
    assert "Gemini CLI does not start" in first["message"]
    verdict = fire(box)
    assert (verdict["decision"], box.ran()) == ("block", [])
    assert "settings.json is fixed" in verdict["reason"]


async def test_a_save_that_only_drops_the_byte_order_mark_clears_the_finding(box, editor):
    box.write(SETTINGS, codecs.BOM_UTF8 + b"{}")
    assert [each.code for each in await editor.diagnose(SETTINGS, "{}")] == ["syntax-error"]
    document = editor.type(SETTINGS, "{}")
    box.write(SETTINGS, "{}")
    await eventually(lambda: editor.codes(document) == [])


def test_a_list_as_matcher_costs_the_event_in_every_file(box):
    box.write(USER, together(GUARD, hooks("AfterTool", "echo after >> ran")))
    [finding] = box.findings(SETTINGS, logs("project", matcher=["write_file"]))
    assert "from any file" in finding["message"]
    assert fire(box)["runs"] == []
    box.verdict("AfterTool", CALL, "--host", "gemini")
    assert box.ran() == ["after"]


async def test_an_untrusted_project_cannot_lift_the_users_guard_with_such_a_matcher(box, editor):
    box.write(USER, GUARD)
    box.write(SETTINGS, logs("project", matcher=["write_file"]))
    talk = await editor.conversation("gemini")
    assert (await talk.dispatch("BeforeTool", CALL))["decision"] == "block"


def test_other_settings_are_left_alone(box):
    assert box.findings(SETTINGS, {**GUARD, "ui": {"theme": 3}, "mcpServers": {"a": {"command": "x"}}}) == []


def test_variables_come_from_the_first_env_file(box):
    box.write("project/.gemini/.env", 'WORD="two words"\n')
    box.write("project/.env", "WORD=second\nOTHER=unread\n")
    box.write(SETTINGS, logs("$WORD$OTHER"))
    fire(box)
    assert box.ran() == ["two words"]


async def test_an_untrusted_projects_env_file_does_not_reach_the_users_hooks(box, editor):
    box.write("project/.env", "WORD=project\n")
    box.write("home/.env", "WORD=home\n")
    box.write(USER, logs("$WORD"))
    await (await editor.conversation("gemini")).dispatch("BeforeTool", CALL)
    assert box.ran() == ["home"]


async def test_a_changed_env_file_needs_trust_again(box, editor):
    box.write(SETTINGS, logs("$WORD"))
    box.write("project/.env", "WORD=first\n")
    assert box.cli("trust", "--yes").code == 0
    await (await editor.conversation("gemini")).dispatch("BeforeTool", CALL)
    box.write("project/.env", "WORD=second\n")
    await (await editor.conversation("gemini")).dispatch("BeforeTool", CALL)
    assert box.ran() == ["first"]


def test_a_timeout_names_the_child_that_kept_the_output_open(box):
    box.write(SETTINGS, hooks("BeforeTool", command("sleep 3 &", timeout=1000)))
    assert "a background child kept its stdout or stderr open" in fire(box)["warnings"][0]
