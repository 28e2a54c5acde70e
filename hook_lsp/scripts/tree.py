"""The small tree that Python, JavaScript and TypeScript are lowered to. Every node has a value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.syntax.tree import Span

Binding = Literal["block", "function", "existing"]
"""The scope in which an assignment puts a name."""


@frozen_by_identity
class Node:
    span: Span


@frozen_by_identity
class Constant(Node):
    value: Any


@frozen_by_identity
class Name(Node):
    name: str


@frozen_by_identity
class Member(Node):
    owner: Node
    key: Node
    is_attribute: bool = False
    """It is looked up on the object and not among its items, in a language that tells the two apart."""


@frozen_by_identity
class Object(Node):
    """An object, or a pattern that takes one apart. An entry without a key is spread."""

    entries: Sequence[tuple[Node | None, Node]]


@frozen_by_identity
class Array(Node):
    items: Sequence[Node]


@frozen_by_identity
class Spread(Node):
    value: Node


@frozen_by_identity
class Default(Node):
    """A parameter or a part of a pattern, with the value that it takes when it is given none."""

    target: Node
    value: Node


@frozen_by_identity
class Template(Node):
    parts: Sequence[Node]


@frozen_by_identity
class Operation(Node):
    """`+`, `+=`, `%`, `/`, `not`, `==`, `in` or `instanceof`. Any other gives an unknown value."""

    operator: str
    operands: Sequence[Node]


@frozen_by_identity
class Logical(Node):
    operator: Literal["and", "or", "??"]
    left: Node
    right: Node


@frozen_by_identity
class Call(Node):
    callee: Node
    arguments: Sequence[Node]
    keywords: Sequence[tuple[Node | None, Node]] = ()
    is_new: bool = False


@frozen_by_identity
class Function(Node):
    parameters: Sequence[Node]
    body: Node
    receiver: str | None = None
    """The name under which a method gets its object."""
    keywords: str | None = None
    """The name of the parameter that collects the other keyword arguments."""
    is_cached: bool = False


@frozen_by_identity
class Class(Node):
    base: Node | None
    members: Object


@frozen_by_identity
class Assign(Node):
    target: Node
    value: Node
    binding: Binding


@frozen_by_identity
class Block(Node):
    """Its value is that of its last node."""

    body: Sequence[Node]
    has_scope: bool = False
    ends_break: bool = False


@frozen_by_identity
class Arm:
    test: Node
    body: Node
    label: str | None = None
    """The test as text, where the source does not spell it out."""


@frozen_by_identity
class If(Node):
    """A whole chain of tests, a switch or a conditional expression."""

    arms: Sequence[Arm]
    otherwise: Node | None = None
    is_expression: bool = False


@frozen_by_identity
class Loop(Node):
    """It goes through the items of `head` if it has a target, and else runs while `head` holds."""

    target: Node | None
    head: Node
    body: Node
    assigned: Sequence[str] = ()
    """The names that one round may change for the next."""
    collects: bool = False
    """Its value is the list of the body's values."""


@frozen_by_identity
class Catch(Node):
    target: Node | None
    body: Node
    classes: Sequence[str] = ()
    """The names of those that it catches. Empty for all."""
    forgets_exit: bool = False
    """It catches the exception by which the program exits, and does not pass that on."""
    changes_exit: bool = False
    """It catches that exception by name, and exits with a code of its own."""


@frozen_by_identity
class Try(Node):
    body: Node
    handlers: Sequence[Node]
    """Each is a `Catch`, or a function that is called with the error."""
    final: Node | None = None
    replaces_exit: bool = False
    """`final` runs after an exit too, and exits with 0."""


@frozen_by_identity
class Return(Node):
    value: Node | None


@frozen_by_identity
class Throw(Node):
    value: Node


@frozen_by_identity
class Break(Node):
    pass


@frozen_by_identity
class Import(Node):
    module: str
    member: str | None = None


@frozen_by_identity
class Unknown(Node):
    """Its value is not followed, but its parts run."""

    parts: Sequence[Node] = ()
