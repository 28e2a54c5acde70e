"""Commands that a shell line runs by way of another, and lines whose text does not tell what runs."""

import re
import shlex
from collections.abc import Iterator, Sequence

from hook_lsp.shell.inline import inline_text, inner_scripts, shell_start
from hook_lsp.shell.lines import Line, Part
from hook_lsp.shell.parsing import source
from hook_lsp.shell.wrappers import layers

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_STDIN = re.compile(r"-|/dev/stdin|/dev/fd/\d+|<\(.*", re.DOTALL)


def inner_texts(part: Part) -> Iterator[str]:
    """The shell text that a command hands on to be run."""
    yield from (script.text for script in inner_scripts(part.command))
    for argv in layers(part.argv):
        name, rest = argv[0].rpartition("/")[2], list(argv[1:])
        if shell_start(argv):
            yield from _possible_texts(argv)
        elif name in ("coproc", "busybox"):
            yield shlex.join(rest)
        elif name == "flock" and (text := inline_text(argv)):
            yield text
        elif name == "trap":
            yield from [word for word in rest if not word.startswith("-")][:1]
        elif name == "find":
            yield from _executed_by_find(rest)
        elif name == "watch":
            yield " ".join([*layers(argv)][-1])
    if _runs_its_input(part):
        yield from _here_texts(part)


def without_git_options(argv: Sequence[str]) -> list[str]:
    """Turns `git -C a push` into `git push`, and strips the folder from any program."""
    name, rest = argv[0].rpartition("/")[2], list(argv[1:])
    while name == "git" and rest and rest[0].startswith("-"):
        del rest[: 2 if rest[0] in _GIT_VALUED else 1]
    return [name, *rest]


def splits_a_word(line: Line) -> bool:
    """Whether a backslash and a newline split a word.

    The shell joins the parts, and the grammar sees two words.
    """
    ends = {node.end_byte for node in line.script.nodes}
    text = line.script.text.encode(errors="replace")
    return any(found.start() in ends for found in re.finditer(rb"(?<=[^\s;|&])(?:\\\n)+(?=\S)", text))


def runs_unread_text(line: Line) -> bool:
    """Whether the line runs text that is not parsed: `… | sh`, a program that a glob names, or
    a substitution that the grammar takes for text.
    """
    if any("`" in source(node) for node in line.script.find("expansion")):
        return True
    if evaluates_variables(line) and any(
        re.search(r"\[.*(?:\$\(|`)", source(node)) for node in line.script.find("raw_string", "string")
    ):
        return True
    return any(
        re.search(r"[*?]|\[.+\]", [*layers(part.argv)][-1][0])
        or (_runs_its_input(part) and not _here_texts(part))
        for part in line.parts
        if part.argv
    )


def evaluates_variables(line: Line) -> bool:
    """Arithmetic evaluates a variable's value, and runs any substitution in a subscript there."""
    nodes = line.script.find("arithmetic_expansion", "subscript")
    return any(re.search(r"[A-Za-z_]", source(node)) for node in nodes)


def _possible_texts(argv: Sequence[str]) -> Iterator[str]:
    """A shell's inline text, also behind expansions, which may turn out to be options or nothing."""
    literal = [word for word in argv if not word.startswith(("$", "`"))]
    return (text for text in dict.fromkeys(map(inline_text, (argv, literal))) if text is not None)


def _executed_by_find(words: list[str]) -> Iterator[str]:
    for start, word in enumerate(words, 1):
        if word in ("-exec", "-execdir", "-ok", "-okdir"):
            end = next((at for at in range(start, len(words)) if words[at] in (";", "+")), len(words))
            yield " ".join("$1" if each == "{}" else shlex.quote(each) for each in words[start:end])


def _runs_its_input(part: Part) -> bool:
    argv = [*layers(part.argv)][-1] if part.argv else [""]
    if start := shell_start(argv):
        is_device = start.script and "n" not in start.flags and _STDIN.fullmatch(argv[start.script])
        return start.runs_stdin or bool(is_device)
    if argv[0].rpartition("/")[2] not in ("source", "."):
        return False
    scripts = [word for word in argv[1:] if word == "-" or not word.startswith("-")]
    return not scripts or bool(_STDIN.fullmatch(scripts[0]))


def _here_texts(part: Part) -> list[str]:
    texts = [target for each, target in part.targets if each.operator == "<<<"]
    nodes = (child for each in part.command.redirects for child in each.node.children)
    return [*texts, *(source(node) for node in nodes if node.type == "heredoc_body")]
