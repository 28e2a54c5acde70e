"""What the relay, `connect` and the ACP proxy agree on."""

SHOWN = ("Notification", "PermissionRequest")
"""The events that the relay shows in the editor."""
SETTLING = ("PostToolUse", "PostToolUseFailure", "Stop")
"""Each can tell that a prompt in the editor is no longer needed."""

PROXIED = "HOOK_LSP_PROXIED"
"""Set for an agent behind the ACP proxy: the host whose hooks the proxy runs."""
