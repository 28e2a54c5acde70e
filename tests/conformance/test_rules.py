"""`authorize` may be stricter than the recorded host, and never weaker."""

import pytest

import hook_lsp
from tests.conformance.recordings import lay_out, recordings
from tests.support import CLAUDE, command, hooks

STRICTNESS = ["allow", "ask", "block"]


class Refuser(hook_lsp.Person):
    def tell(self, level, text):
        pass

    async def ask(self, question, choices):
        return "Deny" if "Deny" in choices else choices[0]  # the other question is about trust


@pytest.mark.parametrize(
    ("head", "files", "mode", "cases"), list(recordings("*-rules*.jsonl", "*-outcomes.jsonl"))
)
async def test_authorize_is_never_weaker(box, head, files, mode, cases):
    lay_out(box, head, files)
    wrong = {}
    async with hook_lsp.open_conversation(
        head["host"], box.project, person=Refuser(), permission_mode=mode
    ) as conversation:
        for case in cases:
            call, recorded = box.expand(case["call"]), case["expect"]["outcome"]
            if "differs" in case:  # on purpose, as docs/hosts.md says
                recorded = case["differs"]
            result = await conversation.authorize(call["tool_name"], call["tool_input"])
            seen = "allow" if result.allowed else "ask" if result.decided_by == "user" else "block"
            # Each stricter outcome is noted in its case, so that refusing everything cannot pass.
            if seen != case.get("stricter", recorded) or STRICTNESS.index(seen) < STRICTNESS.index(recorded):
                wrong[case["name"]] = f"{seen}, where the host has {recorded}"
    assert not wrong, "\n".join(f"{name!r}: {what}" for name, what in wrong.items())


@pytest.mark.parametrize(("file", "ran"), [("safe/a", ["safe", "vault"]), ("vault/a", ["vault"])])
def test_an_if_follows_the_link_of_the_file_and_not_its_own(box, file, ran):
    box.write("project/vault/a", "x")
    (box.project / "safe").symlink_to("vault")
    handlers = [command(f"echo {name} >> ran", if_=f"Read(/{name}/**)") for name in ("safe", "vault")]
    box.write(CLAUDE, hooks("PreToolUse", *handlers))
    call = {"tool_name": "Read", "tool_input": {"file_path": str(box.project / file)}}
    box.verdict("PreToolUse", call, "--host", "claude")
    assert sorted(box.ran()) == ran


@pytest.mark.parametrize("name", ["Code-Review", "code review", "code_review"])
async def test_a_denied_subagent_is_refused_by_every_name_that_starts_it(box, name):
    box.write(CLAUDE, {"permissions": {"deny": ["Agent(code-review)"]}})
    async with hook_lsp.open_conversation("claude", box.project, person=Refuser()) as conversation:
        call = {"prompt": "x", "description": "x", "subagent_type": name}
        assert not (await conversation.authorize("Agent", call)).allowed
