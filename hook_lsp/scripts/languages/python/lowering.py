"""Lowers Python to the shared tree."""

import re
from dataclasses import replace
from functools import cache

import tree_sitter_python
from tree_sitter import Language, Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts import tree
from hook_lsp.scripts.languages.lowering import Lowering, has_token, parts
from hook_lsp.scripts.templates import HOLE
from hook_lsp.syntax.tree import Span

_ESCAPE = Regex(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|N\{[^}]*\}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"'}
_TRANSPARENT = Regex(r"@(?:\w+\.)?(?:staticmethod|classmethod|dataclass|wraps|unique)\b")
_EXITS_WELL = Regex(r"(?:sys\.)?exit\(0?\)")
_PASSES_EXIT_ON = Regex(r"\braise\b|\breturn +(?!0\b|None)|\.code\b| = ")
_OWN_CODE = Regex(r"[eE]xit\((?!0?\)|\w+\.code\))")
_EQUALITY = {"==": "==", "is": "==", "!=": "==", "is not": "==", "in": "in", "not in": "in"}


@cache
def _grammar() -> Language:
    return Language(tree_sitter_python.language())


class PythonLowering(Lowering):
    def __init__(self, text: str) -> None:
        super().__init__(_grammar(), text)
        self._shared: set[str] = set()
        """The names that the current function declares global or nonlocal."""

    def comments(self) -> list[Span]:
        return [self.span(each) for each in self.nodes() if each.type == "comment" or _is_docstring(each)]

    on_identifier = Lowering.name
    on_integer = Lowering.number
    on_parenthesized_expression = on_await = on_as_pattern_target = on_else_clause = Lowering.first
    on_finally_clause = on_if_clause = Lowering.first
    on_type = on_future_import_statement = on_type_alias_statement = Lowering.nothing

    def on_module(self, node: Node) -> tree.Node:
        return tree.Block(self.span(node), self.all(node))

    on_block = on_expression_statement = on_module

    def on_true(self, node: Node) -> tree.Node:
        return self.constant(node, {"true": True, "false": False}.get(node.type))

    on_false = on_none = on_true

    def on_string(self, node: Node) -> tree.Node:
        return self.template(node, self._pieces(node))

    def on_concatenated_string(self, node: Node) -> tree.Node:
        return self.template(node, [piece for each in parts(node) for piece in self._pieces(each)])

    def _pieces(self, node: Node) -> list[tree.Node]:
        prefix, pieces = self.text(node.child(0)).lower(), []
        for each in parts(node):
            if each.type == "interpolation":
                value = self.field(each, "expression")
                is_changed = each.child_by_field_name("type_conversion") or has_token(each, "=")
                pieces.append(tree.Unknown(value.span, [value]) if is_changed else value)
            elif each.type == "string_content":
                text = self.text(each)
                text = text.replace("{{", "{").replace("}}", "}") if "f" in prefix else text
                pieces.append(self.constant(each, text if "r" in prefix else _ESCAPE.sub(_unescaped, text)))
        return pieces

    def on_attribute(self, node: Node) -> tree.Node:
        name = node.child_by_field_name("attribute") or node
        return tree.Member(self.span(node), self.field(node, "object"), self.word(name), is_attribute=True)

    def on_subscript(self, node: Node) -> tree.Node:
        owner, key = self.field(node, "value"), node.child_by_field_name("subscript")
        if key and key.type == "slice":
            return tree.Call(self.span(node), tree.Member(owner.span, owner, self.constant(key, "[:]")), [])
        return tree.Member(self.span(node), owner, self.lower(key))

    def on_dictionary(self, node: Node) -> tree.Node:
        entries = [
            (self.field(each, "key"), self.field(each, "value"))
            if each.type == "pair"
            else (None, self.first(each))
            for each in parts(node)
        ]
        return tree.Object(self.span(node), entries)

    def on_list(self, node: Node) -> tree.Node:
        return tree.Array(self.span(node), self.all(node))

    on_tuple = on_set = on_expression_list = on_pattern_list = on_tuple_pattern = on_list_pattern = on_list

    def on_list_splat(self, node: Node) -> tree.Node:
        return tree.Spread(self.span(node), self.first(node))

    on_list_splat_pattern = on_list_splat

    def on_list_comprehension(self, node: Node) -> tree.Node:
        span, body = self.span(node), self.field(node, "body")
        for clause in reversed(parts(node)[1:]):
            if clause.type == "for_in_clause":
                body = tree.Loop(
                    span, self.field(clause, "left"), self.field(clause, "right"), body, collects=True
                )
            else:
                body = tree.If(span, [tree.Arm(self.lower(clause), body)])
        return tree.Call(span, tree.Function(span, [], tree.Return(span, body)), [])

    on_set_comprehension = on_generator_expression = on_list_comprehension

    def on_dictionary_comprehension(self, node: Node) -> tree.Node:
        return tree.Unknown(self.span(node), [self.on_list_comprehension(node)])

    def on_call(self, node: Node) -> tree.Node:
        given = node.child_by_field_name("arguments")
        arguments: list[tree.Node] = []
        keywords: list[tuple[tree.Node | None, tree.Node]] = []
        for each in [given] if given and given.type != "argument_list" else parts(given):
            if each.type == "keyword_argument":
                keywords.append((self.word(each.children[0]), self.field(each, "value")))
            elif each.type == "dictionary_splat":
                keywords.append((None, self.first(each)))
            else:
                arguments.append(self.lower(each))
        return tree.Call(self.span(node), self.field(node, "function"), arguments, keywords)

    def on_not_operator(self, node: Node) -> tree.Node:
        return self.operation(node, "not", self.field(node, "argument"))

    def on_unary_operator(self, node: Node) -> tree.Node:
        operand = self.field(node, "argument")
        return (
            self.negative(node, operand) if has_token(node, "-") else tree.Unknown(self.span(node), [operand])
        )

    def on_boolean_operator(self, node: Node) -> tree.Node:
        left, right = self.field(node, "left"), self.field(node, "right")
        return tree.Logical(self.span(node), "and" if has_token(node, "and") else "or", left, right)

    def on_binary_operator(self, node: Node) -> tree.Node:
        operator = self.text(node.child_by_field_name("operator"))
        return self.operation(node, operator, self.field(node, "left"), self.field(node, "right"))

    def on_comparison_operator(self, node: Node) -> tree.Node:
        operands, operator = self.all(node), node.children_by_field_name("operators")[0].type
        if len(operands) != 2 or operator not in _EQUALITY:
            return tree.Unknown(self.span(node), operands)
        test = self.operation(node, _EQUALITY[operator], *operands)
        return self.operation(node, "not", test) if operator == "!=" or "not" in operator else test

    def on_conditional_expression(self, node: Node) -> tree.Node:
        body, test, otherwise, *_ = (*self.all(node), self.nothing(node), self.nothing(node))
        return tree.If(self.span(node), [tree.Arm(test, body)], otherwise, is_expression=True)

    def _bind(self, node: Node, target: tree.Node, value: tree.Node) -> tree.Node:
        is_shared = isinstance(target, tree.Name) and target.name in self._shared
        return self.assign(node, target, value, "existing" if is_shared else "block")

    def on_assignment(self, node: Node) -> tree.Node:
        return self._bind(node, self.field(node, "left"), self.field(node, "right"))

    def on_named_expression(self, node: Node) -> tree.Node:
        return self._bind(node, self.field(node, "name"), self.field(node, "value"))

    def on_augmented_assignment(self, node: Node) -> tree.Node:
        target, operator = self.field(node, "left"), self.text(node.child_by_field_name("operator"))
        return self._bind(node, target, self.operation(node, operator, target, self.field(node, "right")))

    def on_global_statement(self, node: Node) -> tree.Node:
        self._shared.update(map(self.text, parts(node)))
        return self.nothing(node)

    on_nonlocal_statement = on_global_statement

    def on_delete_statement(self, node: Node) -> tree.Node:
        target = self.first(node)
        targets = target.items if isinstance(target, tree.Array) else [target]
        return tree.Block(self.span(node), [self._bind(node, each, self.nothing(node)) for each in targets])

    def on_if_statement(self, node: Node) -> tree.Node:
        clauses = [node, *node.children_by_field_name("alternative")]
        otherwise = clauses.pop() if clauses[-1].type == "else_clause" else None
        arms = [tree.Arm(self.field(each, "condition"), self.field(each, "consequence")) for each in clauses]
        return tree.If(self.span(node), arms, self.lower(otherwise) if otherwise else None)

    def on_match_statement(self, node: Node) -> tree.Node:
        subject = node.child_by_field_name("subject")
        name, arms, otherwise = tree.Name(self.span(node), "<subject>"), [], None
        for case in parts(node.child_by_field_name("body")):
            pattern, body = next(iter(parts(case)), case), self.field(case, "consequence")
            guard = self.optional(case, "guard")
            if self.text(pattern) == "_" and not guard:
                otherwise = body
                continue
            inner = parts(pattern)
            words = parts(inner[0]) if inner and inner[0].type == "union_pattern" else inner
            choices = [self.lower(each) if each.type == "string" else self.nothing(each) for each in words]
            test = self.operation(
                pattern, "in", name, tree.Array(name.span, choices or [self.nothing(pattern)])
            )
            test = tree.Logical(test.span, "and", test, guard) if guard else test
            arms.append(tree.Arm(test, body, f"{self.text(subject)} == {self.text(pattern)}"))
        start = self.assign(node, name, self.lower(subject), "block")
        return tree.Block(name.span, [start, tree.If(name.span, arms, otherwise)])

    def on_for_statement(self, node: Node) -> tree.Node:
        is_for = node.type == "for_statement"
        head = self.field(node, "right" if is_for else "condition")
        loop = self.loop(node, self.optional(node, "left"), head, node.child_by_field_name("body"))
        if not (otherwise := self.optional(node, "alternative")):
            return loop
        return tree.Block(
            loop.span, [loop, tree.If(loop.span, [tree.Arm(self.nothing(node), otherwise, "")])]
        )

    on_while_statement = on_for_statement

    def on_with_statement(self, node: Node) -> tree.Node:
        items = [each.child_by_field_name("value") for each in parts(parts(node)[0])]
        span, body = self.span(node), self.field(node, "body")
        if any("suppress(" in self.text(each) for each in items):
            body = tree.Try(span, body, [tree.Catch(span, None, self.nothing(node))])
        return tree.Block(span, [*map(self.lower, items), body])

    def on_as_pattern(self, node: Node) -> tree.Node:
        return self._bind(node, self.field(node, "alias"), self.first(node))

    def on_try_statement(self, node: Node) -> tree.Node:
        span, clauses = self.span(node), {each.type: each for each in parts(node)}
        body = [self.field(node, "body"), self.lower(clauses.get("else_clause"))]
        handlers = [self._handler(each) for each in parts(node) if each.type == "except_clause"]
        # `sys.exit` raises an exception, which only the first handler that fits it gets.
        later = [each for each in handlers if not each.classes or "SystemExit" in each.classes][1:]
        handlers = [replace(each, forgets_exit=False) if each in later else each for each in handlers]
        final = clauses.get("finally_clause")
        steps = [step for block in parts(final) for step in parts(block)]
        replaces = bool(steps and _EXITS_WELL.fullmatch(self.text(steps[-1])))
        return tree.Try(span, tree.Block(span, body), handlers, final and self.lower(final), replaces)

    def _handler(self, node: Node) -> tree.Catch:
        caught, body = node.child_by_field_name("value"), (parts(node) or [node.children[0]])[-1]
        names = re.findall(r"\w+", self.text(caught).partition(" as ")[0])
        classes = [] if "BaseException" in names else names
        forgets = (not classes or "SystemExit" in classes) and not _PASSES_EXIT_ON.search(self.text(body))
        changes = "SystemExit" in classes and bool(_OWN_CODE.search(self.text(body)))
        target = caught and self.optional(caught, "alias")
        return tree.Catch(self.span(node), target, self.lower(body), classes, forgets, changes)

    def on_return_statement(self, node: Node) -> tree.Node:
        return tree.Return(self.span(node), self.first(node) if parts(node) else None)

    def on_raise_statement(self, node: Node) -> tree.Node:
        error = self.first(node)
        if isinstance(error, tree.Name) and error.name == "SystemExit":
            error = tree.Call(error.span, error, [])
        return tree.Throw(self.span(node), error)

    def on_assert_statement(self, node: Node) -> tree.Node:
        span, (test, *message) = self.span(node), self.all(node) or [self.nothing(node)]
        failure = tree.Throw(span, tree.Call(span, tree.Name(span, "AssertionError"), message))
        return tree.If(span, [tree.Arm(test, self.nothing(node))], failure)

    def on_break_statement(self, node: Node) -> tree.Node:
        return tree.Break(self.span(node))

    on_continue_statement = on_break_statement

    def on_lambda(self, node: Node) -> tree.Node:
        body = self.field(node, "body")
        return self._function(node, tree.Return(body.span, body), is_method=False)

    def on_function_definition(self, node: Node) -> tree.Node:
        outer, self._shared = self._shared, set()
        body = self.field(node, "body")
        self._shared = outer
        if re.search(r"\byield\b", self.text(node)):  # the caller gets a generator
            body = tree.Return(
                body.span,
                tree.Unknown(body.span, [tree.Call(body.span, tree.Function(body.span, [], body), [])]),
            )
        owner = node.parent
        while owner and owner.type in ("decorated_definition", "block"):
            owner = owner.parent
        is_static = (
            node.parent and node.parent.type != "block" and "@staticmethod" in self.text(node.parent)[:200]
        )
        is_method = bool(owner and owner.type == "class_definition" and not is_static)
        return self._bind(node, self.field(node, "name"), self._function(node, body, is_method=is_method))

    def _function(self, node: Node, body: tree.Node, *, is_method: bool) -> tree.Node:
        parameters: list[tree.Node] = []
        receiver = keywords = None
        for each in parts(node.child_by_field_name("parameters")):
            each = parts(each)[0] if each.type == "typed_parameter" else each
            if each.type == "dictionary_splat_pattern":
                keywords = self.text(each).lstrip("*")
            elif is_method and not receiver:
                receiver = self.text(each)
            elif each.type.endswith("default_parameter"):
                parameters.append(
                    tree.Default(self.span(each), self.field(each, "name"), self.field(each, "value"))
                )
            elif not each.type.endswith("separator"):
                parameters.append(self.lower(each))
        return tree.Function(self.span(node), parameters, body, receiver, keywords)

    def on_decorated_definition(self, node: Node) -> tree.Node:
        definition = self.field(node, "definition")
        if not isinstance(definition, tree.Assign):
            return definition
        value = definition.value
        for each in reversed(parts(node)[:-1]):
            if re.match(r"@(?:\w+\.)?(?:(?:cached_)?property|setter)", self.text(each)):
                value = self.nothing(each)
            elif re.match(r"@(?:\w+\.)?(?:lru_)?cache\b", self.text(each)):
                value = replace(value, is_cached=True) if isinstance(value, tree.Function) else value
            elif not _TRANSPARENT.match(self.text(each)):
                value = tree.Call(self.span(each), self.first(each), [value])
        return replace(definition, value=value)

    def on_class_definition(self, node: Node) -> tree.Node:
        span, members = self.span(node), []
        for statement in self.all(node.child_by_field_name("body")):
            for each in statement.body if isinstance(statement, tree.Block) else [statement]:
                if isinstance(each, tree.Assign) and isinstance(each.target, tree.Name):
                    members.append((tree.Constant(each.span, each.target.name), each.value))
        bases = self.all(node.child_by_field_name("superclasses"))
        class_ = tree.Class(span, bases[0] if bases else None, tree.Object(span, members))
        return self._bind(node, self.field(node, "name"), class_)

    def on_import_statement(self, node: Node) -> tree.Node:
        span = self.span(node)
        steps: list[tree.Node] = []
        for each in node.children_by_field_name("name"):
            module, alias = self._aliased(each)
            if not alias:  # `import a.b` loads `a.b`, and binds `a`
                steps.append(tree.Import(span, module))
                module = alias = module.partition(".")[0]
            steps.append(self._bind(node, tree.Name(span, alias), tree.Import(span, module)))
        return tree.Block(span, steps)

    def on_import_from_statement(self, node: Node) -> tree.Node:
        span, module = self.span(node), self.text(node.child_by_field_name("module_name"))
        if has_token(node, "wildcard_import"):
            return tree.Import(span, module, "*")
        names = map(self._aliased, node.children_by_field_name("name"))
        steps = [
            self._bind(node, tree.Name(span, alias or name), tree.Import(span, module, name))
            for name, alias in names
        ]
        return tree.Block(span, steps)

    def _aliased(self, node: Node) -> tuple[str, str]:
        return self.text(node.child_by_field_name("name") or node), self.text(
            node.child_by_field_name("alias")
        )


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and [each.type for each in parts(node)] == ["string"]


def _unescaped(found: re.Match[str]) -> str:
    escape = found[1]
    if escape[1:]:
        return HOLE if escape[0] == "N" else chr(int(escape[1:], 16))
    return _ESCAPES.get(escape, HOLE if escape in "01234567abfv" else found[0])
