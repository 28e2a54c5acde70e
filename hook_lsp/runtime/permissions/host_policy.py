"""The rules as the host itself applies them, for telling what it would do.

`Policy` adds caution of its own, since calls run on its word. Each override here takes some of that away,
as recorded in the conformance cases.
"""

from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import cached_property
from hook_lsp.matching.paths import read_pattern
from hook_lsp.matching.permissions import may_restrict
from hook_lsp.matching.rules import command_fits
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.links import Links
from hook_lsp.runtime.permissions.modes import why_disabled
from hook_lsp.runtime.permissions.path_rules import Paths
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.protected import has_protected_name
from hook_lsp.runtime.permissions.rule_index import CompiledRule, RuleIndex
from hook_lsp.shell import allowable, host_steps
from hook_lsp.shell.effects import Step
from hook_lsp.shell.host_steps import HostStep
from hook_lsp.shell.lines import Line
from hook_lsp.shell.read_only import is_read_only


class HostCall(CheckedCall):
    @cached_property
    def host_steps(self) -> list[HostStep]:
        return [HostStep(step.part, step.folders) for step in self.steps]

    @property
    def reads(self) -> list[Path]:
        if self.path and self.kind is not ToolKind.NOTEBOOK_EDIT:
            return [self.path]
        return [path for step in self._checked_steps for path in step.reads]

    @property
    def writes(self) -> list[Path]:
        if self.path and self.access == "edit":
            return [self.path]
        return [path for step in self._checked_steps for path in step.writes]

    @property
    def removes(self) -> list[Path]:
        return [path for step in self.all_steps for path in HostStep(step.part, step.folders).removes]

    @property
    def changes_nothing(self) -> bool:
        return bool(self.host_steps or not self.line) and all(
            is_read_only(step.inner, has_glob=False) and not step.redirected for step in self.host_steps
        )

    def _is_flat(self, line: Line) -> bool:
        """A `for` loop is no obstacle, and a `cd` to the current folder is no change of folder."""
        moves = sum(step.program == "cd" and not _stays(step) for step in self.steps)
        return allowable.is_sequence(line, but="for_statement") and moves <= 1

    @property
    def _checked_steps(self) -> list[HostStep]:
        return self.host_steps if self.line and host_steps.is_understood(self.line) else []


@frozen
class HostPolicy(Policy):
    call: HostCall

    _IGNORES_CASE = True

    def allowing_rule(self) -> str | None:
        """Returns the first allow rule that covers an allowed call, or a part of it."""
        files = self._allow.written_for(self._rule_name("read"), self._rule_name("edit"))
        touched = Paths([*self.call.reads, *self.call.writes], Links())
        for each in self._allow.selecting(self._names):
            content = each.rule.content
            if content is None or self._fits_content(each.rule) or (self.call.line and self._fits_line(each)):
                return each.text
        rules = (*files, *self._allow.selecting(self._names))
        return next((x.text for x in rules if x.rule.content and touched.meet(x, self.call.cwd)), None)

    @property
    def needs_classifier(self) -> bool:
        """In plan mode, auto mode's model judges a command that may change something, whatever allows it."""
        return self._is_planning and not self.call.changes_nothing and not why_disabled("auto", self.view)

    def _doubt(self) -> None:
        """What the host cannot read matches no rule."""

    def _is_same_subagent(self, one: str, other: str) -> bool:
        """Only a call's name may be loose. A rule's must be the subagent's own."""
        return False

    def _touches_trust(self, writes: list[str], links: Links) -> bool:
        return False

    def _first_protected(self, writes: list[str]) -> str | None:
        return next((path for path in writes if has_protected_name(path, [self.conversation.host])), None)

    def _about_tool(self, index: RuleIndex) -> list[CompiledRule]:
        return [
            each for each in super()._about_tool(index) if may_restrict(self.conversation.host, each.text)
        ]

    def _fits_line(self, rule: CompiledRule) -> bool:
        exact, content = _spelt_out(rule), rule.rule.content or ""
        every, unasked = self._texts
        if exact in every or content.count("*") == content.count("\\*"):  # no wildcard
            return exact in every
        return any(rule.literal in x and command_fits(content, x) for x in unasked)

    @cached_property
    def _texts(self) -> tuple[set[str], set[str]]:
        """All the spellings, and those that a wildcard is compared with.

        An ask rule that spells out a command comes before any wildcard, even a deny rule's.
        A wildcard meets the whole line only if some part of it is not allowed by itself.
        """
        asked = {_spelt_out(each) for each in self._about_tool(self._rules("ask"))}
        parts = [set(step.spellings) for step in self.call.host_steps]
        unasked = [texts for texts in parts if asked.isdisjoint(texts)]
        every = {self._command}.union(*parts)
        if (line := self.call.line) and parts[1:] and unasked == parts:
            every.add(whole := host_steps.without_redirects(line))
            if not self._line_allowance(line, self.conversation.mode in ("acceptEdits", "auto")):
                unasked.append({whole})
        return every, set[str]().union(*unasked)

    @property
    def _command(self) -> str:
        return str(self.call.get(Argument.COMMAND)).strip()

    def _first_path_match(self, name: str, ours: list[CompiledRule]) -> CompiledRule | None:
        """An ask rule holds only for the file tools of its own kind."""
        call, permissions = self.call, self.conversation.host.permissions
        for access in ("read", "edit") if name == "deny" else () if call.line else (call.access,):
            rules = self._rules(name).written_for(self._rule_name(access))
            if permissions and not permissions.allows_by_family_only and call.access == access:
                rules += ours
            rules = [each for each in rules if each.rule.content and may_restrict(call.host, each.text)]
            for path in (call.reads if access == "read" else call.writes) if rules and access else ():
                for cwd in self._anchors:
                    if found := next(self._restricting(rules, path, cwd), None):
                        return found
        return None

    def _restricting(self, rules: list[CompiledRule], path: Path, cwd: Path) -> Iterator[CompiledRule]:
        """As in git, a later rule with `!` takes a file back, unless its folder is ruled out."""
        links = Links()
        paths, parent = Paths([path], links), Paths([path.parent], links)
        for at, rule in enumerate(rules):
            is_relative = rule.pattern.anchor == "."
            # `keep/**` also holds for what is about to become such a folder.
            inside = Paths([path / "_"], links) if self.call.line and rule.rest == "/**" else paths
            if rule.pattern.is_only_anchor or not inside.meet(rule, cwd, follows_rule=not is_relative):
                continue
            later = (each.rule.content or "" for each in rules[at + 1 :] if is_relative)
            exceptions = [read_pattern(text[1:]) for text in later if text.startswith("!")]
            is_taken_back = all(any(each.fits(x, str(cwd)) for each in exceptions) for x in paths)
            if not is_taken_back or parent.meet(rule, cwd, follows_rule=False):
                yield rule

    def _step_allowance(self, step: Step, edits: bool) -> str | None:
        return super()._step_allowance(HostStep(step.part, step.folders), edits)

    def _checked_files(self, step: Step) -> tuple[list[Path], list[Path]]:
        assert isinstance(step, HostStep)
        return (step.inputs, step.paths(step.changes)) if step.changes else (step.reads, [])

    def _only_reads(self, step: Step) -> bool:
        return isinstance(step, HostStep) and step.only_reads

    def _only_edits(self, step: Step) -> bool:
        return isinstance(step, HostStep) and step.only_edits

    def _has_rule(self, step: Step) -> bool:
        """A rule may spell out the whole line. The host knows `$HOME`, so a wildcard covers it."""
        patterns = [each.rule.content or "" for each in self._allow.written_for(self.call.name)]
        if self._command in patterns or super()._has_rule(step):
            return True
        if allowable.has_run_time_arguments(step, but="HOME") or step.acts_unseen or not step.plain:
            return False
        return any("*" in each and command_fits(each, " ".join(step.plain)) for each in patterns)


def _spelt_out(rule: CompiledRule) -> str:
    return (rule.rule.content or "").strip().removesuffix(":*")


def _stays(step: Step) -> bool:
    return all(path.resolve() == step.folders[-1].resolve() for path in step.paths(step.operands))
