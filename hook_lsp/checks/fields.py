"""Fields that are valid, and do not do what they seem to."""

import re
from collections.abc import Iterator

from hook_lsp.base.text import VARIABLE, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook
from hook_lsp.matching.urls import header_variables, url_is_allowed
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.handler import Post
from hook_lsp.syntax.tree import Node


def check(context: Context) -> Iterator[Finding]:
    yield from _managed_only(context)
    for hook in context.file.hooks:
        yield from _timeout(context, hook)
        for name, why, severity in _idle_fields(hook):
            yield _ineffective(context, hook.node.follow((name,)), why, severity)
        if isinstance(post := hook.handler.action, Post):
            yield from _http(context, hook, post)


def _timeout(context: Context, hook: Hook) -> Iterator[Finding]:
    node = hook.node.get("timeout")
    if node is None or node.kind != "number":
        return
    # Whole minutes, such as 1800 or 7200, are long waits that someone worked out.
    if 1000 <= node.value < 1e12 and (node.value % 1000 == 0 or node.value % 60):
        seconds = edits.seconds(node.value)
        limit = f"{hook.timeout / 60:,.0f} min" if hook.timeout < 7200 else f"{hook.timeout / 3600:,.0f} h"
        message = (
            f"The timeout is in seconds, so a hook that hangs is given {limit}. For {node.value:,} ms, "
            f"write {seconds}."
        )
        fixes = edits.replace(context.tree, node, seconds, f"Write {seconds}")
        yield Finding(node.span, "timeout-unit", "warning", message, None, fixes)
    elif hook.timeout < node.value:
        message = f"{hook.host.title} stops a {hook.event.name} hook after {hook.timeout:g} s at the latest."
        yield Finding(node.span, "ineffective-field", "information", message)


def _idle_fields(hook: Hook) -> Iterator[tuple[str, str, Severity]]:
    host, event, options = hook.host, hook.event, hook.options
    if options.get("once") is True and not hook.is_once:
        where = (
            f"only in the hooks of a {listed(host.once_scopes)}"
            if host.once_scopes
            else "nowhere that it documents"
        )
        yield "once", f'{host.title} honours "once" {where}. This hook runs every time.', "warning"
    if options.get("onFailure") == "block" and not hook.fails_closed:
        why = "An async hook decides nothing" if hook.is_async else f"A failed hook cannot block {event.name}"
        yield "onFailure", f'{why}, so {host.title} ignores "onFailure" here.', "warning"
    if "args" in options and options.get("shell") == "powershell":
        yield "shell", 'With "args", the program is started without any shell.', "warning"


def _managed_only(context: Context) -> Iterator[Finding]:
    source, root = context.file.source, context.tree.root
    node = (
        root.get("allowManagedHooksOnly")
        if root and context.host.has_setting("allowManagedHooksOnly")
        else None
    )
    if node and node.value is True and source.scope not in (Scope.MANAGED, Scope.FLAG):
        why = f"{context.host.title} reads this in managed settings alone. Here it turns no hook off."
        yield _ineffective(context, node, why, "warning")


def _ineffective(context: Context, node: Node, why: str, severity: Severity) -> Finding:
    fixes = edits.remove(context.tree, node, f"Remove {quoted(node.name)}")
    return Finding(node.name_span, "ineffective-field", severity, why, None, fixes)


def _http(context: Context, hook: Hook, post: Post) -> Iterator[Finding]:
    url, headers = hook.node.follow(("url",)), hook.node.get("headers")
    if not url.damaged and not url_is_allowed(post, context.layers):
        message = f"allowedHttpHookUrls does not list this address, so {hook.host.title} never calls it."
        yield Finding(url.span, "blocked-url", "error", message, "hook")
    elif not url.damaged and not re.match(r"(?i)\s*https?:", url.text):
        message = "This address is never reached: it must start with http:// or https://."
        yield Finding(url.span, "blocked-url", "error", message, "hook")
    allowed, own = header_variables(post, context.layers), hook.node.get("allowedEnvVars")
    for node in headers.children if headers else ():
        for found in VARIABLE.finditer(node.text):
            if (name := found[1] or found[2]) in allowed:
                continue
            allowed.add(name)
            lacking, fixes = "httpHookAllowedEnvVars", edits.Fixes()
            if name not in hook.options.get("allowedEnvVars", ()):
                lacking, title = "allowedEnvVars", f"Allow {name}"
                parent, key, value = (own, None, name) if own else (hook.node, lacking, [name])
                fixes = edits.add(context.tree, parent, key, value, title)
            message = f"{lacking} does not list {name}, so the header is sent with nothing in its place."
            yield Finding(node.part(*found.span()), "header-variable", "warning", message, None, fixes)
