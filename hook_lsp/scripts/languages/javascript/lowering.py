"""Lowers JavaScript and TypeScript to the shared tree. Every module is lowered as CommonJS."""

import re
from collections import Counter
from functools import cache, cached_property
from typing import Literal

from tree_sitter import Language, Node

from hook_lsp.scripts import tree
from hook_lsp.scripts.evaluator.values import ABSENT
from hook_lsp.scripts.languages.lowering import Lowering, has_token, parts
from hook_lsp.scripts.templates import HOLE
from hook_lsp.syntax.tree import Span

IS_MAIN = "<is main>"
EXPORTS = "<exports>"
META = "<import.meta>"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_LOGICAL: dict[str, Literal["and", "or", "??"]] = {"&&": "and", "||": "or", "??": "??"}
_THIS_FILE = re.compile(r"import\.meta\.(?:url|filename|path)|__filename")
_HOISTED = ("function_declaration", "generator_function_declaration", "import_statement")
_JUMPS = ("break_statement", "continue_statement", "return_statement", "throw_statement")
_MAX_FALL_THROUGH = 3


@cache
def _grammar(typed: bool) -> Language:
    if typed:
        from tree_sitter_typescript import language_typescript

        return Language(language_typescript())
    from tree_sitter_javascript import language

    return Language(language())


class JavaScriptLowering(Lowering):
    def __init__(self, text: str, *, typed: bool) -> None:
        super().__init__(_grammar(typed), text)
        self._is_typed = typed
        self._exports: list[tuple[str, tree.Node]] = []

    @cached_property
    def _uses(self) -> Counter[str]:
        """How often each name stands where a value does."""
        kinds = ("identifier", "shorthand_property_identifier")
        return Counter(self.text(each) for each in self.nodes() if each.type in kinds)

    def comments(self) -> list[Span]:
        return [self.span(each) for each in self.nodes() if each.type in ("comment", "hash_bang_line")]

    on_identifier = on_this = on_shorthand_property_identifier = on_type_identifier = Lowering.name
    on_shorthand_property_identifier_pattern = Lowering.name
    on_property_identifier = on_private_property_identifier = on_string_fragment = Lowering.word
    on_number = Lowering.number
    on_parenthesized_expression = on_await_expression = on_expression_statement = Lowering.first
    on_as_expression = on_satisfies_expression = on_non_null_expression = on_else_clause = Lowering.first
    on_computed_property_name = on_template_substitution = Lowering.first
    on_interface_declaration = on_type_alias_declaration = on_ambient_declaration = Lowering.nothing
    on_function_signature = on_regex = on_internal_module = Lowering.nothing

    def on_program(self, node: Node) -> tree.Node:
        span, body = self.span(node), self._statements(node)
        owner = tree.Name(span, EXPORTS)
        exports = [
            tree.Assign(span, tree.Member(span, owner, tree.Constant(span, name)), value, "block")
            for name, value in self._exports
        ]
        return tree.Block(span, [*body, *exports])

    def on_statement_block(self, node: Node) -> tree.Node:
        return tree.Block(self.span(node), self._statements(node), has_scope=True)

    def on_sequence_expression(self, node: Node) -> tree.Node:
        return tree.Block(self.span(node), self.all(node))

    def _statements(self, node: Node) -> list[tree.Node]:
        def is_late(each: Node) -> bool:
            return (each.child_by_field_name("declaration") or each).type not in _HOISTED

        return [self.lower(each) for each in sorted(parts(node), key=is_late)]

    def on_true(self, node: Node) -> tree.Node:
        return self.constant(
            node, {"true": True, "false": False, "null": None, "undefined": ABSENT}[node.type]
        )

    on_false = on_null = on_undefined = on_true

    def on_string(self, node: Node) -> tree.Node:
        return self.template(node, self.all(node))

    on_template_string = on_string

    def on_escape_sequence(self, node: Node) -> tree.Node:
        escape = self.text(node)[1:]
        if re.fullmatch(r"[ux][0-9a-fA-F]{2,4}", escape) and not 0xD800 <= int(escape[1:], 16) < 0xE000:
            return self.constant(node, chr(int(escape[1:], 16)))
        return self.constant(node, _ESCAPES.get(escape, HOLE if escape[0] in "01234567bfvux" else escape))

    def on_type_assertion(self, node: Node) -> tree.Node:
        return self.lower(parts(node)[-1])

    def on_meta_property(self, node: Node) -> tree.Node:
        return tree.Name(self.span(node), META)

    def on_import(self, node: Node) -> tree.Node:
        return tree.Name(self.span(node), "<import>")

    def on_member_expression(self, node: Node) -> tree.Node:
        return tree.Member(self.span(node), self.field(node, "object"), self.field(node, "property"))

    def on_subscript_expression(self, node: Node) -> tree.Node:
        return tree.Member(self.span(node), self.field(node, "object"), self.field(node, "index"))

    def on_object(self, node: Node) -> tree.Node:
        return tree.Object(self.span(node), [self._entry(each) for each in parts(node)])

    on_object_pattern = on_object

    def _entry(self, node: Node) -> tuple[tree.Node | None, tree.Node]:
        match node.type:
            case "pair" | "pair_pattern":
                return self.field(node, "key"), self.field(node, "value")
            case "method_definition":
                is_accessor = has_token(node, "get") or has_token(node, "set")
                return self.field(node, "name"), self.nothing(node) if is_accessor else self._function(node)
            case "field_definition" | "public_field_definition" | "enum_assignment":
                return self.optional(node, "name") or self.field(node, "property"), self.field(node, "value")
            case "property_identifier":
                return self.word(node), self.nothing(node)
            case "object_assignment_pattern":
                return self.word(node.children[0]), self.on_assignment_pattern(node)
            case "shorthand_property_identifier" | "shorthand_property_identifier_pattern":
                return self.word(node), self.name(node)
        return None, self.lower(node)

    def on_array(self, node: Node) -> tree.Node:
        items: list[tree.Node] = []
        is_gap = True
        for each in node.children:
            if each.is_named and each.type != "comment":
                items.append(self.lower(each))
                is_gap = False
            elif each.type == ",":
                items += [self.nothing(each)] if is_gap else []
                is_gap = True
        return tree.Array(self.span(node), items)

    on_array_pattern = on_array

    def on_spread_element(self, node: Node) -> tree.Node:
        return tree.Spread(self.span(node), self.first(node))

    on_rest_pattern = on_spread_element

    def on_assignment_pattern(self, node: Node) -> tree.Node:
        return tree.Default(self.span(node), self.field(node, "left"), self.field(node, "right"))

    def on_required_parameter(self, node: Node) -> tree.Node:
        target, default = self.field(node, "pattern"), self.optional(node, "value")
        return tree.Default(self.span(node), target, default) if default else target

    on_optional_parameter = on_required_parameter

    def on_call_expression(self, node: Node) -> tree.Node:
        span, given = self.span(node), node.child_by_field_name("arguments")
        callee = self.optional(node, "function") or self.field(node, "constructor")
        arguments = [self.lower(given)] if given and given.type == "template_string" else self.all(given)
        if isinstance(callee, tree.Member) and isinstance(callee.key, tree.Constant) and arguments:
            if callee.key.value == "catch":
                return tree.Try(span, callee.owner, arguments[:1])
            if callee.key.value == "then" and arguments[1:]:
                return tree.Try(span, tree.Call(span, callee, arguments[:1]), arguments[1:2])
        return tree.Call(span, callee, arguments, is_new=node.type == "new_expression")

    on_new_expression = on_call_expression

    def on_unary_expression(self, node: Node) -> tree.Node:
        operand = self.field(node, "argument")
        match self.text(node.child_by_field_name("operator")):
            case "!":
                return self.operation(node, "not", operand)
            case "-":
                return self.negative(node, operand)
            case "delete":
                return self.assign(node, operand, self.constant(node, ABSENT), "existing")
        return tree.Unknown(self.span(node), [operand])

    def on_binary_expression(self, node: Node) -> tree.Node:
        operator = self.text(node.child_by_field_name("operator"))
        if operator not in ("==", "===", "!=", "!=="):
            return self._binary(node, operator, self.field(node, "left"))
        source = self.text(node)
        if "require.main" in source or ("argv[1]" in source and _THIS_FILE.search(source)):
            span = self.span(node)
            test: tree.Node = tree.Block(span, [*self.all(node), tree.Name(span, IS_MAIN)])
        else:
            test = self._binary(node, "==", self.field(node, "left"))
        return self.operation(node, "not", test) if operator[0] == "!" else test

    def _binary(self, node: Node, operator: str, left: tree.Node) -> tree.Node:
        right = self.field(node, "right")
        if logical := _LOGICAL.get(operator.removesuffix("=")):
            return tree.Logical(self.span(node), logical, left, right)
        if operator == "instanceof" and isinstance(right, tree.Name):
            return self.operation(node, operator, left, tree.Constant(right.span, right.name))
        if operator in ("+", "+=", "==", "in"):
            return self.operation(node, operator, left, right)
        return tree.Unknown(self.span(node), [left, right])

    def on_ternary_expression(self, node: Node) -> tree.Node:
        arm = tree.Arm(self.field(node, "condition"), self.field(node, "consequence"))
        return tree.If(self.span(node), [arm], self.field(node, "alternative"), is_expression=True)

    def on_assignment_expression(self, node: Node) -> tree.Node:
        return self.assign(node, self.field(node, "left"), self.field(node, "right"), "existing")

    def on_augmented_assignment_expression(self, node: Node) -> tree.Node:
        target, operator = self.field(node, "left"), self.text(node.child_by_field_name("operator"))
        return self.assign(node, target, self._binary(node, operator, target), "existing")

    def on_update_expression(self, node: Node) -> tree.Node:
        return self.assign(node, self.field(node, "argument"), self.nothing(node), "existing")

    def on_lexical_declaration(self, node: Node) -> tree.Node:
        binding: tree.Binding = "function" if node.type == "variable_declaration" else "block"
        steps = [
            tree.Assign(
                self.span(each),
                self.field(each, "name"),
                self.optional(each, "value") or self.constant(each, ABSENT),
                binding,
            )
            for each in parts(node)
        ]
        return tree.Block(self.span(node), steps)

    on_variable_declaration = on_lexical_declaration

    def on_function_declaration(self, node: Node) -> tree.Node:
        return tree.Assign(self.span(node), self.field(node, "name"), self._function(node), "block")

    on_generator_function_declaration = on_function_declaration

    def _function(self, node: Node) -> tree.Node:
        span, given = self.span(node), node.child_by_field_name("parameters")
        parameters = self.all(given) if given else [self.field(node, "parameter")]
        body = self.field(node, "body")
        if has_token(node, "*"):  # the caller gets a generator
            body = tree.Unknown(span, [tree.Call(span, tree.Function(span, [], body), [])])
        if not isinstance(body, tree.Block):
            body = tree.Return(body.span, body)
        names = [parts(each)[1] for each in parts(given) if has_token(each, "accessibility_modifier")]
        kept = [
            tree.Assign(
                span, tree.Member(span, tree.Name(span, "this"), self.word(each)), self.name(each), "block"
            )
            for each in names
        ]
        body = tree.Block(span, [*kept, body]) if kept else body
        return tree.Function(span, parameters, body, None if node.type == "arrow_function" else "this")

    on_arrow_function = on_function_expression = on_generator_function = _function

    def on_class(self, node: Node) -> tree.Node:
        base = next((each for each in parts(node) if each.type == "class_heritage"), None)
        if base and parts(base)[0].type.endswith("_clause"):
            base = parts(base)[0] if parts(base)[0].type == "extends_clause" else None
        members = [
            each for each in parts(node.child_by_field_name("body")) if each.type.endswith("_definition")
        ]
        span = self.span(node)
        return tree.Class(
            span, self.first(base) if base else None, tree.Object(span, [*map(self._entry, members)])
        )

    def on_class_declaration(self, node: Node) -> tree.Node:
        return tree.Assign(self.span(node), self.field(node, "name"), self.on_class(node), "block")

    on_abstract_class_declaration = on_class_declaration

    def on_enum_declaration(self, node: Node) -> tree.Node:
        members = self.on_object(node.child_by_field_name("body") or node)
        return tree.Assign(self.span(node), self.field(node, "name"), members, "block")

    def on_if_statement(self, node: Node) -> tree.Node:
        arms = []
        clause: Node | None = node
        while clause and clause.type == "if_statement":
            arms.append(tree.Arm(self.field(clause, "condition"), self.field(clause, "consequence")))
            clause = next(iter(parts(clause.child_by_field_name("alternative"))), None)
        return tree.If(self.span(node), arms, self.lower(clause) if clause else None)

    def on_switch_statement(self, node: Node) -> tree.Node:
        span, subject = self.span(node), self.field(node, "value")
        name, cases = tree.Name(span, "<subject>"), parts(node.child_by_field_name("body"))
        label = self.text(node.child_by_field_name("value"))[1:-1]
        arms, otherwise, group = [], None, []
        for index, case in enumerate(cases):
            group.append(case.child_by_field_name("value"))
            if not case.children_by_field_name("body") and cases[index + 1 :]:
                continue
            body = self._case_body(cases[index : index + _MAX_FALL_THROUGH])
            if words := [each for each in group if each]:
                test = self.operation(words[0], "in", name, tree.Array(span, [*map(self.lower, words)]))
                arms.append(
                    tree.Arm(test, body, " || ".join(f"{label} === {self.text(each)}" for each in words))
                )
            otherwise, group = body if None in group else otherwise, []
        steps = [tree.Assign(span, name, subject, "block"), tree.If(span, arms, otherwise)]
        return tree.Block(span, steps, has_scope=True, ends_break=True)

    def _case_body(self, cases: list[Node]) -> tree.Node:
        """The statements up to the `break`, which may be those of the next cases too."""
        body: list[Node] = []
        for case in cases:
            own = [each for each in case.children_by_field_name("body") if each.type != "comment"]
            body += parts(own[0]) if len(own) == 1 and own[0].type == "statement_block" else own
            if body and body[-1].type in _JUMPS:
                break
        if body and body[-1].type == "break_statement":
            body.pop()
        return tree.Block(self.span(cases[0]), [*map(self.lower, body)], has_scope=True)

    def on_for_in_statement(self, node: Node) -> tree.Node:
        loop = self.loop(
            node, self.field(node, "left"), self.field(node, "right"), node.child_by_field_name("body")
        )
        return tree.Block(loop.span, [loop], has_scope=True)

    def on_for_statement(self, node: Node) -> tree.Node:
        start, head = self.field(node, "initializer"), self.field(node, "condition")
        loop = self.loop(
            node, None, head, node.child_by_field_name("body"), node.child_by_field_name("increment")
        )
        return tree.Block(loop.span, [start, loop], has_scope=True)

    on_while_statement = on_do_statement = on_for_statement

    def on_try_statement(self, node: Node) -> tree.Node:
        handler, final = node.child_by_field_name("handler"), node.child_by_field_name("finalizer")
        body, handlers = self.field(node, "body"), [self.lower(handler)] if handler else []
        attempt = tree.Try(self.span(node), body, handlers, self.field(final, "body") if final else None)
        return tree.Block(attempt.span, [attempt], has_scope=True)

    def on_catch_clause(self, node: Node) -> tree.Node:
        return tree.Catch(self.span(node), self.optional(node, "parameter"), self.field(node, "body"))

    def on_return_statement(self, node: Node) -> tree.Node:
        return tree.Return(self.span(node), self.first(node) if parts(node) else None)

    def on_throw_statement(self, node: Node) -> tree.Node:
        return tree.Throw(self.span(node), self.first(node))

    def on_break_statement(self, node: Node) -> tree.Node:
        return tree.Break(self.span(node))

    on_continue_statement = on_break_statement

    def _module_name(self, node: Node) -> str:
        return self.text(node.child_by_field_name("source"))[1:-1]

    def on_import_statement(self, node: Node) -> tree.Node:
        span, clause = self.span(node), parts(node)[0]
        if has_token(node, "type"):
            return self.nothing(node)
        module = self._module_name(clause if clause.type == "import_require_clause" else node)
        names: list[tuple[Node, str | None]] = []
        for each in parts(clause) if clause.type.endswith("clause") else ():
            if each.type == "identifier":
                names.append((each, "default"))
            elif each.type == "namespace_import":
                names.append((parts(each)[0], None))
            elif each.type == "named_imports":
                given = [parts(one) for one in parts(each) if parts(one) and not has_token(one, "type")]
                names += [(words[-1], self.text(words[0])) for words in given]
        if self._is_typed:  # an import that serves only as a type is dropped, so its file need not be there
            names = [each for each in names if self._uses[self.text(each[0])] > 1]
        steps = [
            tree.Assign(span, self.name(name), tree.Import(span, module, key), "block") for name, key in names
        ]
        return tree.Import(span, module) if clause.type == "string" else tree.Block(span, steps)

    def on_export_statement(self, node: Node) -> tree.Node:
        span, module = self.span(node), self._module_name(node)
        if has_token(node, "type"):
            return self.nothing(node)
        if declared := self.optional(node, "declaration"):
            for each in declared.body if isinstance(declared, tree.Block) else [declared]:
                if isinstance(each, tree.Assign) and isinstance(each.target, tree.Name):
                    self._exports.append(
                        ("default" if has_token(node, "default") else each.target.name, each.target)
                    )
            return declared
        if value := self.optional(node, "value"):
            self._exports.append(("default", value))
        elif module and has_token(node, "*"):
            merge = tree.Name(span, "Object.assign")
            return tree.Call(span, merge, [tree.Name(span, EXPORTS), tree.Import(span, module)])
        for clause in (each for each in parts(node) if each.type == "export_clause"):
            for words in filter(None, map(parts, parts(clause))):
                value = tree.Import(span, module, self.text(words[0])) if module else self.name(words[0])
                self._exports.append((self.text(words[-1]), value))
        return self.nothing(node)
