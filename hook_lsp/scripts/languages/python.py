"""Follows Python text to what it prints, reads and exits with."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.facts import Behaviour, Input, Place, Stream
from hook_lsp.scripts.flow import MAX_CALL_DEPTH, Flow
from hook_lsp.scripts.languages.python_values import (
    STDIN,
    STDIN_TEXT,
    Either,
    Named,
    Objects,
    alternatives,
    join,
    truth,
)
from hook_lsp.scripts.lookups import dotted, python_lookups
from hook_lsp.scripts.statuses import swallows_exit
from hook_lsp.scripts.templates import HOLE, bounded, interpolate

_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit")
_STREAMS: dict[str, Stream] = {"sys.stdout": "stdout", "sys.stderr": "stderr"}
_LOGS = re.compile(r"\.(?:error|warning|critical|exception)$")
_RAISES_EXIT = re.compile(r"(?:sys\.exit|exit|quit|SystemExit)\(")
_REFUSAL = re.compile(r"""raise \w+\(\s*f?["']([^"']*\b(?:blocked|not allowed|forbidden))""", re.IGNORECASE)
_HARMLESS = ("get", "items", "keys", "len", "isinstance", "bool")


def read_python(text: str) -> Behaviour:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, MemoryError):
        return Behaviour()
    reader = _Reader(text)
    reader.block(tree.body)
    behaviour = reader.flow.behaviour
    behaviour.reads = [
        read for read in behaviour.reads if not any(reader.added.intersection(path) for path in read.paths)
    ]
    behaviour.lookups += python_lookups(tree, text)
    if re.search(r"redirect_std|sys\.std(?:out|err) *=(?!=)|\bdup2\b", text):
        behaviour.prints, behaviour.exits = [], []
    return behaviour


class _Reader:
    def __init__(self, text: str) -> None:
        self.flow: Flow[Any] = Flow(join)
        self.lines = text.encode(errors="replace").splitlines(keepends=True)
        self.objects = Objects()
        self.shared = {
            name
            for names in re.findall(r"\b(?:global|nonlocal) (.*)", text)
            for name in re.findall(r"\w+", names)
        }
        self.added: set[str] = set()
        """Keys that the program itself puts into its input."""
        self.attempts = 0
        """How many `try` bodies are running."""
        self.returns: list[list[Any] | None] = []
        """For each function that is running, its results, or None where they are the exit code."""

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if not self.flow.ended:
                self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                self.flow.variables |= {
                    each.asname or each.name: Named(prefix + each.name) for each in node.names
                }
            case ast.FunctionDef():
                self.flow.variables[node.name] = UNKNOWN if node.decorator_list else node
            case ast.Assign(value=ast.expr() as value) | ast.AnnAssign(value=ast.expr() as value):
                result = self.value(value)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self.assign(target, result, self.source(value))
            case ast.AugAssign():
                self.value(node.value)
                self.assign(node.target, UNKNOWN, self.source(node.value))
            case ast.Delete():
                for target in node.targets:
                    self.objects.forget(self.value(getattr(target, "value", target)))
            case ast.Return() if self.returns:
                self.leave(node, node.value)
            case ast.Raise():
                self.value(node.exc)
                self.crash(node)
            case ast.Break() | ast.Continue():
                self.flow.ended = "break"
            case ast.Expr():
                self.value(node.value)
            case _:
                self.compound(node)

    def compound(self, node: ast.stmt) -> None:
        match node:
            case ast.If():
                test = self.source(node.test)
                known = True if "__main__" in test else truth(self.value(node.test))
                if known is not None:
                    self.block(node.body if known else node.orelse)
                    return
                for body, holds in ((node.body, True), (node.orelse, False)):
                    with self.flow.branch(test, holds):
                        self.block(body)
            case ast.For(iter=head) | ast.While(test=head):
                for each in ast.walk(node):  # a later round sees what this one sets
                    if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                        self.flow.assign(each.id, UNKNOWN, self.source(head))
                self.value(head)
                with self.flow.branch(self.source(head), loop=True):
                    self.block(node.body)
            case ast.With():
                for item in node.items:
                    self.assign(item.optional_vars, self.value(item.context_expr), "")
                self.block(node.body)
            case ast.Try():
                self.attempt(node)
            case ast.Match():
                self.value(node.subject)
                for case in node.cases:
                    with self.flow.branch(
                        f"{self.source(node.subject)} == {self.source(case.pattern)}", True
                    ):
                        self.block(case.body)

    def crash(self, node: ast.Raise) -> None:
        """An exception that nothing can catch ends Python with 1. Most are mishaps, and no answer."""
        refusal = _REFUSAL.match(self.source(node))
        if refusal and not (self.flow.ended or self.attempts):
            self.flow.print(self.place(node), "stderr", refusal[1])
            self.flow.exit(self.place(node), 1)
        self.flow.ended = self.flow.ended or "return"

    def attempt(self, node: ast.Try) -> None:
        behaviour, before = self.flow.behaviour, len(self.flow.behaviour.exits)
        self.attempts += 1
        self.block(node.body)
        self.attempts -= 1
        if swallows_exit(node):
            behaviour.caught += [
                each for each in behaviour.exits[before:] if _RAISES_EXIT.match(each.place.source)
            ]
        self.block(node.orelse)
        ended, self.flow.ended = self.flow.ended, None
        conditions = self.flow.conditions
        for handler in node.handlers:
            with self.flow.branch("except"):
                self.block(handler.body)
        self.flow.conditions = conditions  # a crash is no choice that the hook makes
        self.block(node.finalbody)
        self.flow.ended = self.flow.ended or ended

    def assign(self, target: ast.expr | None, value: Any, source: str) -> None:
        keys: list[Any] = []
        while isinstance(target, ast.Subscript):
            keys.insert(0, self.value(target.slice))
            target = target.value
        if isinstance(target, ast.Name):
            old = self.flow.variables.get(target.id)
            if keys and isinstance(old, Input):
                self.added.update(key for key in keys[-1:] if isinstance(key, str))
            else:
                self.flow.assign(target.id, self.objects.store(old, keys, value), source)
        elif isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self.assign(each, UNKNOWN, source)
        else:
            self.objects.forget(value)
            self.value(target)

    def value(self, node: ast.AST | None) -> Any:
        self.flow.step()
        match node:
            case None:
                return None
            case ast.Constant():
                return node.value if isinstance(node.value, str | int | float | None) else UNKNOWN
            case ast.Name():
                return UNKNOWN if node.id in self.shared else self.flow.variables.get(node.id, Named(node.id))
            case ast.Attribute():
                owner = self.value(node.value)
                return Named(f"{owner.name}.{node.attr}") if isinstance(owner, Named) else UNKNOWN
            case ast.Subscript():
                return self.member(node, self.value(node.value), self.value(node.slice))
            case ast.Dict():
                keys, values = (
                    [self.value(key) for key in node.keys],
                    [self.value(each) for each in node.values],
                )
                return (
                    dict(zip(keys, values, strict=True))
                    if all(isinstance(key, str) for key in keys)
                    else UNKNOWN
                )
            case ast.JoinedStr():
                return bounded("".join(self.objects.text(self.value(part)) for part in node.values))
            case ast.FormattedValue(conversion=-1, format_spec=None):
                return self.value(node.value)
            case ast.Call():
                return self.call(node)
            case ast.NamedExpr():
                self.assign(node.target, result := self.value(node.value), self.source(node.value))
                return result
        return self.operation(node)

    def operation(self, node: ast.AST) -> Any:
        match node:
            case ast.BoolOp() | ast.IfExp():
                return self.choice(node)
            case ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return UNKNOWN
        parts = [self.value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        is_known = all(truth(part) is not None for part in parts)
        match node, parts:
            case ast.BinOp(op=ast.Add()), [left, right] if isinstance(left, str) or isinstance(right, str):
                return bounded(self.objects.text(left) + self.objects.text(right))
            case ast.BinOp(op=ast.Mod()), [str(template), _]:
                return interpolate(template, [])
            case ast.UnaryOp(op=ast.Not()), [operand] if is_known:
                return not operand
            case ast.Compare(ops=[ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot() as operator]), [
                left,
                right,
            ] if is_known:
                return (left == right) is isinstance(operator, ast.Eq | ast.Is)
        return [UNKNOWN] if isinstance(node, ast.List) else UNKNOWN

    def choice(self, node: ast.BoolOp | ast.IfExp) -> Any:
        first = len(self.flow.behaviour.reads)
        head, *rest = node.values if isinstance(node, ast.BoolOp) else (node.test, node.body, node.orelse)
        values = [self.value(head)]
        for index, each in enumerate(rest):
            holds = not index if isinstance(node, ast.IfExp) else isinstance(node.op, ast.And)
            with self.flow.branch(self.source(head), holds):
                values.append(self.value(each))
        if isinstance(node, ast.IfExp) or isinstance(node.op, ast.Or):
            self.fall_back(node, first)
            return join(*values[-2:]) if len(values) == 2 + isinstance(node, ast.IfExp) else UNKNOWN
        return UNKNOWN

    def fall_back(self, node: ast.expr, first: int) -> None:
        """Makes alternatives of the reads since `first`, without the steps on the way to each."""
        reads = self.flow.behaviour.reads
        paths = [path for read in reads[first:] for path in read.paths]
        del reads[first:]
        if ends := [path for path in paths if not any(other[:-1] == path for other in paths)]:
            self.flow.read(self.place(node), *ends)

    def member(self, node: ast.expr, owner: Any, key: Any) -> Any:
        if isinstance(owner, Input) and isinstance(key, str):
            self.flow.read(self.place(node), (*owner.path, key))
            return Input((*owner.path, key))
        return owner.get(key, UNKNOWN) if self.objects.is_current(owner) and isinstance(key, str) else UNKNOWN

    def call(self, node: ast.Call) -> Any:
        first, method = len(self.flow.behaviour.reads), dotted(node.func).rpartition(".")[2]
        owner = self.value(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        is_method = isinstance(node.func, ast.Attribute)
        name = (f"{owner.name}.{method}" if is_method else owner.name) if isinstance(owner, Named) else ""
        if name in _EXITS:
            return self.exit(node, node.args[0] if node.args else None)
        if isinstance(owner, ast.FunctionDef) and not is_method:
            return self.enter(owner, node, [])
        arguments = [self.value(each) for each in node.args]
        keywords = {each.arg or HOLE: self.value(each.value) for each in node.keywords}
        if isinstance(owner, Input) and method == "get" and arguments:
            value = self.member(node, owner, arguments[0])
            if any(isinstance(each, Input) for each in arguments[1:]):
                self.fall_back(node, first)
                return UNKNOWN
            return value
        if isinstance(owner, Input) and method in ("setdefault", "update"):
            self.added.update(each for each in (*arguments, *keywords) if isinstance(each, str))
        with suppress(LookupError):
            return self.library(node, name, arguments, keywords)
        if _LOGS.search(dotted(node.func)):
            self.print(node, Named("sys.stderr"), arguments[:1])
        for each in (owner, *arguments, *keywords.values()) if method not in _HARMLESS else ():
            self.objects.forget(each)
        return owner if method in ("strip", "decode") and owner == STDIN_TEXT else UNKNOWN

    def library(self, node: ast.Call, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Raises LookupError for a function that is not followed."""
        match name, arguments:
            case "sys.stdin.read" | "sys.stdin.buffer.read", []:
                return STDIN_TEXT
            case "json.load" | "json.loads", [given]:
                return Input() if given in (STDIN, STDIN_TEXT) else UNKNOWN
            case "json.dumps", [value]:
                return self.objects.json(value)
            case "json.dump", [value, *rest]:
                self.print(node, rest[0] if rest else keywords.get("fp"), [self.objects.json(value)])
            case "print", _:
                self.print(node, keywords.get("file", Named("sys.stdout")), arguments)
            case "sys.stdout.write" | "sys.stderr.write", _:
                self.print(node, Named(name.removesuffix(".write")), arguments)
            case "dict", []:
                return keywords
            case "str", [value]:
                return self.objects.text(value)
            case _:
                raise LookupError
        return None

    def print(self, node: ast.AST, file: Any, arguments: list[Any]) -> None:
        if not (stream := _STREAMS.get(file.name) if isinstance(file, Named) else None):
            return
        if len(arguments) == 1 and isinstance(arguments[0], Either):
            for each in alternatives(arguments[0]):
                with self.flow.branch(""):
                    self.flow.print(self.place(node), stream, self.objects.text(each))
        else:
            self.flow.print(self.place(node), stream, " ".join(map(self.objects.text, arguments)))

    def enter(self, function: ast.FunctionDef, call: ast.Call, results: list[Any] | None) -> Any:
        flow, signature = self.flow, function.args
        names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        given = {each.arg: UNKNOWN for each in ast.walk(signature) if isinstance(each, ast.arg)}
        passed = dict(zip(names, map(self.value, call.args), strict=False))
        passed |= {each.arg or HOLE: self.value(each.value) for each in call.keywords}
        if HOLE not in passed and not any(isinstance(each, ast.Starred) for each in call.args):
            given |= dict(zip(reversed(names), map(self.value, reversed(signature.defaults)), strict=False))
            given |= passed
        if len(self.returns) >= MAX_CALL_DEPTH or flow.ended:
            return UNKNOWN
        outer, conditions, exits = flow.variables, flow.conditions, len(flow.behaviour.exits)
        flow.variables = dict(outer)
        for index, (name, value) in enumerate(given.items()):
            flow.assign(name, value, self.source(call.args[index]) if index < len(call.args) else "")
        self.returns.append(results)
        self.block(function.body)
        self.returns.pop()
        if results is not None and not flow.ended:
            results.append(None)
        if flow.ended != "exit" or results:
            flow.ended = None
        flow.variables = outer
        if len(flow.behaviour.exits) == exits:
            flow.conditions = conditions
        result = results[0] if results else UNKNOWN
        for each in results[1:] if results else ():
            result = join(result, each)
        return result

    def leave(self, node: ast.stmt, value: ast.expr | None) -> None:
        if (results := self.returns[-1]) is None:
            self.exit(node, value)
        else:
            results.append(self.value(value))
            self.flow.ended = self.flow.ended or "return"

    def exit(self, node: ast.AST, argument: ast.expr | None) -> None:
        match argument:
            case ast.Call(func=ast.Name(id=name)) if isinstance(
                self.flow.variables.get(name), ast.FunctionDef
            ):
                self.enter(self.flow.variables[name], argument, None)
                self.flow.ended = "exit"
                return
            case ast.IfExp():
                self.value(argument.test)
                for each, holds in ((argument.body, True), (argument.orelse, False)):
                    with self.flow.branch(self.source(argument.test), holds):
                        self.exit(node, each)
                self.flow.ended = "exit"
                return
        code = self.value(argument) or 0
        if isinstance(code, str):
            self.flow.print(self.place(node), "stderr", code)
            code = 1
        self.flow.exit(self.place(node), code % 256 if isinstance(code, int) else None)

    def source(self, node: Any) -> str:
        """`ast.get_source_segment` splits the whole text each time."""
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"".join(lines)[node.col_offset :].decode(errors="replace")

    def place(self, node: Any) -> Place:
        return Place(node.lineno - 1, self.source(node))
