"""Every call that Windows lacks, or means otherwise. The relay needs this, so it imports nothing slow.

On Windows, files are checked and completed, and no hook is run. What would run one raises `Unsupported`.
"""

import errno
import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from collections.abc import Callable
    from pathlib import Path

IS_POSIX = sys.platform != "win32"
ADVICE = "hooks run only on Linux and macOS. On Windows, use hook-lsp inside WSL"


class Unsupported(OSError):
    def __init__(self) -> None:
        super().__init__(errno.ENOSYS, ADVICE)

    def __str__(self) -> str:
        return ADVICE


def require() -> None:
    """Raises on Windows.

    Call it before starting a process in a group of its own, which Windows would start without one.
    """
    if not IS_POSIX:
        raise Unsupported


def is_marked_executable(path: "Path") -> bool:
    """Whether the file has an execute bit.

    Windows has no such mark, and `os.access` says yes to any file there.
    """
    return IS_POSIX and os.access(path, os.X_OK)


def anyone_may_write(path: "Path") -> bool:
    """Whether the file is world-writable. False on Windows, which makes up a mode in which it is."""
    return IS_POSIX and os.path.isfile(path) and bool(path.stat().st_mode & stat.S_IWOTH)


def is_running(pid: int) -> bool:
    """Whether the process exists. False where that cannot be told: on Windows, signal 0 is Ctrl-C."""
    if not IS_POSIX or pid <= 0:
        return False
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


def on_ending_signal(callback: "Callable[[int], object]") -> None:
    """Calls back on a termination signal, for as long as the running event loop lasts."""
    if sys.platform != "win32":
        import asyncio
        import signal

        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, callback, number)


def signal_group(leader: int, *, kill: bool) -> None:
    """Sends the process group SIGTERM, or SIGKILL with `kill`."""
    if sys.platform == "win32":
        raise Unsupported
    import contextlib
    import signal

    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL if kill else signal.SIGTERM)


def exit_descriptor(pid: int) -> int | None:
    """Opens a pidfd, which becomes readable once the process has exited.

    Only Linux 5.3 and later have one.
    """
    if sys.platform != "linux":
        return None
    try:
        return os.pidfd_open(pid)
    except (AttributeError, OSError):
        return None


def set_blocking(descriptor: int, blocking: bool) -> None:
    if sys.platform == "win32":
        raise Unsupported
    os.set_blocking(descriptor, blocking)


def fork_detached() -> bool:
    """Forks, and returns True in the child, which has no standard streams and gets no signal to our group."""
    if sys.platform == "win32":
        raise Unsupported
    if os.fork():
        return False
    os.setsid()
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    return True


def descriptor_limit() -> int:
    if sys.platform == "win32":
        return 8192  # its C library's
    return os.sysconf("SC_OPEN_MAX")


def user_id() -> int:
    if sys.platform == "win32":
        raise Unsupported
    return os.getuid()


def local_socket() -> "socket.socket":
    import socket  # `check` has no use for it

    if sys.platform == "win32":
        raise Unsupported
    return socket.socket(socket.AF_UNIX)
