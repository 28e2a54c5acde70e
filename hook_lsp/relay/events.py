"""The events that the relay needs for the editor, and the variable that marks a proxied agent."""

from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host

SHOWN = (EventKind.NOTIFICATION, EventKind.PERMISSION_REQUEST)
"""The events that the relay shows in the editor."""
SETTLING = (EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE, EventKind.STOP)
"""The events that can show that a prompt in the editor is no longer needed."""

PROXIED = "HOOK_LSP_PROXIED"
"""Set for an agent behind the ACP proxy: the host whose hooks the proxy runs."""


def asks_in_editor(host: Host) -> bool:
    """Whether the editor can answer the host's permission prompts.

    A host that asks its hooks before its rules does so for every call, and an allow would beat a deny rule.
    """
    return host.event_of(EventKind.PERMISSION_REQUEST) is not None and not host.allow_beats_rules
