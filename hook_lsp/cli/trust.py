"""`hook-lsp trust`"""

import sys
from argparse import Namespace

from hook_lsp.base.text import listed
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.terminal import say, section
from hook_lsp.relay.summary import describe_relay
from hook_lsp.runtime.trust import copies
from hook_lsp.runtime.trust.assessment import Trust
from hook_lsp.runtime.trust.page import page_lines, trust_page
from hook_lsp.runtime.trust.review import review
from hook_lsp.runtime.trust.store import record_project, revoke_trust
from hook_lsp.simulate.testing.consent import pending_consents

_STYLES = {"+": "green", "-": "red", "~": "yellow", "@": "cyan", "title": "bold", "note": "dim"}


def main(options: Namespace) -> int:
    project = project_folder(options.project)
    if options.revoke:
        say(f"{project} is no longer trusted." if revoke_trust(project) else f"{project} was not trusted.")
        copies.keep({})  # drops those of this project
        return 0
    found = review(project)
    pending, tests = found.pending, pending_consents(project)
    section("Not counted", found.dropped, "yellow")
    if not (pending or tests):
        if options.yes:
            record_project(project)  # so that `connect` keeps it trusted
        say(f"There is nothing {'else' if found.dropped else 'new'} to trust in {project}.")
        return 0
    _show(pending)
    for consent, facts in tests.items():
        say((f"What {consent.name} sets for the hooks that it tests", "bold"))
        for fact in facts:
            say((f"+ {fact}", "green"), indent=2)
    section("Warnings", list({trust.error for trust in pending if trust.error}), "yellow")
    if not (options.yes or _confirmed()):
        say("Not trusted.")
        return 1
    for trust in pending:
        trust.grant()
    for consent in tests:
        consent.grant(consent.file.tests)
    say(f"Trusted {project}. A change to any of this will ask again.")
    return 0


def _show(pending: list[Trust]) -> None:
    shown = set[tuple[str, str]]()
    for trust in pending:
        if (edits := trust.script_edits.items()) and edits <= shown:
            continue  # it is named with the host for which the same scripts were shown
        shown |= edits
        hosts = listed((each.title for each in (trust.host, *trust.other_hosts)), "and")
        say((f"{hosts} in {trust.project}", "bold"), ", since it was trusted" if trust.has_changed else "")
        for line, kind in page_lines(trust_page(trust, describe_relay), trust.project):
            say((line, _STYLES.get(kind, "")), indent=2 if kind == "title" else 4)


def _confirmed() -> bool:
    print("Hooks run commands as you. Trust these? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
