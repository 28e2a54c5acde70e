"""`hook-lsp trust`"""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.terminal import say, section
from hook_lsp.config.discovery import candidates
from hook_lsp.config.files import read_text
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.errors import InputError
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.model import Host
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust import Trust, assess, needs_trust
from hook_lsp.runtime.trust_prompt import describe_changes
from hook_lsp.runtime.trust_store import revoke_trust


def main(options: Namespace) -> int:
    project = project_folder(options.project)
    if options.revoke:
        say(f"{project} is no longer trusted." if revoke_trust(project) else f"{project} was not trusted.")
        return 0
    attachments = [path for path in candidates(project) if may_hold_hooks(path)]
    pending = [trust for host in HOSTS.values() if not (trust := _assess(host, project, attachments)).holds]
    if not pending:
        say(f"There is nothing new to trust in {project}.")
        return 0
    for trust in pending:
        say((f"{trust.host.title} in {project}", "bold"), ", since it was trusted" if trust.agreed else "")
        for line in describe_changes(trust) or ["Rules that deny or ask, and nothing that runs."]:
            say((line, {"+": "green", "-": "red"}.get(line[0], "")), indent=2)
    section("Warnings", list({trust.error for trust in pending if trust.error}), "yellow")
    if not (options.yes or _confirmed()):
        say("Not trusted.")
        return 1
    for trust in pending:
        trust.grant()
    say(f"Trusted {project}. A change to any of this will ask again.")
    return 0


def _assess(host: Host, project: Path, attachments: list[Path]) -> Trust:
    files = Configuration(Conversation(host, project)).files
    section(
        "Not counted",
        [f.dropped for f in files.values() if f and f.dropped and needs_trust(f.source)],
        "yellow",
    )
    for path in attachments:
        try:
            text = read_text(path)
        except InputError:
            continue  # what cannot be read cannot run either
        if (source := identify(path, text)) and source.host is host and source.scope.attached:
            source = replace(source, project=project)
            files[source] = load(source, text)
    return assess(host, project, files)


def _confirmed() -> bool:
    print("Hooks run commands as you. Trust these? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
