"""The hosts whose plugins declare hooks in a manifest."""

from collections.abc import Mapping

from hook_lsp.hosts.claude import CLAUDE
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import ManifestKind, Manifests

FILES: Mapping[Host, Mapping[ManifestKind, str]] = {
    CLAUDE: {"manifest": "plugin.json", "catalogue": "marketplace.json"}
}
"""Their names in the folder that `Host.plugin_manifest` names."""


def manifests_of(host: Host) -> Manifests:
    """For a host in `FILES`. The tables load at their first use, as most projects have no plugin."""
    from hook_lsp.hosts.claude.manifests import MANIFESTS

    return {CLAUDE.name: MANIFESTS}[host.name]
