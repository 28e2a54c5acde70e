"""Runs the proxy: starts the agent, serves on stdin and stdout, and ends when either side does."""

import logging
import os
from collections.abc import Sequence

import anyio
from anyio.abc import Process, TaskGroup

from hook_lsp.acp.peer import Peer
from hook_lsp.acp.proxy import Proxy
from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.model.host import Host
from hook_lsp.relay.events import PROXIED
from hook_lsp.rpc import sockets, stdio
from hook_lsp.rpc.connection import accept
from hook_lsp.rpc.framing import INTERNAL_ERROR
from hook_lsp.runtime.handlers.process import end_group
from hook_lsp.runtime.runtime import HURRIED_SECONDS, open_runtime

_GRACE = 2
"""Seconds for a side to take its last messages, and for the agent to exit by itself."""
logger = logging.getLogger("hook_lsp")


def serve(host: Host, command: Sequence[str]) -> int:
    incoming, outgoing = stdio.take_over()
    logging.basicConfig(format="hook-lsp: %(message)s")
    return anyio.run(_serve, host, command, incoming, outgoing)


async def _serve(host: Host, command: Sequence[str], incoming: int, outgoing: int) -> int:
    try:
        listener, path = sockets.listen()
    except OSError as error:
        raise InputError(f"Cannot open a private socket: {error}.") from None
    ending = _Ending()
    process, agent = await _start(command, host)
    editor = Peer("editor", incoming, outgoing)
    try:
        async with open_runtime() as runtime:
            proxy = Proxy(host, runtime, editor, agent, path)
            runtime.tasks.start_soon(
                accept, listener, lambda peer: peer.serve(proxy.answer_relay), runtime.tasks
            )
            await _Life(proxy, editor, agent, process, ending).run(runtime.tasks)
    finally:
        await end_group(process.pid, process.wait)
    return ending.code


async def _start(command: Sequence[str], host: Host) -> tuple[Process, Peer]:
    (their_in, our_in), (our_out, their_out) = os.pipe(), os.pipe()
    try:
        process = await anyio.open_process(
            command,
            stdin=their_in,
            stdout=their_out,
            stderr=None,
            env={**os.environ, PROXIED: host.name},
            start_new_session=True,
        )
    except OSError as error:
        raise InputError(f"Cannot start {command[0]}: {error.strerror}.") from None
    finally:
        os.close(their_in)
        os.close(their_out)
    return process, Peer("agent", our_out, our_in)


class _Ending:
    """Records why the proxy ends.

    The first cause counts, and any signal also shortens the wait for SessionEnd hooks.
    """

    def __init__(self) -> None:
        self.code, self.reason = 0, ""
        self.begun, self.farewell = anyio.Event(), anyio.CancelScope()
        posix.on_ending_signal(self._hurry)

    def begin(self, code: int, reason: str) -> None:
        if not self.begun.is_set():
            self.code, self.reason = code, reason
            self.begun.set()

    def _hurry(self, number: int) -> None:
        self.farewell.deadline = min(self.farewell.deadline, anyio.current_time() + HURRIED_SECONDS)
        self.begin(128 + number, "The proxy was told to stop.")


class _Life:
    def __init__(self, proxy: Proxy, editor: Peer, agent: Peer, process: Process, ending: _Ending) -> None:
        self._proxy, self._editor, self._agent = proxy, editor, agent
        self._process, self._ending = process, ending
        self._agent_is_silent, self._all_is_written = anyio.Event(), anyio.Event()

    async def run(self, tasks: TaskGroup) -> None:
        for work in (self._hear_editor, self._hear_agent, self._outlive_agent, self._write_to_editor):
            tasks.start_soon(work)
        tasks.start_soon(self._agent.write_all)
        await self._ending.begun.wait()
        with self._ending.farewell:
            async with anyio.create_task_group() as last:
                last.start_soon(self._proxy.end)
                last.start_soon(self._dismiss_agent)
        self._answer_the_rest()
        self._editor.hang_up()
        with anyio.move_on_after(_GRACE):
            await self._all_is_written.wait()

    async def _dismiss_agent(self) -> None:
        self._agent.hang_up()
        with anyio.move_on_after(_GRACE):
            await self._process.wait()
            await self._agent_is_silent.wait()
        await end_group(self._process.pid, self._process.wait)
        self._answer_the_rest()

    def _answer_the_rest(self) -> None:
        for request in list(self._editor.unanswered.values()):
            self._editor.send(request.refuse(INTERNAL_ERROR, self._ending.reason))

    async def _hear_editor(self) -> None:
        await self._hear(self._editor)
        self._ending.begin(0, "The editor closed the connection.")

    async def _hear_agent(self) -> None:
        await self._hear(self._agent)
        self._agent_is_silent.set()
        await anyio.sleep(_GRACE)  # its exit says more
        self._ending.begin(1, "The agent closed the connection.")

    async def _hear(self, peer: Peer) -> None:
        try:
            await self._proxy.pump(peer)
        except InputError as error:
            logger.error("%s", error)
            self._ending.begin(1, str(error))

    async def _outlive_agent(self) -> None:
        code = await self._process.wait()
        with anyio.move_on_after(_GRACE):  # a child of it may hold its output open
            await self._agent_is_silent.wait()
        reason = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        self._ending.begin(128 - code if code < 0 else code, f"The agent {reason}.")

    async def _write_to_editor(self) -> None:
        await self._editor.write_all()
        self._all_is_written.set()
