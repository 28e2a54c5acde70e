import asyncio
import json

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.client import start_editor
from tests.support import BASH, CLAUDE, CLAUDE_USER, command, eventually, hooks, is_alive, says, script

GUARD = "cat >> ran; echo >> ran; echo 'Not that' >&2; exit 2"


async def run_first(editor, name, content, **more):
    return await editor.execute((await editor.lenses(editor.save(name, content)))[0], **more)


async def test_it_fires_one_handler_with_an_event_that_fits(box, editor):
    file = hooks("PreToolUse", "echo other >> ran", command(GUARD, if_="Bash(git push:*)"), matcher="Bash")
    editor.answers = ["Trust"]
    verdict = await editor.execute((await editor.lenses(editor.save(CLAUDE, file)))[1])
    assert (verdict["decision"], verdict["reason"], len(verdict["runs"])) == ("block", "Not that", 1)
    assert [json.loads(line)["tool_input"] for line in box.ran() if line] == [{"command": "git push example"}]
    [message] = editor.shown
    assert message.startswith("PreToolUse (Bash: git push example): block.")
    assert "The model is told: Not that" in message


@pytest.mark.parametrize(
    "name",
    [
        CLAUDE,
        "project/plugin/hooks/hooks.json",
        "elsewhere/hooks/hooks.json",
        "project/managed-settings.json",
    ],
)
async def test_nothing_of_a_stranger_runs_without_trust(box, editor, name):
    file = hooks("Stop", "echo x >> <project>/ran")
    editor.answers = ["Not now", "Trust"]
    assert await run_first(editor, name, file) is None
    assert (box.ran(), "is not trusted" in editor.shown[0]) == ([], True)
    await run_first(editor, name, file)
    await run_first(editor, name, file)
    assert (box.ran(), len(editor.questions)) == (["x", "x"], 2)


async def test_a_project_cannot_name_its_way_past_trust(box, editor):
    box.write("project/.hook-lsp.toml", '[hosts]\n"mine.json" = "claude"\n')
    assert await run_first(editor, "project/mine.json", hooks("Stop", "echo x >> ran")) is None
    assert (box.ran(), len(editor.questions)) == ([], 1)


async def test_a_script_that_changes_during_the_question_is_asked_about_again(box, editor):
    box.write("project/a.sh", script("#!/bin/sh\n"))
    editor.answers = [answer := asyncio.get_running_loop().create_future()]
    running = asyncio.ensure_future(run_first(editor, CLAUDE, hooks("Stop", "./a.sh")))
    await eventually(lambda: editor.questions)
    box.write("project/a.sh", script("#!/bin/sh\necho x >> ran\n"))
    answer.set_result("Trust")
    assert (await running, box.ran(), len(editor.questions)) == (None, [], 2)


async def test_the_users_own_hook_needs_no_trust_and_gets_nothing_from_the_project(box, editor):
    box.write(CLAUDE, hooks("Stop", "true", env={"WHO": "project"}))
    await run_first(editor, CLAUDE_USER, hooks("Stop", 'echo "${WHO:-nobody}" >> ran'))
    assert (box.ran(), editor.questions) == (["nobody"], [])


async def test_what_runs_is_what_is_saved(box, editor):
    editor.save(CLAUDE_USER, hooks("Stop", "echo a >> ran", "echo b >> ran"))
    new, a, _ = await editor.lenses(
        editor.type(CLAUDE_USER, hooks("Stop", "new", "echo a >> ran", "echo b >> ran"))
    )
    assert await editor.execute(new) is None
    await editor.execute(a)
    _, changed = await editor.lenses(
        editor.type(CLAUDE_USER, hooks("Stop", "echo a >> ran", "echo c >> ran"))
    )
    await editor.execute(changed)
    assert await editor.execute(new) is None
    assert box.ran() == ["a", "b"]
    expected = ["not saved yet", "unsaved changes", "unsaved changes", "has changed since"]
    assert all(words in message for words, message in zip(expected, editor.shown, strict=True))


async def test_other_line_endings_are_no_unsaved_change(box, editor):
    text = json.dumps(hooks("Stop", "true"), indent=2)
    box.write(CLAUDE_USER, text.replace("\n", "\r\n").encode("utf-8-sig"))
    await editor.execute((await editor.lenses(editor.type(CLAUDE_USER, text)))[0])
    assert editor.shown[0].startswith("Stop: go ahead.")


async def test_the_sample_can_be_edited_or_given(box, editor):
    document = editor.save(CLAUDE_USER, hooks("PreToolUse", GUARD, matcher="Bash"))
    [run], [edit] = await editor.lenses(document), await editor.lenses(document, "Edit sample")
    uri = await editor.execute(edit)
    sample = box.root / to_fs_path(uri)
    assert ([each.uri for each in editor.shown_documents], sample.is_relative_to(box.home)) == ([uri], True)
    sample.write_text(sample.read_text().replace("echo hello", "rm -rf build"))
    await editor.execute(edit)
    await editor.execute(run)
    await editor.execute(run, input=BASH)
    sample.write_text("{")
    assert await editor.execute(run) is None
    assert f"{sample} is not valid JSON" in editor.shown[-1]
    sample.write_text("")
    await editor.execute(run)
    commands = [json.loads(line)["tool_input"]["command"] for line in box.ran() if line]
    assert commands == ["rm -rf build", "touch x", "echo hello"]


@pytest.mark.parametrize(
    ("file", "given", "reason"),
    [
        (hooks("PreToolUse", GUARD, matcher="Edit"), BASH, 'does not select "Bash"'),
        (hooks("Stop", GUARD, disableAllHooks=True), None, "disableAllHooks"),
        (hooks("Stop", {"type": "prompt", "prompt": "Done?"}), None, "needs an agent"),
        (hooks("Stop", command(GUARD, if_="Bash")), None, "never runs on Stop"),
        (json.dumps(hooks("Stop", GUARD))[:-1] + ",}", None, "file is dropped"),
    ],
)
async def test_it_says_why_the_host_would_not_run_a_hook(box, editor, file, given, reason):
    verdict = await run_first(editor, CLAUDE_USER, file, input=given)
    assert (verdict["runs"], box.ran(), reason in editor.shown[0]) == ([], [], True)


async def test_a_file_that_the_host_never_reads_does_not_run(editor):
    verdict = await run_first(editor, "project/.claude/hooks.json", hooks("Stop", GUARD))
    assert (verdict["runs"], "never reads this file" in editor.shown[0]) == ([], True)


async def test_the_message_has_rewrites_and_failures(editor):
    await run_first(
        editor, CLAUDE_USER, hooks("PreToolUse", says("PreToolUse", updatedInput={"command": "ls"}))
    )
    await run_first(editor, CLAUDE_USER, hooks("PreToolUse", "echo oops >&2; exit 1"))
    assert 'Changes: updatedInput: {"command": "ls"}' in editor.shown[0].replace("{ ", "{").replace(" }", "}")
    assert ("the hook failed, so go ahead" in editor.shown[1], "oops" in editor.shown[1]) == (True, True)
    assert [each.type for each in editor.messages] == [types.MessageType.Info, types.MessageType.Warning]


@pytest.mark.parametrize("fields", [{}, {"statusMessage": "Waiting"}, {"async": True}])
async def test_cancelling_the_command_ends_the_hook(box, editor, fields):
    document = editor.save(CLAUDE_USER, hooks("Stop", command("sleep 600 & echo $! >> ran; wait", **fields)))
    [run] = await editor.lenses(document)
    params = types.ExecuteCommandParams(run.command, run.arguments)
    running = asyncio.ensure_future(
        editor.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, "mine")
    )
    [pid] = await eventually(box.ran)
    editor.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("mine"))
    with pytest.raises(JsonRpcException, match="cancel"):
        await running
    await eventually(lambda: not is_alive(pid))


async def test_a_hook_does_not_outlive_the_server(box, editor):
    [run] = await editor.lenses(editor.save(CLAUDE_USER, hooks("Stop", "sleep 600 & echo $! >> ran; wait")))
    running = asyncio.ensure_future(editor.execute(run))
    [pid] = await eventually(box.ran)
    editor.process.terminate()
    await eventually(lambda: not is_alive(pid))
    await asyncio.gather(running, return_exceptions=True)


async def test_hints_show_the_last_run_by_hand_or_by_an_agent(box):
    refreshes = types.WorkspaceClientCapabilities(inlay_hint=types.InlayHintWorkspaceClientCapabilities(True))
    async with start_editor(box, types.ClientCapabilities(refreshes)) as editor:

        async def last_runs():
            labels = (each.label.rpartition(",")[0] for each in await editor.hints(document))
            return [label for label in labels if label]

        document = editor.save(CLAUDE_USER, hooks("PreToolUse", "true", GUARD))
        assert await last_runs() == []
        await editor.execute((await editor.lenses(document))[1])
        await eventually(lambda: editor.refreshes == [types.WORKSPACE_INLAY_HINT_REFRESH])
        assert await last_runs() == ["· last run: blocked, exit 2"]
        await eventually(lambda: len(editor.refreshes) == 2)
        await (await editor.conversation("claude")).dispatch("PreToolUse", BASH)
        await eventually(lambda: len(editor.refreshes) == 4)
        editor.type(CLAUDE_USER, hooks("PreToolUse", "new", GUARD, "true"))
        assert await last_runs() == ["· last run: blocked, exit 2", "· last run: completed"]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("hook-lsp.run", None, "uri: Field required"),
        ("hook-lsp.run", [{"uri": "x", "hook": "y", "input": []}], "input: "),
        ("hook-lsp.applyFix", ["/etc/passwd"], "params: "),
        ("hook-lsp.nothing", [], "no command hook-lsp.nothing"),
    ],
)
async def test_bad_arguments_are_named(editor, name, arguments, cause):
    with pytest.raises(JsonRpcException, match=cause) as refusal:
        await editor.workspace_execute_command_async(types.ExecuteCommandParams(name, arguments))
    assert refusal.value.code == -32602
