"""`hook-lsp serve`"""

import sys
from argparse import Namespace

from hook_lsp.server.stdio import serve


def main(options: Namespace) -> int:
    sys.setswitchinterval(0.001)  # or a check in its thread holds up each step of a request for 5 ms
    return serve(restricted=options.restricted)
