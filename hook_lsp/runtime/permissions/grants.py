"""The permission rules and folders of a conversation."""

from dataclasses import dataclass, field

DIRECTORIES = "additionalDirectories"


@dataclass
class Grants:
    """What was granted for this conversation alone."""

    may_bypass: bool
    """The agent itself chose `bypassPermissions` at some point, so a hook may go back to it."""
    lists: dict[str, list[str]] = field(default_factory=dict)
    """The granted rules and folders, keyed as under `permissions` in a file."""
