"""Follows the real agents' transcripts in the background, in steps too short to hold up a keystroke."""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import anyio.to_thread

from hook_lsp.base.polling import INTERVAL, next_poll
from hook_lsp.config.ids import fingerprint
from hook_lsp.config.roots import config_root
from hook_lsp.hosts import HOSTS
from hook_lsp.lsp.checker import contained
from hook_lsp.lsp.diagnostics import Diagnostics, Failing
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.pacing import Pace
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.host import Host
from hook_lsp.runtime.history import KEPT
from hook_lsp.runtime.runtime import Runtime

if TYPE_CHECKING:
    from hook_lsp.transcripts.digest import Digest
    from hook_lsp.transcripts.following import Follower

_SHORTEST_REST, _LONGEST_REST = 2 - INTERVAL, 20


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
            await (pace := Pace(self._server)).give_way()
            with contained("the agents' transcripts"):
                await self._look(pace)
                self._publish()
            await next_poll(min(max(pace.rest, _SHORTEST_REST), _LONGEST_REST))

    async def _look(self, pace: Pace) -> None:
        """Nothing is imported for an agent that has never been used, nor for a project without runs."""
        hosts = [each for each in HOSTS.values() if os.path.isdir(config_root(each)) and each.transcripts]
        followers, digests = {}, {}
        for key in product(hosts, self._server.folders):
            followers[key] = self._followers.get(key) or await anyio.to_thread.run_sync(_new_follower, *key)
            for _ in followers[key].catch_up():
                await pace.step()
        for follower in (each for each in followers.values() if each.count):
            await pace.step()
            if digest := self._digests.get(follower):
                digest.refresh()
            else:
                digest = await anyio.to_thread.run_sync(_new_digest, follower, self._server.encoding)
            digests[follower] = digest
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


def _new_follower(host: Host, folder: Path) -> Follower:
    """Call it in a thread, as the imports take long. The same holds for `_new_digest`."""
    from hook_lsp.transcripts.following import Follower

    return Follower(host, folder)


def _new_digest(follower: Follower, encoding: str) -> Digest:
    from hook_lsp.transcripts.digest import Digest

    digest = Digest(follower, encoding)
    digest.refresh()
    return digest
