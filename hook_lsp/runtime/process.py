"""The one place where a hook's process is started."""

import os
import signal
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path

import anyio
from anyio.abc import Process

from hook_lsp.verdicts.model import Outcome

MAX_OUTPUT = 8 * 1024 * 1024
"""Bytes kept of each stream. The rest is read and thrown away."""
_GRACE = 0.5
"""Seconds between SIGTERM and SIGKILL."""
_LINGER = 0.25
"""Seconds that a hook's background child may keep its output open."""
_CHUNK = 256 * 1024


async def run_process(argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: bytes) -> Outcome:
    """Cancelling ends the whole process group. A hook that exits by itself keeps its children."""
    with ExitStack() as stack:
        try:
            # Our own pipes: a transport's would be closed under a child that outlives the hook.
            (their_in, our_in), (our_out, their_out), (our_err, their_err) = (_pipe(stack) for _ in range(3))
            with anyio.CancelScope(shield=True), their_in, their_out, their_err:
                process = await anyio.open_process(
                    argv,
                    stdin=their_in,
                    stdout=their_out,
                    stderr=their_err,
                    cwd=cwd,
                    env=env,
                    start_new_session=True,
                )
        except (OSError, ValueError) as error:
            return Outcome(failure=f"could not start: {_cause(error)}")
        stdout, stderr = bytearray(), bytearray()
        try:
            async with anyio.create_task_group() as feeder:
                feeder.start_soon(_write, our_in, stdin)
                async with anyio.create_task_group() as readers:
                    readers.start_soon(_read, our_out, stdout)
                    readers.start_soon(_read, our_err, stderr)
                    code = await process.wait()
                    readers.cancel_scope.deadline = anyio.current_time() + _LINGER
                feeder.cancel_scope.cancel()
        except BaseException:
            await end_group(process)
            raise
        _hand_over(our_out, stdout)
        _hand_over(our_err, stderr)
    failure = f"was killed by signal {-code} ({signal.strsignal(-code)})" if code < 0 else None
    return finished(None if code < 0 else code, stdout, stderr, failure)


def finished(code: int | None, stdout: bytearray, stderr: bytearray, failure: str | None = None) -> Outcome:
    out, err = (data[:MAX_OUTPUT].decode("utf-8-sig", "replace") for data in (stdout, stderr))
    if len(stdout) > MAX_OUTPUT and code != 2 and out.lstrip().startswith("{"):
        failure = f"printed JSON past the limit of {MAX_OUTPUT >> 20} MiB"
    return Outcome(code, out, err, failure)


def _pipe(stack: ExitStack) -> tuple[FileIO, FileIO]:
    read, write = os.pipe()
    return stack.enter_context(FileIO(read, "r")), stack.enter_context(FileIO(write, "w"))


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


async def _write(pipe: FileIO, data: bytes) -> None:
    os.set_blocking(pipe.fileno(), False)
    rest = memoryview(data)
    with pipe, suppress(BrokenPipeError):  # a hook need not read its input
        while rest := rest[pipe.write(rest) or 0 :]:
            await anyio.wait_writable(pipe)


async def _read(pipe: FileIO, into: bytearray) -> None:
    os.set_blocking(pipe.fileno(), False)
    while True:
        await anyio.wait_readable(pipe)
        if not _take(pipe, into):
            pipe.close()
            return


def _take(pipe: FileIO, into: bytearray) -> bool:
    """Reads what is there. False at the end of the stream."""
    chunk = pipe.read(_CHUNK)
    if chunk and len(into) <= MAX_OUTPUT:
        into += chunk
    return chunk != b""


def _hand_over(pipe: FileIO, into: bytearray) -> None:
    """Keeps a pipe open for the child that still holds it, which a write would otherwise kill."""
    if pipe.closed or not _take(pipe, into):
        return

    def discard(descriptor: int) -> None:
        os.set_blocking(descriptor, True)
        with FileIO(descriptor) as rest:
            while rest.read(_CHUNK):
                pass

    threading.Thread(target=discard, args=(os.dup(pipe.fileno()),), daemon=True).start()


async def end_group(process: Process) -> None:
    try:
        _signal_group(process, signal.SIGTERM)
        with anyio.move_on_after(_GRACE, shield=True):
            await process.wait()
    finally:
        _signal_group(process, signal.SIGKILL)
    with anyio.move_on_after(_GRACE, shield=True):
        await process.wait()


def _signal_group(process: Process, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
