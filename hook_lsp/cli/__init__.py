"""The command line. Each subcommand is imported only when it is the one that runs."""

import importlib
import os
import sys
from collections.abc import Sequence

from hook_lsp.cli.arguments import build_parser
from hook_lsp.errors import InputError
from hook_lsp.text import printable


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options, unknown = parser.parse_known_args(argv)
    if unknown:
        options.parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        code: int = importlib.import_module(f"hook_lsp.cli.{options.module}").main(options)
        sys.stdout.flush()
        return code
    except InputError as error:
        print(f"hook-lsp: {printable(str(error))}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # or the exit would flush, and fail again
    failure: int = options.parser.failure
    return failure
