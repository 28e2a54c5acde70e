"""The finding for a bug in hook-lsp, so that what was not read is never reported as correct."""

from hook_lsp.base.text import printable, shorten
from hook_lsp.model.finding import Cost, Finding
from hook_lsp.syntax.tree import Span


def failure(task: str, error: Exception, disables: Cost = None) -> Finding:
    """`task` is the rest of "hook-lsp failed to …". The traceback goes to the debug log."""
    import logging  # slow to import, and a sound check never needs it

    logging.getLogger("hook_lsp").debug("Failed to %s", task, exc_info=error)
    cause = printable(shorten(f"{type(error).__name__}: {error}", 200))
    message = f"hook-lsp failed to {task} ({cause}). This is a bug in hook-lsp."
    return Finding(Span(0, 1), "not-checked", "error", message, disables)
