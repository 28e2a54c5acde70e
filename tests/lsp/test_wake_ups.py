"""What the server's speed rests on, counted and not timed."""

import sys
from itertools import takewhile
from pathlib import Path

from lsprotocol import types

from tests.client import start_editor
from tests.support import ABACUS_USER, CLAUDE_USER, eventually, hooks

COUNTING = [sys.executable, str(Path(__file__).with_name("counting_server.py"))]


def log(box):
    return (box.home / "log").read_text().split("\n")[:-1]


async def test_an_idle_server_has_one_clock_and_no_thread_and_still_notices_a_change(box):
    box.write(CLAUDE_USER, {})  # so that its transcripts are followed
    script = box.project / "guard.sh"
    async with start_editor(box, types.ClientCapabilities(), program=COUNTING) as editor:
        for name in "abc":
            await editor.conversation()
            document = editor.save(f"project/{name}/.claude/settings.json", hooks("Stop", str(script)))
        await eventually(lambda: editor.codes(document) == ["missing-script"])

        # Every kind of poll has had a turn within six.
        await eventually(lambda: len(set(takewhile(lambda x: x.startswith("poll"), reversed(log(box))))) > 6)
        box.write("project/guard.sh", "#!/bin/sh\n")
        await eventually(lambda: editor.codes(document) != ["missing-script"])


async def test_the_client_hears_of_an_event_s_hooks_in_one_write(box):
    box.write(ABACUS_USER, hooks("Stop", *(f"echo {number} >&2" for number in range(10))))
    async with start_editor(box, program=COUNTING) as editor:
        verdict = await (await editor.conversation()).dispatch("Stop")
    assert [run["stderr"] for run in verdict["runs"]] == [f"{number}\n" for number in range(10)]
    assert {each for each in log(box) if each.startswith("write")} == {"write 0", "write 10"}
