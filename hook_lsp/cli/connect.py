"""`hook-lsp connect`"""

from argparse import Namespace

from hook_lsp.base.buffers import Buffers
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.plans import carry_out
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.plans.advice import CommandLineAdvice
from hook_lsp.plans.connecting import Connection


def main(options: Namespace) -> int:
    host, run, project = HOSTS[options.host], HOSTS.get(options.run), project_folder(options.project)
    scope = Scope.USER if options.user else Scope.PROJECT if options.shared else None
    plan = Connection(host, run, scope, project, CommandLineAdvice(), Buffers(), remove=options.remove)
    return carry_out(plan, dry_run=options.dry_run)
