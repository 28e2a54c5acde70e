"""What the commands in a shell line would read, write and remove."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hook_lsp.matching.commands import Line, Part, read_line
from hook_lsp.matching.programs import inner_scripts
from hook_lsp.matching.wrappers import layers, unwrap
from hook_lsp.syntax.shell import redirect, source

_READS_FILES = ["cat", "head", "tail", "grep", "wc", "diff", "stat", "du", "ls", "find", "cd"]
_READS_NOTHING = ["echo", "pwd", "which", "true", "false", "basename", "dirname"]
_GIT_READS = ["status", "diff", "log", "show", "blame", "rev-parse", "ls-files", "describe", "shortlog"]
_GIT_LISTS = ["-a", "-r", "-v", "-vv", "--all", "--list", "--show-current"]
_ACTING_OPTIONS = re.compile(
    r"-(?:exec|execdir|ok|okdir|delete|fprint\w*|fls)|--(?:output|ext-diff|textconv)(?:=.*)?"
)
_EDITS = ["mkdir", "touch", "rm", "rmdir", "mv", "cp"]
_WRITES = (*_EDITS, *["tee", "ln", "chmod", "chown", "truncate", "install", "dd", "unlink", "shred"])
_HARMLESS_WRAPPERS = ["timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob"]
_HARMLESS_VARIABLES = re.compile(
    r"NODE_ENV|CI|LANG|LC_\w+|TZ|TERM|NO_COLOR|FORCE_COLOR|RUST_LOG|RUST_BACKTRACE"
)
_MAX_NESTING = 4
_MAX_FOLDERS = 16
_MAX_MATCHES = 1_000


@dataclass(frozen=True)
class Step:
    """One simple command, with the folders that it may be run in."""

    part: Part
    folders: tuple[Path, ...]

    @property
    def inner(self) -> Sequence[str]:
        """Without any wrapper. This is what a refusal looks at."""
        return [*layers(self.part.argv)][-1] if self.part.argv else [""]

    @property
    def program(self) -> str:
        return self.inner[0].rpartition("/")[2]

    @property
    def plain(self) -> Sequence[str] | None:
        """Without the wrappers that change nothing, and so not without `sudo`. This is what is allowed."""
        if not all(map(_HARMLESS_VARIABLES.fullmatch, self.part.command.assigns)):
            return None
        argv = self.part.argv
        while argv and argv[0] in _HARMLESS_WRAPPERS and "-o" not in argv[:2] and (inner := unwrap(argv)):
            argv = inner
        return argv

    @property
    def acts_unseen(self) -> bool:
        """It runs or changes things that its words do not name, as `find -exec` does."""
        return self.program in ("find", "git") and any(map(_ACTING_OPTIONS.fullmatch, self.inner))

    @property
    def only_reads(self) -> bool:
        argv = self.plain
        if not argv or argv[0] in _READS_NOTHING:
            return bool(argv)
        if self.part.open_arguments or self.acts_unseen:
            return False
        if argv[0] in ("git", "find") and any(word.has_glob for word in self.part.command.words):
            return False  # a file could be named like an option
        if argv[0] == "git":
            lists = list(argv[1:2]) in (["branch"], ["remote"], ["tag"]) and all(
                x in _GIT_LISTS for x in argv[2:]
            )
            # Another folder may be another repository, with hooks and a pager of its own.
            return len(self.folders) == 1 and (lists or (len(argv) > 1 and argv[1] in _GIT_READS))
        return argv[0] in _READS_FILES

    @property
    def only_edits(self) -> bool:
        argv = self.plain
        hides_path = any(re.match(r"-.*[/=]|-\w*t.", word) for word in argv or ())
        return bool(argv and argv[0] in _EDITS and not self.part.open_arguments and not hides_path)

    @property
    def operands(self) -> list[str]:
        words = list(self.inner[1:])
        end = words.index("--") if "--" in words else len(words)
        values = [
            word.partition("=")[2] if word.startswith(("-", "of=", "if=")) else word for word in words[:end]
        ]
        found = [word for word in (*values, *words[end + 1 :]) if word]
        return found or (["~"] if self.program == "cd" else [])

    @property
    def redirected(self) -> list[Path]:
        return self.paths([target for each, target in self.part.targets if each.writes_file])

    @property
    def writes(self) -> list[Path]:
        in_place = self.program in ("sed", "perl") and any(
            re.match(r"-\w*i|--in-place", x) for x in self.inner
        )
        names = self.operands if self.program in _WRITES or in_place else []
        if self.program == "cp" and not any(re.match(r"-\w*t|--target", word) for word in self.inner):
            # Into a folder, each copy keeps its name.
            *sources, target = names or [""]
            is_folder = (
                len(sources) > 1 or target.endswith("/") or any(map(os.path.isdir, self.paths([target])))
            )
            names = [target, *(f"{target}/{os.path.basename(name)}" for name in sources if is_folder)]
        return [*self.paths(names), *self.redirected]

    @property
    def reads(self) -> list[Path]:
        sources = [target for each, target in self.part.targets if each.operator == "<"]
        return self.paths([*([] if self.program in _READS_NOTHING else self.operands), *sources])

    @property
    def removes(self) -> list[Path]:
        """Emptying a folder counts as removing it, and a variable before a slash may be empty."""
        names = self.operands if self.program in ("rm", "rmdir") else []
        names = [re.sub(r"^\$(?!HOME\b|\{HOME\})(?:\w+|\{.*\}|\(.*\))(?=/\*?$)", "", name) for name in names]
        return self.paths([re.sub(r"(^|/)\.?\*+/?$", r"\1.", name) for name in names])

    def may_become(self, pattern: str) -> bool:
        """Whether arguments known only at run time could make it fit: `git $X`, but not `git log $X`."""
        known = re.split(r"[$`{]", " ".join([self.program, *self.inner[1:]]))[0]
        wanted = pattern.removesuffix(":*").partition("*")[0]
        return self.part.open_arguments and (wanted.startswith(known) or known.startswith(wanted))

    def paths(self, names: Sequence[str]) -> list[Path]:
        return _paths(names, self.folders)


def steps(line: Line, cwd: Path) -> list[Step]:
    return list(_steps(line, (cwd,), 0))


def all_steps(line: Line, cwd: Path) -> list[Step]:
    """Also those inside `bash -c` and `eval`."""
    return list(_steps(line, (cwd,), _MAX_NESTING))


def changes_environment(line: Line) -> bool:
    """An assignment on its own, such as to PATH, can change what the later commands are."""
    names = [
        node.children[0]
        for node in line.script.find("variable_assignment")
        if node.parent and node.parent.type != "command"
    ]
    names += [
        name for node in line.script.find("for_statement") for name in node.children_by_field_name("variable")
    ]
    return any(not (source(name).islower() or _HARMLESS_VARIABLES.fullmatch(source(name))) for name in names)


def loose_redirects(line: Line, cwd: Path) -> list[Path]:
    """Files written by a redirect that belongs to no simple command, as in `(a; b) > file`."""
    owned = {each.node.id for part in line.parts for each in part.command.redirects}
    loose = [redirect(node) for node in line.script.find("file_redirect") if node.id not in owned]
    names = [each.target.text for each in loose if each.target and each.writes_file]
    folders = {folder for step in steps(line, cwd) for folder in step.folders} | {cwd}
    return _paths(names, tuple(folders))


def hides_commands(line: Line) -> bool:
    """Whether something may run whose name cannot be read from the text."""
    in_heredoc = any("`" in source(body) for body in line.script.find("heredoc_body"))
    unnamed = any(
        part.command.words and re.search(r"[$`{]", [*layers(part.argv)][-1][0]) for part in line.parts
    )
    return line.is_cut or line.script.root.has_error or (not line.known and (in_heredoc or unnamed))


def _steps(line: Line, folders: tuple[Path, ...], nesting: int) -> Iterator[Step]:
    for part in line.parts:
        yield (step := Step(part, folders))
        if step.program in ("cd", "pushd"):  # it may fail, or stand in a subshell, so the old folders stay
            targets = (Path(os.path.normpath(path)) for path in step.paths(step.operands))
            folders = tuple(dict.fromkeys((*folders, *targets)))[-_MAX_FOLDERS:]
        for script in inner_scripts(part.command) if nesting else ():
            yield from _steps(read_line(script.text), folders, nesting - 1)


def _paths(names: Sequence[str], folders: tuple[Path, ...]) -> list[Path]:
    """With `..` left in, so that it is resolved after any symlink before it."""
    found = []
    for name in names:
        name = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", name.replace("\0", ""))
        name = re.sub(r"^\$(?:PWD\b|\{PWD\}|\(pwd\))", ".", name)
        for folder in folders:
            found.append(folder / os.path.expanduser(name))
            if re.search(r"[*?\[]", name):
                matches = glob.iglob(os.path.expanduser(name), root_dir=folder)
                found += [folder / match for match in islice(matches, _MAX_MATCHES)]
    return found
