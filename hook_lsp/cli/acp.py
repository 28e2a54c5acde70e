"""`hook-lsp acp`"""

from argparse import Namespace

from hook_lsp.acp.stdio import serve
from hook_lsp.cli.terminal import note_if_typed
from hook_lsp.hosts import HOSTS


def main(options: Namespace) -> int:
    note_if_typed("The proxy waits for ACP messages on stdin: have your editor start it.")
    return serve(HOSTS[options.host], options.agent)
