"""The command line. Each subcommand is imported only when it is the one that runs."""

import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence

from hook_lsp.base.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has a code page, with few characters
        sys.stdout.reconfigure(errors="backslashreplace")
    if argv is not None:
        return _run(*_choose(list(argv)))
    try:
        return _run(*_start())
    finally:
        gc.freeze()  # the process is ending, and Python would first collect every module, class and table


def _run(run: Callable[[], int], failure: int) -> int:
    try:
        code = run()
        sys.stdout.flush()
        return code
    except InputError as error:
        _complain(str(error))
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            _complain(_cause(error))
        if error.errno in (errno.EPIPE, errno.ENOSPC):  # the exit would flush, and fail again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return failure


def _open_closed_streams() -> None:
    """In this order, each gets its own descriptor back, which would otherwise go to the next open file."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def _complain(text: str) -> None:
    from hook_lsp.base.text import printable

    print(f"hook-lsp: {printable(text)}", file=sys.stderr)


def _cause(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, FileNotFoundError):  # only getcwd names no file
        return "The current folder no longer exists."
    return f"{error.strerror or error}."


def _start() -> tuple[Callable[[], int], int]:
    """What imports build lives as long as the process, so no time is spent on looking for garbage in it."""
    gc.disable()
    chosen = _choose(sys.argv[1:])
    gc.freeze()
    # By default, a quarter of a large check would go on collecting. The server is short of memory.
    gc.set_threshold(20_000 if sys.argv[1:2] == ["serve"] else 100_000, 4, 5)
    gc.enable()
    return chosen


def _choose(arguments: list[str]) -> tuple[Callable[[], int], int]:
    """The subcommand, and its exit code for "could not do it"."""
    if arguments[:1] == ["relay"]:
        from hook_lsp.relay.client import must_block, plain_options, relay

        if (plain := plain_options(arguments[1:])) is not None:
            return lambda: relay(**plain), 1
        try:
            return _parse(arguments)
        except SystemExit as stop:
            if stop.code and must_block(arguments):
                return lambda: 2, 2  # argparse has named the cause on stderr
            raise
    return _parse(arguments)


def _parse(arguments: list[str]) -> tuple[Callable[[], int], int]:
    from hook_lsp.cli.arguments import build_parser

    options, unknown = build_parser(arguments[0] if arguments else "").parse_known_args(arguments)
    if unknown:
        options.parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    module = importlib.import_module(f"hook_lsp.cli.{options.module}")
    return lambda: module.main(options), options.parser.failure
