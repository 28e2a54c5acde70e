"""Reads a hook file as its host does. What the host would pass over becomes a finding."""

import os

from hook_lsp.base.files import MAX_BYTES, marked_encoding
from hook_lsp.base.shapes import STRING, Mismatch, mismatches
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.config import edits
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import Document, Group, Hook, HookFile, LostHook
from hook_lsp.config.layouts import LAYOUTS, MATCHER, event_at, handler_shape, settings_of
from hook_lsp.config.malformed import (
    handlers_in,
    is_half_typed,
    is_other_data,
    move_into_hooks,
    place_of_refusal,
    rejection_fixes,
    why_missing,
    why_no_group,
)
from hook_lsp.config.misplaced import (
    costs_plugin,
    ignored,
    is_group,
    misplaced_guard,
    missing_settings,
    ungroup,
)
from hook_lsp.config.sources import Source
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.foreign import event_meant, is_note
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import Event
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Fix, Severity
from hook_lsp.model.handler import read_handler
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


class Loader:
    def __init__(self, document: Document) -> None:
        self.document, self.tree = document, document.tree
        self.host, self.scope = document.source.host, document.source.scope
        self.leniencies, self.layout = document.source.leniencies, LAYOUTS[document.source.layout]
        self.location = document.source.location
        self.groups: list[Group] = []
        self.hooks: list[Hook] = []
        self.lost: dict[Node, LostHook] = {}
        self.findings: list[Finding] = []
        self.rejections = list(self.host.rejections(self.tree))
        """Those that no finding tells of yet."""
        self.depth = 0
        """How much deeper than in a plain hook file the events stand that are being read."""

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
            self._drop(root.label, "invalid-structure", 'The file must hold an object: {"hooks": {…}}')
        return self.file()

    def file(self) -> HookFile:
        lost = tuple(self.lost.values())
        return HookFile(self.document, tuple(self.groups), tuple(self.hooks), lost, tuple(self.findings))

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
            self._drop(start, "syntax-error", "The file holds no value, which is not valid JSON", (fix,))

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

    def _drop(self, span: Span, code: str, problem: str, fixes: edits.Fixes = ()) -> None:
        message = f"{_sentence(problem)} {self.host.title} {self._effect(code)}."
        self.findings.append(Finding(span, code, "error", message, "file", fixes))

    def _effect(self, code: str) -> str:
        """What the host does about a file that it drops for a fault of this kind."""
        if self.document.source.is_vital:
            return "does not start"
        if costs_plugin(self.document, code):
            return "does not load the plugin, so none of its hooks run"
        root, permissions = self.tree.root, None if self.scope.attached else self.host.permissions
        has_rules = root and permissions and root.get(permissions.setting.name)
        return f"ignores every hook {'and permission rule ' if has_rules else ''}in this file"

    def _lose(
        self,
        entry: Node,
        span: Span,
        code: str,
        problem: str,
        fixes: edits.Fixes = (),
        *,
        fatal: bool = False,
        with_event: bool = False,
        severity: Severity = "error",
    ) -> None:
        """Records that the host passes over `entry`: an event, a group or a handler."""
        path = entry.path()[self.depth :]
        is_flat = self.document.source.layout != "grouped" and not self.layout.handler_list(entry)
        is_handler = len(path) >= (3 if is_flat else 4)
        what = "this hook" if is_handler else "this group" if len(path) == 3 else "these hooks"
        event = str(path[min(1, len(path) - 1)])
        for handler in handlers_in(entry):
            self.lost.setdefault(
                handler, LostHook(self.document, event, handler, _sentence(problem), with_event)
            )
        inside = set(entry.walk()) if self.rejections else set()
        fatal = fatal or any(each.node in inside for each in self.rejections)
        self.rejections = [each for each in self.rejections if each.node not in inside]
        if self.tree.is_broken_at(span):
            return
        if fatal or self._is_fatal(code):
            self._drop(span, code, problem, fixes)
        else:
            message = problem if with_event else f"{_sentence(problem)} {self.host.title} skips {what}."
            self.findings.append(Finding(span, code, severity, message, "hook", fixes))

    def _is_fatal(self, code: str) -> bool:
        """Whether a fault of this kind costs the file, whatever its event."""
        return bool(self.location and self.location.is_strict) and not code.endswith("-event")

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

    def _group(self, event: Event, node: Node) -> None:
        misplaced = misplaced_guard(self.host, node, groups_too=False)
        handlers = self.layout.handler_list(node)
        is_flat = self.document.source.layout != "grouped" and handlers is None
        is_mixed = self.document.source.layout == "mixed" and not is_flat
        if misplaced:
            problem = f'{misplaced.name} belongs directly inside "hooks", not inside {event.name}'
            self._lose(node, misplaced.name_span, "misplaced-event", problem, fatal=True)
        elif not is_flat and (handlers is None or handlers.kind != "array"):
            if not is_half_typed(node):
                span, problem, fixes = why_no_group(self.tree, node, handlers)
                self._lose(node, span, "invalid-structure", problem, fixes, fatal=event.is_strict)
        elif is_mixed or self._has_usable_matcher(event, node):
            group, loads = (
                Group(self.document, event, node),
                is_flat or self._accepts(event, node, is_group=True),
            )
            self.groups += [group] if loads else []
            for handler in handlers.children if handlers else [node]:
                if is_mixed and handler.get(MATCHER):  # then the group's does not matter
                    self.lost.pop(handler, None)
                    self._group(event, handler)
                elif loads:
                    self._handler(group, handler)

    def _accepts(self, event: Event, entry: Node, *, is_group: bool) -> bool:
        for refusal in self.host.entry_refusals(event, entry.data(), is_group=is_group):
            span, code, fixes = place_of_refusal(self.tree, entry, refusal)
            self._lose(entry, span, code, refusal.problem, fixes)
            return False
        return True

    def _has_usable_matcher(self, event: Event, group: Node) -> bool:
        matcher = group.get(MATCHER)
        mismatch = matcher and next(mismatches(STRING, matcher.data(), (MATCHER,)), None)
        if not (matcher and mismatch):
            return True
        is_unset = matcher.kind not in ("object", "array") and not matcher.value
        if "null-matcher" in self.leniencies and (is_unset or not event.matches):
            return True
        fixes = edits.retype(self.tree, matcher, mismatch)
        if self.host.bad_matcher_costs == "event":
            problem = f"{mismatch}. {self.host.title} then runs no {event.name} hook at all, from any file."
            self._lose(group, matcher.label, "invalid-value", problem, fixes, with_event=True)
        else:
            self._lose(group, matcher.label, "invalid-value", str(mismatch), fixes, fatal=event.is_strict)
        return False

    def _handler(self, group: Group, node: Node) -> None:
        event, data = group.event, node.data()
        if is_half_typed(node) or any(each.damaged for each in node.walk()):  # as in `args` or `headers`
            return
        if node.kind != "object":
            wrapped = {"type": "command", "command": node.value}
            fixes = (
                edits.replace(self.tree, node, wrapped, "Make it a handler", safe=True) if node.text else ()
            )
            problem = 'A handler must be an object: {"type": "command", "command": …}'
            self._lose(node, node.label, "invalid-structure", problem, fixes, fatal=event.is_strict)
            return
        if self.document.source.layout == "flat" and is_group(node) and not node.get("command"):
            problem = f"{self.host.title} has no groups: each handler has its own matcher"
            self._lose(node, node.label, "invalid-structure", problem, ungroup(self.tree, node))
            return
        data = self.host.coerce(data)
        name, at = data.get("type", self.host.default_type), node.follow(("type",)).label
        handler_type = self.host.handler_types.get(name) if isinstance(name, str) else None
        if name in self.host.dormant_types:
            problem = (
                f"Only {listed(map(quoted, self.host.handler_types), 'and')} handlers run, not {quoted(name)}"
            )
            self._lose(node, at, "unsupported-handler", problem, severity="warning")
        elif handler_type and name not in event.handler_types:
            problem = f"{event.name} runs {listed(map(quoted, event.handler_types), 'and')} handlers only"
            self._lose(node, at, "unsupported-handler", problem)
        elif faults := list(mismatches(handler_shape(self.host, event), data)):
            for fault in faults:
                self._malformed(event, node, fault)
        elif handler_type and self._accepts(event, node, is_group=False):
            folder = (
                str(self.document.source.path.parent) if self.location and self.location.starts_hooks else ""
            )
            self.hooks.append(
                Hook(group, read_handler(handler_type, node, data, self.host.time_unit, folder))
            )

    def _malformed(self, event: Event, handler: Node, fault: Mismatch) -> None:
        node, name = handler.follow(fault.path), str(fault.path[0])
        if not fault.missing:
            fixes = edits.retype(self.tree, node, fault)
            self._lose(handler, node.label, "invalid-value", str(fault), fixes, fatal=event.is_strict)
            return
        span, problem, fixes = why_missing(self.tree, handler, name, str(fault))
        self._lose(handler, span, "missing-field", problem, fixes, fatal=event.is_strict)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else text + "."
