"""examples/agent.py and the program in docs/python.md, as real processes."""

import re

import pytest

from tests.agents.mock_model import MockModel
from tests.support import ABACUS_USER, CLAUDE, CLAUDE_USER, ROOT, command, hooks, says, together

GUARD = hooks("PreToolUse", command("echo no touching >&2; exit 2", if_="Bash(touch *)"))
FREE = {"hooks": {}, "permissions": {"allow": ["Bash", "Write"]}}


def uses(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments}


async def converse(route, *script):
    with MockModel(*script) as model:
        env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_MODEL": "mock"}
        code, output = await route.run(ROOT / "examples/agent.py", "--host", "abacus", "Do it.", env=env)
    assert code == 0, output
    return model, output


@pytest.mark.parametrize("guarded", [True, False])
async def test_the_agent_runs_a_command_unless_a_guard_blocks_it(box, route, guarded):
    box.write(ABACUS_USER, GUARD if guarded else {})
    route.person.answers = ["Allow once"]
    model, output = await converse(route, uses("shell", command="touch x"), "Finished.")
    assert (box.project / "x").exists() != guarded
    assert ("no touching" in model.told) == guarded
    assert "Finished." in output
    assert len(route.person.questions) == (1 if route.socket and not guarded else 0)


async def test_the_agents_tools_are_real_and_hooked(box, route):
    box.write(
        ABACUS_USER,
        together(
            FREE,
            hooks(
                "PreToolUse", says("PreToolUse", updatedInput={"command": "echo $((6*7))1"}), matcher="Bash"
            ),
            hooks("PostToolUse", says("PostToolUse", additionalContext="formatted"), matcher="Write"),
            hooks("PostToolUseFailure", "echo failed >> ran"),
            hooks("Stop", "grep -q stopped ran || { echo stopped >> ran; echo run the tests >&2; exit 2; }"),
            hooks("SessionEnd", "echo ended >> ran"),
        ),
    )
    box.write("project/old.txt", "from the disk")
    model, _ = await converse(
        route,
        uses("write", path="new.txt", content="hello"),
        uses("read", path="old.txt"),
        uses("read", path="missing.txt"),
        uses("shell", command="touch x"),
        uses("delete", path="old.txt"),
    )
    assert (box.project / "new.txt").read_text() == "hello"
    assert not (box.project / "x").exists()
    for text in ("formatted", "from the disk", "No such file", '"421', "no such tool", "run the tests"):
        assert text in model.told
    assert box.ran() == ["failed", "stopped", "ended"]


async def test_a_blocked_prompt_never_reaches_the_model(box, route):
    box.write(ABACUS_USER, hooks("UserPromptSubmit", "echo secret >&2; exit 2"))
    model, _ = await converse(route)
    assert model.requests == []


def program_in_the_docs(box):
    [program] = re.findall(r"```python.*?\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    return box.write("program.py", program)


@pytest.mark.parametrize("guarded", [True, False])
async def test_the_program_in_the_docs_obeys_a_claude_code_project(box, route, guarded):
    box.write(CLAUDE, GUARD if guarded else hooks("PreToolUse", "true"))
    route.person.answers = ["Trust", "Allow once"]
    code, output = await route.run(program_in_the_docs(box), "touch x && echo made")
    assert code == 0, output
    assert ("no touching" if guarded else "made") in output.partition("For the model:")[2]
    assert (box.project / "x").exists() != guarded


@pytest.mark.parametrize("answer", ["Not now", "y"])
async def test_the_program_in_the_docs_runs_nothing_while_the_guards_are_untrusted(box, route, answer):
    box.write(CLAUDE, GUARD)
    box.write(CLAUDE_USER, FREE)
    route.person.answers = [answer]
    code, output = await route.run(program_in_the_docs(box), "touch x")
    assert (code, "Nothing was run" in output, (box.project / "x").exists()) == (1, True, False), output
