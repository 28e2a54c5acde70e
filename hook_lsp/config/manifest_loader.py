"""Reads the hooks in a plugin's manifest, or in a marketplace's entries, and what keeps them out."""

import os
from collections.abc import Iterable
from dataclasses import replace

from hook_lsp.base.files import absolute
from hook_lsp.base.shapes import Shape, mismatches
from hook_lsp.base.text import did_you_mean, listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.config import edits, manifests
from hook_lsp.config.hooks import Document, HookFile
from hook_lsp.config.loader import Loader
from hook_lsp.config.misplaced import is_group, misplaced_guard
from hook_lsp.config.plugin_files import has_hooks
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.hosts.foreign import event_meant
from hook_lsp.hosts.manifests import manifests_of
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.plugin import Key, Refusal
from hook_lsp.syntax.tree import Node

_BY_EVENT = '{"EVENT": [{"hooks": […]}]}'


def load_manifest(document: Document) -> HookFile:
    return (_Catalogue if document.source.manifest == "catalogue" else _Manifest)(document).load()


class _Manifest(Loader):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tables = manifests_of(self.host)
        self.leniencies = self.tables.leniencies

    def _members(self, root: Node) -> None:
        self._fit(root, self.tables.manifest)
        self._refuse(root, self.tables.manifest_refusals(root.data()))
        for name, node in root.members().items():
            if name not in ("hooks", *self.tables.opaque):
                self._outside(root, node)
        for node in manifests.declarations(self.host, "manifest", root):
            if node.kind == "object":
                self._table(node)
            elif node.kind not in ("string", "missing"):
                problem = f'"hooks" takes {_BY_EVENT}, the path of a hook file, or a list of those'
                self._lose(node, node.label, "invalid-manifest", problem, fatal=True)

    def _fit(self, holder: Node, shape: Shape) -> None:
        for mismatch in mismatches(shape, holder.data()):
            node = holder.follow(mismatch.path)
            if not self.tree.is_broken_at(node.span if mismatch.missing else node.label):
                fixes = () if mismatch.missing else edits.retype(self.tree, node, mismatch)
                self._drop(node.label, "invalid-manifest", str(mismatch), fixes)

    def _refuse(self, holder: Node, refusals: Iterable[Refusal]) -> None:
        for refusal in refusals:
            node, meant = holder.follow(refusal.path), refusal.meant
            is_safe = meant == f"./{node.text}"
            fixes = (
                edits.replace(self.tree, node, meant, f"Write {quoted(meant)}", safe=is_safe) if meant else ()
            )
            self._drop(
                node.name_span if refusal.is_key else node.label, "invalid-manifest", refusal.problem, fixes
            )

    def _table(self, node: Node) -> None:
        """Reads an object that should have a list for each event."""
        self.depth, inner = len(node.path()) - 1, node.get("hooks")
        is_guard = bool(misplaced_guard(self.host, node))
        if inner and inner.kind == "object":
            problem = 'Here the events go directly in "hooks". Only a hook file has this second "hooks"'
            is_alone = node.members().keys() <= {"hooks", "description"}
            fixes = edits.replace(self.tree, node, inner.data(), "Move the events up") if is_alone else ()
            self.depth += 1
            self._lose(inner, inner.name_span, "misplaced-event", problem, fixes, fatal=is_guard)
        elif is_group(node) or node.get("command"):
            problem = f"Hooks must stand under their event: {_BY_EVENT}"
            self._lose(node, node.label, "invalid-structure", problem, fatal=is_guard)
        else:
            self._events(node)
        self.depth = 0


class _Catalogue(_Manifest):
    def _effect(self, _code: str) -> str:
        return "loads no plugin from this marketplace"

    def _members(self, root: Node) -> None:
        self._fit(root, self.tables.catalogue)
        source, data = self.document.source, root.data()
        listing = root.get(self.tables.key(Key.ENTRIES))
        for node in listing.children if listing and listing.kind == "array" else ():
            if node.kind != "object":
                continue
            entry = node.data()
            if source.plugin is None:
                plugin = manifests.listed_plugin(self.host, source.path, data, entry)
                if "hooks" in entry or (plugin.is_here and has_hooks(self.host, plugin.root, entry)):
                    loader = _Entry(Document(replace(source, plugin=plugin), self.tree))
                    self._add(loader.read(node, data), is_alone=False)
            elif entry.get(self.tables.key(Key.NAME)) == source.entry:
                self._add(_Entry(self.document).read(node, data), is_alone=True)
                return

    def _add(self, entry: HookFile, *, is_alone: bool) -> None:
        self.groups += entry.groups
        self.hooks += entry.hooks
        self.lost |= {each.node: each for each in entry.lost}
        # The other plugins in the file load without this one.
        self.findings += [
            replace(each, disables="hook") if each.disables and not is_alone else each
            for each in entry.findings
        ]


class _Entry(_Manifest):
    """Stricter than a manifest: any fault in its hooks costs the whole plugin."""

    def read(self, entry: Node, catalogue: Json) -> HookFile:
        self._fit(entry, self.tables.entry)
        self._refuse(entry, self.tables.entry_refusals(entry.data()))
        self._source(entry, catalogue)
        self._conflict(entry)
        hooks = entry.get("hooks")
        if hooks and hooks.kind == "object":
            self._table(hooks)
        elif hooks and hooks.kind != "missing" and not any(each.span == hooks.span for each in self.findings):
            self._not_a_table(hooks)
        return self.file()

    def _source(self, entry: Node, catalogue: Json) -> None:
        node = entry.follow((self.tables.key(Key.SOURCE),))
        folder = manifests.entry_folder(self.host, catalogue, entry.data())
        if folder is None:
            return
        if ".." in folder.split("/"):
            self._drop(node.label, "outside-plugin", 'A plugin\'s source cannot have ".." in it')
        elif folder != "." and not folder.startswith("./"):
            meant, is_here = (
                f"./{folder}",
                os.path.isdir(self.document.source.path.parents[1] / f"./{folder}"),
            )
            fixes = (
                edits.replace(self.tree, node, meant, f"Write {quoted(meant)}", safe=True) if is_here else ()
            )
            self._drop(node.label, "invalid-manifest", 'The path of a plugin must start with "./"', fixes)

    def _conflict(self, entry: Node) -> None:
        source, strict = self.document.source, entry.get(self.tables.key(Key.STRICT))
        parts = [quoted(name) for name in self.tables.components if entry.get(name)]
        if not (strict and strict.value is False and parts and source.has_root):
            return
        if os.path.exists(manifests.manifest_path(self.host, source.root)):
            problem = (
                f"An entry that is not strict and has {listed(parts, 'and')} stands in for the plugin's "
                "manifest, but the plugin has one too"
            )
            self._drop(
                strict.label,
                "invalid-manifest",
                problem,
                edits.replace(self.tree, strict, True, "Write true"),
            )

    def _not_a_table(self, hooks: Node) -> None:
        root = self.document.source.root
        items = hooks.children if hooks.kind == "array" else [hooks]
        problem = f'In a marketplace entry, "hooks" takes only {_BY_EVENT}'
        if hooks.kind not in ("string", "array") or misplaced_guard(self.host, hooks):
            self._drop(hooks.label, "invalid-manifest", problem)
            return
        # Naming a file that the plugin loads by itself does no harm.
        own = manifests.saved(manifests.manifest_path(self.host, root))
        loaded = [root / PLUGIN_HOOKS, *manifests.named_paths(self.host, own, Key.HOOKS, root)]
        if not all(each.text and absolute(each.text, root) in loaded for each in items):
            message = (
                f"{problem}. {self.host.title} loads no hooks from a path or a list here, "
                "as it does in the plugin's own manifest."
            )
            severity: Severity = "error" if self.document.source.has_root else "warning"
            self.findings.append(Finding(hooks.label, "invalid-manifest", severity, message, "hook"))

    def _unknown_event(self, name: str, node: Node) -> None:
        meant = event_meant(name, self.host)
        problem = f"{self.host.title} has no event {quoted(name)}.{did_you_mean(meant)}"
        self._lose(node, node.name_span, "unknown-event", problem, edits.rename(self.tree, node, meant))

    def _is_fatal(self, code: str) -> bool:
        return code != "unsupported-handler"
