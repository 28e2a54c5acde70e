"""Programs and scripts that are not where the command looks for them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.checks.consequences import blocks, consequence
from hook_lsp.checks.context import Context
from hook_lsp.checks.fallbacks import is_found_elsewhere
from hook_lsp.checks.scripts.sites import CallSite
from hook_lsp.checks.scripts.templates import template
from hook_lsp.config.hooks import Hook
from hook_lsp.model.finding import FileChange, Finding, Fix, Severity
from hook_lsp.model.handler import Option
from hook_lsp.scripts.interpreters import SCRIPT_NAME, exit_without_script
from hook_lsp.scripts.invocations import start_folder
from hook_lsp.shell.parsing import source
from hook_lsp.syntax.tree import Node

_BUILTINS = Regex(
    r"[.:\[]+|alias|break|cd|command|continue|declare|disown|echo|eval|exec|exit|export|false|getopts|hash|let|local"
    r"|mapfile|popd|printf|pushd|pwd|read|readonly|return|set|shift|shopt|source|test|time|trap|true|type|typeset"
    r"|ulimit|umask|unset|wait"
)
_BUILT = {"node_modules", ".venv", "venv", "dist", "build", "target", "vendor"}
_MAKES_FILES = ("chmod", "cp", "mv", "ln", "curl", "wget", "make", "tee", "install")


def cannot_begin(context: Context, hook: Hook, command: Node) -> Finding | None:
    """A handler whose own folder or shell is missing, so that nothing in its command is reached."""
    node, folder = hook.handler.node_of(Option.FOLDER), start_folder(hook)
    if node and folder and not (context.exists(folder) and os.path.isdir(folder)):
        why = " No variable is filled in here." if re.search("^~|[$]", node.text) else ""
        message = f"There is no folder {quoted(node.text)}.{why} {_cannot_start(hook)}"
        severity: Severity = "warning" if os.path.isabs(node.text) else "error"
        return Finding(node.span, "missing-script", severity, message, "hook")
    if command is hook.handler.node_of(Option.POWERSHELL) and posix.IS_POSIX and not context.on_path("pwsh"):
        key = quoted(hook.type.by_option[Option.COMMAND].name)
        message = f"With no {key} beside it, this needs pwsh, which is not on this machine's PATH."
        return Finding(command.span, "missing-program", "warning", f"{message} {_cannot_start(hook)}", "hook")
    return None


def _cannot_start(hook: Hook) -> str:
    return f"The hook cannot start, {consequence(hook, None)}."


def missing_program(site: CallSite) -> Iterator[Finding]:
    name = site.call.name
    is_own = site.call.command and (_BUILTINS.fullmatch(name) or _may_define(site))
    if is_own or site.is_optional or site.context.on_path(name) or " " in name:
        return
    if SCRIPT_NAME.search(name):
        yield site.fails(
            "missing-script",
            "warning",
            f"Without a folder, {name} is looked for on PATH, and is not there.",
            127,
        )
    elif len(site.commands) == 1 and blocks(site.hook, 127, site.stderr(127)):
        problem = f"{quoted(name)} is not on this machine's PATH."
        yield site.fails("missing-program", "information", problem, 127)
    else:
        yield Finding(
            site.call.span,
            "missing-program",
            "information",
            f"{quoted(name)} is not on this machine's PATH.",
        )


def _may_define(site: CallSite) -> bool:
    """Whether the command sets PATH, or has a function of this name."""
    nodes = site.line.find("variable_assignment", "function_definition") if site.line else []
    names = {source(each.child_by_field_name("name")) for each in nodes}
    names |= {word.partition("=")[0] for each in site.commands for word in each.argv if "=" in word}
    return "PATH" in names or any(
        each.type == "function_definition" and source(each.child_by_field_name("name")) == site.call.name
        for each in nodes
    )


def missing_script(site: CallSite, path: Path) -> Iterator[Finding]:
    source = site.hook.source
    earlier = [
        each
        for each in site.commands
        if site.call.command and each.node.start_byte < site.call.command.node.start_byte
    ]
    if site.is_optional or any(each.name in _MAKES_FILES or "install" in each.argv for each in earlier):
        return
    if is_found_elsewhere(site.context, site.hook, site.call):
        return
    if site.call.interpreter in ("node", "bun", "tsx") and not path.suffix:  # it tries endings of its own
        return
    home = source.project or source.root
    inside = path.is_relative_to(home) and not site.is_for_windows
    shown = path.relative_to(home) if inside else Path(site.call.name)
    if os.path.isdir(path):
        yield site.fails("missing-script", "error", f"{shown} is a folder.", 126)
        return
    severity: Severity = (
        "information" if _BUILT.intersection(shown.parts) else "error" if inside else "warning"
    )
    meant = (
        closest(path.name, os.listdir(path.parent), 0.85)
        if os.access(path.parent, os.R_OK) and path.parent.is_dir()
        else None
    )
    fixes = site.rewrite(path.name, meant, f"Write {meant}") if meant else ()
    if (
        inside
        and severity == "error"
        and not os.path.lexists(path)
        and (text := template(site.hook, path.suffix))
    ):
        fixes += (Fix(f"Create {shown}", file=FileChange(path, text)),)
    exit_code = exit_without_script(site.call.interpreter)
    yield site.fails(
        "missing-script", severity, f"There is no file {shown}.{did_you_mean(meant)}", exit_code, fixes
    )
