"""The words for a relay's entries, where their command lines would bury the real hooks."""

from hook_lsp.hosts import HOSTS


def relay_title(run: str | None) -> str:
    """`run` names the host whose hooks the relay runs."""
    return f"Relay to {HOSTS[run].title} hooks" if run and run in HOSTS else "Relay to the editor"
