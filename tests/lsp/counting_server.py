"""The real server, which logs what wakes it or its client: each timer, thread and write."""

import asyncio
import sys
from pathlib import Path

import anyio.to_thread

from hook_lsp.base.polling import INTERVAL
from hook_lsp.cli import main
from hook_lsp.rpc import stdio


def log(owner, name, describe):
    original = getattr(owner, name)

    def logged(*arguments, **options):
        with (Path.home() / "log").open("a") as file:
            print(describe(*arguments), file=file)
        return original(*arguments, **options)

    setattr(owner, name, logged)


def timer(_loop, when, *_):
    polls = when / INTERVAL
    return f"poll {round(polls)}" if abs(polls - round(polls)) < 0.05 else "timer"


log(asyncio.BaseEventLoop, "call_at", timer)
log(anyio.to_thread, "run_sync", lambda *_: "thread")
log(stdio, "write", lambda _descriptor, data: f"write {data.count(b'hooks/didStart')}")
sys.exit(main())
