"""On each of the recipes' own tests, the real agent does what `hook-lsp test` reports."""

import json
import os
import shutil

import pytest

from hook_lsp.config.test_files import read_test_file
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import BARE_INPUT, Payload
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.recipes.catalog import RECIPES
from tests.agents.real import claude_code, codex_cli, copilot_cli, gemini_cli
from tests.support import script
from tools.recording import agent, claude, codex, copilot, gemini

AGENTS = {"claude": (claude, claude_code), "gemini": (gemini, gemini_cli)}
TOOLS = {"command": ToolKind.SHELL, "read": ToolKind.READ, "write": ToolKind.WRITE, "edit": ToolKind.EDIT}
STAND_IN = '#!/bin/sh\necho "${0##*/} $*" >> "<project>/ran"\n[ "$1" != rev-parse ]\n'


def call(host, kind, subject, content=None):
    """With no old text an edit creates its file, so the agent has no reason of its own to refuse."""
    tool = host.tool_of(kind)
    values = {Argument.COMMAND: subject, Argument.PATH: subject, Argument.DESCRIPTION: "Not git push --force"}
    values |= {Argument.CONTENT: content or "new", Argument.OLD_TEXT: "", Argument.NEW_TEXT: "new"}
    return agent.tool_call(tool.name, **tool.arguments(values))


def call_for(box, host, test, subject):
    """None for an event that every conversation has."""
    if test.event:
        is_after_write = host.events[test.event].kind is EventKind.AFTER_TOOL
        return call(host, ToolKind.WRITE, str(box.project / "new.ts")) if is_after_write else None
    subject = subject if test.kind == "command" else str(box.project / subject)
    return call(host, TOOLS[test.kind], subject, test.content)


class Conversation:
    """One real turn. A hook of the user's records each event, and so each call that has really run."""

    def __init__(self, box, host, env, calls):
        for each in (*box.home.glob("payload.*"), box.project / "new.ts"):
            each.unlink(missing_ok=True)
        case = {"files": {}, "env": {"PATH": os.environ["PATH"], **env}, "approves": True}
        machine, self.host = agent.Machine(box.root), host
        self.turn = AGENTS[host.name][0].play(machine, case, calls, permitted=False)
        logged = (box.expand(each) for each in agent.logged_payloads(machine))
        self.events = [Payload(host.events[each["hook_event_name"]], each) for each in logged]

    def outcome_of_call(self, made):
        key = self.host.tool(made["tool_name"]).subject[1]
        ran = [each.arguments for each in self.events if each.tool == made["tool_name"]]
        if all(each[key] != made["tool_input"][key] for each in ran):
            return "block"
        return "ask" if any(each.get(key) == made["tool_input"][key] for each in self.turn.asked) else "allow"

    def outcome_of_stop(self, *, is_continued):
        """A stop was blocked if another one followed."""
        stops = [each for each in self.events if each.event.kind is EventKind.STOP]
        assert bool(stops[is_continued].get(Role.CONTINUED)) == is_continued
        return "block" if stops[is_continued + 1 :] else "allow"

    def was_told(self, text):
        return json.dumps(text, ensure_ascii=False)[1:-1] in self.turn.model.told


def add_recipes(box, monkeypatch, name):
    for program in ("git", "prettier", "make"):
        box.write(f"bin/{program}", script(STAND_IN))
    monkeypatch.setenv("PATH", str(box.root / "bin"), prepend=":")
    assert shutil.which("git") == str(box.root / "bin/git")
    for recipe in RECIPES:
        assert box.cli("add", recipe, "--host", name).code == 0


@pytest.mark.parametrize("name", AGENTS)
def test_the_real_agent_does_what_the_tests_report(box, monkeypatch, name):
    host = HOSTS[name]
    AGENTS[name][1]()
    add_recipes(box, monkeypatch, name)
    path = box.project / "hook-tests.toml"
    if name == "gemini":  # headless, it can ask nobody
        path.write_text(path.read_text().replace("[[test]]", '[[test]]\nmode = "bypassPermissions"'))
    done = box.cli("test", "--trust", "--format", "json")
    assert done.code == 0, done
    (box.project / "ran").unlink()
    witnessed = (EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE, EventKind.STOP)
    witness = agent.logging_hooks([host.event_of(kind).name for kind in witnessed])
    box.write(f"home/{host.folder}/settings.json", {"hooks": witness})

    tests = {each.line: each for each in read_test_file(path).tests}
    by_env = {}
    for result in done.json["results"]:
        test = tests[result["line"]]
        made = call_for(box, host, test, result["subject"])
        by_env.setdefault(tuple(test.env.items()), []).append((test, made, result))
    real, reported = {}, {}
    for env, cases in by_env.items():
        conversation = Conversation(box, host, dict(env), [made for _, made, _ in cases if made])
        for test, made, result in cases:
            if not test.event:
                outcome = conversation.outcome_of_call(made)
            elif (event := host.events[test.event]).kind is EventKind.STOP:
                is_continued = bool(Payload(event, test.input).get(Role.CONTINUED))
                outcome = conversation.outcome_of_stop(is_continued=is_continued)
            else:
                outcome = "block" if made and conversation.outcome_of_call(made) == "block" else "allow"
            texts = filter(None, (test.context, test.reason))
            real[test.name, result["subject"]] = outcome, all(map(conversation.was_told, texts))
            reported[test.name, result["subject"]] = result["outcome"], True
    assert real == reported
    assert len(real) == sum(len(each.values) for each in tests.values())
    assert {each for each in box.ran() if each.startswith("git push")} == {
        "git push",
        "git push --follow-tags",
    }
    assert f"prettier --write --ignore-unknown {box.project}/new.ts" in box.ran()


@pytest.mark.parametrize(
    ("name", "driver", "needed", "kind"),
    [
        ("codex", codex, codex_cli, ToolKind.PATCH),
        ("copilot", copilot, copilot_cli, ToolKind.PATCH),
        ("copilot", copilot, copilot_cli, ToolKind.WRITE),
    ],
    ids=["codex", "copilot-patch", "copilot-create"],
)
def test_the_recipes_hold_where_edits_may_be_patches(box, monkeypatch, name, driver, needed, kind):
    needed()
    add_recipes(box, monkeypatch, name)
    host, tool = HOSTS[name], HOSTS[name].tool_of(kind)

    def write(file):
        arguments = tool.arguments({Argument.PATH: str(box.project / file), Argument.CONTENT: "new"})
        return {"tool_name": tool.name, "tool_input": arguments.get(BARE_INPUT, arguments)}

    pushes = [call(host, ToolKind.SHELL, line) for line in ("git push -f", "git push origin")]
    case = {"env": {"PATH": os.environ["PATH"], "HOOK_TEST_COMMAND": "make test; echo 1 failed; false"}}
    calls = [*pushes, write(".env"), write(".e\tnv" if tool.patches else ".env.local"), write("new.ts")]
    told = driver.play(agent.Machine(box.root), case, calls, permitted=True).model.told
    assert [each.name for each in box.project.iterdir() if each.name.startswith((".e", "new"))] == ["new.ts"]
    assert [each for each in box.ran() if each.startswith(("git push", "prettier", "make"))] == [
        "git push origin",
        f"prettier --write --ignore-unknown {box.project}/new.ts",
        "make test",
    ]
    said = (
        "Do not force-push",
        "Leave .env files alone",
        "formatter left new.ts",
        "git status says",
        "1 failed",
    )
    assert [each for each in said if each not in told] == []
