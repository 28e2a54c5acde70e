"""`hook-lsp relay`"""

from argparse import Namespace

from hook_lsp.relay.client import relay


def main(options: Namespace) -> int:
    return relay(options.host, options.run, options.socket, options.event, options.untrusted)
