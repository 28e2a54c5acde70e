"""The JSON that a hook gets on stdin, read and written by role."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.json_values import encode
from hook_lsp.base.lazy import cached_property
from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event, Role

BARE_INPUT = "input"
"""The key for the input of a tool that takes one string, where an object is needed."""


@frozen
class Payload:
    event: Event
    data: Json
    """In the host's own keys."""

    @staticmethod
    def of(event: Event, values: Mapping[Role, object]) -> Payload:
        return Payload(event, {}).but(values)

    def but(self, values: Mapping[Role, object]) -> Payload:
        """A copy with these values. One that is None, or that the event has no field for, is left out."""
        data = self.data
        for role, value in values.items():
            if value is not None and role in self.event.roles:
                data = self.event.roles[role].put(data, value)
        return Payload(self.event, data)

    @cached_property
    def encoded(self) -> bytes:
        """The JSON text, which all the hooks of an event share."""
        return encode(self.data)

    def get(self, role: Role) -> Any:
        member = self.event.roles.get(role)
        return member.get(self.data) if member else None

    def text(self, role: Role) -> str:
        """Empty where the field is missing, or is not a string."""
        return value if isinstance(value := self.get(role), str) else ""

    @property
    def tool(self) -> str:
        return self.text(Role.TOOL)

    @property
    def arguments(self) -> Json:
        if isinstance(value := self.get(Role.ARGUMENTS), str) and self.event.takes_bare_input:
            return {BARE_INPUT: value}
        return value if isinstance(value, dict) else {}

    @property
    def subject(self) -> str:
        """What the event's matchers are compared with."""
        value = self.event.fixed_subject or self.data.get(self.event.matches or "")
        if not isinstance(value, str):
            return ""
        if self.event.matches_after and (first := self.data.get(self.event.matches_after)):
            return f"{first}/{value}"
        return os.path.basename(value) if self.event.matches_file_name else value
