"""The real Gemini CLI behind the relay and the ACP proxy. Only the model is a mock."""

import json
import subprocess

from tests.agents import real
from tests.agents.acp.editor import start_editor
from tests.agents.acp.rig import fired, proxy_command
from tests.agents.mock_model import MockModel
from tests.support import CLAUDE_USER, command, hooks, says, together

TRUSTED = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
MODEL = ("-m", "gemini-2.5-flash")


def shell(line, **more):
    return {"tool_name": "run_shell_command", "tool_input": {"command": line, **more}}


def test_claude_codes_hooks_block_rewrite_and_redact(box):
    box.write("project/sub/key", "s3cret")
    hidden = {"stdout": "[hidden]", "stderr": "", "interrupted": False}
    before = hooks(
        "PreToolUse",
        command("echo No touching. >&2; exit 2", if_="Bash(touch x)"),
        command(says("PreToolUse", updatedInput={"command": "touch new"}), if_="Bash(touch old)"),
    )
    redacts = (
        f"""grep -q '"stdout":"[^"]*s3cret' || exit 0\n{says("PostToolUse", updatedToolOutput=hidden)}"""
    )
    box.write(CLAUDE_USER, together(before, hooks("PostToolUse", redacts, matcher="Bash")))
    assert box.process("connect", "gemini", "--run", "claude").code == 0
    with MockModel(
        shell("touch x"), shell("touch old", dir_path="sub"), shell("cat sub/key"), "Done."
    ) as model:
        agent = [*real.gemini_cli(), *MODEL, "--approval-mode", "yolo", "-p", "Go."]
        env = real.gemini_environment(box, model) | TRUSTED
        subprocess.run(agent, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, check=True)
    assert not (box.project / "x").exists()
    assert sorted(each.name for each in (box.project / "sub").iterdir()) == ["key", "new"]
    assert [each in model.told for each in ("No touching.", "[hidden]", "s3cret")] == [True, True, False]


async def test_under_acp_each_of_its_own_hooks_runs_once(box):
    events = ["SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"]
    record = together(*(hooks(each, 'echo "$(cat)" >> <project>/ran') for each in events))
    guard = hooks("BeforeTool", "echo No touching. >&2; exit 2", matcher="run_shell_command")
    with MockModel(shell("touch x"), "Done.") as model:
        env = real.gemini_environment(box, model) | TRUSTED
        user = box.home / ".gemini/settings.json"
        box.write(user, json.loads(user.read_text()) | together(record, guard))
        async with start_editor(
            box, proxy_command(*real.gemini_cli(), "--acp", *MODEL, host="gemini"), env
        ) as editor:
            await editor.initialize()
            await editor.open()
            assert await editor.prompt() == "end_turn"
    assert not (box.project / "x").exists()
    assert (fired(box), editor.questions) == (events, [])
