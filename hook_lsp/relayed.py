"""What the relay, `connect` and the ACP proxy agree on."""

SHOWN = ("Notification", "PermissionRequest")
"""The events that the relay shows in the editor."""
SETTLING = ("PostToolUse", "PostToolUseFailure", "Stop")
"""Each can tell that a prompt in the editor is no longer needed."""

PROXIED = "HOOK_LSP_PROXIED"
"""Set for an agent behind the ACP proxy: the host whose hooks the proxy runs."""
DISPATCHED = "HOOK_LSP_DISPATCHED"
"""Set for a hook that hook-lsp runs: the conversation, whose prompts and notifications it shows itself."""


def marker(session_id: object) -> str:
    """A conversation's id as a value that any environment can hold."""
    return ascii(session_id)[:200]
