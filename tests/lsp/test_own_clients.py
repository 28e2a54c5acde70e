"""What the server offers the VS Code extension and the Neovim plugin."""

import json

import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.support import ABACUS, ABACUS_USER, CLAUDE, command, eventually, hooks, says

FILES = {
    "abacus": ABACUS,
    "claude": CLAUDE,
    "hipmmcode": "project/.hipmmcode/settings.json",
    "gemini": "project/.gemini/settings.json",
    "codex": "project/.codex/hooks.json",
    "copilot": "project/.github/hooks/hook-lsp.json",
    "cursor": "project/.cursor/hooks.json",
}


@pytest.fixture
async def editor(box):
    async with start_editor(box, types.ClientCapabilities(experimental={"hooks": {"ui": True}})) as editor:
        yield editor


async def execute(editor, name, **argument):
    argument["workspace"] = editor.box.project.as_uri()
    return await editor.workspace_execute_command_async(
        types.ExecuteCommandParams(f"hook-lsp.{name}", [argument])
    )


@pytest.mark.parametrize(
    ("answer", "allowed"), [("Allow once", True), ("Deny", False), ("Yes", False), (None, False)]
)
async def test_a_prompt_names_the_command_and_the_hook_that_asked(box, editor, answer, allowed):
    path = box.write(ABACUS_USER, hooks("PreToolUse", "true", says("PreToolUse", permissionDecision="ask")))
    editor.answers = [answer]
    assert (await (await editor.conversation()).authorize())["allowed"] is allowed
    [prompt] = editor.questions
    assert (prompt["subject"], [each["source"]["uri"] for each in prompt["hooks"]]) == (
        "touch x",
        [path.as_uri()],
    )
    assert editor.noticed("hooks/didChange")


@pytest.mark.parametrize(
    ("tool", "arguments", "after"),
    [
        ("Write", {"content": "new"}, "new"),
        ("Edit", {"old_string": "b", "new_string": "c"}, "a c a"),
        ("Edit", {"old_string": "b", "new_string": "c", "content": "a decoy"}, "a c a"),
        ("Edit", {"old_string": "a", "new_string": "c", "replace_all": True}, "c b c"),
        ("Edit", {"old_string": "a", "new_string": "c"}, None),
    ],
)
async def test_an_edit_comes_with_its_result_where_that_is_certain(box, editor, tool, arguments, after):
    path = box.write("project/a.txt", "a b a")
    await (await editor.conversation()).authorize(tool, {"file_path": str(path), **arguments})
    assert editor.questions[0]["change"] == (
        after and {"uri": path.as_uri(), "before": "a b a", "after": after}
    )


async def test_trusting_and_firing_an_event(box, editor):
    box.write(ABACUS, hooks("PreToolUse", "echo no >&2; exit 2", command("echo late >> ran", async_=True)))
    editor.answers = ["Not now", "Trust"]
    assert [await execute(editor, "trust") for _ in range(3)] == [False, True, True]
    sample = await execute(editor, "sample", host="abacus", event="PreToolUse")
    verdict = await execute(editor, "fire", host="abacus", event="PreToolUse", input=sample)
    assert ([run["status"] for run in verdict["runs"]], box.ran()) == (["blocked", "completed"], ["late"])
    assert ["The model is told: no" in each for each in editor.shown[3:]] == [True]
    assert await execute(editor, "fire", host="abacus", event="Nope") is None
    await eventually(lambda: "has no event" in editor.shown[-1])


async def test_a_fired_event_fits_its_first_hook(box, editor):
    box.write(ABACUS_USER, hooks("PreToolUse", command("exit 2", if_="Edit(src/**)"), matcher="Edit"))
    assert (await execute(editor, "fire", host="abacus", event="PreToolUse"))["decision"] == "block"


async def test_a_restricted_server_runs_nothing_of_a_trusted_project(box):
    config = hooks("PreToolUse", "echo project >> ran", permissions={"allow": ["Bash"]})
    box.write(ABACUS, config)
    box.write(ABACUS_USER, hooks("PreToolUse", "echo user >> ran"))
    assert box.process("trust", "--yes").code == 0
    async with start_editor(box, flags=["--restricted"]) as editor:
        assert not (await (await editor.conversation()).authorize())["allowed"]
        [lens, _] = await editor.text_document_code_lens_async(
            types.CodeLensParams(editor.type(ABACUS, config))
        )
        run = types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
        assert (await editor.workspace_execute_command_async(run), await execute(editor, "trust")) == (
            None,
            False,
        )
        assert [bool(each["skipped"]) for each in (await editor.call("hooks/list"))["hooks"]] == [False, True]
    assert ([each.actions[0].title for each in editor.questions], box.ran()) == (["Allow once"], ["user"])


async def test_every_recipe_is_sound_on_its_host_and_is_added_once(box, editor):
    for host in (await editor.call("hooks/catalog"))["hosts"]:
        box.write(FILES[host["name"]], {"description": "Ours"})
        for recipe in host["recipes"] * 2:
            await execute(editor, "addRecipe", host=host["name"], recipe=recipe["name"])
        saved = json.loads((box.root / FILES[host["name"]]).read_text())
        assert (saved["description"], sum(map(len, saved["hooks"].values()))) == (
            "Ours",
            len(host["recipes"]),
        )
        assert [each for each in box.findings(FILES[host["name"]]) if each["code"] != "missing-program"] == []


def write(name):
    return {"tool_name": "Write", "tool_input": {"file_path": name, "content": '"file_path": ".env"'}}


async def test_a_review_of_a_broken_file_ends_with_its_warning(box, editor):
    box.write(ABACUS, "{")
    await execute(editor, "trust")
    await editor.call("hooks/history")  # the messages come before this answer
    assert any("config.json" in each for each in editor.shown)
    assert "nothing new" not in "".join([*editor.shown, box.cli("trust").out])
