"""Whose plugin a `hooks/hooks.json` belongs to: several agents keep their hooks at that path."""

import os
import re
from pathlib import Path

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import VARIABLE
from hook_lsp.config.roots import config_root
from hook_lsp.hosts import DEFAULT_HOST, HOSTS, other_agents
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host

PLUGIN_HOOKS = Path("hooks/hooks.json")
# Agents that hook-lsp has no tables for.
_FOREIGN_MANIFESTS = ("qwen-extension.json", ".cursor-plugin", ".codex-plugin")
_FOREIGN_TEXT = Regex(r'"version"\s*:\s*1\b')


def plugin_hosts(root: Path, text: str) -> list[Host]:
    """The hosts that the plugin in `root` is written for. A second one counts only if the text is for it."""
    hosts = [each for each in HOSTS.values() if Scope.PLUGIN in each.attachments]
    others = [each for each in hosts if each is not DEFAULT_HOST]
    if installed := [each for each in others if _is_installed(each, root)]:
        return installed[:1]
    declared = [
        each for each in hosts if each.plugin_manifest and os.path.exists(root / each.plugin_manifest)
    ]
    is_foreign = _is_another_tools(root) or any(os.path.exists(root / x) for x in _FOREIGN_MANIFESTS)
    if declared == [DEFAULT_HOST] and not is_foreign:
        others = [each for each in others if not each.plugin_manifest]
    elif (is_foreign and not declared) or _FOREIGN_TEXT.search(text):
        return []
    used = [each for each in others if _uses_names_of(each, DEFAULT_HOST, text)]
    if declared[1:] and used and _uses_names_of(DEFAULT_HOST, used[0], text):
        return [DEFAULT_HOST, *used]
    if used or declared:
        return (used or declared)[:1]
    return [DEFAULT_HOST] if _words(text) & _vocabulary(DEFAULT_HOST) else []


def is_for_others_too(root: Path) -> bool:
    """Whether the plugin has a manifest for another agent."""
    others = (each.plugin_manifest for each in HOSTS.values() if each is not DEFAULT_HOST)
    names = (*_FOREIGN_MANIFESTS, *filter(None, others), *other_agents.MANIFESTS)
    return any(os.path.exists(root / name) for name in names)


def _is_another_tools(root: Path) -> bool:
    """A hidden folder, such as `.cursor`, holds the settings and plugins of the tool of that name."""
    name = (root.parent.parent if root.parent.name == "plugins" else root).name
    return name.startswith(".") and all(
        name != each.folder for each in HOSTS.values() if Scope.PLUGIN in each.attachments
    )


def _is_installed(host: Host, root: Path) -> bool:
    own = config_root(host)
    return host.folder in root.parts or (own != config_root(DEFAULT_HOST) and root.is_relative_to(own))


def _uses_names_of(host: Host, other: Host, text: str) -> bool:
    """Whether the text has an event or a variable that `host` knows and `other` does not."""
    return bool(_words(text) & (_vocabulary(host) - _vocabulary(other)))


def _words(text: str) -> set[str]:
    return {*re.findall(r'"(\w+)"', text), *(braced or bare for braced, bare in VARIABLE.findall(text))}


def _vocabulary(host: Host) -> set[str]:
    return {*host.events, *(each.name for each in host.variables)}
