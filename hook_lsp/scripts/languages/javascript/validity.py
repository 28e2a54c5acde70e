"""What keeps a JavaScript file from starting. The grammar has gaps, so only some of its errors are sure."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Literal

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.languages.javascript.lowering import JavaScriptLowering
from hook_lsp.scripts.languages.lowering import parts
from hook_lsp.scripts.surroundings import Start, Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.syntax.tree import Span

ModuleKind = Literal["module", "commonjs"]
_LOADS_ITS_OWN_WAY = re.compile(r"-r$|--(?:require|import|loader|experimental)")
_AWAIT = Regex(r"(?:for )?await \(?(?:const|let|var|(?<= )\w)")
_MAY_AWAIT = ("await_expression", "for_in_statement")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_SUFFIXES: dict[str, ModuleKind] = {".mjs": "module", ".cjs": "commonjs"}


def is_plain_node(start: Start) -> bool:
    """Whether node's own rules for modules hold. Other runtimes and loaders are more lenient."""
    return start.interpreter in ("node", "nodejs") and not any(map(_LOADS_ITS_OWN_WAY.match, start.options))


def module_kind(
    lowering: JavaScriptLowering, path: Path | None, surroundings: Surroundings
) -> tuple[ModuleKind, str] | None:
    """The kind that node is told to take the file for, and what tells it so."""
    if not is_plain_node(surroundings.start):
        return None
    if not path:
        is_module = "--input-type=module" in "=".join(surroundings.start.options)
        return ("module", "node is given --input-type=module") if is_module else None
    if kind := _SUFFIXES.get(path.suffix):
        return kind, f"its name ends in {path.suffix}"
    texts = (surroundings.text(folder / "package.json") for folder in path.parents)
    try:
        package = (
            json.loads(next((each for each in texts if each is not None), "{}"))
            if path.suffix == ".js"
            else {}
        )
    except (ValueError, RecursionError):
        return None
    kind = package.get("type") if isinstance(package, dict) else None
    if kind is None and path.suffix == ".js" and module_statement(lowering):
        return "module", "it has an import, an export or an await outside a function"
    return (kind, f'package.json says "type": "{kind}"') if kind in ("module", "commonjs") else None


def module_statement(lowering: JavaScriptLowering) -> Node | None:
    """The first statement that only an ES module may have."""
    return next(
        (
            each
            for each in parts(lowering.root)
            if each.type in ("import_statement", "export_statement") or _awaits(lowering, each)
        ),
        None,
    )


def _awaits(lowering: JavaScriptLowering, node: Node) -> bool:
    """Outside a module, `await (x)` calls a function of that name."""
    if (
        "function" in node.type
        or node.type == "method_definition"
        or "await " not in (text := lowering.text(node))
    ):
        return False
    return (node.type in _MAY_AWAIT and bool(_AWAIT.match(text))) or any(
        _awaits(lowering, each) for each in parts(node)
    )


def first_type(text: str) -> Span | None:
    """Where a text that is sound TypeScript first has a type."""
    lowering = JavaScriptLowering(text, typed=True)
    types = (each for each in lowering.nodes() if each.type in ("type_annotation", "interface_declaration"))
    return None if lowering.root.has_error else min(map(lowering.span, types), default=None)


def redeclaration(lowering: JavaScriptLowering) -> Node | None:
    """A name that two `let` or `const` at the top of the file both declare."""
    seen = set()
    for statement in parts(lowering.root):
        for each in parts(statement) if statement.type == "lexical_declaration" else ():
            if (name := each.child_by_field_name("name")) and name.type == "identifier":
                if lowering.text(name) in seen:
                    return name
                seen.add(lowering.text(name))
    return None


def _around(node: Node, text: str) -> str:
    """The lines of the node, and the one before."""
    return "\n".join(text.split("\n")[max(node.start_point.row - 1, 0) : node.end_point.row + 1])


def sure_error(lowering: JavaScriptLowering, text: str, *, typed: bool) -> tuple[Node, str] | None:
    """The first error in a file that has some, with what is wrong, unless a gap may explain it."""
    if HOLE in text:
        return None
    tokens: Counter[str] = Counter()
    errors, waiting = [], [lowering.root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            errors.append(node)
        tokens[node.type.removeprefix("$")] += not node.is_missing
        waiting += node.children
    if not errors:
        return None
    first = min(errors, key=lambda each: (each.end_byte, -each.start_byte))
    for quote in "'\"`":
        if tokens[quote] % 2:
            return first, f"a {quote} is never closed"
    for left, right in _PAIRS.items():
        if tokens[left] != tokens[right] and "{|" not in text:
            return first, f"a {left} is never closed" if tokens[left] > tokens[
                right
            ] else f"a {right} closes nothing"
    # JavaScript's own grammar lacks only recent syntax, and node may be told to strip types.
    is_recent = re.search(r"\b(?:using|accessor|assert|defer|source)\b|\bwith *\{|<!--", _around(first, text))
    if typed or is_recent or not JavaScriptLowering(text, typed=True).root.has_error:
        return None
    return first, f"a {first.type} is missing" if first.is_missing else "it is not valid here"
