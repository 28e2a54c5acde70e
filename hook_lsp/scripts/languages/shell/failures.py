"""Commands that fail, and what the rest of a shell program does then."""

import re
from collections.abc import Sequence
from pathlib import Path

from tree_sitter import Node

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Condition, Defect, Fact, Input, Need, Place
from hook_lsp.scripts.languages.shell.state import State
from hook_lsp.scripts.languages.shell.stdin import GREPS, LOOKS_UP
from hook_lsp.shell.parsing import ancestors, source
from hook_lsp.shell.unclosed import CLOSERS, first_unclosed

_NEGATIVE = Regex(r"(?:^|\s)(?:!=?|-z)\s|==? *(?:\"\"|'')|-eq +0\b(?<!\$\? -eq 0)")
_FILE_TEST = Regex(r"-[defrsx] ")
_MATCH = Regex(r"grep|=~|\*")
_READS_STATUS = Regex(r"(\w+)=\$\?|.*\$\?")
_INCREMENT = Regex(r"\(\( *(\w+)\+\+ *\)\)")
_ENDS_EARLY = "When grep finds nothing, set -e ends the script here, before its later checks."
_MADE_LATER = {"node_modules", ".venv", "venv", "dist", "build", "target", "vendor"}


@frozen
class _Moment:
    """A point of the run, from which the later prints and exits can be found."""

    place: Place
    conditions: tuple[Condition, ...]
    name: str
    code: int | None
    prints: int
    exits: int


class Failures:
    def __init__(self, state: State) -> None:
        self.state = state
        self._greps: list[_Moment] = []
        self._statuses: list[_Moment] = []
        self._increments: list[_Moment] = []
        self._needs: dict[str, _Moment] = {}

    def note_grep(self, node: Node, argv: Sequence[str]) -> None:
        """Notes `name=$(… | grep …)` under `set -e`, and a `grep` whose status the next line looks at."""
        state = self.state
        if argv[0] not in GREPS or not state.ends_on_failure or state.behaviour.exits_unseen:
            return
        is_for_key = state.wiring.stdin == Input() and any('"' in each for each in argv)  # always there
        if is_for_key or any(re.fullmatch(r"-\w*v\w*|\.|\^", each) for each in argv[1:]):
            return
        if assignment := next((each for each in ancestors(node) if each.type == "variable_assignment"), None):
            self._greps.append(self._now(assignment, source(assignment.children[0]), 1))
            return
        while node.parent and node.parent.type in ("pipeline", "redirected_statement"):
            node = node.parent
        if status := _READS_STATUS.match(source(node.next_named_sibling)):
            self._statuses.append(self._now(node, status[1] or "?", 1))

    def note_arithmetic(self, node: Node) -> None:
        """Notes `((count++))` under `set -e`, which fails when the count was 0."""
        state, found = self.state, _INCREMENT.fullmatch(source(node))
        if (
            found
            and state.variable(found[1]) == "0"
            and state.ends_on_failure
            and not state.behaviour.exits_unseen
        ):
            self._increments.append(self._now(node, found[1], 1))

    def note_need(self, node: Node, name: str) -> None:
        """Notes a program on PATH that is handed the event."""
        if "/" not in name and name not in self._needs and not self.state.has_lost_sight:
            self._needs[name] = self._now(node, name, 127 if self.state.ends_on_failure else None)

    def finish(self) -> None:
        behaviour = self.state.behaviour
        for grep in self._greps:
            self._report_grep(grep)
        for grep in self._statuses:
            self._report_status(grep)
        for increment in self._increments:
            self._report_increment(increment)
        for name, need in self._needs.items():
            if not re.search(rf"""{LOOKS_UP}["']?(?:\$|{re.escape(name)}\b)|\bPATH=""", behaviour.code):
                reached = [each for each in self._later(need) if all(map(_holds_when_empty, each.conditions))]
                behaviour.needs.append(Need(need.place, need.conditions, name, need.code, tuple(reached)))

    def _now(self, node: Node, name: str, code: int | None) -> _Moment:
        state, found = self.state, self.state.behaviour
        return _Moment(
            state.place(node), state.flow.conditions, name, code, len(found.prints), len(found.exits)
        )

    def _later(self, moment: _Moment) -> list[Fact]:
        """What is in the same branch as the moment, and after it."""
        behaviour, depth = self.state.behaviour, len(moment.conditions)
        facts = (*behaviour.prints[moment.prints :], *behaviour.exits[moment.exits :])
        return [each for each in facts if each.conditions[:depth] == moment.conditions]

    def _report_increment(self, increment: _Moment) -> None:
        behaviour, name = self.state.behaviour, increment.name
        # The reader follows no arithmetic, so any other may have raised the count first.
        if re.search(
            rf"\+\+{name}\b|\b{name}(?:\+\+ *\)\) *[|&]| *\+=| +=)|\(\( *{name}=|\blet\b", behaviour.code
        ):
            return
        later = (*behaviour.prints[increment.prints :], *behaviour.exits[increment.exits :])
        problem = f"This fails when {name} is 0, and since bash 4.1 set -e then ends the script."
        fixed = f"{name}=$(({name} + 1))"
        behaviour.defects.append(
            Defect(
                increment.place,
                increment.conditions,
                "early-exit",
                problem,
                f"Write {fixed}.",
                1,
                fixed,
                skips=later,
            )
        )

    def _report_status(self, grep: _Moment) -> None:
        def needs_match(test: Condition) -> bool:
            is_zero = bool(re.search(r'(?:-eq| ==?) +"?0', test.source))
            return f"${grep.name}" in test.source.replace("{", "") and test.holds in (is_zero, None)

        if skips := tuple(each for each in self._later(grep) if not any(map(needs_match, each.conditions))):
            advice = 'Make grep the test of an "if".'
            self.state.behaviour.defects.append(
                Defect(grep.place, grep.conditions, "early-exit", _ENDS_EARLY, advice, 1, skips=skips)
            )

    def _report_grep(self, grep: _Moment) -> None:
        behaviour, variable = self.state.behaviour, rf"\$\{{?{re.escape(grep.name)}\b"
        expects_nothing = re.search(rf'-[zn] +"?{variable}|{variable}:-', behaviour.code)
        # An earlier test may have made sure that there is a match.
        follows_match = any(
            _MATCH.search(each.source) and not _holds_when_empty(each) for each in grep.conditions
        )
        if follows_match and not expects_nothing:
            return

        def needs_match(test: Condition) -> bool:
            has_variable = {bool(re.search(variable, each)) for each in test.source.split(" || ")}
            if test.holds and len(has_variable) > 1:  # the other side of `||` needs none
                return False
            is_count = re.search(r"-(?:gt|ge|ne) ", test.source)
            return bool(re.search(variable, test.text)) and (
                not _holds_when_empty(test) or bool(is_count and test.holds)
            )

        depth = len(grep.conditions)
        if skips := [
            each for each in self._later(grep) if not any(map(needs_match, each.conditions[depth:]))
        ]:
            fixed = f"{grep.place.source} || true"
            behaviour.defects.append(
                Defect(
                    grep.place,
                    grep.conditions,
                    "early-exit",
                    _ENDS_EARLY,
                    "Add || true.",
                    1,
                    fixed,
                    skips=tuple(skips),
                )
            )


def _holds_when_empty(test: Condition) -> bool:
    """Whether the branch is taken when the command before it fails, and its output is empty."""
    return test.holds is None or test.holds is bool(_NEGATIVE.search(test.source))


def note_missing(state: State, node: Node, path: Path, code: int | None) -> None:
    """Reports a script of the project that is sourced or started, unless the program is ready to miss it."""
    start = state.surroundings.start
    homes = (start.cwd, start.path and start.path.parent, *map(Path, state.surroundings.variables.values()))
    home = next((each for each in homes if each and path.is_relative_to(each)), None)
    if not (start.path and home) or state.is_tested or state.wiring.stderr != "stderr":
        return
    shown = path.relative_to(home)
    is_asked_for = any(_FILE_TEST.search(each.source) for each in state.flow.conditions)
    is_local = _MADE_LATER.intersection(shown.parts) or re.search(r"local|env|secret", path.name)
    if not (is_asked_for or is_local or state.surroundings.exists(path)):
        problem = f"There is no file {shown.as_posix()}."
        state.behaviour.defects.append(
            Defect(state.place(node), state.flow.conditions, "missing-file", problem, code=code)
        )


def is_readable(state: State) -> bool:
    """Whether the current file parses. If not, it leaves a defect or says that the file is unread."""
    script, path, start = state.file.script, state.file.path, state.surroundings.start
    has_unmatched = any(each.words and source(each.words[0].node) in CLOSERS for each in script.commands)
    if not (script.root.has_error or has_unmatched):
        return True
    is_scanned = (
        (path or start.path) and start.interpreter in ("sh", "bash", "dash") and not script.is_too_large
    )
    if is_scanned and (found := first_unclosed(script.text)):
        place = Place(
            script.text.count("\n", 0, found.span.start), script.text[slice(*found.span)], found.span, path
        )
        code = 2 if not path or state.ends_on_failure else None
        problem = f"{found.problem}, which is a syntax error."
        state.behaviour.defects.append(
            Defect(place, state.flow.conditions, "syntax-error", problem, code=code)
        )
    else:
        why = "is too large" if script.is_too_large else "has shell syntax that hook-lsp cannot follow"
        state.behaviour.unread = f"{path.name if path else 'it'} {why}"
    state.lose_sight()
    return False
