"""A hook file as the host understands it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.text import quoted
from hook_lsp.config.layouts import LAYOUTS, MATCHER
from hook_lsp.config.sources import Source
from hook_lsp.hosts.foreign import command_keys, event_meant
from hook_lsp.model.event import Event
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Command, Handler, HandlerType, Option
from hook_lsp.model.host import Host
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Node, Tree


@frozen_by_identity
class Document:
    source: Source
    tree: Tree

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.tree.text)

    def place(self, offset: int) -> str:
        return f"{self.source.path}:{self.lines.position(offset)[0] + 1}"


@frozen_by_identity
class Group:
    document: Document
    event: Event
    node: Node

    @property
    def matcher_node(self) -> Node | None:
        return self.node.get(MATCHER)

    @property
    def handler_list(self) -> Node | None:
        """The group's list of handlers. None in a flat layout, where the group is its one handler."""
        return LAYOUTS[self.document.source.layout].handler_list(self.node)

    @cached_property
    def matcher(self) -> str:
        text, dialect = node.text if (node := self.matcher_node) else "", self.document.source.dialect
        if dialect and self.event.on_tool:
            return re.sub(r"\w+", lambda word: dialect.tools.get(word[0], word[0]), text)
        return text

    @cached_property
    def is_sequential(self) -> bool:
        fields = (each for each in self.document.source.host.group_fields if each.role is Option.SEQUENTIAL)
        return any((node := self.node.get(each.name)) and node.value is True for each in fields)


@frozen_by_identity
class Hook:
    """One well-formed handler, in its group."""

    group: Group
    handler: Handler

    @property
    def node(self) -> Node:
        return self.handler.node

    @property
    def type(self) -> HandlerType:
        return self.handler.type

    @property
    def command(self) -> Command | None:
        return self.handler.action if isinstance(self.handler.action, Command) else None

    @property
    def source(self) -> Source:
        return self.group.document.source

    @property
    def host(self) -> Host:
        return self.source.host

    @property
    def event(self) -> Event:
        return self.group.event

    @property
    def place(self) -> str:
        return self.group.document.place(self.node.start)

    @cached_property
    def label(self) -> str:
        """The command, or what stands for it in other types of handler."""
        command = self.command
        return " ".join([command.line, *(command.args or ())]) if command else describe(self.handler.written)

    @property
    def condition(self) -> str:
        return self.handler.condition

    @property
    def timeout(self) -> float:
        """The timeout in force, in seconds."""
        timeout = self.handler.timeout or self.host.default_timeout(self.event, self.type)
        return min(timeout, self.event.max_timeout or timeout)

    @property
    def is_async(self) -> bool:
        return self.handler.in_background

    @property
    def is_guard(self) -> bool:
        """Whether an action waits for this hook's consent."""
        return bool(self.event.block and self.event.block.is_gate and not self.is_async)

    @property
    def is_once(self) -> bool:
        return self.handler.once and self.source.scope in self.host.once_scopes

    @property
    def fails_closed(self) -> bool:
        block = self.event.block
        wanted = self.handler.blocks_on_failure
        if self.event.failure_ends_turn:
            return wanted and not self.is_async
        return bool(block and not self.is_async and (block.by_any_failure or (wanted and block.by_failure)))

    def weakens(self, twin: Hook) -> bool:
        """Whether a block that `twin` could give is lost when this handler runs in its place."""
        if self.event.block is None or twin.is_async:
            return False
        return self.is_async or (twin.fails_closed and not self.fails_closed) or self.timeout < twin.timeout

    @cached_property
    def identity(self) -> str:
        """A key that is equal for the handlers that the host runs as one."""
        defaults = {field.name: field.default for field in self.type.fields}
        values = [self.handler.written.get(name, defaults[name]) for name in self.type.identity]
        values = [None if each == "" else each for each in values]
        source, owner = self.source, None
        if self.host.duplicates == "both":
            return repr((source.path, self.node.start))
        if source.scope.attached and self.host.keeps_plugins_apart:
            owner = (source.root, source.entry) if source.scope is Scope.PLUGIN else source.path
        return repr((self.event.name, self.type.name, values, owner))


@frozen_by_identity
class LostHook:
    """An entry that the host ignores while loading."""

    document: Document
    event: str
    node: Node
    reason: str
    takes_event: bool = False
    """The entry makes the host lose every hook of its event, in every file."""

    def may_be_for(self, event: Event) -> bool:
        host = self.document.source.host
        names = (None, *(each.name for each in host.spellings(event)))
        return self.event not in host.dormant_events and event_meant(self.event, host) in names


@frozen_by_identity
class HookFile:
    document: Document
    groups: tuple[Group, ...]
    hooks: tuple[Hook, ...]
    """The well-formed hooks, also of a dropped file, so that they can still be checked."""
    lost: tuple[LostHook, ...]
    findings: tuple[Finding, ...]
    """The findings that loading gives."""

    @property
    def source(self) -> Source:
        return self.document.source

    @cached_property
    def dropped(self) -> str | None:
        """Why the host takes nothing from the file."""
        fatal = next((each for each in self.findings if each.disables == "file"), None)
        return f"{self.document.place(fatal.span.start)}: {fatal.message}" if fatal else None

    @cached_property
    def settings(self) -> Mapping[str, Any]:
        root = self.document.tree.root
        usable = root and root.kind == "object" and not self.dropped and not self.source.scope.attached
        return root.data() if root and usable else {}

    def permission(self, name: str) -> Any:
        """One of the values under `permissions`, for a host that has them."""
        permissions = self.settings.get("permissions") if self.source.host.permissions else None
        return permissions.get(name) if isinstance(permissions, dict) else None

    @property
    def mode(self) -> str:
        """The permission mode that the file starts conversations in, if any."""
        mode = self.permission("defaultMode")
        return "default" if mode == "manual" else mode if isinstance(mode, str) else ""

    def permissions(self, name: str) -> list[str]:
        """One of the lists under `permissions`."""
        items = self.permission(name)
        return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []


def describe(handler: Any) -> str:
    if not isinstance(handler, Mapping):
        return quoted(handler)
    arguments = handler.get("args")
    command = handler.get("command") or next(filter(None, map(handler.get, command_keys())), None)
    words = [command, *(handler.get(name) for name in ("url", "server", "tool", "prompt"))]
    words += arguments if isinstance(arguments, list) else []
    return " ".join(word for word in words if isinstance(word, str))
