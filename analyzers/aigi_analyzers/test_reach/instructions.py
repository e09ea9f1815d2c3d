"""The instructions that a function is lowered to, and that tests are followed through.

A `branch` is an index into `FunctionIR.branches`. A two-way decision has two in a row: taken, then
not taken.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Literal, TypeAlias

from msgspec import Struct

Constant: TypeAlias = str | int | float | bool | None
BranchKind = Literal["branch", "guard", "boundary", "raise", "handler"]
CaseForm = Literal["default", "any", "all", "nested"]
"""The subject is `any` of a case's values, `all` of them in a row, or `nested` in them."""
Role = Literal["", "case", "failing case", "before", "after"]
"""Why a test runner calls a function. A failing case passes only if it raises an error."""


class _Part(Struct, array_like=True, gc=False):
    pass


_TAGS = count()


class _Tagged(_Part, tag=lambda _: next(_TAGS)):
    """Its tag is a number, since a class's name would be as long as the rest of it."""


class Branch(_Part):
    """One thing for a test to bring about. A guard is a branch that deals with an edge case."""

    kind: BranchKind
    line: int
    first_line: int = 0
    """The first line that only this branch runs, if there is one."""

    @property
    def is_choice(self) -> bool:
        return self.kind in ("branch", "guard")


class Parameter(_Part):
    name: str
    target: Instruction
    passing: str
    has_default: bool = False
    type_name: str = ""
    """Its declared type, where the language holds it to that."""


class FunctionIR(_Part):
    parameters: Sequence[Parameter] = ()
    body: Block = ()
    branches: Sequence[Branch] = ()
    continuations: Sequence[tuple[int, int]] = ()
    """The first and last line of each statement, or head of one, that takes several."""
    height: int = 0
    """How deep the instructions nest."""
    is_generator: bool = False
    modifiers: Sequence[str] = ()
    role: Role = ""


class Const(_Tagged):
    value: Constant


class Name(_Tagged):
    name: str
    is_outer: bool = False
    """Setting it sets a variable that is declared elsewhere."""


class Member(_Tagged):
    owner: Instruction
    name: str
    optional: bool = False


class Index(_Tagged):
    owner: Instruction
    key: Instruction
    optional: bool = False


class Slice(_Tagged):
    owner: Instruction
    bounds: Sequence[Instruction]


class Call(_Tagged):
    callee: Instruction
    arguments: Sequence[Instruction]
    keywords: Sequence[tuple[str, Instruction]] = ()
    optional: bool = False


class Collection(_Tagged):
    kind: str
    items: Sequence[Instruction]


class Entry(_Tagged):
    key: Instruction
    value: Instruction


class Default(_Tagged):
    target: Instruction
    value: Instruction


class Comprehension(_Tagged):
    """One `for` of it. The next, if there is one, is its element."""

    target: Instruction
    iterable: Instruction
    filters: Sequence[Instruction]
    element: Instruction
    kind: str = "list"


class Template(_Tagged):
    parts: Sequence[Instruction]
    is_format: bool
    """A part holds placeholders, so the text is not the parts in a row."""


class Operator(_Tagged):
    symbol: str
    operands: Sequence[Instruction]


class Logical(_Tagged):
    symbol: str
    operands: Sequence[Instruction]


class Compare(_Tagged):
    symbols: Sequence[str]
    operands: Sequence[Instruction]
    boundary: int | None
    coerces: bool


class Conditional(_Tagged):
    test: Instruction
    then: Instruction
    otherwise: Instruction
    branch: int


class Opaque(_Tagged):
    """Its parts run, and its value is unknown."""

    parts: Sequence[Instruction] = ()


class IsScript(_Tagged):
    """Whether the file is being run as a program."""


class _Unary(_Tagged):
    value: Instruction


class Spread(_Unary):
    """The items of a container, in a call, a collection or a pattern."""


class Await(_Unary):
    """A promise is taken to settle at once."""


class New(_Unary):
    """A call that makes an object."""


class OrReturn(_Unary):
    """Its value, unless that is a failure, which the function returns."""


class Valued(_Unary):
    """A statement that stands where a value is wanted, and gives it by a `Result`."""


class Result(_Unary):
    pass


class Defer(_Unary):
    """It runs when the function ends."""


class Return(_Unary):
    pass


class Assert(_Unary):
    pass


class Yield(_Unary):
    delegates: bool


class Throw(_Unary):
    branch: int


class Jump(_Tagged):
    kind: str


class Label(_Tagged):
    pass


class Assign(_Tagged):
    targets: Sequence[Instruction]
    value: Instruction
    operator: str = "="


class Delete(_Tagged):
    targets: Sequence[Instruction]


class Implicit(_Tagged):
    """What a declaration alone brings about: an object `made`, a `mock`, or one `injected`."""

    how: str
    type_name: str


class Record(_Tagged):
    type_name: str
    items: Sequence[Instruction]


class Function(_Tagged):
    key: int
    qualified_name: str
    decorators: Sequence[Instruction]
    defaults: Sequence[Instruction]


class Lambda(_Unary):
    parameters: Sequence[Parameter]


class Class(_Tagged):
    name: str
    decorators: Sequence[Instruction]
    bases: Sequence[Instruction]
    body: Block
    fields: Sequence[str]


class Define(_Unary):
    name: str
    decorator_lines: Sequence[int]


class Field(_Unary):
    """An assignment to a field, or a function that sets several."""

    is_static: bool


class Import(_Tagged):
    module: str
    members: tuple[str, ...]
    aliases: Sequence[tuple[str, str]]
    default: str | None


class _Arm(_Part):
    line: int
    body: Block
    branch: int


class IfArm(_Arm):
    test: Instruction
    raises: int
    """1 if only this arm ends by raising an error, and -1 if only the `else` does."""


class If(_Tagged):
    arms: Sequence[IfArm]
    otherwise: Block


class Case(_Arm):
    guard: Instruction | None
    accepted: Sequence[Instruction]
    form: CaseForm
    bound: Sequence[Instruction] = ()


class Switch(_Tagged):
    subject: Instruction
    cases: Sequence[Case]


class Match(Switch):
    """A switch whose cases name variants, and bind what is inside them."""


class _Loop(_Tagged):
    body: Block
    otherwise: Block
    branch: int


class ForEach(_Loop):
    target: Instruction
    iterable: Instruction
    over_keys: bool


class While(_Loop):
    start: Sequence[Instruction]
    test: Instruction
    step: Instruction
    tests_last: bool


class Handler(_Arm):
    errors: Sequence[Instruction]
    target: Instruction | None


class Try(_Tagged):
    body: Block
    handlers: Sequence[Handler]
    otherwise: Block
    final: Block


class With(_Tagged):
    resources: Sequence[Instruction]
    body: Block


Instruction: TypeAlias = (
    Const | Name | Member | Index | Slice | Call | Collection | Entry | Default | Comprehension
    | Template | Operator | Logical | Compare | Conditional | Opaque | IsScript | Spread | Await
    | New | OrReturn | Valued | Result | Defer | Return | Assert | Yield | Throw | Jump | Label
    | Assign | Delete | Implicit | Record | Function | Lambda | Class | Define | Field | Import
    | If | Switch | Match | ForEach | While | Try | With
)  # fmt: skip
Block: TypeAlias = Sequence[tuple[int, Instruction]]
"""Statements, each with its line."""
