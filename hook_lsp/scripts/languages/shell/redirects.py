"""Where redirects and here-documents lead a command's streams."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from tree_sitter import Node

from hook_lsp.scripts.languages.shell.state import Wiring
from hook_lsp.scripts.languages.shell.values import Text, made_of, spelled
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell import parsing
from hook_lsp.shell.parsing import source

_DEVICES: dict[str, Literal[1, 2]] = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def redirected(wiring: Wiring, nodes: Sequence[Node], expand: Callable[[Node], Text]) -> Wiring:
    for node in nodes:
        redirect = parsing.redirect(node)
        if node.type == "heredoc_redirect":
            piped = any(child.type == "pipeline" for child in node.children)
            wiring = replace(
                wiring,
                stdin=_heredoc(node, expand),
                stdout=None if piped else wiring.stdout,
                is_inherited=False,
            )
            continue
        target = expand(redirect.target.node) if redirect.target else HOLE
        if redirect.operator.startswith("<"):
            kept = wiring.stdin if target == "/dev/stdin" else HOLE
            is_inherited = wiring.is_inherited and target == "/dev/stdin"
            wiring = replace(
                wiring, stdin=target if redirect.operator == "<<<" else kept, is_inherited=is_inherited
            )
            continue
        number = f"/dev/fd/{target}" if redirect.operator == ">&" else spelled(target)
        sink = {1: wiring.stdout, 2: wiring.stderr}.get(_DEVICES.get(number, 0))
        if redirect.descriptor in ("", "1"):
            wiring = replace(wiring, stdout=sink)
        if redirect.descriptor == "2" or redirect.operator.startswith("&"):
            wiring = replace(wiring, stderr=sink)
    return wiring


def _heredoc(node: Node, expand: Callable[[Node], Text]) -> Text:
    parts = {child.type: child for child in node.children}
    text = source(parts.get("heredoc_body"))
    if re.search(r"""['"\\]""", source(parts.get("heredoc_start"))):
        return text
    values = []
    for child in parts["heredoc_body"].named_children if text else ():
        if child.type != "heredoc_content":
            values.append(expand(child))
            text = text.replace(source(child), spelled(values[-1]), 1)
    return made_of(
        re.sub(r"\\\n|\\([$`\\])|(`|\$[\w{(])", lambda found: found[1] or (found[2] and HOLE) or "", text),
        values,
    )
