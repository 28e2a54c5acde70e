"""A host's own keys for the options of a handler."""

from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host


def option_key(host: Host, option: Option) -> str | None:
    """None if the host's command handlers have no such option."""
    field = host.handler_types["command"].by_option.get(option)
    return field.name if field else None
