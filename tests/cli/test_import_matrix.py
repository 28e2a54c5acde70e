"""`import` between any two hosts, and what is particular to Codex, Copilot CLI and Cursor."""

import json
from itertools import permutations

import pytest

from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.tool import ToolKind
from tests.hosts.test_cursor import flat
from tests.support import command, hooks, script, together

TESTS = """
[[test]]
command = "echo forbidden"
expect = "block"
[[test]]
write = "forbidden.txt"
expect = "block"
[[test]]
command = "echo fine"
expect = "pass"
"""
GUARD = "echo >> ran; if grep -q forbidden; then echo No. >&2; exit 2; fi"
FILE_GUARD = """#!/bin/sh
case "$(jq -r .tool_input.file_path)" in *.env) echo No. >&2; exit 2;; esac
"""


def file_of(name):
    host = HOSTS[name]
    return "project/" + next(x.new_path for x in host.locations if x.scope is Scope.PROJECT)


def bring(box, source, target, content=None):
    if content is not None:
        box.write(file_of(source), content)
    done = box.cli("import", "--from", source, "--to", target)
    assert done.code == 0, done.err
    return done.out


def written(box, name):
    return json.loads((box.root / file_of(name)).read_text())["hooks"]


def part(out, title):
    return out.partition(f"\n{title}")[2].partition("\n\n")[0]


@pytest.mark.parametrize(("source", "target"), list(permutations(HOSTS, 2)))
def test_a_guard_holds_once_on_the_new_host(box, source, target):
    host = HOSTS[source]
    matcher = "|".join(host.tool_of(each).name for each in (ToolKind.SHELL, ToolKind.WRITE))
    handler = handler_data(host, {Option.COMMAND: GUARD, Option.TIMEOUT: 20})
    entries = entries_for(host, [handler], {MATCHER: matcher})
    out = bring(box, source, target, {"hooks": {host.event_of(EventKind.BEFORE_TOOL).name: entries}})
    assert "Would not work" not in out
    for one, other in ((source, target), (target, source)):
        if (box.root / file_of(one)).exists():
            assert "Added 0 hooks" in bring(box, one, other)
    box.write("project/hook-tests.toml", TESTS)
    results = box.cli("test", "--trust", "--host", target, "--format", "json").json["results"]
    assert [each["outcome"] == "block" for each in results] == [True, True, False]
    assert len(box.ran()) == 3


@pytest.mark.parametrize(
    ("source", "event", "matcher", "target", "new_event", "new_matcher"),
    [
        ("abacus", "PreToolUse", "Edit", "cursor", "preToolUse", "^Write$"),
        ("abacus", "PreToolUse", "mcp__db__query", "cursor", "preToolUse", "^MCP:query$"),
        ("abacus", "PreToolUse", "mcp__.*", "cursor", "preToolUse", "MCP:.*"),
        ("abacus", "PreToolUse", "mcp__db__.*", "copilot", "PreToolUse", "db-.*"),
        ("abacus", "PreToolUse", "", "copilot", "PreToolUse", None),
        ("abacus", "Stop", "ignored", "cursor", "stop", None),
        ("gemini", "BeforeTool", "write_file", "codex", "PreToolUse", "apply_patch"),
        ("codex", "PreToolUse", "apply_patch", "claude", "PreToolUse", "Write|Edit"),
        ("codex", "PostToolUse", "Edit", "gemini", "AfterTool", "^(write_file|replace)$"),
        ("copilot", "preToolUse", "bash|view", "claude", "PreToolUse", "Bash|Read"),
        ("copilot", "preToolUse", "web_.*", "gemini", "BeforeTool", "^(?:web_.*)$|^google_web_search$"),
        ("copilot", "agentStop", None, "codex", "Stop", None),
        ("cursor", "preToolUse", "MCP:query", "claude", "PreToolUse", "mcp__.*__query"),
        ("cursor", "beforeShellExecution", None, "claude", "PreToolUse", "Bash"),
        ("cursor", "beforeMCPExecution", None, "codex", "PreToolUse", "^mcp__.*__"),
        ("cursor", "afterFileEdit", "Write", "claude", "PostToolUse", "Write|Edit"),
        ("cursor", "stop", "Stop", "gemini", "AfterAgent", ""),
    ],
)
def test_events_and_matchers(box, source, event, matcher, target, new_event, new_matcher):
    entries = entries_for(HOSTS[source], [command("true")], {} if matcher is None else {MATCHER: matcher})
    bring(box, source, target, {"hooks": {event: entries}})
    assert [each.get("matcher") for each in written(box, target)[new_event]] == [new_matcher]


@pytest.mark.parametrize(
    ("source", "handler", "target", "expected"),
    [
        ("cursor", {"command": "true", "failClosed": True}, "codex", {"onFailure": "block"}),
        ("codex", command("true", onFailure="block"), "cursor", {"failClosed": True}),
        ("codex", command("true", onFailure="continue"), "cursor", {"failClosed": False}),
        (
            "copilot",
            {"bash": "a", "command": "b", "timeoutSec": 5},
            "gemini",
            {"command": "a", "timeout": 5000},
        ),
        ("copilot", {"exec": "echo", "args": ["a b"]}, "claude", {"command": "echo 'a b'"}),
        ("copilot", {"powershell": "dir"}, "claude", {"command": "dir", "shell": "powershell"}),
        ("copilot", {"bash": "ls", "env": {"A": "$B"}}, "cursor", {"command": "export A='$''B'; ls"}),
        (
            "copilot",
            {"bash": "ls", "cwd": "a b"},
            "cursor",
            {"command": """cd "${CURSOR_PROJECT_DIR}"/'a b' || exit; ls"""},
        ),
        ("abacus", command("dir", shell="powershell"), "copilot", {"powershell": "dir"}),
        ("abacus", command("echo", args=["a b"]), "copilot", {"bash": "echo 'a b'"}),
        (
            "abacus",
            command('ls "$CLAUDE_PROJECT_DIR"'),
            "codex",
            {"command": 'ls "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"'},
        ),
    ],
)
def test_handlers(box, source, handler, target, expected):
    host = HOSTS[source]
    event = host.event_of(EventKind.BEFORE_TOOL).name
    bring(box, source, target, {"hooks": {event: entries_for(host, [handler], {})}})
    [[entry]] = written(box, target).values()
    assert expected.items() <= entry.get("hooks", [entry])[0].items()


@pytest.mark.parametrize(
    ("source", "content", "target", "why"),
    [
        (
            "cursor",
            flat(beforeShellExecution={"command": "true", "matcher": "rm"}),
            "claude",
            "by its command",
        ),
        ("copilot", flat(sessionStart={"type": "prompt", "prompt": "/init"}), "cursor", "decide nothing"),
        ("cursor", flat(afterAgentThought="true"), "claude", "never fires afterAgentThought"),
        ("claude", hooks("PreToolUse", "true", matcher="^(?!Read)"), "codex", "rejects its matcher"),
        ("claude", hooks("PreToolUse", command("true", if_="Bash(rm *)")), "codex", 'has no "if"'),
        ("claude", hooks("Stop", "hook-lsp relay --host claude"), "codex", "an entry of `hook-lsp connect`"),
    ],
)
def test_what_stays_behind(box, source, content, target, why):
    assert why in part(bring(box, source, target, content), "Not carried over")


@pytest.mark.parametrize(
    ("source", "content", "target", "why"),
    [
        ("claude", hooks("PreToolUse", "./guard.sh", matcher="Write"), "codex", "file_path"),
        ("claude", hooks("PreToolUse", "./guard.sh", matcher="Write"), "copilot", "file_path"),
        ("abacus", hooks("PreToolUse", "grep -q rm && exit 2; exit 0"), "codex", ""),
        ("abacus", hooks("PreToolUse", "echo Checking."), "cursor", "not valid JSON"),
        ("cursor", flat(beforeShellExecution="jq -r .command >> log"), "claude", "tool_input.command"),
        ("cursor", flat(preToolUse="""grep -q rm && echo '{"permission": "deny"}'"""), "claude", ""),
        ("copilot", {"hooks": {"preToolUse": [{"bash": "jq -r .toolArgs >> log"}]}}, "cursor", "tool_input"),
    ],
)
def test_a_script_that_would_be_dead(box, source, content, target, why):
    box.write("project/guard.sh", script(FILE_GUARD))
    out = bring(box, source, target, content)
    dead = part(out, f"Would not work in {HOSTS[target].title}")
    assert file_of(source).removeprefix("project/") in dead
    assert why in dead
    assert f"`hook-lsp connect {target} --run {source}`" in out


def test_a_script_that_was_not_read_is_not_called_sound(box):
    box.write("project/guard.rb", script("#!/usr/bin/env ruby\nexit 2"))
    assert "guard.rb" in part(bring(box, "gemini", "codex", hooks("BeforeTool", "./guard.rb")), "Not checked")


def test_only_what_cursor_does_not_load_from_claudes_file_is_copied(box):
    content = together(hooks("PreToolUse", "echo a >&2", matcher="Bash"), hooks("PostToolUseFailure", "true"))
    out = bring(box, "claude", "cursor", content)
    assert list(written(box, "cursor")) == ["postToolUseFailure"]
    assert "echo a" in part(out, "Not copied, as Cursor already runs them")
    assert "Would not work" not in out


def test_what_cursor_makes_of_claudes_own_keys_is_said(box):
    out = bring(
        box, "claude", "cursor", hooks("PreToolUse", command("true", async_=True), matcher="mcp__a__b")
    )
    assert '"async"' in part(out, "Carried over with a warning")
    assert "MCP name" in part(out, "Not checked")


def test_a_file_that_copilot_drops_is_copied_with_a_warning(box):
    out = bring(box, "claude", "copilot", hooks("PreToolUse", "true", matcher=""))
    assert list(written(box, "copilot")) == ["PreToolUse"]
    assert "their copies too" in out


def test_a_copy_in_claudes_file_runs_twice_on_the_host_that_reads_both(box):
    out = bring(box, "cursor", "claude", flat(stop="true"))
    assert "Cursor runs .claude/settings.json too" in part(out, "Would run twice")


def test_a_copy_of_what_the_relay_runs_is_said_to_run_twice(box):
    box.write(file_of("claude"), hooks("PreToolUse", GUARD))
    assert box.cli("connect", "codex", "--run", "claude", "--shared").code == 0
    assert "through the relay" in part(bring(box, "claude", "codex"), "Would run twice")


def test_every_file_of_the_project_counts_on_both_sides(box):
    box.write("project/.codex/config.toml", '[[hooks.Stop]]\nhooks = [{ type = "command", command = "a" }]')
    for name in "abc":
        box.write(f"project/.github/hooks/{name}.json", {"hooks": {"agentStop": [{"bash": name}]}})
    assert "Added 2 hooks to .codex/hooks.json; 1 already there" in bring(box, "copilot", "codex")
    assert "Added 3 hooks" in bring(box, "codex", "gemini")
