"""The environment variables that a program counts on."""

import ast
import re
from collections.abc import Iterator

from tree_sitter import Node

from hook_lsp.scripts.facts import Lookup, Place
from hook_lsp.shell.parsing import Script, source

_NAME = r"[A-Z][A-Z0-9_]+\w*"
_EXPANSION = re.compile(rf"\s*\$\{{?({_NAME})(?:(:?[-=+])(.*)\}}|.*)", re.DOTALL)
_EMPTY = ("", '""', "''", "{}", None)
_GETTERS = ("os.environ.get", "environ.get", "os.getenv", "getenv")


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


def python_lookups(tree: ast.Module, text: str) -> Iterator[Lookup]:
    if not re.search(r"environ|getenv", text) or re.search(r"dotenv|environ\.update", text):
        return
    settled: set[str] = set()
    needed: dict[str, tuple[int, bool]] = {}
    alternatives = {
        each
        for node in ast.walk(tree)
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) and not _is_empty(node.values[-1])
        for each in node.values
    }
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(slice=ast.Constant(value=str(name))) if dotted(node.value).endswith("environ"):
                if not isinstance(node.ctx, ast.Load):
                    settled.add(name)
                needed.setdefault(name, (node.lineno, False))
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *rest]):
                defaults = [*rest, *(keyword.value for keyword in node.keywords)]
                if (
                    dotted(function) in _GETTERS
                    and node not in alternatives
                    and all(map(_is_empty, defaults))
                ):
                    needed.setdefault(name, (node.lineno, True))
                elif dotted(function) in _GETTERS or dotted(function).endswith("environ.setdefault"):
                    settled.add(name)
            case ast.Compare(left=ast.Constant(value=str(name)), ops=[ast.In() | ast.NotIn()]):
                settled.add(name)
    for name, (line, optional) in needed.items():
        if name not in settled:
            yield Lookup(Place(line - 1, name), (), name, optional)


def dotted(node: ast.expr) -> str:
    """`a.b.c`, or as much of its end as is plain names."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_empty(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value in _EMPTY
