"""A call that takes long to judge holds up no other."""

import asyncio

from tests.client import start_editor
from tests.support import ABACUS_USER, BASH, eventually, hooks

SLOW_DISK = """
import os, sys, time

def stall(event, arguments):
    if event in ("os.scandir", "os.listdir") and str(arguments[0]).rstrip("/").endswith("/slow"):
        open("<project>/ran", "w").write("listing")
        while not os.path.exists("<project>/go"):
            time.sleep(0.05)

sys.addaudithook(stall)
"""


async def test_a_glob_on_a_slow_disk_stalls_no_other_call(box):
    box.write(
        ABACUS_USER, hooks("PreToolUse", "! grep -q touch || exit 2", permissions={"deny": ["Read(.env)"]})
    )
    box.write("project/slow/a.ts", "")
    site = box.write("site/sitecustomize.py", SLOW_DISK).parent
    async with start_editor(box, env={"PYTHONPATH": str(site)}) as editor:
        talk = await editor.conversation()
        slow = asyncio.ensure_future(talk.authorize("Bash", "wc -l slow/*.ts"))
        try:
            await eventually(box.ran)
            other = await asyncio.wait_for(talk.dispatch("PreToolUse", BASH), 30)
            assert (other["decision"], slow.done()) == ("block", False)
            other = await asyncio.wait_for(talk.authorize("Read", {"file_path": ".env"}), 30)
            assert (other["decidedBy"], slow.done()) == ("rule", False)
        finally:
            (box.project / "go").touch()
        assert (await slow)["allowed"]
