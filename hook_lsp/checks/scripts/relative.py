"""Paths that depend on the folder in which the hook starts."""

from collections.abc import Iterator

from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.consequences import consequence
from hook_lsp.checks.scripts.sites import CallSite
from hook_lsp.checks.variables import reference
from hook_lsp.config import edits
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.variable import REPOSITORY
from hook_lsp.scripts.interpreters import exit_without_script


def relative_path(site: CallSite) -> Iterator[Finding]:
    hook, call = site.hook, site.call
    if any(each.name in ("cd", "pushd") for each in site.all_commands):
        return
    source = hook.source
    is_plugins = source.scope is Scope.PLUGIN or bool(source.plugin and not source.project)
    is_in_plugin = is_plugins and source.has_root and site.context.exists(source.root / call.name)
    holds = "root" if is_in_plugin or source.scope is Scope.PLUGIN else "project"
    variable = next((each.name for each in hook.host.variables if each.holds == holds), None)
    if variable is None:
        yield from _from_any_folder(site)
        return
    if is_in_plugin and not site.is_optional:
        message = (
            "A plugin's hook starts in the agent's folder, not in the plugin's, so this path is not found."
        )
        yield Finding(call.span, "relative-path", "warning", message, "hook", _anchor(site, variable))
    elif holds == "project" and hook.host.runs_in_cwd:
        message = "This path starts at the agent's current folder, so it breaks once the agent moves."
        is_guard = _can_refuse(site)
        if is_guard and site.gives_exit_code:
            code = exit_without_script(call.interpreter) if call.command or call.interpreter else None
            message += f" After one cd the script is not found, {consequence(hook, code, site.stderr(127))}."
        severity: Severity = "warning" if is_guard else "information"
        yield Finding(call.span, "relative-path", severity, message, None, _anchor(site, variable))


def _from_any_folder(site: CallSite) -> Iterator[Finding]:
    """For a file that also loads when the agent starts in a folder below."""
    source, name = site.hook.source, site.call.name
    if not (source.location and source.location.is_inherited and source.project):
        return
    if site.context.exists(source.project / ".git") and site.context.exists(source.project / name):
        message = f"This path is not found when {source.host.title} starts in a subfolder."
        meant = f'"{REPOSITORY}"/{name.removeprefix("./")}'
        fixes = site.rewrite(name, meant, "Start it at the repository's root", whole=True)
        yield Finding(site.call.span, "relative-path", "information", message, None, fixes)


def _can_refuse(site: CallSite) -> bool:
    hook, block = site.hook, site.hook.event.block
    return (
        bool(block and block.is_gate)
        and not hook.is_async
        and any(map(refusals, programs(site.context, hook)))
    )


def _anchor(site: CallSite, variable: str) -> edits.Fixes:
    if site.in_powershell:
        return ()
    prefix = f'"{reference(site.hook.host, variable)}"' if site.call.command else f"${{{variable}}}"
    name = site.call.name
    return site.rewrite(name, f"{prefix}/{name.removeprefix('./')}", f"Start it at ${variable}", whole=True)
