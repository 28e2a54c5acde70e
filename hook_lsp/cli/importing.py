"""`hook-lsp import`"""

from argparse import Namespace

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.errors import InputError
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.plans import carry_out
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.plans.advice import CommandLineAdvice
from hook_lsp.plans.importing import Import


def main(options: Namespace) -> int:
    old_host, new_host = HOSTS[options.source], HOSTS[options.target]
    if old_host is new_host:
        raise InputError("--from and --to name the same host.")
    scope = Scope.USER if options.user else Scope.LOCAL if options.local else Scope.PROJECT
    project = None if options.user else project_folder(options.project)
    plan = Import(old_host, new_host, scope, project, CommandLineAdvice(), Buffers())
    return carry_out(plan, dry_run=options.dry_run)
