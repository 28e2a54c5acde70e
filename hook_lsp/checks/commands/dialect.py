"""Shell text that the shell cannot read: no shell at all, none but bash, or none without a terminal."""

import os
import re
import shlex
import sys

from tree_sitter import Node

from hook_lsp.model.event import Event
from hook_lsp.model.finding import Severity
from hook_lsp.model.output import Effect
from hook_lsp.shell.parsing import Script, source
from hook_lsp.shell.unclosed import CLOSERS
from hook_lsp.syntax.tree import Span

_PAIRS = {"if": "fi", "do": "done", "case": "esac"}
_SH_CANNOT_PARSE = ("herestring_redirect", "process_substitution", "array", "c_style_for_statement")


def under_sh() -> tuple[Severity, str]:
    """What comes of bash syntax in this machine's `sh`."""
    name = os.path.basename(os.path.realpath("/bin/sh"))
    if sys.platform != "linux" or name == "bash":
        return "information", "It works on this machine, and fails where sh is dash, as on Debian and Ubuntu."
    return "warning", f"On this machine sh is {name}, which fails on it or misreads it."


def syntax_error(script: Script) -> tuple[Span, str] | None:
    """Only what no shell accepts: the grammar also stumbles over some valid text."""
    for command in script.commands:
        if command.words and source(command.words[0].node) in CLOSERS and not script.root.has_error:
            return script.span(command.words[0].node), f'"{command.name}" has no matching opening'
    if script.is_too_large or not script.root.has_error:
        return None
    broken = next((node for node in script.nodes if node.is_error or node.is_missing), script.root)
    span = script.span(
        broken if broken.byte_range[0] < broken.byte_range[1] else broken.parent or script.root
    )
    why = None if re.search(r"<<(?!<)|(?:^|\s)#", script.text) else _unbalanced(script.text)
    return (span, why) if why else None


def cramped_test(script: Script) -> Span | None:
    """A `[ … ]` without the spaces inside its brackets."""
    for node in script.find("["):
        if node.parent and node.parent.type == "test_command":
            start = script.span(node).start
            found = re.compile(r"""\[(?:"[^"]*"|'[^']*'|[^\[\]"'\n;&|])+\](?= *(?:$|[;&|\n]))""").match(
                script.text, start
            )
            if found and not (found[0][1].isspace() and found[0][-2].isspace()):
                return Span(*found.span())
    return None


def _unbalanced(text: str) -> str | None:
    if re.search(r'"[^"]*(?:\$\(|`)|\$\'', text):  # quotes start afresh in there, which shlex does not know
        bare = re.sub(r"\\.|'[^']*'", "", text)
        if "'" not in text and bare.count('"') % 2:
            return "a quote is not closed"
    else:
        try:
            shlex.split(text)
        except ValueError:
            return None if text.endswith("\\") else "a quote is not closed"
    bare = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", "_", text, flags=re.DOTALL).strip()
    words = re.findall(r"(?:^|[;&|({\n]|\b(?:then|else|do)\s)\s*(?=(\w+)\b)", bare)
    for opener, closer in _PAIRS.items():
        if words.count(opener) > words.count(closer):
            return f'"{opener}" has no "{closer}". It needs a ; or a line end before it'
    if words.count("if") + words.count("elif") > words.count("then"):
        return '"if" has no "then". It needs a ; or a line end before it'
    if words.count("for") + words.count("while") + words.count("until") > words.count("do"):
        return 'a loop has no "do". It needs a ; or a line end before it'
    if bare.count("`") % 2:
        return "a backtick is not closed"
    if re.search(r"\$\{[^}]*$", bare):
        return '"${" has no "}"'
    if "case" not in words and bare.count("(") != bare.count(")"):
        return "its parentheses do not pair up"
    if len(re.findall(r"(?<!\S)\{\s", bare)) > len(re.findall(r"[;&\n})]\s*\}", bare)):
        return '"{" has no "}". It needs a ; before it'
    if re.search(r"^(?:&&|\||;)|(?:&&|\||[<>])$|(?:&&|\|\s)\s*(?:&&|\||;)|(?<![>&])&\s*;", bare):
        return "an operator has no command on one side"
    return None


def is_lost_in_sh(script: Script, node: Node) -> bool:
    """Whether the bash construct at `node` keeps the whole command from doing anything."""
    fails_to_parse = node.type in _SH_CANNOT_PARSE and "\n" not in script.text.strip()
    return fails_to_parse or opening_test(script).startswith("[[")


def opening_test(script: Script) -> str:
    """The first command of a line on which every other is joined by `&&`. Empty for any other line."""
    node = script.root.named_children[0] if len(script.root.named_children) == 1 else None
    is_joined = False
    while node and node.type in ("list", "redirected_statement"):
        if node.type == "list" and node.children[1].type != "&&":
            return ""
        node, is_joined = node.children[0], is_joined or node.type == "list"
    return source(node) if node and is_joined else ""


def no_terminal(event: Event) -> str:
    outputs = event.outputs_for(Effect.MESSAGE)
    advice = f' To reach the user, print {{"{outputs[0].field.name}": …}}.' if outputs else ""
    return f"A hook has no terminal, so /dev/tty cannot be opened.{advice}"
