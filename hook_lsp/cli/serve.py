"""`hook-lsp serve`"""

from argparse import Namespace

from hook_lsp.server.stdio import serve


def main(options: Namespace) -> int:
    return serve(restricted=options.restricted)
