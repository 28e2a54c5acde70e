"""What the commands in a shell line would read, write and remove."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.shell.indirect import inner_texts, runs_unread_text, splits_a_word
from hook_lsp.shell.limits import MAX_PATH, is_expanded
from hook_lsp.shell.lines import Line, Part, read_line
from hook_lsp.shell.parsing import Redirect, Word, redirect, source
from hook_lsp.shell.wrappers import layers, unwrap

READS_NOTHING = ["echo", "pwd", "which", "true", "false", "basename", "dirname"]
_ACTING_OPTIONS = re.compile(
    r"-(?:exec|execdir|ok|okdir|delete|fprint\w*|fls)|--(?:output|ext-diff|textconv)(?:=.*)?"
)
_WRITES = [
    *["mkdir", "touch", "rm", "rmdir", "mv", "cp", "tee"],
    *["ln", "chmod", "chown", "truncate", "install", "dd", "unlink", "shred"],
]
_HARMLESS_WRAPPERS = ["timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob"]
_HARMLESS_OPTIONS = re.compile(r"-[sknioe]\w*|-\d+|--(?:signal|kill-after)(?:=.*)?|--foreground|[^-].*")
_HARMLESS_VARIABLES = re.compile(
    r"NODE_ENV|CI|LANG|LC_ALL|LC_CTYPE|LC_TIME|TZ|TERM|NO_COLOR|FORCE_COLOR|RUST_LOG|RUST_BACKTRACE"
)
_MAX_NESTING = 4
_MAX_FOLDERS = 16
_MAX_MATCHES = 1_000


@frozen
class Step:
    """One simple command, with the folders that it may be run in."""

    part: Part
    folders: tuple[Path, ...]

    @property
    def inner(self) -> Sequence[str]:
        """The command without any wrapper, which is what deny rules are matched against."""
        return [*layers(self.part.argv)][-1] if self.part.argv else [""]

    @property
    def program(self) -> str:
        return self.inner[0].rpartition("/")[2]

    @property
    def plain(self) -> Sequence[str] | None:
        """The command without the wrappers that change nothing (`sudo` stays).

        Allow rules are matched against this.
        """
        if not all(map(self.is_harmless_variable, self.part.command.assigns)):
            return None
        argv = self.part.argv
        while argv and argv[0] in _HARMLESS_WRAPPERS and (inner := unwrap(argv)):
            # `time` can write its report to a file.
            options = argv[1 : -len(inner)]
            if (argv[0] == "time" and options) or not all(map(_HARMLESS_OPTIONS.fullmatch, options)):
                break
            argv = inner
        return argv

    def is_harmless_variable(self, name: str) -> bool:
        return bool(_HARMLESS_VARIABLES.fullmatch(name))

    @property
    def acts_unseen(self) -> bool:
        """Whether the command runs or changes things that its words do not name, as `find -exec` does."""
        return self.program in ("find", "git") and any(map(_ACTING_OPTIONS.fullmatch, self.inner))

    @property
    def has_open_operand(self) -> bool:
        return self.part.open_arguments or any(map(_may_lead_anywhere, self.part.command.words))

    @property
    def has_open_target(self) -> bool:
        files = (each for each in self.part.command.redirects if each.writes_file or each.operator == "<")
        return any(each.target and _may_lead_anywhere(each.target) for each in files)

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
    def edits_in_place(self) -> bool:
        return self.program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", x) for x in self.inner)

    @property
    def writes(self) -> list[Path]:
        names = self.operands if self.program in _WRITES or self.edits_in_place else []
        if self.program == "cp" and not any(re.match(r"-\w*t|--target", word) for word in self.inner):
            # Into a folder, each copy keeps its name.
            *sources, target = names or [""]
            is_folder = (
                len(sources) > 1 or target.endswith("/") or any(map(os.path.isdir, self.paths([target])))
            )
            names = [target, *(f"{target}/{os.path.basename(name)}" for name in sources if is_folder)]
        return [*self.paths(names), *self.redirected]

    @property
    def inputs(self) -> list[Path]:
        return self.paths([target for each, target in self.part.targets if each.operator == "<"])

    @property
    def reads(self) -> list[Path]:
        sources = []
        if self.program not in READS_NOTHING:
            attached = (re.fullmatch(r"-[A-Za-z]*?f(.+)", word) for word in self.inner)  # as in `grep -f.env`
            sources += [*self.operands, *(found[1] for found in attached if found)]
        return [*self.inputs, *self.paths(sources)]

    @property
    def removes(self) -> list[Path]:
        """The paths that it removes. Emptying a folder counts, and a variable before a slash may be empty."""
        names = _alternatives(self.operands) if self.program in ("rm", "rmdir") else []
        names = [re.sub(r"^\$(?!HOME\b|\{HOME\})(?:\w+|\{.*\}|\(.*\))(?=/\*?$)", "", name) for name in names]
        return self.paths([re.sub(r"(^|/)\.?\*+/?$", r"\1.", name) for name in names])

    @property
    def known_start(self) -> str | None:
        """Its text before any argument that is known only at run time. None where it has no such argument."""
        is_fed = any(argv[0].rpartition("/")[2] == "xargs" for argv in layers(self.part.argv))
        if not (self.part.open_arguments or is_fed):
            return None
        return re.split(r"[$`{]", " ".join([self.program, *self.inner[1:]]))[0]

    def paths(self, names: Sequence[str]) -> list[Path]:
        return _paths(names, self.folders)


def steps(line: Line, cwd: Path) -> list[Step]:
    return list(_steps(line, (cwd,), 0))


def all_steps(line: Line, cwd: Path) -> list[Step]:
    """Lists the line's commands, including those inside `bash -c` and `eval`."""
    lines = [line, read_line(line.script.text.replace("\\\n", ""))] if splits_a_word(line) else [line]
    return [step for each in lines for step in _steps(each, (cwd,), _MAX_NESTING)]


def changes_environment(line: Line) -> bool:
    """Whether the line has an assignment on its own.

    One to PATH, say, can change what the later commands are.
    """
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
    return _loose(line, cwd, lambda each: each.writes_file)


def loose_sources(line: Line, cwd: Path) -> list[Path]:
    """Files read by a redirect that belongs to no simple command, as in `while read a; do b; done < file`."""
    return _loose(line, cwd, lambda each: each.operator == "<")


def _loose(line: Line, cwd: Path, wanted: Callable[[Redirect], bool]) -> list[Path]:
    owned = {each.node.id for part in line.parts for each in part.command.redirects}
    loose = [redirect(node) for node in line.script.find("file_redirect") if node.id not in owned]
    targets = [each.target for each in loose if each.target and wanted(each)]
    # The root stands for a place that cannot be told, as no working folder holds it.
    names = [*(each.text for each in targets), *("/" for each in targets if _may_lead_anywhere(each))]
    folders = {folder for step in steps(line, cwd) for folder in step.folders} | {cwd}
    return _paths(names, tuple(folders))


def hides_commands(line: Line, nesting: int = _MAX_NESTING) -> bool:
    """Whether something may run whose name cannot be read from the text."""
    in_heredoc = any("`" in source(body) for body in line.script.find("heredoc_body"))
    unnamed = any(
        part.command.words and re.search(r"[$`{]", [*layers(part.argv)][-1][0]) for part in line.parts
    )
    if line.is_too_large or line.script.root.has_error or (not line.known and (in_heredoc or unnamed)):
        return True
    if splits_a_word(line) or runs_unread_text(line):
        return True
    inner = (text for part in line.parts for text in inner_texts(part))
    return any(not nesting or hides_commands(read_line(text), nesting - 1) for text in dict.fromkeys(inner))


def _may_lead_anywhere(word: Word) -> bool:
    """Whether an expansion in the word could hold `..` or start at the root.

    `_paths` knows a leading `$HOME` or `$PWD`.
    """
    pieces = word.pieces[1:] if re.match(r'"?\$(?:HOME|PWD)\b', source(word.node)) else word.pieces
    climbs = word.has_glob and any(
        x.startswith(".") and fnmatchcase("..", x) for x in word.text.split("/")[:-1]
    )
    return climbs or bool(re.match(r"~[-+\d]", word.text)) or any(each.kind != "text" for each in pieces)


def _alternatives(names: Sequence[str]) -> list[str]:
    """Each name, and what `{a,b}` in it stands for."""
    found = list(names)
    for name in found:  # grows as it is walked
        if len(found) < len(names) + _MAX_MATCHES and (braces := re.search(r"\{([^{},]*,[^{}]*)\}", name)):
            found += [name[: braces.start()] + each + name[braces.end() :] for each in braces[1].split(",")]
    return found


def _steps(line: Line, folders: tuple[Path, ...], nesting: int) -> Iterator[Step]:
    for part in line.parts:
        yield (step := Step(part, folders))
        if step.program in ("cd", "pushd"):  # it may fail, or stand in a subshell, so the old folders stay
            targets = (Path(os.path.normpath(path)) for path in step.paths(step.operands))
            folders = tuple(dict.fromkeys((*folders, *targets)))[-_MAX_FOLDERS:]
        for text in dict.fromkeys(inner_texts(part)) if nesting else ():
            yield from _steps(read_line(text), folders, nesting - 1)


def _paths(names: Sequence[str], folders: tuple[Path, ...]) -> list[Path]:
    """Joins names to folders. `..` is left in, so that it is resolved after any symlink before it."""
    found = []
    for name in _alternatives(names):
        name = re.sub(r"\$'([^'\\]*)'", r"\1", name)
        name = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", name.replace("\0", ""))
        name = re.sub(r"^\$(?:PWD\b|\{PWD\}|\(pwd\))", ".", name)
        # Unquoted, a pattern that is not expanded has made its line too large.
        is_pattern = re.search(r"[*?\[]", name) and is_expanded(name)
        name = name if len(name) <= MAX_PATH else os.path.normpath(name)[:MAX_PATH]
        for folder in folders:
            found.append(folder / os.path.expanduser(name))
            if is_pattern:
                matches = glob.iglob(os.path.expanduser(name), root_dir=folder)
                found += [folder / match for match in islice(matches, _MAX_MATCHES)]
    return found
