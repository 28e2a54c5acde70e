"""Sentences that tell the user what to run, in the terms of the command line or of their editor."""

from dataclasses import dataclass
from typing import ClassVar

from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host


class CommandLineAdvice:
    trust = "`hook-lsp trust`"
    connect = "`hook-lsp connect`"
    team_relay = "Change it with --shared, or use --remove."
    portable_relay = "connect with --shared or --user"
    run_others = "With --run HOST, it can run another host's hooks."

    def run_unchanged(self, host: Host, run: Host, scope: Scope) -> str:
        return f"`hook-lsp connect {host.name} --run {run.name}{' --user' * (scope is Scope.USER)}`"

    def disconnect(self, host: Host) -> str:
        return f"`hook-lsp connect {host.name} --remove`"

    def import_of(self, scope: Scope) -> str:
        return f"which --{scope} imports"


@dataclass
class EditorAdvice:
    """Each field is a command as the editor names it."""

    trust: str
    connect: str
    remove: str
    portable_relay: ClassVar = "connect for the whole team or in every project"
    run_others: ClassVar = "Connect it with another agent's hooks, and it will run those."

    @property
    def team_relay(self) -> str:
        return f"To change it, connect for the whole team. {self.remove} takes it out."

    def run_unchanged(self, host: Host, run: Host, _scope: Scope) -> str:
        return f"{self.connect} ({host.title}, with the hooks of {run.title})"

    def disconnect(self, host: Host) -> str:
        return f"{self.remove} ({host.title})"

    def import_of(self, scope: Scope) -> str:
        kind = "hooks for every project" if scope is Scope.USER else "personal hooks for this project"
        return f"left for an import of your {kind}"


Advice = CommandLineAdvice | EditorAdvice
