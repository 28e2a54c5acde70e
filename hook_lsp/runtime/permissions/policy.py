"""What the permission rules say about a tool call, before the mode or the user is consulted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.base.json_values import encode
from hook_lsp.base.lazy import cached_property
from hook_lsp.base.storage import state_folder
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.matching.paths import escape, is_within, tool_path
from hook_lsp.matching.permissions import domain_fits, is_workspace_only
from hook_lsp.matching.rules import Rule, command_fits, wildcard
from hook_lsp.model.permissions import Ruling
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.grants import DIRECTORIES, Grants
from hook_lsp.runtime.permissions.links import Links
from hook_lsp.runtime.permissions.path_rules import Paths
from hook_lsp.runtime.permissions.protected import first_critical, first_protected
from hook_lsp.runtime.permissions.rule_files import is_managed_only, rule_files
from hook_lsp.runtime.permissions.rule_index import CompiledRule, RuleIndex, rule_index
from hook_lsp.shell import allowable, effects
from hook_lsp.shell.effects import Step
from hook_lsp.shell.lines import Line
from hook_lsp.shell.parsing import source

_MAX_SUGGESTIONS = 5


@frozen
class Policy:
    """The rules of a conversation, applied to one call. `HostPolicy` overrides where the host is laxer."""

    conversation: Conversation
    view: View
    grants: Grants
    call: CheckedCall

    _IGNORES_CASE = False
    """Whether an allow rule's path matches in any letter case."""

    def refusal(self) -> str | None:
        rule = self.first_match("deny")
        return f"The rule {quoted(str(rule.rule))} denies this." if rule else None

    def objection(self) -> str | None:
        """Why the user must be asked, whatever a hook or an allow rule says."""
        conversation, host = self.conversation, self.conversation.host
        if rule := self.first_match("ask"):
            return f"The rule {quoted(str(rule.rule))} asks about this."
        if doubt := self._doubt():
            return doubt
        links = Links()
        writes = links.both(self.call.writes)
        skips_protection = (
            conversation.mode == "bypassPermissions"
            and host.permissions
            and host.permissions.bypass_skips_protection
        )
        if not skips_protection and (path := self._first_protected(writes)):
            return f"{path} is protected."
        removes = links.both(self.call.removes)
        if path := first_critical(removes, (conversation.project, conversation.cwd)):
            return f"This removes {path}, a critical folder."
        if self._touches_trust(writes, links):
            return "This can change which projects are trusted."
        if self._is_planning and self.call.access == "edit":
            return "Plan mode changes no files."
        if self._is_planning and host.mcp.split(self.call.name):
            return "In plan mode, an MCP tool may change something."
        return None

    def own_ruling(self, given: Json) -> Ruling | None:
        """The host's built-in ruling. `given` is the call's input before the hooks rewrote it."""
        call, mode, project = self.call, self.conversation.mode, self.conversation.project
        files = self.view.layers.settings
        first = call.host.own_ruling(call.name, given, mode, project, files)
        if first is None or first.is_final or given == call.arguments:
            return first
        return call.host.own_ruling(call.name, call.arguments, mode, project, files)

    def heeds_hook_allow(self) -> bool:
        """In plan mode, a hook cannot allow a command that may change something."""
        return not self._is_planning or self.call.changes_nothing

    @property
    def _is_planning(self) -> bool:
        permissions = self.conversation.host.permissions
        return self.conversation.mode == "plan" and bool(permissions and permissions.plan_guards_edits)

    def allowance(self, *, edits: bool) -> str | None:
        """`rule` or `mode`, if the call needs no question. With `edits`, the workspace may be changed."""
        rules = [each.rule for each in self._allow.selecting(self._names) if not self._stops_short(each)]
        if any(rule.content is None for rule in rules):
            return "rule"
        if line := self.call.line:
            return self._line_allowance(line, edits)
        if self.call.patched:
            return "mode" if edits and not self._outside(self.call.patched) else None
        if self.call.path and self.call.access:
            if self._rules_allow([self.call.path], self.call.access):
                return "rule"
            is_free = self.call.access == "read" or edits
            return "mode" if is_free and not self._outside([self.call.path]) else None
        if any(map(self._fits_content, rules)):
            return "rule"
        return "mode" if self.call.access == "none" else None

    def _line_allowance(self, line: Line, edits: bool) -> str | None:
        """The same for a command line, each of whose parts must be allowed."""
        if not self.call.is_plain or effects.loose_redirects(line, self.call.folder):
            return None
        if self.call.get(Argument.FOLDER) and self._outside([self.call.folder]):
            return None
        grounds = {self._step_allowance(step, edits) for step in self.call.steps}
        if None in grounds or not self._reaches(self.call.loose_reads, "read"):
            return None
        if "mode" in grounds and not allowable.is_literal(line):
            return None
        return "rule" if "rule" in grounds else "mode"

    def suggestions(self) -> list[Rule]:
        """The narrowest allow rules that, once saved, let the call through unasked. Empty where none can."""
        if self.conversation.host.permissions is None:
            return []
        rules = list(dict.fromkeys(self._narrowest_rules()))
        lists = {**self.grants.lists, "allow": [*self.grants.lists.get("allow", ()), *map(str, rules)]}
        saved = replace(self, grants=replace(self.grants, lists=lists))
        return rules if rules and saved.allowance(edits=False) and not self.objection() else []

    def _doubt(self) -> str | None:
        """Why it cannot be told whether a rule applies."""
        if field := self.call.unreadable:
            return f"The rules cannot be checked: {self.call.name} has no usable {quoted(field)}."
        if self.call.line and self.call.line.is_too_large:
            return "The rules cannot be checked: the command is past the limits on size and nesting."
        if rule := self._possible_match():
            return f"The text does not show what this does, and the rule {quoted(str(rule))} may apply."
        return None

    def _first_protected(self, writes: list[str]) -> str | None:
        return first_protected(writes, self.conversation.project)

    def _stops_short(self, rule: CompiledRule) -> bool:
        """Whether an allow rule ends at the working folders, and the call goes beyond them."""
        path = self.call.path
        return bool(path and is_workspace_only(self.conversation.host, rule.text) and self._outside([path]))

    def _narrowest_rules(self) -> list[Rule]:
        if self.call.line:
            steps = [step for step in self.call.steps if not self._step_allowance(step, False)]
            is_coverable = self.call.is_plain and len(steps) <= _MAX_SUGGESTIONS
            return [rule for step in steps for rule in self._step_rules(step)] if is_coverable else []
        if self.call.path:
            return _file_rules(self._rule_name(self.call.access), [self.call.path])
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
        parts = self.conversation.host.mcp.split(self.call.name)
        # A rule that names only a server would hold for all of its tools.
        is_one_tool = re.fullmatch(r"[\w.-]+", self.call.name) and (parts is None or all(parts))
        return [Rule(self.call.name)] if is_one_tool else []

    def _rule_name(self, access: str | None) -> str:
        """The tool name of the rules about every read, every edit, or else every command."""
        if (permissions := self.conversation.host.permissions) is None:
            return ""
        return {"read": permissions.read, "edit": permissions.edit}.get(access or "", permissions.shell)

    def _step_rules(self, step: Step) -> Iterator[Rule]:
        yield Rule(self.call.name, source(step.part.command.node).replace("*", "\\*"))
        reads, changes = map(self._outside, allowable.checked_files(step))
        if len(reads) + len(changes) <= _MAX_SUGGESTIONS:
            yield from _file_rules(self._rule_name("read"), reads)
            yield from _file_rules(self._rule_name("edit"), [*changes, *step.redirected])

    def _rules(self, name: str) -> RuleIndex:
        grants = Grants(may_bypass=False) if is_managed_only(self.view) else self.grants
        return rule_index(name, rule_files(self.view, name), grants, self.conversation)

    @cached_property
    def _allow(self) -> RuleIndex:
        return self._rules("allow")

    @property
    def _names(self) -> tuple[str, ...]:
        return self.conversation.host.names_of(self.call.name)

    def _about_tool(self, index: RuleIndex) -> list[CompiledRule]:
        """Gives the rules about this tool.

        A restriction on the shell tool holds for every tool that runs a shell line.
        """
        shell = self._rule_name("shell")
        borrows = self.call.line and shell not in self._names
        return [*index.selecting(self._names), *(index.written_for(shell) if borrows else ())]

    def first_match(self, name: str) -> CompiledRule | None:
        """The first deny or ask rule that matches any part of the call."""
        index = self._rules(name)
        ours = self._about_tool(index)
        for each in ours:
            rule = each.rule
            if (
                rule.content is None
                or (self.call.line and self._fits_line(each))
                or self._fits_content(rule, restricting=True)
                or self._fits_argument(rule.content)
            ):
                return each
        if name == "deny" and self.call.access == "edit":  # what may not be read may not be edited
            for each in index.written_for(self._rule_name("read")):
                if each.rule.content is None:
                    return each
        return self._first_path_match(name, ours)

    def _fits_line(self, rule: CompiledRule) -> bool:
        spellings, text = self._spellings
        return rule.literal in text and any(command_fits(rule.rule.content or "", x) for x in spellings)

    @cached_property
    def _spellings(self) -> tuple[set[str], str]:
        """Each of them, and all in one text."""
        spellings = set(self.call.spellings())
        return spellings, "\n".join(spellings)

    def _first_path_match(self, name: str, ours: list[CompiledRule]) -> CompiledRule | None:
        call, links, index = self.call, Links(), self._rules(name)
        for access in ("read", "edit"):
            named = [*index.written_for(self._rule_name(access)), *(ours if call.access == access else ())]
            rules: list[CompiledRule] = [each for each in named if each.rule.content]
            if not rules:
                continue
            paths = Paths(call.reads if access == "read" else call.writes, links)
            # What is done to a whole folder is done to the place in it that the rule names.
            folders = Paths([*call.swept, *call.copied_folders] if access == "edit" else [], links)
            for each, cwd in product(rules, self._anchors):
                if (paths and paths.meet(each, cwd)) or (folders and folders.hold(each, cwd)):
                    return each
        return None

    @cached_property
    def _anchors(self) -> list[Path]:
        """Where a relative deny or ask rule starts: at the current folder, and at each working folder."""
        return list(
            dict.fromkeys([self.call.cwd, self.conversation.project, *map(Path, self._working_folders)])
        )

    def _touches_trust(self, writes: list[str], links: Links) -> bool:
        """Whether the call changes trust, by a command or by writing to the store.

        An agent cannot grant trust, in any mode or on any host.
        """
        store = links.real(state_folder().absolute())
        return (
            self.call.changes_trust
            or any(is_within(path, store) for path in writes)
            or any(is_within(store, folder) for folder in links.both(self.call.swept))
        )

    def _possible_match(self) -> Rule | None:
        """A rule that arguments known only at run time could fit: `git $X` may push, `git log $X` not."""
        line = self.call.line
        is_fetch = self.call.kind is ToolKind.WEB_FETCH
        hidden = effects.hides_commands(line) if line else is_fetch and not self.call.domain
        starts = {start for step in self.call.all_steps if (start := step.known_start) is not None}
        for name in ("deny", "ask") if hidden or starts else ():
            for each in self._about_tool(self._rules(name)):
                if content := each.rule.content:
                    wanted = content.removesuffix(":*").partition("*")[0]
                    if hidden or any(wanted.startswith(x) or x.startswith(wanted) for x in starts):
                        return each.rule
        return None

    def _fits_content(self, rule: Rule, *, restricting: bool = False) -> bool:
        content, command = rule.content or "", self.call.get(Argument.COMMAND)
        if content.startswith("domain:") and self.call.domain:
            return domain_fits(content, self.call.domain)
        if self.call.kind is ToolKind.POWERSHELL and isinstance(command, str):
            parts = [part.strip().lower() for part in re.split(r"[;|&\n(){}]", command)]
            fits = [command_fits(content.lower(), part) for part in parts]
            return any(fits) if restricting else all(fits) and not re.search(r"[$`>]", command)
        if (name := self.call.named) is None:
            return False
        if self.call.kind is ToolKind.SKILL:
            return command_fits(content.removeprefix("/"), name.strip().removeprefix("/"))
        return command_fits(content, name) or (restricting and self._is_same_subagent(content, name))

    def _is_same_subagent(self, one: str, other: str) -> bool:
        """The host starts a subagent by its name in any letter case, and with any separators."""
        return len({re.sub(r"[\s_-]", "", each).lower() for each in (one, other)}) == 1

    def _fits_argument(self, content: str) -> bool:
        """Matches a rule of the form `Tool(name:value)`, for any argument but the tool's main one."""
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
        if allowable.hides_its_files(step):
            return None
        redirected = self._outside(step.redirected) if edits else step.redirected
        if not self._rules_allow(redirected, "edit"):
            return None
        if self._has_rule(step):
            reads, changes = self._checked_files(step)
            return "rule" if self._reaches(reads, "read") and self._reaches(changes, "edit") else None
        if self._only_reads(step):
            return "mode" if self._reaches(step.reads, "read") else None
        is_edit = edits and self._only_edits(step)
        return "mode" if is_edit and self._reaches([*step.reads, *step.writes], "edit") else None

    def _checked_files(self, step: Step) -> tuple[list[Path], list[Path]]:
        return allowable.checked_files(step)

    def _only_reads(self, step: Step) -> bool:
        return allowable.only_reads(step)

    def _only_edits(self, step: Step) -> bool:
        return allowable.only_edits(step)

    def _has_rule(self, step: Step) -> bool:
        written, plain = source(step.part.command.node), step.plain
        texts = [written, *([" ".join(plain)] if plain else [])]
        is_open, text = allowable.has_run_time_arguments(step), "\n".join(texts)
        if is_open and written != self.call.get(Argument.COMMAND).strip():
            return False
        for each in self._allow.written_for(self.call.name):
            if each.literal not in text or not (pattern := each.rule.content):
                continue
            if pattern.replace("\\*", "*") == written:
                return True
            # A wildcard vouches for arguments, not for a variable that changes what the program is.
            starts_alike = plain is not None or re.match(r"\w+=", pattern)
            if (
                starts_alike
                and any(command_fits(pattern, x) for x in texts)
                and not (is_open or step.acts_unseen)
            ):
                return True
        return False

    def _reaches(self, paths: list[Path], access: str) -> bool:
        """Whether each path is in a working folder, or a rule allows it."""
        return self._rules_allow(self._outside(paths), access)

    def _rules_allow(self, paths: list[Path], access: str) -> bool:
        """Whether rules allow each path, both as written and with its symlinks resolved."""
        tools = [self._rule_name(access), self._rule_name("edit")]
        permissions = self.conversation.host.permissions
        if permissions and not permissions.allows_by_family_only and not self.call.line:
            tools.append(self.call.name)
        if not paths:
            return True
        rules = self._allow.written_for(*tools)
        return Paths(paths, Links()).are_allowed(rules, self.call.cwd, exact_case=not self._IGNORES_CASE)

    def _outside(self, paths: list[Path]) -> list[Path]:
        """Gives the paths that lead out of the working folders."""
        folders, links = self._working_folders, Links()
        return [x for x in paths if not f"{links.real(x)}/".startswith(folders)]

    @cached_property
    def _working_folders(self) -> tuple[str, ...]:
        """The working folders, with their symlinks resolved and a slash at the end."""
        names = [name for file in self.view.layers.files for name in file.permissions(DIRECTORIES)]
        names += self.grants.lists.get(DIRECTORIES, ())
        folders = (tool_path(name, self.conversation.project) for name in (".", *names))
        return tuple(f"{each.rstrip('/')}/" for each in map(Links().real, folders))


def _file_rules(tool: str, paths: Iterable[Path]) -> list[Rule]:
    return [Rule(tool, f"/{escape(path)}") for path in Links().both(paths)]
