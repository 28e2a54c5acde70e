"""The events that the relay takes to the editor when it runs no hooks."""

SHOWN = ("Notification", "PermissionRequest")
SETTLING = ("PostToolUse", "PostToolUseFailure", "Stop")
"""Each can tell that a prompt in the editor is no longer needed."""
