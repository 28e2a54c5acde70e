"""Fields that are valid, and do not do what they seem to."""

import re
from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import VARIABLE, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layouts import in_time_units
from hook_lsp.hosts import HOSTS
from hook_lsp.matching.urls import header_variables, url_is_allowed
from hook_lsp.model.files import Scope, Setting
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.handler import Option, Post
from hook_lsp.syntax.tree import Node

_DURATION = Regex(r"\s*(\d{1,9}(?:\.\d+)?)\s*(ms|s|m|)[a-z]*\s*", re.IGNORECASE)
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "": 1}


def check(context: Context) -> Iterator[Finding]:
    yield from _managed_only(context)
    yield from _foreign_switches(context)
    for hook in context.file.hooks:
        yield from _timeout(context, hook)
        for node, why in _ignored_options(hook):
            yield _ineffective(context, node, why)
        yield from _literal_variables(hook)
        if isinstance(post := hook.handler.action, Post):
            yield from _http(context, hook, post)


def _literal_variables(hook: Hook) -> Iterator[Finding]:
    env = hook.handler.node_of(Option.ENV)
    if env is None or hook.host.docs_only or hook.host.setting_text("$A", {"A": ""}) != "$A":
        return
    for node in env.children:
        if found := re.search(r"\$\{?[A-Z_]\w+", node.text):
            message = f"{hook.host.title} fills in no variable here, so the hook gets this text as it is."
            yield Finding(node.part(*found.span()), "unset-variable", "warning", message)


def _timeout(context: Context, hook: Hook) -> Iterator[Finding]:
    node, given = hook.handler.node_of(Option.TIMEOUT), hook.handler.timeout
    if node is None or node.damaged or given is None:
        return
    if hook.host.time_unit < 1:
        yield from _too_short(context, hook, node)
    # Whole minutes, such as 1800 or 7200, are long waits that someone worked out.
    elif 1000 <= given < 1e12 and (given % 1000 == 0 or given % 60):
        seconds = edits.seconds(given)
        limit = f"{hook.timeout / 60:,.0f} min" if hook.timeout < 7200 else f"{hook.timeout / 3600:,.0f} h"
        message = (
            f"The timeout is in seconds, so a hook that hangs is given {limit}. "
            f"For {in_time_units(hook.host, given):,} ms, write {seconds}."
        )
        fixes = edits.replace(context.tree, node, seconds, f"Write {seconds}")
        yield Finding(node.span, "timeout-unit", "warning", message, None, fixes)
    elif hook.timeout < given:
        message = f"{hook.host.title} stops a {hook.event.name} hook after {hook.timeout:g} s at the latest."
        yield Finding(node.span, "ineffective-field", "information", message)


def _too_short(context: Context, hook: Hook, node: Node) -> Iterator[Finding]:
    """For a host that counts milliseconds. 250 or 500 may be meant, and 30 or 300 is seconds."""
    limit = in_time_units(hook.host, hook.timeout)
    if limit > 100 and (limit >= 1000 or limit % 60):
        return
    found = _DURATION.fullmatch(str(node.value))
    seconds = float(found[1]) * _SECONDS[found[2].lower()] if found else 0
    message = (
        f"The timeout is a number of milliseconds, so {hook.host.title} stops this hook after {limit:g} ms."
    )
    if seconds:
        meant = in_time_units(hook.host, seconds)
        message += f" For {seconds:g} s, write {meant}."
        fixes = edits.replace(context.tree, node, meant, f"Write {meant}")
    else:
        fixes = edits.remove(context.tree, node, "Use the default timeout")
    severity: Severity = "error" if limit <= 10 else "warning"
    yield Finding(node.span, "timeout-unit", severity, message, "hook" if limit <= 100 else None, fixes)


def _ignored_options(hook: Hook) -> Iterator[tuple[Node, str]]:
    host, handler, command = hook.host, hook.handler, hook.command
    if (node := handler.node_of(Option.ONCE)) and handler.once and not hook.is_once:
        where = (
            f"only in the hooks of a {listed(host.once_scopes)}"
            if host.once_scopes
            else "nowhere that it documents"
        )
        yield node, f"{host.title} honours {quoted(node.name)} {where}. This hook runs every time."
    if (node := handler.node_of(Option.ON_FAILURE)) and handler.blocks_on_failure and not hook.fails_closed:
        why = (
            "An async hook decides nothing"
            if hook.is_async
            else f"A failed hook cannot block {hook.event.name}"
        )
        yield node, f"{why}, so {host.title} ignores {quoted(node.name)} here."
    node, args = handler.node_of(Option.SHELL), handler.node_of(Option.ARGS)
    if node and args and command and command.powershell:
        yield node, f"With {quoted(args.name)}, the program is started without any shell."


def _managed_only(context: Context) -> Iterator[Finding]:
    root, setting = context.tree.root, context.host.setting(Setting.MANAGED_ONLY)
    node = root.get(setting.name) if root and setting else None
    if node and node.value is True and context.file.source.scope not in (Scope.MANAGED, Scope.FLAG):
        why = f"{context.host.title} reads this in managed settings alone. Here it turns no hook off."
        yield _ineffective(context, node, why)


def _foreign_switches(context: Context) -> Iterator[Finding]:
    host, root, own = context.host, context.tree.root, context.host.setting(Setting.SWITCH)
    if root is None or own is None:
        return
    names = {switch.name for other in HOSTS.values() if (switch := other.setting(Setting.SWITCH))}
    for name, node in root.members().items():
        if name in names and name != own.name and node.value is True:
            why = f"{host.title} ignores {quoted(name)}, so the hooks still run. Use {quoted(own.name)}."
            yield _ineffective(context, node, why)


def _ineffective(context: Context, node: Node, why: str) -> Finding:
    fixes = edits.remove(context.tree, node, f"Remove {quoted(node.name)}")
    return Finding(node.name_span, "ineffective-field", "warning", why, None, fixes)


def _setting_name(context: Context, role: Setting) -> str:
    setting = context.host.setting(role)
    return setting.name if setting else "A setting"


def _http(context: Context, hook: Hook, post: Post) -> Iterator[Finding]:
    url, headers = hook.handler.node_of(Option.URL) or hook.node, hook.handler.node_of(Option.HEADERS)
    if not url.damaged and not url_is_allowed(post, context.layers):
        setting = _setting_name(context, Setting.ALLOWED_URLS)
        message = f"{setting} does not list this address, so {hook.host.title} never calls it."
        yield Finding(url.span, "blocked-url", "error", message, "hook")
    elif not url.damaged and not re.match(r"(?i)\s*https?:", url.text):
        message = "This address is never reached: it must start with http:// or https://."
        yield Finding(url.span, "blocked-url", "error", message, "hook")
    allowed, own = header_variables(post, context.layers), hook.handler.node_of(Option.HEADER_VARIABLES)
    for node in headers.children if headers else ():
        for found in VARIABLE.finditer(node.text):
            if (name := found[1] or found[2]) in allowed:
                continue
            allowed.add(name)
            lacking, fixes = _setting_name(context, Setting.HEADER_VARIABLES), edits.Fixes()
            if name not in post.variables:
                lacking, title = hook.type.by_option[Option.HEADER_VARIABLES].name, f"Allow {name}"
                parent, key, value = (own, None, name) if own else (hook.node, lacking, [name])
                fixes = edits.add(context.tree, parent, key, value, title)
            message = f"{lacking} does not list {name}, so the header is sent with nothing in its place."
            yield Finding(node.part(*found.span()), "header-variable", "warning", message, None, fixes)
