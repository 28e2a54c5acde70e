"""Reads the groups and handlers under an event, and records what the host would skip."""

from hook_lsp.base.shapes import STRING, Mismatch, mismatches
from hook_lsp.base.text import listed, quoted
from hook_lsp.config import edits
from hook_lsp.config.hooks import Document, Group, Hook, HookFile, LostHook
from hook_lsp.config.layouts import LAYOUTS, MATCHER, handler_shape
from hook_lsp.config.malformed import (
    handlers_in,
    is_half_typed,
    place_of_refusal,
    why_missing,
    why_no_group,
)
from hook_lsp.config.misplaced import (
    costs_plugin,
    is_group,
    misplaced_guard,
    ungroup,
)
from hook_lsp.model.event import Event
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.handler import read_handler
from hook_lsp.syntax.tree import Node, Span


class EntryLoader:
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

    def file(self) -> HookFile:
        lost = tuple(self.lost.values())
        return HookFile(self.document, tuple(self.groups), tuple(self.hooks), lost, tuple(self.findings))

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
        """Records that the host ignores `entry`: an event, a group or a handler."""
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
