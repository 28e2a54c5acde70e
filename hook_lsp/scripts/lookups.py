"""The environment variables that a program counts on."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Lookup, Place
from hook_lsp.shell.parsing import Script, source

_NAME = r"[A-Z][A-Z0-9_]+\w*"
_EXPANSION = Regex(rf"\s*\$\{{?({_NAME})(?:(:?[-=+])(.*)\}}|.*)", re.DOTALL)
_EMPTY = ("", '""', "''", "{}", None)


def shell_lookups(script: Script) -> Iterator[Lookup]:
    if any(command.name in ("source", ".", "eval") for command in script.commands):
        return  # anything may be set
    expansions = script.find("simple_expansion", "expansion")
    inside = {child.id for node in expansions for child in node.children}
    settled = {source(node) for node in script.find("variable_name") if node.id not in inside}
    binders = ("read", "mapfile", "readarray", "printf", "getopts")
    settled.update(word for each in script.commands if each.name in binders for word in each.argv)
    optional = set(re.findall(rf'-[nzvdf] +"?\$?\{{?({_NAME})', script.text))
    needed: dict[str, Node] = {}
    for node in expansions:
        if found := _EXPANSION.fullmatch(source(node)):
            name, operator, default = found.groups()
            is_fallback = node.parent and node.parent.type == "expansion"
            if default not in _EMPTY:
                settled.add(name)
            elif operator or is_fallback:
                optional.add(name)
            needed.setdefault(name, node)
    for name, node in needed.items():
        if name not in settled:
            yield Lookup(
                Place(node.start_point.row, source(node), script.span(node)), (), name, name in optional
            )
