"""The command line, in a Python that has lost what Windows lacks."""

import asyncio
import functools
import os
import signal
import socket
import sys

import platformdirs  # noqa: F401 (it picks its POSIX half by sys.platform)

sys.platform, platform = "win32", sys.platform
import hook_lsp.base.posix  # noqa: E402

hook_lsp.base.posix.sys = type("Windows", (), {"platform": "win32"})
sys.platform = platform  # the libraries have to go on working here

socket.socketpair = functools.partial(socket.socketpair, socket.AF_UNIX)
for module, names in {
    os: "fork getuid geteuid getpgid killpg kill mkfifo pidfd_open set_blocking setsid sysconf O_NONBLOCK",
    signal: "SIGHUP SIGKILL SIGPIPE SIGCHLD SIGALRM alarm setitimer pthread_sigmask",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
sys.modules |= dict.fromkeys(("pwd", "resource", "termios"))

from hook_lsp.cli import main  # noqa: E402

sys.exit(main())
