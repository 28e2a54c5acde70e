"""Shell text that throws an exit status away."""

import re

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.shell.inline import shell_start
from hook_lsp.shell.parsing import Command, Script, ancestors, source
from hook_lsp.shell.wrappers import layers

_KEEPS_STATUS = Regex(r"\$\?|PIPESTATUS|pipefail|errexit|lastpipe|\b(?:zsh|trap)\b|(?:\bset|^#!.*sh) +-\w*e")
_MAY_RUN_AGAIN = ("function_definition", "command_substitution", "do_group")
_MUTE = ("true", ":", "echo", "printf", "tee", "cat", "head", "tail", "logger")


def keeps_status(script: Script) -> bool:
    """Whether an exit status may count wherever it arises, as under `set -e`."""
    starts = (shell_start(argv) for command in script.commands for argv in layers(command.argv))
    return bool(_KEEPS_STATUS.search(script.text)) or any(each and "e" in each.flags for each in starts)


def hides_status(script: Script, node: Node) -> str | None:
    """The text that decides the exit code in place of `node`, which is not the last thing to run."""
    if keeps_status(script) or any(each.type in _MAY_RUN_AGAIN for each in ancestors(node)):
        return None
    later = [each for each in script.commands if each.node.start_byte >= node.end_byte]
    if not all(map(_cannot_block, later)):
        return None
    rest = script.text[script.span(node).end :]
    if later:
        return source(later[-1].node)
    return "&" if rest.rstrip().endswith("&") else None


def subshell_around(node: Node) -> Node | None:
    """What an `exit` at `node` ends."""
    for each in (node, *ancestors(node)):
        if each.type in ("function_definition", "command_substitution"):
            break
        if each.type == "subshell" or (each.parent and each.parent.type == "pipeline"):
            return each
    return None


def _cannot_block(command: Command) -> bool:
    is_fed = any(each.operator.startswith("<") for each in command.redirects)
    may_be_json = (
        re.search(r"[{$]", source(command.node)) or is_fed or (command.name == "cat" and command.argv[1:])
    )
    return command.argv in (["exit", "0"], ["exit", "1"]) or (command.name in _MUTE and not may_be_json)
