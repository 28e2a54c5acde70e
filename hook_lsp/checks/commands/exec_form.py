"""Shell habits in a handler with `args`, which no shell reads."""

import re
import shlex
from collections.abc import Iterator

from hook_lsp.base.text import VARIABLE, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.variables import never_set
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.syntax.tree import Node

_OPENING = 'With "args" there is no shell'


def check(context: Context, hook: Hook, node: Node) -> Iterator[Finding]:
    arguments = hook.handler.node_of(Option.ARGS)
    if arguments is None:
        if hook.command and hook.command.args is not None:  # a program that needs no arguments
            yield from _unexpanded(context, hook, node, is_program=True)
        return
    is_file = any(call.path and context.exists(call.path) for call in context.calls(hook)[:1])
    # A path may hold a space, but not before its first slash, and not before an option or another path.
    if re.search(r"""^[^/\\]*\s|\s[-/$|&>]|\.\w+\s|["']""", node.text) and not is_file:
        message = f"{_OPENING}, so {hook.host.title} looks for a program named {quoted(node.text)}."
        yield Finding(node.span, "exec-form", "error", message, "hook", _split(context, node, arguments))
        return
    yield from _unexpanded(context, hook, node, is_program=True)
    for each in arguments.children:
        if re.fullmatch(r"-[a-z]*[ce]|-Command", each.text):  # what follows is for another interpreter
            return
        if each.text in ("|", "&&", "||", ">", ">>", "2>&1"):
            message = f"{_OPENING}, so {quoted(each.text)} reaches the program as an argument."
            yield Finding(each.span, "exec-form", "warning", message)
            return
        yield from _unexpanded(context, hook, each, is_program=False)


def _split(context: Context, node: Node, arguments: Node) -> edits.Fixes:
    if not arguments.children:
        return edits.remove(context.tree, arguments, 'Remove "args", so that a shell reads it')
    if (
        re.search(r"[|&;<>`*~]|\$(?!\{\w+\})", node.text)
        or node.text.count('"') % 2
        or node.text.count("'") % 2
    ):
        return ()
    program, *words = shlex.split(node.text.replace("\\", "/")) or [""]
    moves = [
        edits.replace(context.tree, each, value, "")
        for each, value in ((node, program), (arguments, words + arguments.data()))
    ]
    return edits.together('Move the arguments to "args"', moves)


def _unexpanded(context: Context, hook: Hook, node: Node, *, is_program: bool) -> Iterator[Finding]:
    paths = [
        each.name for each in hook.host.variables_for(hook.event.name, hook.source.scope) if each.is_path
    ]
    found = VARIABLE.match(node.text)
    name = found[1] or found[2] if found else ""
    code, fixes = "exec-form", edits.Fixes()
    if not hook.host.fills_arguments and (found or node.text.startswith("~/")):
        message = (
            f"No shell reads this, and {hook.host.title} does not expand {found[0] if found else '~'} itself."
        )
    elif found and name in paths:
        if found[1]:
            return
        message = f"{_OPENING} to expand {found[0]}. {hook.host.title} fills it in when it has braces."
        fixes = edits.splice(
            context.tree, node, *found.span(), f"${{{name}}}", f"Write ${{{name}}}", safe=True
        )
    elif found and (unset := never_set(context, hook, name)):
        code, message = "unset-variable", unset.message
        if unset.meant in paths:
            fixes = edits.splice(
                context.tree, node, *found.span(), f"${{{unset.meant}}}", f"Write ${{{unset.meant}}}"
            )
    elif (found and (is_program or name == "HOME")) or node.text.startswith("~/"):
        message = (
            f"{_OPENING} to expand {found[0] if found else '~'}. "
            f"Only ${{{paths[0]}}} and similar variables are filled in."
        )
    else:
        return
    span = node.part(0, found.end() if found else 1)
    is_lost = is_program or (name in paths and not hook.host.fills_arguments)
    yield Finding(
        span, code, "error" if is_program else "warning", message, "hook" if is_lost else None, fixes
    )
