"""The programs and scripts that a command names: whether they are there, and can be started."""

import os
from collections.abc import Iterator
from itertools import islice

from hook_lsp.base import posix
from hook_lsp.checks.consequences import consequence
from hook_lsp.checks.context import Context
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.checks.scripts.missing import cannot_begin, missing_program, missing_script
from hook_lsp.checks.scripts.relative import relative_path
from hook_lsp.checks.scripts.sites import CallSite
from hook_lsp.checks.scripts.starts import cannot_start
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.scripts.invocations import path_variables, shell_script


def check(context: Context) -> Iterator[Finding]:
    for hook in context.file.hooks:
        node, script = hook.handler.node_of(Option.COMMAND), shell_script(hook)
        if hook.command and node is None:
            message = f"This handler has no command for this system, {consequence(hook, None)}."
            yield Finding(hook.node.label, "missing-program", "warning", message, "hook")
        if node is None or node.damaged or (script and script.root.has_error):
            continue
        if no_start := cannot_begin(context, hook, node):
            yield no_start
            continue
        for call in context.calls(hook):
            # A host may fill in what the shell's quotes would keep as it is.
            if hook.host.command_line(call.name, {"HOME": "/"}, path_variables(hook)) == call.name:
                yield from _findings(CallSite(context, hook, call))


def _findings(site: CallSite) -> Iterator[Finding]:
    call, path = site.call, site.call.path
    if call.name.startswith("/") and not posix.IS_POSIX:  # only Git Bash knows where that is
        return
    if call.is_relative and not site.is_for_windows:
        yield from relative_path(site)
    elif path is None:
        yield from missing_program(site)
    if path is None:
        return
    if not site.context.exists(path) or (os.path.isdir(path) and not call.interpreter):
        yield from missing_script(site, path)
        return
    text = site.context.text(path)
    script = None if text is None else ScriptFile(call, path, text)
    yield from islice(cannot_start(site, path, script), 1)
    # Where the hook file is as open, the disk has no modes.
    if posix.anyone_may_write(path) and not posix.anyone_may_write(site.hook.source.path):
        message = "Anyone on this machine may change this script, and it runs as you. Run chmod o-w on it."
        yield Finding(call.span, "writable-script", "warning", message)
