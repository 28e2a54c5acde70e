"""The events and tools of hipmmcode."""

from hook_lsp.hosts.claude_format import events, inputs, outputs, tools

_EVENTS = (
    events.SESSION_START,
    events.USER_PROMPT_SUBMIT,
    events.PRE_TOOL_USE,
    events.POST_TOOL_USE.but(block=None),
    events.STOP.but(block=None),
    events.SESSION_END,
)
EVENTS = outputs.complete(_EVENTS, inputs.COMMON, (*outputs.COMMON, outputs.CONTEXT))

TOOLS = (tools.BASH, tools.EDIT.but(name="FileEdit"), tools.WRITE.but(name="FileWrite"))
