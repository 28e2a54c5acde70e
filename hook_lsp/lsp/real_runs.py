"""Follows the real agents' transcripts in the background, in steps too short to hold up a keystroke."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import anyio.to_thread

from hook_lsp.config.ids import fingerprint
from hook_lsp.config.roots import config_root
from hook_lsp.hosts import HOSTS
from hook_lsp.lsp.checker import contained
from hook_lsp.lsp.diagnostics import Diagnostics, Failing
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.host import Host
from hook_lsp.runtime.history import KEPT
from hook_lsp.runtime.runtime import Runtime

if TYPE_CHECKING:
    from hook_lsp.transcripts.digest import Digest
    from hook_lsp.transcripts.following import Follower

_STEP_SECONDS = 0.002
_SHORTEST_REST, _LONGEST_REST = 2, 20
_REST = 50
"""A look is repeated only after this many times the work that it took."""


class RealRuns:
    def __init__(self, server: Server, runtime: Runtime, editor: Editor, diagnostics: Diagnostics) -> None:
        self._server, self._runtime, self._editor, self._diagnostics = server, runtime, editor, diagnostics
        self._followers: dict[tuple[Host, Path], Follower] = {}
        self._digests: dict[Follower, Digest] = {}
        server.once_ready.append(self._start)

    async def _start(self) -> None:
        self._runtime.tasks.start_soon(self._follow)

    async def _follow(self) -> None:
        while True:
            work = 0.0
            with contained("the agents' transcripts"):
                steps, is_done = self._look(self._server.folders), False
                while not is_done:
                    await self._server.lull()
                    started = time.monotonic()
                    is_done = await anyio.to_thread.run_sync(_take_some, steps)
                    work += time.monotonic() - started
                self._publish()
            await anyio.sleep(min(max(_REST * work, _SHORTEST_REST), _LONGEST_REST))

    def _look(self, folders: list[Path]) -> Iterator[None]:
        """Nothing is imported for an agent that has never been used, nor for a project without runs."""
        hosts = [each for each in HOSTS.values() if os.path.isdir(config_root(each)) and each.transcripts]
        followers = {}
        for key in ((host, folder) for host in hosts for folder in folders):
            from hook_lsp.transcripts.following import Follower

            followers[key] = self._followers.get(key) or Follower(*key)
            yield from followers[key].catch_up()
        digests = {}
        for follower in (each for each in followers.values() if each.count):
            from hook_lsp.transcripts.digest import Digest

            digests[follower] = self._digests.get(follower) or Digest(follower, self._server.encoding)
            yield
            digests[follower].refresh()
        self._followers, self._digests = followers, digests

    def _publish(self) -> None:
        failing: dict[Path, list[Failing]] = defaultdict(list)
        for digest in self._digests.values():
            for hook, message in digest.failing.items():
                failing[hook.source.path].append(Failing(hook.label, fingerprint(hook), message))
        self._diagnostics.publish_failing(dict(failing))
        # A folder that lies in another shares its conversations with it.
        runs = {each.run.id: each for digest in self._digests.values() for each in digest.runs}
        latest = sorted(runs.values(), key=lambda each: each.time)[-KEPT:]
        if latest != self._runtime.history.recorded:
            self._runtime.history.recorded = latest
            self._editor.changed()


def _take_some(steps: Iterator[None]) -> bool:
    """Whether there are none left."""
    deadline = time.monotonic() + _STEP_SECONDS
    return all(time.monotonic() < deadline for _ in steps)
