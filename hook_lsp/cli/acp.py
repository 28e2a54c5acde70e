"""`hook-lsp acp`"""

from argparse import Namespace

from hook_lsp.agents.acp.stdio import serve
from hook_lsp.hosts import HOSTS


def main(options: Namespace) -> int:
    return serve(HOSTS[options.host], options.agent)
