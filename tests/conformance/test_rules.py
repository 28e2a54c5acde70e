"""`test` gives the recorded host's outcome. `authorize` may be stricter, and never weaker."""

import json
from pathlib import Path

import pytest

import hook_lsp
from hook_lsp.config.test_format.writing import save
from tests.support import CLAUDE, command, hooks

STRICTNESS = ["allow", "ask", "block"]


def recordings():
    """The calls that were recorded under one set of files and one mode."""
    for path in sorted((Path(__file__).parent / "cases").glob("*-rules*.jsonl")):
        head, *cases = map(json.loads, path.read_text().splitlines())
        groups = {}
        for case in cases:
            groups.setdefault((json.dumps(case["files"]), case.get("mode", "default")), []).append(case)
        for number, ((files, mode), group) in enumerate(groups.items()):
            yield pytest.param(head, json.loads(files), mode, group, id=f"{path.stem}-{number}")


class Refuser(hook_lsp.Person):
    def tell(self, level, text):
        pass

    async def ask(self, question, choices):
        return "Deny" if "Deny" in choices else choices[0]  # the other question is about trust


def lay_out(box, head, files):
    for name, content in (head["files"] | files).items():
        box.write(name, content)
    for name, target in head.get("links", {}).items():
        (box.root / name).symlink_to(box.root / target)


@pytest.mark.parametrize(("head", "files", "mode", "cases"), list(recordings()))
def test_a_hook_test_has_the_hosts_outcome(box, head, files, mode, cases):
    lay_out(box, head, files)
    tests = [
        {"name": case["name"], "tool": call["tool_name"], "input": call["tool_input"], "mode": mode}
        for case in cases
        for call in [box.expand(case["call"])]
    ]
    save(box.project / "hook-tests.toml", [each | {"expect": "block"} for each in tests])
    done = box.cli("test", "--host", head["host"], "--trust", "--personal", "--format", "json")
    seen = {each["name"]: each["outcome"] for each in done.json["results"]}
    assert seen == {case["name"]: case["expect"]["outcome"] for case in cases}


@pytest.mark.parametrize(("head", "files", "mode", "cases"), list(recordings()))
async def test_authorize_is_never_weaker(box, head, files, mode, cases):
    lay_out(box, head, files)
    wrong = {}
    async with hook_lsp.open_conversation(
        head["host"], box.project, person=Refuser(), permission_mode=mode
    ) as conversation:
        for case in cases:
            call, recorded = box.expand(case["call"]), case["expect"]["outcome"]
            result = await conversation.authorize(call["tool_name"], call["tool_input"])
            seen = "allow" if result.allowed else "ask" if result.decided_by == "user" else "block"
            # Each stricter outcome is noted in its case, so that refusing everything cannot pass.
            if seen != case.get("stricter", recorded) or STRICTNESS.index(seen) < STRICTNESS.index(recorded):
                wrong[case["name"]] = f"{seen}, where the host has {recorded}"
    assert wrong == {}


@pytest.mark.parametrize(("file", "ran"), [("safe/a", ["safe", "vault"]), ("vault/a", ["vault"])])
def test_an_if_follows_the_link_of_the_file_and_not_its_own(box, file, ran):
    box.write("project/vault/a", "x")
    (box.project / "safe").symlink_to("vault")
    handlers = [command(f"echo {name} >> ran", if_=f"Read(/{name}/**)") for name in ("safe", "vault")]
    box.write(CLAUDE, hooks("PreToolUse", *handlers))
    call = {"tool_name": "Read", "tool_input": {"file_path": str(box.project / file)}}
    box.verdict("PreToolUse", call, "--host", "claude")
    assert sorted(box.ran()) == ran
