"""The one exception of the API."""


class ConversationError(Exception):
    """There is no answer, so nothing is allowed. The message names the cause. A failed hook is not one."""
