"""Which shell commands a mode or a rule with content may allow.

Each limit is one that Claude Code keeps, as recorded in the conformance cases, or a stricter one.
"""

import os
import re
from pathlib import Path

from hook_lsp.shell.effects import READS_NOTHING, Step
from hook_lsp.shell.lines import Line
from hook_lsp.shell.parsing import source

_READS_FILES = ["cat", "head", "tail", "grep", "wc", "diff", "stat", "du", "ls", "find", "cd"]
_EDITS = ["mkdir", "touch", "rm", "rmdir", "cp"]
CHANGES_OPERANDS = [*_EDITS, "mv", "tee"]
READS_OPERANDS = [
    *_READS_FILES,
    *["base64", "cmp", "column", "comm", "cut", "file", "hexdump", "md5sum", "nl", "od", "paste", "rev"],
    *["sha1sum", "sha256sum", "sort", "strings", "tac", "uniq"],
]
_TAKES_A_PATTERN = ["awk", "grep", "jq", "rg", "sed"]
_GREP_OPTIONS = re.compile(
    r"-[EFHILPRacefhilnoqrsvwx]+|-[ABCm]\d*"
    r"|--(?:color|count|exclude|exclude-dir|ignore-case|include|line-number|recursive)"
)
_GIT_READS = {
    "status": "-s|-b|-sb|--short|--branch|--porcelain",
    "diff": "-p|--(stat|numstat|shortstat|name-only|name-status|cached|staged|no-color|no-index)",
    "log": r"-p|-n|-\d+|--(oneline|graph|all|decorate|stat|name-only|name-status|no-merges|reverse|follow"
    "|format|pretty|since|author|grep|max-count)",
    "show": "-p|--(stat|name-only|name-status|oneline|format)",
    "blame": "-w",
    "rev-parse": "--(show-toplevel|abbrev-ref|verify)",
    "ls-files": "--(others|exclude-standard|cached)",
    "describe": "--(tags|always)",
    "shortlog": "-s|-n|-sn",
}
_GIT_LISTS = {
    "branch": ["-a", "-r", "-v", "-vv", "--all", "--list", "--show-current"],
    "remote": ["-v"],
    "tag": ["--list"],
}
_COMPOUND = ("subshell", "if_statement", "while_statement", "for_statement", "test_command")


def is_flat(line: Line) -> bool:
    """Whether the line is a sequence or pipeline of commands, in the foreground, with at most
    one change of folder.
    """
    return is_sequence(line) and sum(part.argv[0] == "cd" for part in line.parts if part.argv) <= 1


def is_sequence(line: Line, but: str = "") -> bool:
    """Whether the line has no compound command, other than of the type `but`, and none in the background."""
    return not (
        any(node.type in (*_COMPOUND, "&") and node.type != but for node in line.script.nodes)
        or any(re.search(r"\n\s*#", word) for part in line.parts for word in part.argv)
    )


def is_literal(line: Line) -> bool:
    """Whether the line holds only commands.

    A mode allows nothing beside an assignment, a negation, a comment or a loop.
    """
    assigns = any(x.parent and x.parent.type != "command" for x in line.script.find("variable_assignment"))
    return _is_one_line(line) and not (
        assigns or any(line.script.find("negated_command", "comment", "for_statement"))
    )


def _is_one_line(line: Line) -> bool:
    """A mode allows no command that a line break or a last `;` sets off."""
    quoted = sum(source(node).count("\n") for node in line.script.find("string", "raw_string"))
    text = line.script.text.strip()
    return text.count("\n") <= quoted and not text.endswith(";")


def has_run_time_arguments(step: Step, but: str | None = None) -> bool:
    """Whether arguments are known only at run time. The variable `but` counts as known.

    Only a rule that spells out the whole line allows that.
    """
    pieces = (piece for word in step.part.command.words for piece in word.pieces)
    return any(
        (piece.kind == "variable" and piece.text != but)
        or (piece.kind == "output" and not (piece.quote and re.match(r"\$\(cat <<-? ?'", source(piece.node))))
        for piece in pieces
    )


def hides_its_files(step: Step) -> bool:
    """Whether the command's files cannot be checked beforehand.

    Only a rule for the whole tool allows that.
    """
    has_moved = len(step.folders) > 1
    targets = [target for each, target in step.part.targets if each.writes_file]
    changed = [*targets, *(step.operands if _changes_operands(step) else ())]
    if step.program == "sed":  # its script is no file name
        changed = [
            name for name in changed if name in targets or any(map(os.path.lexists, step.paths([name])))
        ]
    if (has_moved and changed) or any(re.search(r"[*?\[]", name) for name in changed):
        return True
    if step.program in ("cp", "mv") and any(word.startswith("-") for word in step.inner):
        return True
    named = [*targets, *(step.operands if _names_files(step) else ())]
    return (
        (has_moved and step.program == "git")  # another repository has hooks and a pager of its own
        or any(re.search(r"(?:^|/)(?!\.\.?/)[^/]+/(?:\./)*\.\.(?:/|$)", name) for name in named)
        or any(name.startswith(("~", "$")) for name in targets)
        or (_names_files(step) and step.has_open_operand)
    )


def checked_files(step: Step) -> tuple[list[Path], list[Path]]:
    """What a command reads and changes that must be in reach, even where a rule allows the command."""
    files = step.paths(step.operands) if _names_files(step) else []
    if step.program in (*_TAKES_A_PATTERN, "git"):  # a pattern or a revision may look like a path
        files = list(filter(os.path.lexists, files))
    return (step.inputs, files) if _changes_operands(step) else ([*step.inputs, *files], [])


def only_reads(step: Step) -> bool:
    if not is_bare(step):
        return False
    name, *words = step.part.argv
    if name in READS_NOTHING:
        return not (name == "pwd" and words)
    options = [word.partition("=")[0] for word in words if word.startswith("-") and word != "--"]
    if step.acts_unseen or (name in ("git", "find") and any(x.has_glob for x in step.part.command.words)):
        return False  # a file could be named like an option
    if name == "git" and words and words[0] in _GIT_LISTS:
        return all(word in _GIT_LISTS[words[0]] for word in words[1:])
    if name == "git" and words and words[0] in _GIT_READS:
        return all(re.fullmatch(_GIT_READS[words[0]], option) for option in options)
    return name in _READS_FILES and (name != "grep" or all(map(_GREP_OPTIONS.fullmatch, options)))


def only_edits(step: Step) -> bool:
    hides_path = any(re.match(r"-.*[/=]|-\w*t.", word) for word in step.part.argv)
    return is_bare(step) and step.part.argv[0] in _EDITS and not hides_path


def is_bare(step: Step) -> bool:
    """Whether the command has no assignment, no here-document and no word that the shell expands."""
    command = step.part.command
    return (
        bool(step.part.argv)
        and not (command.assigns or step.has_open_operand)
        and not any(each.operator.startswith("<<") for each in command.redirects)
        and all(piece.kind == "text" for word in command.words for piece in word.pieces)
        and not any(re.match(r"~|[^'\"]*\{", source(word.node)) for word in command.words)
    )


def _changes_operands(step: Step) -> bool:
    return step.program in CHANGES_OPERANDS or (step.program == "sed" and step.edits_in_place)


def _names_files(step: Step) -> bool:
    is_diff = step.program == "git" and "diff" in step.inner[1:2]
    return is_diff or step.program in (*READS_OPERANDS, *_TAKES_A_PATTERN, *CHANGES_OPERANDS)
