"""What the permission rules say about a tool call, before the mode or any person has a say."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hook_lsp.config.files import absolute
from hook_lsp.hosts.model import Scope
from hook_lsp.matching.paths import path_fits, tool_path
from hook_lsp.matching.rules import Rule, command_fits, wildcard
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.payload import encode
from hook_lsp.runtime.permissions import shell_effects
from hook_lsp.runtime.permissions.call import Call, both, fixed_start
from hook_lsp.runtime.permissions.grants import DIRECTORIES, Grants, PlacedRule, placed_rules
from hook_lsp.runtime.permissions.protected import is_critical, is_protected, real
from hook_lsp.runtime.permissions.shell_effects import Step
from hook_lsp.runtime.storage import state_folder
from hook_lsp.syntax.shell import source
from hook_lsp.text import quoted

_NAMED_BY = {"Agent": "subagent_type", "Skill": "skill"}
_MAX_SUGGESTIONS = 5


@dataclass(frozen=True)
class Policy:
    """The rules of a conversation, applied to one call."""

    conversation: Conversation
    view: View
    grants: Grants
    call: Call

    def refusal(self) -> str | None:
        rule = self._first_match("deny")
        return f"The rule {quoted(str(rule))} denies this." if rule else None

    def objection(self) -> str | None:
        """Why the person must be asked, whatever a hook or an allow rule says."""
        conversation, host = self.conversation, self.conversation.host
        if rule := self._first_match("ask"):
            return f"The rule {quoted(str(rule))} asks about this."
        if field := self.call.unreadable:
            return f"The rules cannot be checked: {self.call.name} has no usable {quoted(field)}."
        if self.call.line and self.call.line.is_too_large:
            return "The rules cannot be checked: the command is past the limits on size and nesting."
        if rule := self._possible_match():
            return f"What this does cannot be told from its text, and the rule {quoted(str(rule))} may apply."
        if not (conversation.mode == "bypassPermissions" and host.bypass_skips_protection):
            for path in both(*self.call.writes):
                if is_protected(path, conversation.project):
                    return f"{path} is protected."
        for path in both(*(each for step in self.call.all_steps for each in step.removes)):
            if is_critical(path, (conversation.project, conversation.cwd)):
                return f"This removes {path}, a critical folder."
        if self._touches_trust():
            return "This can change which projects are trusted."
        if conversation.mode == "plan" and host.plan_guards_edits and self.call.access == "edit":
            return "Plan mode changes no files."
        return None

    def allowance(self, *, edits: bool) -> str | None:
        """`rule` or `mode`, if the call needs no question. With `edits`, the workspace may be changed."""
        allow = self._rules("allow")
        if any(each.rule.content is None and self._names_tool(each.rule, allowing=True) for each in allow):
            return "rule"
        if line := self.call.line:
            if not self.call.is_plain:
                return None
            if not all(self._path_allowance(path, "read", edits) for path in self.call.loose_reads):
                return None
            grounds = {self._step_allowance(step, edits) for step in shell_effects.steps(line, self.call.cwd)}
            if None in grounds or shell_effects.loose_redirects(line, self.call.cwd):
                return None
            return "rule" if "rule" in grounds else "mode"
        if self.call.path and self.call.access:
            return self._path_allowance(self.call.path, self.call.access, edits)
        if any(
            self._names_tool(each.rule, allowing=True) and self._fits_content(each.rule) for each in allow
        ):
            return "rule"
        return "mode" if self.call.access == "none" else None

    def suggestions(self) -> list[Rule]:
        """The narrowest allow rules that would cover the call. Empty where none can."""
        if line := self.call.line:
            open_steps = [
                s for s in shell_effects.steps(line, self.call.cwd) if not self._step_allowance(s, False)
            ]
            texts = [source(step.part.command.node).replace("*", "\\*") for step in open_steps]
            rules = [Rule(self.call.name, text) for text in texts]
            rules += [_file_rule("Edit", path) for step in open_steps for path in step.redirected]
            coverable = self.call.is_plain and len(open_steps) <= _MAX_SUGGESTIONS
            return list(dict.fromkeys(rules)) if coverable else []
        if self.call.path:
            return [
                _file_rule("Edit" if self.call.access == "edit" else "Read", path)
                for path in both(self.call.path)
            ]
        if domain := self.call.domain:
            return [Rule(self.call.name, f"domain:{domain}")]
        tool = self.call.tool
        if tool and tool.subject:
            subject = self.call.arguments.get(tool.subject[1])
            return (
                [Rule(self.call.name, subject.replace("*", "\\*"))]
                if subject and isinstance(subject, str)
                else []
            )
        return (
            [Rule(self.call.name)]
            if re.fullmatch(r"[\w.-]+__[\w.-]+__[\w.-]+|(?!mcp__)[\w.-]+", self.call.name)
            else []
        )

    def _rules(self, name: str) -> list[PlacedRule]:
        files = list(self.view.layers.files)
        if name != "allow" and self.view.distrust and self.view.distrust.agreed:
            files += self.view.held  # a change to a trusted project must not lift its restrictions
        managed = [file for file in files if file.source.scope is Scope.MANAGED]
        if any(file.settings.get("allowManagedPermissionRulesOnly") is True for file in managed):
            return list(placed_rules(name, managed, Grants(may_bypass=False), self.conversation.project))
        return list(placed_rules(name, files, self.grants, self.conversation.project))

    def _names_tool(self, rule: Rule, *, allowing: bool) -> bool:
        pattern = f"{rule.tool}__*" if re.fullmatch(r"mcp__(?:(?!__|\*).)+", rule.tool) else rule.tool
        if allowing and "*" in pattern and not re.match(r"mcp__[^*]+__", pattern):
            return False  # an allow rule must at least name its server
        return any(wildcard(pattern, name) for name in self.conversation.host.names_of(self.call.name))

    def _first_match(self, name: str) -> Rule | None:
        return next((each.rule for each in self._rules(name) if self._restricts(each)), None)

    def _restricts(self, placed: PlacedRule) -> bool:
        """Whether a deny or ask rule matches any part of the call."""
        rule, ours = placed.rule, self._is_about_tool(placed.rule)
        if rule.content is None:
            return ours
        tool = self.call.tool
        access = {"Read": "read", "Edit": "edit"}.get(rule.tool) or (tool.access if tool and ours else None)
        if access in ("read", "edit") and any(
            self._restricts_path(rule.content, access, cwd, placed.root) for cwd in self._anchors
        ):
            return True
        if not ours:
            return False
        if self.call.line and any(command_fits(rule.content, text) for text in self.call.spellings()):
            return True
        return self._fits_content(rule, restricting=True) or self._fits_argument(rule.content)

    def _is_about_tool(self, rule: Rule) -> bool:
        """A restriction on Bash holds for whatever runs a shell line."""
        return self._names_tool(rule, allowing=False) or (rule.tool == "Bash" and self.call.line is not None)

    def _restricts_path(self, pattern: str, access: str, cwd: Path, root: Path) -> bool:
        start = fixed_start(pattern)
        base = root if re.match(r"/(?!/)", start) else cwd
        place = tool_path(start.removeprefix("/"), base)
        # Removing a folder removes the place in it that the rule names.
        swept = self.call.swept if access == "edit" and start and os.path.lexists(place) else []
        if any(each.is_relative_to(folder) for folder in swept for each in both(place)):
            return True
        if ".." in start.split("/"):  # gitignore syntax has no way up
            pattern = f"/{place / pattern[len(start) :]}"
        # As a restriction, `secrets/**` means such a folder at any depth.
        pattern = re.sub(r"^(?=[^/~.][^/]*/\*\*$|\.[^/.][^/]*/\*\*$)", "**/", pattern)
        paths = both(*(self.call.reads if access == "read" else self.call.writes))
        return any(path_fits(pattern, path, cwd, root) for path in paths)

    def _touches_trust(self) -> bool:
        """In every mode and on every host: an agent cannot grant trust."""
        store = real(state_folder())
        return (
            self.call.changes_trust
            or any(path.is_relative_to(store) for path in both(*self.call.writes))
            or any(store.is_relative_to(folder) for folder in self.call.swept)
        )

    @property
    def _anchors(self) -> set[Path]:
        return {self.call.cwd, self.conversation.project}

    def _possible_match(self) -> Rule | None:
        line = self.call.line
        hidden = (
            shell_effects.hides_commands(line)
            if line
            else self.call.name == "WebFetch" and not self.call.domain
        )
        for placed in (*self._rules("deny"), *self._rules("ask")):
            content = placed.rule.content if self._is_about_tool(placed.rule) else None
            if content and (hidden or any(step.may_become(content) for step in self.call.all_steps)):
                return placed.rule
        return None

    def _fits_content(self, rule: Rule, *, restricting: bool = False) -> bool:
        content, command = rule.content or "", self.call.arguments.get("command")
        if content.startswith("domain:") and self.call.domain:
            return _domain_fits(content.removeprefix("domain:").lower().rstrip("."), self.call.domain)
        if self.call.name == "PowerShell" and isinstance(command, str):
            parts = [part.strip().lower() for part in re.split(r"[;|&\n(){}]", command)]
            fits = [command_fits(content.lower(), part) for part in parts]
            return any(fits) if restricting else all(fits) and not re.search(r"[$`>]", command)
        value = self.call.arguments.get(_NAMED_BY.get(self.call.name, ""))
        return isinstance(value, str) and command_fits(content, value)

    def _fits_argument(self, content: str) -> bool:
        """`Tool(name:value)`, for any argument but the tool's main one."""
        name, colon, pattern = (part.strip() for part in content.partition(":"))
        tool, value = self.call.tool, self.call.arguments.get(name)
        if (
            not colon
            or value is None
            or isinstance(value, dict | list)
            or (tool and tool.subject and name == tool.subject[1])
        ):
            return False
        return wildcard(pattern, value if isinstance(value, str) else encode(value).decode())

    def _step_allowance(self, step: Step, edits: bool) -> str | None:
        if not all(self._path_allowance(path, "edit", edits) for path in step.redirected):
            return None
        written, plain = source(step.part.command.node), step.plain
        texts = [written, *([" ".join(plain)] if plain else [])]
        for placed in self._rules("allow"):
            pattern = placed.rule.content
            if placed.rule.tool != self.call.name or not pattern:
                continue
            exact = pattern.replace("\\*", "*") == written
            # A wildcard vouches for arguments, not for a variable that changes what the program is.
            starts_alike = plain is not None or re.match(r"\w+=", pattern)
            if exact or (
                starts_alike and not step.acts_unseen and any(command_fits(pattern, x) for x in texts)
            ):
                return "rule"
        if not all(self._path_allowance(path, "read", edits) for path in step.reads):
            return None
        if step.only_reads or (
            step.only_edits and all(self._path_allowance(p, "edit", edits) for p in step.writes)
        ):
            return "mode"
        return None

    def _path_allowance(self, path: Path, access: str, edits: bool) -> str | None:
        """Both the path as written and where it leads must be allowed."""
        names = {"Edit"} if access == "edit" else {"Read", "Edit"}
        if not self.conversation.host.allows_by_family_only and not self.call.line:
            names.add(self.call.name)
        rules = [each for each in self._rules("allow") if each.rule.tool in names]
        for placed in rules:
            pattern = placed.rule.content
            if pattern and all(self._allows_path(pattern, each, placed.root) for each in both(path)):
                return "rule"
        inside = any(real(path).is_relative_to(real(folder)) for folder in self._working_folders)
        return "mode" if inside and (access == "read" or edits) else None

    def _allows_path(self, pattern: str, path: Path, root: Path) -> bool:
        return path_fits(pattern, path, self.call.cwd, root, exact_case=True)

    @cached_property
    def _working_folders(self) -> list[Path]:
        names = [name for file in self.view.layers.files for name in file.permissions(DIRECTORIES)]
        names += self.grants.lists.get(DIRECTORIES, ())
        return [self.conversation.project, *(tool_path(name, self.conversation.project) for name in names)]


def _file_rule(tool: str, path: Path) -> Rule:
    return Rule(tool, "/" + re.sub(r"([*?\[])", r"[\1]", absolute(path).as_posix()))


def _domain_fits(pattern: str, domain: str) -> bool:
    if pattern == "*":
        return True
    labels, wanted = domain.split("."), pattern.split(".")
    if wanted[0] == "*" and len(labels) > len(wanted):  # only a leading star crosses dots
        labels = labels[-len(wanted) :]
    return len(labels) == len(wanted) and all(map(wildcard, wanted, labels))
