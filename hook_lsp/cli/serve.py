"""`hook-lsp serve`"""

import sys
from argparse import Namespace

from hook_lsp.cli.terminal import note_if_typed
from hook_lsp.lsp.stdio import serve


def main(options: Namespace) -> int:
    note_if_typed("The server waits for LSP messages on stdin: have your editor start it.")
    sys.setswitchinterval(0.001)  # or a check in its thread holds up each step of a request for 5 ms
    return serve(restricted=options.restricted)
