"""Frontmatter that parses, and whose hooks the host still does not get."""

from collections.abc import Iterator

from hook_lsp.base.text import listed, quoted
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.tree import Node

_SUBAGENT_NEEDS = ("name", "description")


def check(file: HookFile, root: Node) -> Iterator[Finding]:
    tree, title = file.document.tree, file.source.host.title
    if tree.cut:
        message = (
            "Three dashes end the frontmatter wherever they appear, even in a value or a comment. "
            f"{title} reads the hooks only up to here."
        )
        yield Finding(tree.cut, "syntax-error", "error", message, "hook")
    if file.hooks and not tree.parse_errors and _is_own_subagent(file.source):
        lacking = [name for name in _SUBAGENT_NEEDS if not ((node := root.get(name)) and node.text)]
        if lacking and (place := root.get(lacking[0]) or root.get("hooks")):
            message = (
                f"A subagent needs text in {listed(map(quoted, lacking), 'and')}. "
                f"{title} does not load this one, so its hooks never run."
            )
            yield Finding(place.name_span, "missing-field", "error", message, "file")


def _is_own_subagent(source: Source) -> bool:
    """Whether it is a project's or the user's. A plugin's subagents go by other rules."""
    base = source.project / source.host.folder if source.project else config_root(source.host)
    return source.scope is Scope.AGENT and source.path.is_relative_to(base / "agents")
