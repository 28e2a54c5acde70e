"""The programs and scripts that a hook's command names, as far as its text tells."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.files import absolute
from hook_lsp.base.text import fill_placeholders
from hook_lsp.config.hooks import Hook
from hook_lsp.shell import parsing
from hook_lsp.shell.inline import SHELLS, inner_scripts
from hook_lsp.shell.parsing import Command, Script
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Span

SCRIPT_NAME = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1)$", re.IGNORECASE)
_INTERPRETER = re.compile(
    rf"{'|'.join(SHELLS)}|python[\d.]*|node|ruby|perl|php|pwsh|powershell(?:\.exe)?|source|\."
)
_RUNNER = re.compile(
    r"(?:(?:uv|deno|poetry|pipenv) run|bun"
    r"|(?:(?:npx|bunx|pnpm(?: exec| dlx)?)(?: -y| --yes)? )?(?:tsx|ts-node)) "
)
# These make an interpreter take its program from somewhere other than a file.
_INLINE = re.compile(r"-[A-Za-z]{0,3}[cm]|-[ps]|--eval|--print|-Command|-")


@dataclass(frozen=True)
class Call:
    """A word that is run, directly or by an interpreter."""

    span: Span
    """In the hook file."""
    name: str
    """With the variables filled in."""
    path: Path | None
    """None for a program on PATH, and for a relative path in a file that serves any project."""
    interpreter: str | None = None
    command: Command | None = None
    """None in exec form."""

    @property
    def is_relative(self) -> bool:
        return not os.path.isabs(self.name) and ("/" in self.name or self.interpreter is not None)


def path_variables(hook: Hook) -> dict[str, str]:
    """The host's variables whose value is known without a conversation."""
    source = hook.source
    values = {"project": source.project, "root": source.root}
    variables = hook.host.variables_for(hook.event.name, source.scope)
    return {each.name: str(value) for each in variables if (value := values.get(each.holds))}


def shell_script(hook: Hook) -> Script | None:
    """The command, where a POSIX shell reads it."""
    options = hook.options
    in_shell = "command" in options and "args" not in options and options.get("shell") != "powershell"
    return parsing.parse_shell(options["command"]) if in_shell else None


def calls(hook: Hook) -> list[Call]:
    node, arguments, project = hook.node.get("command"), hook.node.get("args"), hook.source.project
    variables = path_variables(hook)
    if node and (script := shell_script(hook)):
        found = _shell_calls(script, {**variables, "HOME": str(Path.home())}, project)
        return [
            Call(node.part(*each.span), each.name, each.path, each.interpreter, each.command)
            for each in found
        ]
    if not (node and arguments and "args" in hook.options):
        return []
    nodes = [node, *arguments.children]
    words = [fill_placeholders(each.text, variables) for each in nodes]
    return [
        _call(nodes[index].part(0, len(nodes[index].text)), words[index], interpreter, project)
        for index, interpreter in _run_words(words)
        if "$" not in words[index]
    ]


def project_scripts(hook: Hook) -> set[Path]:
    """Every file in the project that the hook may run. In doubt, a file is included."""
    project = hook.source.project
    if project is None or "command" not in hook.options:
        return set()
    found = {call.path for call in calls(hook) if call.path}
    for word in _loose_words(" ".join([hook.options["command"], *hook.options.get("args", ())])):
        # Whatever stands before the path, such as $(git rev-parse --show-toplevel), may be the project.
        for base in (project, hook.source.root):
            for path in (absolute(word, base), absolute(word.lstrip("/"), base)):
                if SCRIPT_NAME.search(word) or posix.is_marked_executable(path):
                    found.add(path)
    return {path for path in found if path.is_relative_to(project) and not os.path.isdir(path)}


def _loose_words(text: str) -> set[str]:
    words = set(re.findall(r"[\w./@+-]+", text.replace("\\", "/")))
    with suppress(ValueError):  # unbalanced quotes: the plain words have to do
        words.update(re.sub(r"^.*\$(?:\w+|\{.*\}|\(.*\))", "", word) for word in shlex.split(text))
    return {word for word in words if word and "\0" not in word}


def _shell_calls(script: Script, variables: dict[str, str], cwd: Path | None) -> Iterator[Call]:
    commands = {command.node.id: command for command in script.commands}
    for node in script.nodes:
        if node.type == "variable_assignment" and node.parent and node.parent.type != "command":
            name, value = parsing.source(node.children[0]), node.child_by_field_name("value")
            variables.pop(name, None)
            if value and (text := parsing.word(value).expand(variables)) is not None:
                variables[name] = text
        if (command := commands.get(node.id)) is None or not command.words:
            continue
        values = [None if word.has_glob else word.expand(variables) for word in command.words]
        if command.name in ("cd", "pushd"):
            target = values[-1] if len(values) > 1 else None
            cwd = absolute(target, cwd) if target and (cwd or os.path.isabs(target)) else None
        for index, interpreter in _run_words(command.argv):
            if name := values[index] or "":
                yield _call(script.span(command.words[index]), name, interpreter, cwd, command)
        for inner in inner_scripts(command):
            whole = script.span(command.node)
            for each in _shell_calls(inner, dict(variables), cwd):
                yield Call(whole, each.name, each.path, each.interpreter, each.command)


def _call(
    span: Span, name: str, interpreter: str | None, cwd: Path | None, command: Command | None = None
) -> Call:
    is_path = "/" in name or interpreter is not None
    path = absolute(name, cwd) if is_path and (cwd or os.path.isabs(name)) else None
    return Call(span, name, path, interpreter, command)


def _run_words(argv: Sequence[str]) -> Iterator[tuple[int, str | None]]:
    """The index of the program, and of the script that it is given, if it is an interpreter."""
    inner = [*layers(argv)][-1]
    start = len(argv) - len(inner)
    if list(argv[start:]) != list(inner):
        return
    yield start, None
    name = inner[0].rpartition("/")[2]
    if _INTERPRETER.fullmatch(name):
        for index, word in enumerate(inner[1:], 1):
            if _INLINE.fullmatch(word) or (name not in SHELLS and re.fullmatch(r"-[a-z]{0,3}e|-r", word)):
                return
            # After an option, a word may be that option's value.
            if not word.startswith("-") and (index == 1 or SCRIPT_NAME.search(word)):
                yield start + index, name
                return
    elif _RUNNER.match(" ".join([name, *inner[1:4], ""])):
        script = next((index for index, word in enumerate(inner) if SCRIPT_NAME.search(word)), None)
        if script and not any(word.startswith(("--directory", "--cwd")) for word in inner):
            yield start + script, name
