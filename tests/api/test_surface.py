"""What is public stays. A change here that removes something breaks someone's agent."""

import dataclasses
import inspect
import subprocess
import sys

import pytest

import hook_lsp
from tests.support import ROOT

CALLS = {
    "open_conversation": "host workspace * socket person evaluators on_rewake env session_id settings "
    "permission_mode transcript_path provider safe_mode idle_seconds",
    "find_editor": "workspace",
    "Conversation.dispatch": "self event input",
    "Conversation.authorize": "self tool_name tool_input * tool_use_id requires_confirmation auto_decision",
    "Conversation.describe": "self action arguments",
    "Conversation.update": "self * permission_mode cwd attach detach",
    "Conversation.interrupt": "self",
    "Person.tell": "self level text",
    "Person.ask": "self question choices",
}
FIELDS = {
    "Verdict": "event decision reason continue_ stop_reason context messages warnings updated_input "
    "updated_tool_output updated_permissions session_title retry extra runs",
    "Authorization": "allowed tool_input reason decided_by continue_ retry context verdicts",
    "ToolCall": "tool_name tool_input",
}
CONSUMER = """
from typing import assert_type

import hook_lsp
from hook_lsp import Verdict


async def main() -> None:
    async with hook_lsp.open_conversation("abacus", ".") as conversation:
        assert_type(await conversation.dispatch("Stop"), Verdict)
        assert_type((await conversation.authorize("Bash", {})).allowed, bool)
        await conversation.describe("fly", {})  # type: ignore[arg-type]
    hook_lsp.open_session  # type: ignore[attr-defined]
"""


def test_the_public_names():
    names = {*(each.partition(".")[0] for each in CALLS), *FIELDS, "ConversationError", "__version__"}
    assert set(hook_lsp.__all__) == names <= set(dir(hook_lsp))
    assert all(getattr(hook_lsp, name) for name in names)
    assert not hasattr(hook_lsp, "open_session")


@pytest.mark.parametrize("name", CALLS)
def test_the_parameters(name):
    owner, _, method = name.partition(".")
    function = getattr(getattr(hook_lsp, owner), method) if method else getattr(hook_lsp, owner)
    parameters = inspect.signature(function).parameters.values()
    positional, _, named = CALLS[name].partition("*")
    assert [each.name for each in parameters if each.kind != each.KEYWORD_ONLY] == positional.split()
    assert {each.name for each in parameters if each.kind == each.KEYWORD_ONLY} == set(named.split())


@pytest.mark.parametrize("name", FIELDS)
def test_the_fields(name):
    assert {each.name for each in dataclasses.fields(getattr(hook_lsp, name))} == set(FIELDS[name].split())


def test_importing_the_package_loads_nothing_else():
    program = "import sys; old = set(sys.modules); import hook_lsp; print(*sys.modules.keys() - old)"
    assert subprocess.check_output([sys.executable, "-S", "-c", program], cwd=ROOT) == b"hook_lsp\n"


def test_the_api_needs_no_language_server():
    program = "import sys; from hook_lsp import *; sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_mypy_sees_the_types(box):
    """--strict also fails an ignore that is not needed, so both mistakes above must be found."""
    files = box.write("project/consumer.py", CONSUMER), ROOT / "examples/agent.py"
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", *files],
        env=box.env | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
