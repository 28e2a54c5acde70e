"""The events and tools of Abacus.AI."""

from hook_lsp.hosts.claude_format import events, inputs, outputs, tools

_WITHOUT_DEFER = outputs.PERMISSION[0].but(terms={"allow": "allow", "deny": "block", "ask": "ask"})

_EVENTS = (
    events.PRE_TOOL_USE.but(outputs=(_WITHOUT_DEFER, *events.PRE_TOOL_USE.outputs[1:])),
    events.PERMISSION_REQUEST,
    events.PERMISSION_DENIED,
    events.POST_TOOL_USE,
    events.POST_TOOL_USE_FAILURE,
    events.USER_PROMPT_SUBMIT.but(hosted="no-context"),
    events.STOP,
    events.STOP_FAILURE,
    events.SUBAGENT_START.but(hosted="observes"),
    events.SUBAGENT_STOP.but(hosted="observes"),
    events.SESSION_START.but(hosted="no-context"),
    events.SESSION_END,
    events.NOTIFICATION,
    events.PRE_COMPACT,
    events.POST_COMPACT,
    events.CWD_CHANGED,
    events.CONFIG_CHANGE,
    events.POST_MODEL_SWITCH.but(hosted="no-context"),
)
EVENTS = outputs.complete(_EVENTS, inputs.COMMON, outputs.COMMON)

TOOLS = (
    tools.BASH.but(doc="Runs a shell command. Deleting a file or folder also arrives here, as `rm`."),
    tools.READ,
    tools.WRITE,
    tools.EDIT,
    tools.GREP,
    tools.GLOB,
    *tools.CONVERSATION,
    tools.WEB_FETCH.but(hooked_when_hosted=False),
    tools.WEB_SEARCH.but(hooked_when_hosted=False),
)
