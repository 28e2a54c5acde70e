"""Listing, running and saving hook tests through a real server."""

import asyncio
import tomllib

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from hook_lsp.hosts import HOSTS
from hook_lsp.recipes.catalog import recipes
from tests.client import edited, start_editor
from tests.hook_tests import NAME, TESTS, WEAK
from tests.support import CLAUDE, CLAUDE_USER, eventually, hooks, is_alive, script

GEMINI = "project/.gemini/settings.json"
LOGGER = hooks("PreToolUse", 'echo "${WHO:-nobody}" >> ran', matcher="Bash")
WITH_ENV = '[[test]]\ncommand = "ls"\nenv = { WHO = "test" }\nexpect = "pass"\n'


def command(name, **argument):
    return types.Command(title="", command=f"hook-lsp.{name}", arguments=[argument])


async def listed(editor):
    return (await editor.call("hookLsp/tests"))["files"]


async def run(editor, **params):
    return await editor.call("hookLsp/runTests", uri=editor.box.project.as_uri(), **params)


async def test_the_list_follows_the_buffer_and_keeps_its_ids(box, editor):
    box.write(CLAUDE, WEAK)
    box.write(GEMINI, {})
    box.write(NAME, TESTS)
    [file] = await listed(editor)
    assert [(each["name"], each["range"]["start"]["line"]) for each in file["tests"]] == [
        ("Status is fine", 0),
        ("No force pushes", 5),
    ]
    assert [(each["host"], each["subject"]) for each in file["tests"][0]["cases"]] == [
        ("claude", "git status"),
        ("gemini", "git status"),
    ]
    editor.type(NAME, f'[[test]]\ncommand = "ls"\nexpect = "deny"\n{TESTS}{TESTS}', "plaintext")
    [typed] = await listed(editor)
    ids = [each["id"] for each in typed["tests"]]
    assert (ids[:2], len(set(ids))) == ([each["id"] for each in file["tests"]], 4)
    assert (file["error"], typed["error"][:7]) == (None, "Line 3:")


async def test_chosen_tests_run_after_trust_and_as_they_are_saved(box, editor):
    box.write(CLAUDE, WEAK)
    editor.save(NAME, TESTS)
    editor.answers = ["Not now", "Trust"]
    with pytest.raises(JsonRpcException, match="not trusted"):
        await run(editor)
    report = await run(editor)
    assert ([each["passed"] for each in report["results"]], report["notes"]) == ([True, True, False], [])
    assert report["results"][2]["summary"].startswith("git push -uf origin main (claude): Expected block")

    case = report["results"][1]["case"]
    varied = (await run(editor, only=[case], vary=True))["results"]
    assert {each["case"] for each in varied} == {case}
    assert [each["passed"] for each in varied if "with quotes in it" in each["summary"]] == [False]

    editor.type(NAME, TESTS.replace("Status is fine", "New").replace("-uf", "--force"))
    editor.type(CLAUDE, {})
    new, old = (each["id"] for each in (await listed(editor))[0]["tests"])
    report = await run(editor, only=[old])
    assert [each["passed"] for each in report["results"]] == [True, False]
    assert [each.split()[0] for each in report["notes"]] == ["hook-tests.toml", "settings.json"]
    with pytest.raises(JsonRpcException, match="not saved yet"):
        await run(editor, only=[new])


async def test_a_lens_and_the_menu_run_one_test_and_say_why_it_failed(box, editor):
    box.write(CLAUDE, WEAK)
    document, editor.answers = editor.save(NAME, TESTS), ["Trust"]
    assert len(await editor.lenses(document, "Run with variations")) == 1
    _, lens = await editor.lenses(document, "Run test")
    offered = await editor.actions(document, types.Range(types.Position(7, 0), types.Position(7, 0)))
    assert offered[0].arguments == lens.arguments
    await editor.execute(lens)
    [message] = editor.shown
    assert message.startswith("1 of 1 test failed.")
    assert "git push -uf origin main (claude): Expected block" in message


async def test_a_cancelled_run_stops_its_hooks(box, editor):
    box.write(CLAUDE, hooks("PreToolUse", "echo $$ >> ran; exec sleep 600"))
    box.write(NAME, TESTS)
    editor.answers = ["Trust"]
    params = {"uri": box.project.as_uri()}
    running = asyncio.ensure_future(editor.protocol.send_request_async("hookLsp/runTests", params, "slow"))
    await eventually(lambda: len(box.ran()) == 3)
    editor.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("slow"))
    with pytest.raises(JsonRpcException):
        await running
    await eventually(lambda: not any(is_alive(int(each)) for each in box.ran()))


async def test_nothing_runs_in_a_restricted_editor(box):
    box.write(CLAUDE, LOGGER)
    box.write(NAME, TESTS)
    async with start_editor(box, flags=["--restricted"]) as editor:
        editor.answers = ["Trust"]
        with pytest.raises(JsonRpcException):
            await run(editor)
    assert (box.ran(), editor.questions) == ([], [])


async def test_a_plugins_tests_are_about_the_plugin(box, editor):
    box.write("project/guard/.claude-plugin/plugin.json", {"name": "guard"})
    box.write("project/guard/hooks/hooks.json", WEAK)
    box.write("project/guard/hook-tests.toml", TESTS)
    editor.answers = ["Trust"]
    assert [each["passed"] for each in (await run(editor))["results"]] == [True, True, False]


async def test_a_run_is_saved_with_the_whole_events_decision_to_the_disk_or_the_buffer(box, editor):
    box.write(CLAUDE, hooks("PreToolUse", "true", "echo No >&2; exit 2"))
    editor.answers, target = ["Trust"], {"workspace": box.project.as_uri(), "host": "claude"}
    await editor.execute(command("fire", **target, event="PreToolUse"))
    runs = (await editor.call("hooks/history"))["runs"]
    quiet = next(each for each in runs if each["run"]["decision"] == "none")
    await editor.execute(command("saveTest", **quiet))
    saved = (box.root / NAME).read_text()
    assert tomllib.loads(saved)["test"] == [{"command": "echo hello", "expect": "block"}]

    editor.type(NAME, TESTS, "toml")
    await editor.execute(command("saveTest", **quiet))
    typed = edited(TESTS, editor.edits[0])
    assert (len(tomllib.loads(typed)["test"]), (box.root / NAME).read_text()) == (3, saved)
    assert typed.splitlines()[editor.shown_documents[-1].selection.start.line :][:2] == [
        "[[test]]",
        'command = "echo hello"',
    ]
    assert await editor.execute(command("saveTest", **quiet | {"input": None})) is None
    assert "input was not kept" in editor.shown[-1]


async def test_run_takes_the_first_test_that_the_handler_would_see(box, editor):
    box.write("project/sudo.sh", script("#!/bin/sh\ncat >> ran; echo 'No sudo' >&2; exit 2\n"))
    box.write(
        NAME,
        '[[test]]\nwrite = "a"\nexpect = "block"\n[[test]]\ncommand = "rm a"\nexpect = "block"\n'
        '[[test]]\ncommand = "sudo ls"\nreason = "No sudo"\n',
    )
    document = editor.save(CLAUDE, hooks("PreToolUse", "true", "./sudo.sh", matcher="Bash"))
    editor.answers = ["Trust"]
    for lens in await editor.lenses(document):
        await editor.execute(lens)
    assert [each.partition(")")[0] for each in editor.shown] == [
        "PreToolUse (Bash: rm a",
        "PreToolUse (Bash: sudo ls",
    ]
    await editor.execute((await editor.lenses(document, "Edit sample"))[0])
    assert '"rm a"' in next(box.root.rglob("samples-v1/*.json")).read_text()


async def test_a_tests_variables_reach_only_the_projects_hook_and_only_with_consent(box, editor):
    box.write(NAME, WITH_ENV)
    await editor.execute((await editor.lenses(editor.save(CLAUDE_USER, LOGGER)))[0])
    [lens] = await editor.lenses(editor.save(CLAUDE, LOGGER))
    editor.answers = ["Not now", "Trust", "Trust"]
    assert await editor.execute(lens) is None
    await editor.execute(lens)
    assert box.ran() == ["nobody", "test"]


async def test_run_shows_each_new_recipe_at_work(box, editor):
    names, editor.answers = list(recipes(HOSTS["claude"])), ["Trust"] * 10
    for name in names:
        await editor.execute(command("addRecipe", workspace=box.project.as_uri(), host="claude", recipe=name))
    lenses = await editor.lenses(editor.type(CLAUDE, (box.root / CLAUDE).read_text()))
    assert len(lenses) >= len(names)
    for lens in lenses:
        verdict = await editor.execute(lens)
        assert "The event is that of the test" in editor.shown[-1]
        assert [each["status"] for each in verdict["runs"]] in (["completed"], ["blocked"])
        assert verdict["decision"] == "block" or verdict["event"] != "PreToolUse"
