"""A language server and runtime for the hooks of coding agents.

The names in `__all__` are the public Python surface. Every submodule is internal.
"""

__all__ = [
    "Authorization",
    "Conversation",
    "ConversationError",
    "Person",
    "ToolCall",
    "Verdict",
    "__version__",
    "find_editor",
    "open_conversation",
]
__version__ = "0.1.0"

# The relay imports this package on every event, so nothing is loaded before it is used: not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from hook_lsp.api import (
        Authorization,
        Conversation,
        ConversationError,
        Person,
        ToolCall,
        Verdict,
        find_editor,
        open_conversation,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from hook_lsp import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
