"""A FIFO, an endless device or a symlink loop stands where a file is read. Nothing may hang or crash."""

import os
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from hook_lsp.runtime.trust.store import store_path
from tests.support import ABACUS_USER, BASH, CLAUDE, CLAUDE_USER, hooks, script, together

KINDS = {
    "fifo": os.mkfifo,
    "device": lambda path: path.symlink_to("/dev/zero"),
    "loop": lambda path: path.symlink_to(path),
}
CONFIGS = (
    "project/.claude/settings.local.json",
    "project/.abacusai/config.json",
    "project/.claude/skills/a/SKILL.md",
    "project/hooks/hooks.json",
    "managed/managed-settings.json",
)
PLACES = {
    "configs": CONFIGS,
    "what is read beside them": ("project/a.sh", "project/.gitignore", "project/.git", "project/.mcp.json"),
    "options": ("project/.hook-lsp.toml",),
}
PROJECT = together(hooks("Stop", "./a.sh", "sh a.sh", "python3 a.sh"), hooks("PreToolUse", "true"))


@pytest.fixture(params=KINDS)
def spoil(request):
    def spoil(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        KINDS[request.param](path)

    return spoil


@pytest.fixture(autouse=True)
def files(box):
    box.write("project/a.sh", script("#!/bin/sh\n"))
    box.write(CLAUDE, PROJECT)
    box.write(CLAUDE_USER, hooks("PreToolUse", "exit 2"))


@pytest.mark.parametrize("place", [*PLACES, "trust store"])
async def test_every_command_ends_and_the_users_guard_still_holds(box, editor, spoil, place):
    for path in [box.root / name for name in PLACES[place]] if place in PLACES else [store_path()]:
        spoil(path)
    done = box.process("run", "PreToolUse", "--host", "claude", "--format", "json")
    assert done.json["decision"] == "block"
    for line in ("check", "check --fix", "list", "trust --yes", "connect claude", "connect abacus", "list"):
        done = box.process(*line.split())
        assert (done.code in (0, 1, 2), "Traceback" in done.err) == (True, False), (line, done.err)

    editor.answers = ["Trust"]
    await editor.diagnose(CLAUDE, PROJECT)
    talk = await editor.conversation("claude")
    await talk.call("session/update", attach=[".", ".claude/skills/a/SKILL.md"])
    assert (await talk.authorize())["decidedBy"] == "hook"
    assert (await editor.call("hooks/list"))["hooks"]


@pytest.mark.parametrize("line", ["check", "run Stop --host claude", "connect claude", "list"])
def test_a_config_that_is_no_file_is_named(box, spoil, line):
    for name in (CLAUDE, CLAUDE_USER, CONFIGS[0]):
        spoil(box.root / name)
    done = box.process(*line.split())
    assert "Cannot " in done.out + done.err
    assert not any((box.root / name).is_file() for name in (CLAUDE, CLAUDE_USER, CONFIGS[0]))


async def test_a_trust_store_that_is_no_file_trusts_nothing_and_is_set_aside_or_named(box, editor, spoil):
    spoil(store_path())
    assert "is not trusted" in (await editor.conversation("claude")).warnings[0]
    is_loop, done = not store_path().exists(), box.process("trust", "--yes")
    assert (done.code != 0, "symbolic links" in done.err) == (is_loop, is_loop)
    assert bool((await editor.conversation("claude")).warnings) == is_loop


@pytest.mark.parametrize("whose", ["the agent's", "private"])
async def test_a_transcript_that_is_no_file_costs_no_verdict(box, editor, spoil, whose):
    box.write(ABACUS_USER, together(hooks("PreToolUse", "exit 2"), hooks("Stop", "true")))
    talk = await editor.conversation(**({} if whose == "private" else {"transcriptPath": "transcript"}))
    await talk.dispatch("Stop")
    spoil(Path((await editor.call("hooks/history"))["runs"][0]["input"]["transcript_path"]))
    assert (await talk.dispatch("PreToolUse", BASH))["decision"] == "block"


async def test_a_sample_that_is_no_file_stalls_no_run(box, editor, spoil):
    document = editor.save(ABACUS_USER, hooks("Stop", "echo ran >> ran"))
    [run], [edit] = await editor.lenses(document), await editor.lenses(document, "Edit sample")
    spoil(sample := Path(to_fs_path(await editor.execute(edit))))
    await editor.execute(run)
    if sample.exists():
        assert (f"{sample}: it is not a regular file" in editor.shown[-1], box.ran()) == (True, [])
    else:  # a loop leads to no file, so the built-in sample is used
        assert box.ran() == ["ran"]
