"""The language-neutral tree. Front ends build it; facts, metrics and rules read nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal as OneOf
from typing import TypeVar

from msgspec import Struct, field

_N = TypeVar("_N", bound="Node")
Passing = OneOf["position", "either", "keyword", "rest", "other keywords"]
"""How an argument reaches its parameter."""
PatternForm = OneOf["value", "alternatives", "sequence", "structure"]
"""`1`, `1 | 2`, `(1, x)`, and any other that takes its subject apart: `Point(x)`."""
OpaqueKind = OneOf[
    # Not understood.
    "other", "ERROR", "missing", "scaffold", "macro", "build setting", "specialised",
    # Statements and declarations.
    "group", "sequence", "declaration", "declared elsewhere", "module", "outer", "export",
    "default export", "discard", "discarded", "result",
    # Values.
    "number", "constant", "regex", "tagged", "element", "new", "worked", "clause", "clauses",
    "receiver", "optional", "tried", "same",
    # Tests and patterns.
    "pattern", "any of", "type", "select", "filter", "test",
    # Memory.
    "address", "reference", "pointee", "dangling", "mention", "reads", "read before",
    # Commands.
    "status", "pipeline", "redirect",
]  # fmt: skip


class _Placed:
    """Not fields, so that a node is built from its own parts alone."""

    __slots__ = ("children", "end_line", "order", "parent", "size", "unit")
    end_line: int
    children: list[Node]
    parent: Node | None
    unit: Function
    """The function that runs this node."""
    order: int
    """The node's place in a walk of the whole tree, parents first."""
    size: int
    """How many nodes the subtree holds."""


class Node(_Placed, Struct, eq=False, kw_only=True):
    """A front end sets the lines. `Module` sets the rest, in its one walk."""

    line: int = 0
    """0 until it is placed."""

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def ancestors_below(self, outer: Node) -> Iterator[Node]:
        node = self.parent
        while node is not None and node is not outer:
            yield node
            node = node.parent

    def enclosing(self, *kinds: type[_N]) -> Iterator[_N]:
        """The ancestors of some kinds, innermost first."""
        return (each for each in self.ancestors() if isinstance(each, kinds))

    def nearest(self, *kinds: type[_N]) -> _N | None:
        return next(self.enclosing(*kinds), None)

    def is_within(self, *kinds: type[Node]) -> bool:
        return self.nearest(*kinds) is not None

    def contains(self, other: Node) -> bool:
        return self.order <= other.order < self.order + self.size

    @property
    def is_callee(self) -> bool:
        return type(self.parent) is Call and self.parent.callee is self

    @property
    def is_target(self) -> bool:
        """It is what an assignment sets."""
        return type(self.parent) is Assign and self in self.parent.targets

    @property
    def with_await(self) -> Node:
        """The `await` that it stands under, or else itself."""
        return self.parent if type(self.parent) is Await else self

    @property
    def uncalled(self) -> Node:
        """`cache`, for both `cache` and `cache(10)`."""
        return self.callee if type(self) is Call else self


Aside = Node
"""A field of this type is no child: the node does not run there, and no walk meets it."""


class Function(Node):
    """A unit of code. Top-level code and class initialisers are units too."""

    name: str
    decorators: list[Node] = field(default_factory=list)
    defaults: list[Node] = field(default_factory=list)
    """Default values that are worked out once, where the function is defined."""
    parameters: list[Parameter] = field(default_factory=list)
    body: list[Node] = field(default_factory=list)
    kind: OneOf["module", "function", "method", "value", "initialiser"] = "function"
    """A `value` stands in an expression, and binds no name itself."""
    is_async: bool = False
    modifiers: tuple[str, ...] = ()
    """`static`, `get`, `set`, `override`, `overloaded`, `virtual`, `private` or `noreturn`."""
    promises_result: bool = False
    """Its declared result is a type that has no room for "nothing"."""
    doc: str = ""
    offset: int = -1
    """Where it starts in the text, if the front end needs that to place a `TypeEscape`."""
    results: tuple[str, ...] = ()
    """The names of the types that it is declared to give."""
    hint: Aside | None = None
    """The whole annotation of its result, where that is an expression."""


class Lambda(Node):
    """An inline function that counts toward the unit around it."""

    parameters: list[Parameter]
    value: Node


class Parameter(Node):
    target: Node
    annotation: str | None = None
    passing: Passing = "position"
    optional: bool = False
    decorators: list[Node] = field(default_factory=list)
    """What tells a framework where to get the value: `@RequestParam`, `Json<Order>`."""
    modifiers: tuple[str, ...] = ()
    hint: Aside | None = None
    """The whole annotation, where that is an expression."""
    default: Aside | None = None
    """Its own among its function's `defaults`."""


class Default(Node):
    """A target that takes `value` when none is given: a decision made at run time."""

    target: Node
    value: Node


class Class(Node):
    name: str
    decorators: list[Node]
    bases: list[Node]
    body: list[Node]
    is_abstract: bool = False
    modifiers: tuple[str, ...] = ()
    """The words before it, such as `partial`."""
    signatures: tuple[str, ...] = ()
    """The methods that it declares with no body, which are not in `body`."""


class Import(Node):
    module: str
    aliases: dict[str, str] = field(default_factory=dict)
    """Each local name, and the dotted name that it stands for."""
    members: tuple[str, ...] = ()
    deferred: bool = False
    """It loads nothing when the file is loaded: it is for types, or on demand."""
    default: str | None = None
    """The local name that it gives to the module's default export."""
    is_file: bool = False
    """It declares a module, whose text must be in a file beside this one."""


class Branch(Node):
    test: Node
    body: list[Node]


class If(Node):
    """A whole chain: `else if` is one more branch."""

    branches: list[Branch]
    otherwise: list[Node] | None = None


class Loop(Node):
    form: OneOf["each", "while", "do", "counted", "comprehension"]
    start: list[Node] = field(default_factory=list)
    iterable: Node | None = None
    target: Node | None = None
    test: Node | None = None
    filters: list[Node] = field(default_factory=list)
    body: list[Node] = field(default_factory=list)
    step: Node | None = None
    otherwise: list[Node] | None = None
    over_keys: bool = False
    """`for (key in object)`, where another form goes over the values."""


class Case(Node):
    test: Node | None
    guard: Node | None
    body: list[Node]
    is_default: bool = False
    form: PatternForm = "value"
    types: tuple[str, ...] = ()
    """The types that it accepts, in a switch on one."""


class Switch(Node):
    subject: Node
    cases: list[Case]


class Handler(Node):
    errors: list[Node]
    """Empty when it catches everything."""
    target: Node | None
    body: list[Node]


class Try(Node):
    body: list[Node]
    handlers: list[Handler]
    otherwise: list[Node] | None = None
    final: list[Node] | None = None


class Scoped(Node):
    """Resources that are released when the body ends."""

    resources: list[Node]
    body: list[Node]


class Return(Node):
    value: Node | None
    status: int | None = None
    """The fixed status that a shell function ends with."""


class Yield(Node):
    value: Node | None
    delegates: bool = False
    """It yields each item of its value: `yield from`, `yield*`."""


class Throw(Node):
    value: Node | None


class Jump(Node):
    kind: OneOf["break", "continue", "goto"]
    label: str | None = None


class Label(Node):
    """A `goto` may come here. One with no name stands where broken code hides the way in."""

    name: str = ""


class Assert(Node):
    test: Node
    message: Node | None


class Assign(Node):
    targets: list[Node]
    value: Node | None
    operator: str = "="
    """`=`, or the operator of a compound assignment: `+`, `or`."""
    annotation: str | None = None
    constant: bool = False
    block_scoped: bool = False
    is_postfix: bool = False
    """As a value, it is what the target held before: `i++`."""
    modifiers: tuple[str, ...] = ()
    """The words of a declaration, such as `static`, and `*` if it is of a pointer."""
    marks: tuple[str, ...] = ()
    """The names of the annotations or attributes on a field."""


class Entry(Node):
    """A key and its value: in a map, a pattern, a call's keywords or markup's attributes."""

    key: Node
    value: Node


class Call(Node):
    callee: Node
    arguments: list[Node]
    keywords: list[Entry] = field(default_factory=list)
    optional: bool = False
    constructs: bool = False
    spelling: str | None = None
    """How a message names it, where a front end has recast what the source writes."""
    is_implied: bool = False
    """The source does not write it so, and its callee need not be there or accept it."""

    @property
    def passed(self) -> list[Node]:
        """Its arguments, and then the values of its keywords."""
        return self.arguments + [each.value for each in self.keywords]


class Member(Node):
    owner: Node
    name: str
    optional: bool = False
    joint: str = "."
    """What the source writes before the name: also `::` or `->`."""


class Index(Node):
    owner: Node
    key: Node
    optional: bool = False


class Slice(Node):
    """The key of an `Index` that takes a range."""

    lower: Node | None = None
    upper: Node | None = None
    step: Node | None = None

    @property
    def bounds(self) -> list[Node]:
        return [each for each in (self.lower, self.upper, self.step) if each]


class Name(Node):
    name: str
    use: OneOf["read", "declare", "write"] = "read"
    """`declare` makes the name local to its unit; `write` sets one that is declared elsewhere."""
    spelling: str | None = None
    """What the source calls it, if not `name`. Empty where the source leaves it unsaid."""


class Literal(Node):
    value: str | float | bool | None
    variant: OneOf["bytes", "undefined", "character"] | None = None
    """What tells it from the usual literal of that value."""


class Template(Node):
    """Any way of building a string from parts."""

    parts: list[Node]


class Collection(Node):
    """A literal, a pattern, or a comprehension (whose one item is a `Loop`)."""

    kind: OneOf["list", "tuple", "set", "map", "stream"]
    items: list[Node]
    type_name: str = ""
    """The record that it makes: `Point` in `Point { x: 1 }`."""


class Logical(Node):
    operator: OneOf["and", "or", "??"]
    operands: list[Node]


class Compare(Node):
    operators: tuple[str, ...]
    operands: list[Node]
    coerces: bool = False
    """An equality that converts its operands first."""


class Operator(Node):
    """Arithmetic, `not`, `spread`, `delete` and the like."""

    operator: str
    operands: list[Node]


class Conditional(Node):
    test: Node
    then: Node
    otherwise: Node


class Await(Node):
    value: Node


class Placeholder(Node):
    """A statement that only fills a body."""


class Opaque(Node):
    """Syntax with no neutral meaning, or that did not parse. Its parts are still analysed."""

    kind: OpaqueKind
    parts: list[Node] = field(default_factory=list)
    syntax: str = ""
    """The grammar's name for `other` syntax, or an `element`'s tag. It only tells shapes apart."""
