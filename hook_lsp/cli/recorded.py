"""What `history` and `replay` share."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import counted, listed, printable
from hook_lsp.base.wire import Json
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.terminal import say
from hook_lsp.config.discovery import nearest_project
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host
from hook_lsp.transcripts.reading import MAX_LINE, Tally, find


def recording_hosts(options: Namespace) -> list[Host]:
    hosts = [each for each in HOSTS.values() if each.transcripts]
    if options.host and HOSTS[options.host] not in hosts:
        known = listed((each.title for each in hosts), "and")
        raise InputError(f"No transcripts of {HOSTS[options.host].title} can be read, only those of {known}.")
    return [each for each in hosts if options.host in (None, each.name)]


def chosen_project(options: Namespace) -> Path:
    """A folder in which no agent was started stands for its project, which the text then names."""
    here = project_folder(options.project or ".")
    if options.project or (project := nearest_project(here)) == here:
        return here
    if any(next(find(host, here, 0, Tally()), None) for host in recording_hosts(options)):
        return here
    if options.format == "text":
        say((f"In the project {project}", "dim"))
    return project


def nothing_found(tallies: Mapping[Host, Tally], project: Path, since: str | None) -> str:
    if any(each.unreadable for each in tallies.values()):
        return f"Could read no conversation in {project}."
    lead = f"Found no conversation of {listed(each.title for each in tallies)} in {project}"
    if since:
        return f"{lead} for --since {since}."
    return f"{lead}. Run this in the folder where you start the agent, or name it with --project."


def skipped(tallies: Mapping[Host, Tally]) -> Iterator[str]:
    for host, tally in tallies.items():
        if tally.unknown_lines:
            yield f"Skipped {counted(tally.unknown_lines, 'line')} of an unknown shape ({host.title})."
        if tally.long_lines:
            yield f"Skipped {counted(tally.long_lines, 'line')} of over {MAX_LINE >> 20} MiB ({host.title})."
        yield from (f"Cannot read {path}: {cause}." for path, cause in tally.unreadable.items())


def print_list(name: str, items: Iterable[Json]) -> None:
    """Opens a JSON object with a list that is never whole in memory. `print_rest` closes it."""
    lead = opening = f'{{"{name}": ['
    for item in items:
        sys.stdout.write(f"{lead}\n  {json.dumps(item)}")
        lead = ","
    sys.stdout.write(f"{opening}]" if lead == opening else "\n]")


def print_rest(fields: Json, tallies: Mapping[Host, Tally]) -> None:
    lines = sum(each.unknown_lines + each.long_lines for each in tallies.values())
    print(f", {json.dumps(fields | {'skippedLines': lines}).removeprefix('{')}")
    for note in skipped(tallies):
        print(f"hook-lsp: {printable(note)}", file=sys.stderr)


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    """Figures to the right, and then one text."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [*map(str.rjust, line[:-1], widths), line[-1]]
        say(("  ".join(cells), "dim" if line is headings else ""), indent=2)
