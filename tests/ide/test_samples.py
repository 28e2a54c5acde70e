import json

import pytest

from hook_lsp.config.layers import Layers
from hook_lsp.config.layouts import entries_for
from hook_lsp.config.sources import identify
from hook_lsp.hosts import HOSTS
from hook_lsp.model.payload import Payload
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.payload import build_payload
from hook_lsp.runtime.selection import select
from hook_lsp.simulate.one_hook import SavedFile
from tests.support import CLAUDE, command


async def sample(box, event, matcher=None, host="claude", **fields):
    """The sample event, once the runtime's own matching has accepted it."""
    entries = entries_for(
        HOSTS[host], [command("true", **fields)], {} if matcher is None else {"matcher": matcher}
    )
    path = box.write(CLAUDE if host == "claude" else "project/other.json", {"hooks": {event: entries}})
    saved = SavedFile(identify(path, "", HOSTS[host]), [], "utf-16")
    [hook] = saved.file.hooks
    given, conversation = saved.sample(hook, None).input, Conversation(hook.host, box.project)
    payload = build_payload(conversation, Payload(hook.event, given))
    conversation.forget()
    assert (await select(conversation, Layers(hook.host, (saved.file,)), payload)).chosen == [hook]
    return json.loads(json.dumps(given).replace(str(box.root), ""))


@pytest.mark.parametrize(
    ("matcher", "tool"),
    [
        ("*", "Bash"),
        ("MultiEdit|Edit", "Edit"),
        ("Deploy", "Deploy"),
        ("^(Write|Edit)$", "Write"),
        ("Notebook.*", "NotebookEdit"),
        ("mcp__github__.*", "mcp__github__example"),
        (r"^mcp__[a-z]+__(?:create|delete)_\w+$", "mcp__a__create_example"),
        (r"mcp__(db|(pg|my)sql)\d{2}__(?!read).+", "mcp__db11__example"),
    ],
)
async def test_a_tool_that_the_matcher_selects(box, matcher, tool):
    assert (await sample(box, "PreToolUse", matcher))["tool_name"] == tool


@pytest.mark.parametrize(
    ("condition", "argument"),
    [
        ("Bash", "echo hello"),
        ("Bash(git push:*)", "git push example"),
        ("Bash(git * --force*)", "git example --force"),
        ("Bash(*rm -rf*)", "rm -rf"),
        ("Edit(*.ts)", "/project/example.ts"),
        ("Write(src/**/*.[ch])", "/project/src/example.c"),
        ("Read(./secrets/**)", "/project/secrets/example.txt"),
        ("Read(/docs/)", "/project/docs/example.txt"),
        ("Read(~/.ssh/*)", "/home/.ssh/example.txt"),
        ("Read(//etc/host?)", "/etc/hostx"),
        ("Glob(**/*.py)", "/example.py"),
    ],
)
async def test_a_call_that_the_if_selects(box, condition, argument):
    assert argument in (await sample(box, "PostToolUse", if_=condition))["tool_input"].values()


async def test_a_file_name(box):
    assert (await sample(box, "FileChanged", ".envrc|.env"))["file_path"] == "/project/.envrc"


@pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)
async def test_every_event_of_every_host(box, host):
    for event in host.events.values():
        value = [*host.matcher_values(event), None][-2:][0]
        given = await sample(box, event.name, value, host.name)
        assert value is None or Payload(event, given).subject == value
