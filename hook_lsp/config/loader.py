"""Reads a hook file as its host does. What the host would skip becomes a finding."""

import os

from hook_lsp.base.files import MAX_BYTES, marked_encoding
from hook_lsp.base.shapes import Mismatch, mismatches
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.config import edits
from hook_lsp.config.entry_loader import EntryLoader
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import Document, HookFile
from hook_lsp.config.layouts import event_at, settings_of
from hook_lsp.config.malformed import (
    is_half_typed,
    is_other_data,
    move_into_hooks,
    rejection_fixes,
)
from hook_lsp.config.misplaced import (
    ignored,
    is_group,
    misplaced_guard,
    missing_settings,
)
from hook_lsp.config.sources import Source
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.foreign import event_meant, is_note
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Fix
from hook_lsp.syntax.formats import format_named
from hook_lsp.syntax.tree import Edit, Node, ParseError, Span, Tree, past_limit


def load(source: Source, text: str | Tree) -> HookFile:
    """Loads a hook file, and never raises.

    A file that cannot be loaded is dropped, and its finding says why.
    """
    try:
        document = Document(source, text if isinstance(text, Tree) else _parse(source, text))
        if source.manifest:
            from hook_lsp.config.manifest_loader import load_manifest

            return load_manifest(document)
        return Loader(document).load()
    except Exception as error:
        unread = Tree(text.text if isinstance(text, Tree) else text, None, format=source.format)
        return HookFile(Document(source, unread), (), (), (), (failure("load this file", error, "file"),))


def _parse(source: Source, text: str) -> Tree:
    if len(text) > MAX_BYTES:
        return Tree(text, None, (past_limit(Span(0, 1), f"{MAX_BYTES >> 20} MiB"),))
    return format_named(source.format).parse(text)


class Loader(EntryLoader):
    def load(self) -> HookFile:
        if is_other_data(self.document):
            return self.file()
        for parse_error in self.tree.parse_errors:
            if parse_error.kind not in self.leniencies:
                self._parse_error(parse_error)
        self._whole_file()
        root = self.tree.root
        if root and root.kind == "object":
            self._members(root)
            for each in self.rejections:
                if not self.tree.is_broken_at(each.span) and not is_half_typed(each.node):
                    self._drop(each.span, each.code, each.problem, rejection_fixes(self.tree, each))
        elif root and not self.findings:
            self._drop(root.label, "invalid-structure", 'The file must contain an object: {"hooks": {…}}')
        return self.file()

    def _members(self, root: Node) -> None:
        source, hooks = self.document.source, root.get("hooks")
        if source.is_ignored:
            if (hooks and hooks.children) or root.members().keys() & self.host.events.keys():
                self.findings = [ignored(source, (hooks or root).name_span)]
            return
        self._settings(root)
        if hooks:
            self.findings += missing_settings(self.document, root, hooks)
            self._events(hooks)

    def _whole_file(self) -> None:
        path, start = self.document.source.path, Span(0, min(1, len(self.tree.text)))
        # Editors, and our own decoding, take the mark out of the text.
        has_hooks = self.document.source.format == "json" or self.tree.root
        takes_any = "byte-order-mark" in self.leniencies and "utf-16" in self.leniencies
        encoding = marked_encoding(path) if has_hooks and not takes_any else None
        if encoding == "utf-8" and self.tree.format != "toml" and "byte-order-mark" not in self.leniencies:
            problem = "The file starts with a byte order mark. Save it as UTF-8 without one"
            self._drop(start, "syntax-error", problem)
        elif encoding == "utf-16" and "utf-16" not in self.leniencies:
            problem = "The file is in UTF-16. Save it as UTF-8 without a byte order mark"
            self._drop(start, "syntax-error", problem)
        elif (
            "empty-file" not in self.leniencies
            and not (self.tree.root or self.findings)
            and os.path.exists(path)
        ):
            fix = Fix("Write {}", (Edit(Span(len(self.tree.text), len(self.tree.text)), "{}\n"),), safe=True)
            self._drop(start, "syntax-error", "The file contains no value, which is not valid JSON", (fix,))

    def _parse_error(self, parse_error: ParseError) -> None:
        if parse_error.kind == "not-checked":
            message = (
                f"{parse_error.message}, so hook-lsp runs none of its hooks. {self.host.title} may run them."
            )
            self.findings.append(Finding(parse_error.span, parse_error.kind, "error", message, "file"))
            return
        is_extra = parse_error.kind != "syntax-error"
        title = f"Remove the {parse_error.kind.replace('-', ' ')}" if is_extra else parse_error.title
        fixes = (Fix(title, parse_error.edits, safe=is_extra),) if parse_error.edits else ()
        self._drop(parse_error.span, parse_error.kind, parse_error.message, fixes)

    def _settings(self, root: Node) -> None:
        shapes = {field.name: field.shape for field in settings_of(self.host, self.scope, self.tree.format)}
        strict = shapes if self.scope.attached else self.host.strict_settings
        for name, node in root.members().items():
            if name == "hooks" or (self.location and name in self.location.ignored_settings):
                continue
            if shape := strict.get(name) or shapes.get(name):
                for mismatch in mismatches(shape, node.data(), (name,)):
                    self._mistyped_setting(root, mismatch, fatal=name in strict)
            if name not in self.host.opaque_settings:
                self._outside(root, node)

    def _mistyped_setting(self, root: Node, mismatch: Mismatch, *, fatal: bool) -> None:
        node = root.follow(mismatch.path)
        fixes = () if mismatch.missing else edits.retype(self.tree, node, mismatch)
        others = [each for each in self.rejections if each.node is not node]
        fatal, self.rejections = fatal or others != self.rejections, others
        if fatal:
            self._drop(node.label, "invalid-setting", str(mismatch), fixes)
        elif mismatch.found is not None:
            message = f"{mismatch}. What {self.host.title} makes of that is undocumented."
            self.findings.append(Finding(node.label, "invalid-setting", "warning", message, None, fixes))

    def _outside(self, root: Node, node: Node) -> None:
        """Checks a top-level key other than `hooks`."""
        name = node.name or ""
        misplaced = misplaced_guard(self.host, node)
        if name in self.host.events and (misplaced or node.children):
            fixes = move_into_hooks(self.host, self.tree, root, node)
            problem = f'{name} belongs inside "hooks"'
            self._lose(node, node.name_span, "misplaced-event", problem, fixes, fatal=bool(misplaced))
        elif closest(name, ["hooks"]) and any(child.name in self.host.events for child in node.children):
            problem = f'Hooks are read from "hooks", not from {quoted(name)}'
            fixes = edits.rename(self.tree, node, "hooks")
            self._lose(node, node.name_span, "misplaced-event", problem, fixes, fatal=bool(misplaced))
        elif misplaced:
            problem = 'This looks like a guard, and it is not inside "hooks"'
            self._lose(node, misplaced.name_span, "misplaced-event", problem, fatal=True)

    def _events(self, hooks: Node) -> None:
        if hooks.kind != "object" or is_group(hooks):
            is_strict = self.scope is Scope.PLUGIN and self.host in FILES
            if hooks.children or hooks.value is not None or (is_strict and hooks.kind == "array"):
                example = next(iter(self.host.events))
                problem = f'"hooks" must be an object with a list for each event: {{"{example}": […]}}'
                fatal = is_strict or (bool(hooks.children) and self.host.has_strict_events)
                self._lose(hooks, hooks.label, "invalid-structure", problem, fatal=fatal)
            return
        for name, node in hooks.members().items():
            event = event_at(self.document.source, name)
            if event is None:
                if name not in self.host.beside_events or self.tree.format == "json":
                    self._unknown_event(name, node)
            elif node.kind == "array" and name in self.document.source.replaced:
                problem = f"The plugin's marketplace entry has its own hooks for {name}, which replace these"
                self._lose(node, node.name_span, "replaced-hooks", problem, severity="warning")
            elif node.kind == "array":
                for group in node.children:
                    self._group(event, group)
            elif "lone-group" in self.leniencies and is_group(node):
                self._group(event, node)
            elif node.kind == "null" and "null-event" in self.leniencies:
                self.rejections = [each for each in self.rejections if each.node is not node]
            elif node.kind != "missing":
                fatal = bool(misplaced_guard(self.host, node))
                fixes = edits.replace(self.tree, node, [node.data()], "Wrap in a list", safe=True)
                example = f"[[hooks.{name}]]" if self.tree.format == "toml" else '[{"hooks": […]}]'
                problem = f"{name} must be a list of groups: {example}"
                fixes = fixes if is_group(node) or (self.host.layout != "grouped" and node.children) else ()
                self._lose(node, node.label, "invalid-structure", problem, fixes, fatal=fatal)

    def _unknown_event(self, name: str, node: Node) -> None:
        title = self.host.title
        if name in self.host.dormant_events:
            problem = f"{title} accepts {name} and never fires it"
            self._lose(node, node.name_span, "unsupported-event", problem, severity="warning")
            return
        fatal = bool(misplaced_guard(self.host, node, groups_too=node.kind == "object"))
        if self.document.source.dialect:
            problem = f"{title} takes no {quoted(name)} hooks from this file"
            self._lose(node, node.name_span, "unsupported-event", problem, severity="warning")
            return
        owners = [host for host in HOSTS.values() if name in host.events]
        own_name = next(
            filter(None, (event_counterpart(each.events[name], self.host) for each in owners)), None
        )
        holder = next((each.name for each in self.host.settings if name in each.shape.by_name), None)
        if owners and not own_name:
            problem = (
                f"{name} is an event of {listed((each.title for each in owners), 'and')}, not of {title}"
            )
            self._lose(node, node.name_span, "unsupported-event", problem, fatal=fatal)
        elif holder:
            message = f'{quoted(name)} does nothing inside "hooks". It belongs in {quoted(holder)}.'
            self.findings.append(Finding(node.name_span, "unknown-event", "warning", message))
        elif self.host.has_setting(name):
            message = f'{quoted(name)} does nothing inside "hooks". It belongs at the top level.'
            self.findings.append(Finding(node.name_span, "unknown-event", "warning", message))
        elif node.kind in ("boolean", "number") and not event_meant(name, self.host):
            message = f'{title} reads only events inside "hooks", and ignores {quoted(name)}.'
            self.findings.append(Finding(node.name_span, "unknown-event", "warning", message))
        elif node.children or not is_note(name):
            meant = own_name.name if own_name else event_meant(name, self.host)
            problem = f"{title} has no event {quoted(name)}.{did_you_mean(meant)}"
            fixes = edits.rename(self.tree, node, meant)
            self._lose(node, node.name_span, "unknown-event", problem, fixes, fatal=fatal)
