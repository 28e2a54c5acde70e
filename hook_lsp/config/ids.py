"""Hook ids that do not depend on line numbers."""

import hashlib

from hook_lsp.config.hooks import Hook


def fingerprint(hook: Hook) -> str:
    """Identifies a handler by its content, so that the id cannot pass to another handler when lines move."""
    entry = [hook.source.entry] if hook.source.entry else []  # two plugins in a file may have equal handlers
    return digest(hook.event.name, hook.group.matcher, hook.node.data(), *entry)


def digest(*values: object) -> str:
    """A short name for the values."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
