"""The Python API. Its users import these names from `hook_lsp`."""

from hook_lsp.api.callbacks import Person
from hook_lsp.api.conversation import Conversation
from hook_lsp.api.errors import ConversationError
from hook_lsp.api.opening import find_editor, open_conversation
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.permissions.actions import ToolCall
from hook_lsp.runtime.permissions.authorize import Authorization

__all__ = [
    "Authorization",
    "Conversation",
    "ConversationError",
    "Person",
    "ToolCall",
    "Verdict",
    "find_editor",
    "open_conversation",
]
