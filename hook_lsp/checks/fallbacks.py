"""A command that tries several places for one script, as in `./guard.sh || ~/guard.sh`."""

from pathlib import PurePosixPath

from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.invocations import Invocation, shell_script


def is_found_elsewhere(context: Context, hook: Hook, call: Invocation) -> bool:
    """Whether a script of the same name is there, on the other side of an `||`."""
    line, name = shell_script(hook), PurePosixPath(call.name).name
    if not (line and call.command):
        return False
    at = call.command.node.start_byte
    for other in context.calls(hook):
        if other.command and other.path and other.path.name == name and context.exists(other.path):
            start, end = sorted((at, other.command.node.start_byte))
            if {each.type for each in line.find("||", "&&", ";") if start < each.start_byte < end} == {"||"}:
                return True
    return False
