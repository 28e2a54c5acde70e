"""What hook-lsp works out for itself about Codex agrees with the real one."""

import os
import subprocess

import pytest

from hook_lsp.hosts.codex import CODEX, patches
from tests.agents.real import codex_cli
from tests.support import command, hooks, together
from tools.recording import agent, codex
from tools.recording.mock_model import MockModel

MCP = {"type": "mcp_tool", "server": "notes", "tool": "add"}
HANDLERS = together(
    hooks(
        "PreToolUse",
        command("true"),
        command('echo "é\t\x7f😀" >&2', timeout=0, statusMessage="Looking", commandWindows="x", note="y"),
        command("true 1", onFailure="block", additionalContextLimit=10, timeout=None),
        command("true 2", onFailure="continue", additionalContextLimit=2500),
        command("true 3", **{"async": True}),
        MCP,
        MCP | {"input": {"z": [1.5], "a": {"b": True}}, "timeout": 4, "onFailure": "block"},
        matcher="Bash",
    ),
    hooks("PostToolUse", {"type": "prompt"}, command("true"), matcher=""),
    hooks("Stop", command("true", additionalContextLimit=10), matcher="ignored"),
    hooks("SubagentStart", command("true", additionalContextLimit=0)),
    hooks("SessionEnd", command("true"), command("true 1", timeout=30, **{"async": True}), matcher="other"),
    hooks("Interrupt", command("true", timeout=2)),
    hooks("PreModelRequest", command("true")),
)
IN_TOML = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n'


@pytest.fixture
def machine(box):
    codex_cli()
    return agent.Machine(box.root)


def approved_by_codex(machine, folder, *, approve):
    with MockModel() as model, codex.start(machine, model, {"flags": ["--project", str(folder)]}) as client:
        client.trust(machine.project)
        if approve:
            client.approve_hooks(folder)
        return sorted((x["sourcePath"], x["trustStatus"] == "trusted") for x in client.hooks(folder))


def approved_by_us(box, folder):
    listed = box.cli("list", "--host", "codex", "--project", folder, "--format", "json").json["hooks"]
    paths = ((x["source"]["uri"].removeprefix("file://"), x["reason"] or "") for x in listed if x["type"])
    return sorted((path, "not approved" not in reason) for path, reason in paths)


def test_list_knows_which_hooks_are_approved(box, machine):
    box.write("project/.git/HEAD", "ref: refs/heads/main\n")
    box.write("project/.codex/hooks.json", HANDLERS)
    box.write("project/app/.codex/config.toml", IN_TOML)
    box.write("home/.codex/hooks.json", hooks("Stop", "true 1", "true 2"))
    folder = box.project / "app"
    for approve in (False, True):
        real = approved_by_codex(machine, folder, approve=approve)
        assert (len(real), {state for _, state in real}) == (17, {approve})
        assert approved_by_us(box, folder) == real
    box.write("home/.codex/hooks.json", hooks("Stop", "true 2", "true 1"))
    box.write("project/app/.codex/config.toml", f"{IN_TOML}timeout = 600 # as before\n")
    real = approved_by_codex(machine, folder, approve=False)
    assert [state for _, state in real].count(False) == 2
    assert approved_by_us(box, folder) == real


def test_a_linked_worktree_has_the_hooks_of_the_main_checkout(box, machine):
    box.write("project/.codex/hooks.json", hooks("Stop", "true"))
    for line in ("init", "add .", "commit -m first", "worktree add ../linked"):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *line.split()], check=True, capture_output=True)
    box.write("linked/.codex/hooks.json", hooks("Stop", "true 1", "true 2"))
    real = approved_by_codex(machine, box.root / "linked", approve=True)
    assert approved_by_us(box, box.root / "linked") == real == [(f"{box.project}/.codex/hooks.json", True)]


def patch(body):
    return f"*** Begin Patch\n{body}\n*** End Patch"


def test_a_patch_changes_the_files_that_it_is_read_to(box, machine):
    for name in ("changed", "moved", "deleted", "sub/kept"):
        box.write(f"project/{name}", "a\n*** Add File: context\n")
    bodies = [
        "  *** Add File: indented  \n+x",
        "*** Add File: one\n+x\n\u2003*** Add File: two\u00a0\n+*** Add File: text",
        "*** Add File:  space\n+x\n*** Add File: t\ta\rb\n+x\n*** Add File: control\x1c\n+x",
        "*** Add File: ~/tilde\n+x\n*** Add File: p%41\n+x\n*** Add File: sub/../up\n+x",
        "*** Update File: changed\n@@\n-a\n+b\n *** Add File: context",
        "*** Update File: moved\n*** Move to: target \n@@\n-a\n+b\n*** Delete File: deleted",
    ]
    texts = [*map(patch, bodies), patch("*** Add File: crlf\n+x").replace("\n", "\r\n")]
    texts.append("<<'EOF'\n" + patch("*** Add File: wrapped\n+x") + "\nEOF\n")
    line = "cd 'sub' && applypatch <<END\n" + patch("*** Add File: shell\n+x") + "\nEND"
    calls = [*(agent.tool_call("apply_patch", command=each) for each in texts)]
    calls.append(agent.tool_call("Bash", command=line))

    def files():
        return {str(each): each.read_bytes() for each in box.project.rglob("*") if each.is_file()}

    before = files()
    codex.play(machine, {}, calls, permitted=True)
    edits = (edit for each in calls for edit in CODEX.tools[each["tool_name"]].edits(each["tool_input"]))
    read = {os.path.normpath(box.project / each.path) for each in edits}
    assert read == {path for path, _ in before.items() ^ files().items()}
    assert (len(read), patches.taken_over(line)[0]) == (16, "sub")
