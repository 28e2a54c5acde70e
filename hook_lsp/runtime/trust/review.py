"""Trust in a whole project at once: every host, and the plugins, skills and subagents in it."""

from dataclasses import replace
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.config.discovery import candidates
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import hosts_in_use
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import Trust, assess, is_agreed_mode, needs_trust
from hook_lsp.runtime.trust.facts import name_of


@frozen
class Review:
    pending: list[Trust]
    """The assessment for each host that has something new."""
    dropped: list[str]
    """Why a file does not count."""


def review(project: Path, *, restricted: bool = False) -> Review:
    attached, result = _attachments(project), Review([], [])
    for host in hosts_in_use(project, personal=False):
        configuration = Configuration(Conversation(host, project))
        files = configuration.files
        result.dropped.extend(f.dropped for f in files.values() if f and f.dropped and needs_trust(f.source))
        # An installed plugin's file is agreed to as the host loads it, and not as it reads alone.
        names = set(map(name_of, files))
        ours = (each for each in attached if each.source.host is host and name_of(each.source) not in names)
        files |= {each.source: each for each in ours}
        trust = assess(host, project, files, configuration.plugin_choices, restricted=restricted)
        ours = (each for each in files.values() if each and needs_trust(each.source))
        if trust.broken:
            result.dropped.append(trust.warning)
        is_new = not trust.holds or any(each.mode and not is_agreed_mode(each) for each in ours)
        if is_new and (restricted or trust.can_be_granted):
            result.pending.append(trust)
    return result


def _attachments(project: Path) -> list[HookFile]:
    files = []
    for path in filter(may_hold_hooks, candidates(project)):
        try:
            text = read_text(path)
        except InputError:
            continue  # what cannot be read cannot run either
        if (source := identify(path, text)) and source.scope.attached:
            files.append(load(replace(source, project=project), text))
    return files
