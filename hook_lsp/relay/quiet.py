"""Most relayed events have no hook. Telling so takes the files and the trust store, but no event loop."""

from hook_lsp.model.event import BEFORE_CALL, EventKind
from hook_lsp.relay.fired import Fired
from hook_lsp.relay.translation import Translation
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation


def is_quiet(fired: Fired) -> bool:
    """Whether a session would run no hook for the event, and have nothing to say. In doubt, it is not.

    A tool call can be refused without a hook, and the end of a conversation clears its `once` marks.
    """
    if fired.run is None or fired.kind in (*BEFORE_CALL, EventKind.SESSION_END):
        return False
    event = Translation(fired.caller, fired.run, fired.payload, fired.cwd).event
    if event is None:
        return True
    if event.on_tool and not (fired.payload.tool and fired.payload.arguments):
        return False  # the session names what is missing
    view = Configuration(Conversation(fired.run, fired.project)).view()
    if view.warnings() or view.layers.refusal:
        return False
    hooks = (hook for file in view.layers.files for hook in file.hooks)
    return not any(event.kind in (each.event.kind, each.event.accompanies) for each in hooks)
