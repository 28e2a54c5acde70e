"""Files that hold hooks which hook-lsp does not read."""

from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.hosts import other_agents
from hook_lsp.syntax.formats import format_named
from hook_lsp.syntax.tree import Node

_PATTERNS = (*other_agents.FILES, *other_agents.LIKELY_FILES, other_agents.MANIFEST)
_NAMES = {pattern.rpartition("/")[2] for pattern in _PATTERNS}


class UnsupportedHooks(NamedTuple):
    line: int
    """From 0."""
    reason: str


def may_be_unsupported(path: Path) -> bool:
    """Whether the path alone makes the file worth opening."""
    # The name rules out nearly every file of a large tree, and much sooner than the whole path does.
    return (path.name in _NAMES or path.parent.name == "hooks") and any(map(path.match, _PATTERNS))


def unsupported(path: Path) -> UnsupportedHooks | None:
    """For a file that no host claims. None if it has no hooks."""
    agent = next((name for pattern, name in other_agents.FILES.items() if path.match(pattern)), None)
    known = (
        UnsupportedHooks(0, f"This is a hook file of {agent}, which hook-lsp does not know.")
        if agent
        else None
    )
    try:
        tree = format_named("json").parse(read_text(path)) if path.suffix == ".json" else None
    except InputError:
        return known
    hooks = tree.root.get("hooks") if tree and tree.root else None
    if tree is None or hooks is None or not (hooks.children or hooks.text):
        return known if tree and tree.parse_errors else None
    line = tree.text.count("\n", 0, hooks.name_span.start)
    if known:
        return known._replace(line=line)
    if path.name == other_agents.MANIFEST and path.parent.match(other_agents.MANIFEST_FOLDER):
        reason = "This manifest holds or names hooks for an agent that hook-lsp does not know."
        return None if _names_usual_file(path, hooks) else UnsupportedHooks(line, reason)
    reason = "These hooks lie where no agent that hook-lsp knows looks. --host reads a named file as one's."
    return UnsupportedHooks(line, reason) if hooks.kind == "object" else None


def _names_usual_file(manifest: Path, hooks: Node) -> bool:
    root, names = manifest.parent.parent, hooks.children if hooks.kind == "array" else [hooks]
    return all(each.text and absolute(each.text, root) == root / PLUGIN_HOOKS for each in names)
