"""The format that Claude Code began, and that Abacus.AI and hipmmcode have adopted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hook_lsp.base.shapes import BOOLEAN, Field
from hook_lsp.hosts import javascript
from hook_lsp.hosts.claude_format.permissions import PERMISSIONS as PERMISSIONS
from hook_lsp.model.event import Event
from hook_lsp.model.files import Leniency, Scope, Setting, Settings
from hook_lsp.model.host import Host
from hook_lsp.model.matcher import Pattern
from hook_lsp.model.tool import McpNaming

if TYPE_CHECKING:
    from hook_lsp.model.output import Reading
    from hook_lsp.model.verdict import Outcome

DISABLE_ALL = Field(
    "disableAllHooks", BOOLEAN, "`true` in any file turns every hook off.", default=False, role=Setting.SWITCH
)
MANAGED_ONLY = Field(
    "allowManagedHooksOnly",
    BOOLEAN,
    "In managed settings, `true` turns off the hooks of every other file. Elsewhere it does nothing.",
    default=False,
    role=Setting.MANAGED_ONLY,
)


class ClaudeFormat(Host):
    trusted_settings = ("disableAllHooks", "env", "allowedHttpHookUrls", "httpHookAllowedEnvVars")
    layout = "grouped"
    bad_matcher_costs = "group"
    keeps_terminal = False
    resolves_paths = True
    time_unit = 1
    duplicates = "last"
    keeps_plugins_apart = True
    mcp = McpNaming("mcp__", "__", r"[^\w-]")
    regex = javascript
    text_limit = 10_000
    continuations = 8

    def leniencies(self, scope: Scope) -> tuple[Leniency, ...]:
        return "byte-order-mark", "utf-16", "empty-file"

    def read_matcher(self, event: Event, text: str) -> Pattern:
        if text in ("", "*"):
            return Pattern("everything")
        if self.is_name_list(event, text):
            return Pattern("names", names=tuple(filter(None, map(str.strip, re.split(r"[|,]", text)))))
        return Pattern("invalid" if self.regex.error(text) else "regex", text)

    def is_name_list(self, event: Event, text: str) -> bool:
        return re.fullmatch(r"[\w|, -]+", text, re.ASCII) is not None

    def read_outcome(self, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
        from hook_lsp.hosts.claude_format.exit_rule import read_outcome

        return read_outcome(self, event, outcome, fails_closed=fails_closed)

    def reads_json_on(self, exit_code: int | None) -> bool:
        return exit_code == 0

    def fails_on_broken_json(self, looks_whole: bool, *, fails_closed: bool) -> bool:
        """Whether output that starts like an object and does not parse is a failure, and not plain text."""
        return looks_whole

    def switched_off(self, files: Sequence[Settings], scope: Scope, *, safe_mode: bool) -> str | None:
        if safe_mode:
            return "Safe mode is on."
        if switch := self.disabling_file(files, scope):
            return f"{DISABLE_ALL.name} is set in {switch.path}."
        managed = [each for each in files if each.scope is Scope.MANAGED and MANAGED_ONLY.name in each.values]
        applies = scope is not Scope.MANAGED and MANAGED_ONLY in self.settings
        if applies and managed and managed[-1].values[MANAGED_ONLY.name] is True:
            return f"{MANAGED_ONLY.name} is set in {managed[-1].path}."
        return None

    def disabling_file(self, files: Sequence[Settings], scope: Scope) -> Settings | None:
        return next((each for each in reversed(files) if each.values.get(DISABLE_ALL.name) is True), None)
