"""The one place where a hook's process is started."""

import asyncio
import codecs
import errno
import os
import signal
import subprocess
import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import anyio

from hook_lsp.base import posix
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.handlers.pipes import MAX_OUTPUT, Collector, Feeder

_GRACE = 0.5
"""Seconds between SIGTERM and SIGKILL."""
_LINGER = 0.25
"""Seconds that a hook's background child may keep its output open, where the host does not wait for it."""
_PROGRAM_ERRORS = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


class NotStarted(Exception):
    """A hook could not start for a cause on our side, so what it would have answered is unknown."""


@dataclass
class Printed:
    """The output of a hook that was stopped or timed out. It is only shown: no verdict rests on it."""

    stdout: str = ""
    stderr: str = ""
    had_exited: bool = False
    """Only a background child was left, which kept the output open."""


async def run_process(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    stdin: bytes,
    printed: Printed,
    *,
    waits_for_output: bool,
) -> Outcome:
    """Runs a hook's process.

    Cancelling ends its whole process group, but a hook that exits by itself keeps its children.
    """
    # Not anyio's processes: they cost as much again as the spawn, and close the pipes under such a child.
    pipe = subprocess.PIPE
    try:
        posix.require()
        process = subprocess.Popen(
            argv, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env, start_new_session=True
        )
    except OSError as error:
        if error.errno in _PROGRAM_ERRORS and error.filename == argv[0]:  # as it would be on the host
            return Outcome(failure=f"could not start: {_cause(error)}")
        raise NotStarted(_cause(error)) from None
    except ValueError as error:
        return Outcome(failure=f"could not start: {error}")
    assert process.stdin and process.stdout and process.stderr
    exited = _watch(process)
    with Feeder(process.stdin, stdin), Collector(process.stdout) as out, Collector(process.stderr) as err:
        try:
            await exited.wait()
            if waits_for_output and not (out.take() and err.take()):
                await out.ended.wait()
                await err.ended.wait()
        except BaseException:
            printed.had_exited = waits_for_output and exited.is_set()
            if not printed.had_exited:
                await end_group(process.pid, exited.wait)
            out.take()
            err.take()
            so_far = finished(None, out.data, err.data)
            printed.stdout, printed.stderr = so_far.stdout, so_far.stderr
            raise
        if not (out.take() and err.take()):
            with anyio.move_on_after(_LINGER, shield=True):  # it has answered, so its timeout is over
                await out.ended.wait()
                await err.ended.wait()
    code = process.returncode
    if code >= 0:
        return finished(code, out.data, err.data)
    failure = f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return replace(finished(None, out.data, err.data), failure=failure, signalled=True)


def finished(code: int | None, stdout: bytearray, stderr: bytearray) -> Outcome:
    out, err = (data[:MAX_OUTPUT].decode("utf-8-sig", "replace") for data in (stdout, stderr))
    if len(stdout) > MAX_OUTPUT and code != 2 and out.lstrip().startswith("{"):
        return Outcome(code, out, err, f"printed JSON past the limit of {MAX_OUTPUT >> 20} MiB", ours=True)
    return Outcome(code, out, err, had_mark=stdout.startswith(codecs.BOM_UTF8))


async def end_group(leader: int, exited: Callable[[], Awaitable[object]]) -> None:
    try:
        posix.signal_group(leader, kill=False)
        with anyio.move_on_after(_GRACE, shield=True):
            await exited()
    finally:
        posix.signal_group(leader, kill=True)
    with anyio.move_on_after(_GRACE, shield=True):
        await exited()


def _watch(process: subprocess.Popen[bytes]) -> asyncio.Event:
    """Gives an event that is set once the process has exited and is reaped."""
    loop, exited = asyncio.get_running_loop(), asyncio.Event()

    def reap(descriptor: int) -> None:
        loop.remove_reader(descriptor)
        os.close(descriptor)
        process.wait()
        exited.set()

    def wait() -> None:
        process.wait()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(exited.set)

    if (descriptor := posix.exit_descriptor(process.pid)) is None:
        threading.Thread(target=wait, daemon=True).start()
    else:
        loop.add_reader(descriptor, reap, descriptor)
    return exited


def _cause(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)
