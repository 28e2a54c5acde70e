"""The outcome that a test or a replay goes by is the recorded host's, neither stricter nor weaker."""

import json
from pathlib import Path

import pytest

from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Nobody, Unattended
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.outcome import call_outcome

CASES = Path(__file__).parent / "cases"


def recordings(paths):
    """The calls that were recorded under one set of files and one mode."""
    for path in sorted(paths):
        head, *cases = map(json.loads, path.read_text().splitlines())
        groups = {}
        for case in cases:
            groups.setdefault((json.dumps(case["files"]), case.get("mode", "default")), []).append(case)
        for number, ((files, mode), group) in enumerate(groups.items()):
            yield pytest.param(head, json.loads(files), mode, group, id=f"{path.stem}-{number}")


async def outcomes(box, calls, host="claude", *, before_tool_only=False, **options):
    conversation = Conversation(HOSTS[host], box.project, **{"trusted": True} | options)
    async with open_runtime() as runtime:
        with manual_session(runtime, conversation, Nobody(), Unattended()) as session:
            return [
                await call_outcome(
                    session, call["tool_name"], call["tool_input"], before_tool_only=before_tool_only
                )
                for call in box.expand(calls)
            ]


@pytest.mark.parametrize(
    ("head", "files", "mode", "cases"),
    list(recordings([*CASES.glob("*-rules*.jsonl"), *CASES.glob("*-outcomes.jsonl")])),
)
async def test_the_outcome_is_the_recorded_one(box, head, files, mode, cases):
    for name, content in (head["files"] | files).items():
        box.write(name, content)
    for name, target in head.get("links", {}).items():
        (box.root / name).symlink_to(box.root / target)
    found = await outcomes(box, [case["call"] for case in cases], head["host"], mode=mode)
    wrong = {
        case["name"]: f"{each.outcome}, where the host has {case['expect']['outcome']}"
        for case, each in zip(cases, found, strict=True)
        if each.outcome != case["expect"]["outcome"]
    }
    assert wrong == {}
