"""A lowering that knows which names are in scope, and their types as far as one file shows."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from msgspec import Struct, field
from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Refusal
from aigi_analyzers.languages.treesitter.dispatch import Lowering, Table, placed, text_of

WHOLE_NUMBERS = frozenset(
    "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune".split()
)
FRACTIONS = frozenset({"float32", "float64"})
NUMBERS = WHOLE_NUMBERS | FRACTIONS
BASIC = NUMBERS | {"string", "bool"}
_FORMS = {
    **dict.fromkeys(("slice_type", "array_type", "implicit_length_array_type"), "array"),
    "map_type": "map",
    "channel_type": "chan",
    "function_type": "func",
    "func_literal": "func",
    "struct_type": "struct",
    "interface_type": "interface",
}
_MOST_ALIASES = 5
GoTable = dict[str, Callable[["GoLowering", Raw], m.Node]]
_INERT = frozenset(
    """comment package_clause empty_statement type_arguments type_parameter_list label_name
    slice_type array_type map_type channel_type function_type struct_type interface_type""".split()
)
# Every operator of a long sum asks about its operands, so the answer must not cost its length.
_DEEPEST = 8


class Type(NamedTuple):
    name: str
    """Bare: no package, pointer or type arguments. Empty where it is not known."""
    raw: Raw | None = None
    is_pointer: bool = False

    def part(self, field: str) -> Type:
        return type_from(self.raw.child_by_field_name(field)) if self.raw else UNKNOWN

    @property
    def annotation(self) -> str | None:
        """Types that many packages name alike, and that behave differently, keep their package."""
        is_shared = self.name in ("Request", "Context", "DB")
        return text_of(self.raw) if is_shared and self.raw else self.name or None

    @property
    def item(self) -> Type:
        if self.name == "string":
            return Type("byte")
        return self.part("element" if self.name == "array" else "value")


UNKNOWN, INT, TEXT = Type(""), Type("int"), Type("string")


def type_from(raw: Raw | None) -> Type:
    is_pointer = False
    while raw and raw.type in ("pointer_type", "parenthesized_type", "generic_type"):
        is_pointer |= raw.type == "pointer_type"
        raw = next(iter(parts_of(raw)), None)
    if raw is None:
        return UNKNOWN
    name = _FORMS.get(raw.type) or text_of(raw).rpartition(".")[2]
    return Type(name, raw, is_pointer)


def parts_of(raw: Raw | None) -> list[Raw]:
    return [each for each in raw.named_children if each.type != "comment"] if raw else []


def declared_in(listed: Raw | None) -> list[tuple[Raw | None, Type, Raw]]:
    """Each name in a list of parameters, results or fields, with its type and its declaration."""
    found: list[tuple[Raw | None, Type, Raw]] = []
    for each in parts_of(listed):
        kind = type_from(each.child_by_field_name("type"))
        if each.type == "variadic_parameter_declaration":
            kind = Type("array")
        names: list[Raw | None] = [*names_in(each)] or [None]
        found += ((name, kind, each) for name in names)
    return found


def names_in(declaration: Raw) -> list[Raw]:
    return [each for each in declaration.children_by_field_name("name") if each.is_named]


def results_of(function: Raw | None) -> list[Type]:
    result = function.child_by_field_name("result") if function else None
    if result is None or result.type != "parameter_list":
        return [type_from(result)] if result else []
    return [kind for _, kind, _ in declared_in(result)]


class Package:
    def __init__(self, tree: Raw) -> None:
        self.types: dict[str, Type] = {}
        self.values: dict[str, Type] = {}
        self.methods: dict[str, dict[str, Raw]] = {}
        """By their own name, then by that of their receiver's type."""
        self._fields: dict[Raw, dict[str, Type]] = {}
        for each in tree.named_children:
            name = text_of(each.child_by_field_name("name"))
            if each.type == "function_declaration":
                self.values[name] = Type("func", each)
            elif each.type == "method_declaration":
                self.methods.setdefault(name, {})[receiver_of(each)[1].name] = each
            elif each.type == "type_declaration":
                self.add_types(each)
            elif each.type == "var_declaration":
                for spec in specs_in(each):
                    self.values |= dict.fromkeys(map(text_of, names_in(spec)), _type_in(spec))

    def add_types(self, declaration: Raw) -> None:
        for spec in specs_in(declaration):
            name = text_of(spec.child_by_field_name("name"))
            self.types[name] = type_from(spec.child_by_field_name("type"))

    def underlying(self, kind: Type) -> Type:
        """The slice behind `type Stack []int`."""
        for _ in range(_MOST_ALIASES):
            if kind.name not in self.types or (kind.raw and kind.raw.type == "qualified_type"):
                break
            kind = self.types[kind.name]
        return kind

    def fields(self, kind: Type) -> dict[str, Type]:
        """An embedded field goes by the name of its type."""
        struct = self.underlying(kind)
        if struct.name != "struct" or struct.raw is None:
            return {}
        if struct.raw not in self._fields:
            listed = declared_in(next(iter(parts_of(struct.raw)), None))
            self._fields[struct.raw] = {text_of(name) or of.name: of for name, of, _ in listed}
        return self._fields[struct.raw]


def receiver_of(method: Raw) -> tuple[str, Type]:
    listed = declared_in(method.child_by_field_name("receiver"))
    return (text_of(listed[0][0]), listed[0][1]) if listed else ("", Type(""))


def specs_in(declaration: Raw) -> list[Raw]:
    """The lines of `var`, `const`, `type` or `import`, whether or not they stand in brackets."""
    return [
        spec
        for part in parts_of(declaration)
        for spec in (parts_of(part) if part.type.endswith("_list") else [part])
    ]


def _type_in(spec: Raw) -> Type:
    value = next(iter(parts_of(spec.child_by_field_name("value"))), spec)
    written = spec.child_by_field_name("type") or value.child_by_field_name("type")
    if written is None and text_of(value.child_by_field_name("function")) == "make":
        written = next(iter(parts_of(value.child_by_field_name("arguments"))), None)
    return type_from(written)


class Variable(Struct):
    name: str
    """In the model."""
    type: Type
    is_used: bool = False


class FunctionScope(Struct):
    """Of the function that is being lowered."""

    results: list[str] = field(default_factory=list)
    """The names that a bare `return` gives back."""
    promised: set[str] = field(default_factory=set)
    """Function variables that are declared ahead, so that they can call themselves."""


class GoLowering(Lowering):
    def __init__(self, table: GoTable, package: Package) -> None:
        super().__init__(cast(Table, table), _INERT)
        self.package = package
        self.function: FunctionScope | None = None
        self.locals: list[tuple[Raw, Variable]] = []
        """The variables that must be used, and where each is declared."""
        self.qualifiers: dict[str, int] = {}
        """The names before a dot in a call that are no variables, and where each is first seen."""
        self.refusals: list[Refusal] = []
        self._scopes = ChainMap({name: Variable(name, of) for name, of in package.values.items()})

    @contextmanager
    def scope(self, function_scope: FunctionScope | None = None) -> Iterator[None]:
        outer = self._scopes, self.function
        self._scopes, self.function = self._scopes.new_child(), function_scope or self.function
        yield
        self._scopes, self.function = outer

    def declare(self, raw: Raw, kind: Type = UNKNOWN, *, must_be_used: bool = False) -> m.Name:
        """`a, err :=` sets an `err` that its block already has."""
        name = text_of(raw)
        if self.function is None or not self.is_in_block(name):
            self.bind(name, Variable(name, kind))
            if must_be_used and self.function and name != "_":
                self.locals.append((raw, self._scopes[name]))
        return placed(m.Name(self._scopes[name].name, "declare"), raw)

    def is_in_block(self, written: str) -> bool:
        return written in self._scopes.maps[0]

    def use(self, written: str) -> Variable | None:
        if variable := self._scopes.get(written):
            variable.is_used = True
        return variable

    def refuse(self, raw: Raw, reason: str) -> None:
        self.refusals.append(Refusal(raw.start_point.row + 1, reason))

    def bind(self, written: str, variable: Variable) -> None:
        self._scopes[written] = variable

    def variable(self, written: str) -> Variable | None:
        return self._scopes.get(written)

    def builtin(self, call: Raw) -> str:
        """What a call names, unless the program has given that name to something of its own."""
        callee = call.child_by_field_name("function")
        name = text_of(callee) if callee and callee.end_byte - callee.start_byte < 40 else ""
        package, dot, _ = name.partition(".")
        if self.variable(package):
            return ""
        if dot:
            self.qualifiers.setdefault(package, call.start_point.row + 1)
        return name


_FLOAT = Type("float64")

_LIBRARY = {
    **dict.fromkeys(("len", "cap", "strings.Index", "strings.Count"), INT),
    **dict.fromkeys(("fmt.Sprintf", "strings.Join", "strconv.Itoa", "strings.TrimSpace"), TEXT),
    **dict.fromkeys(("strings.ToLower", "strings.ToUpper", "strings.Repeat"), TEXT),
    **dict.fromkeys(("strings.Split", "strings.Fields"), Type("array")),
}


def type_of(lower: GoLowering, raw: Raw | None, depth: int = 0) -> Type:
    work_out = _BY_KIND.get(raw.type) if raw and depth < _DEEPEST else None
    return work_out(lower, raw, depth + 1) if raw and work_out else UNKNOWN


def form_of(lower: GoLowering, raw: Raw | None, depth: int = 0) -> Type:
    """The type behind any name that the program has given it."""
    return lower.package.underlying(type_of(lower, raw, depth))


def types_given_by(lower: GoLowering, call: Raw, depth: int = 0) -> list[Type]:
    callee = call.child_by_field_name("function")
    function = form_of(lower, callee, depth)
    return results_of(function.raw) if function.name == "func" else []


def _of_name(lower: GoLowering, raw: Raw, _: int) -> Type:
    variable = lower.variable(text_of(raw))
    return variable.type if variable else UNKNOWN


def _of_member(lower: GoLowering, raw: Raw, depth: int) -> Type:
    owner = type_of(lower, raw.child_by_field_name("operand"), depth)
    name = text_of(raw.child_by_field_name("field"))
    if method := lower.package.methods.get(name, {}).get(owner.name):
        return Type("func", method)
    return lower.package.fields(owner).get(name, UNKNOWN)


def _of_call(lower: GoLowering, raw: Raw, depth: int) -> Type:
    name = lower.builtin(raw)
    first = next(iter(parts_of(raw.child_by_field_name("arguments"))), None)
    if name in ("make", "new"):
        return type_from(first)
    if name in ("append", "min", "max"):
        return type_of(lower, first, depth)
    if name in BASIC or name in lower.package.types:
        return Type(name)
    if name.startswith("math."):
        return _FLOAT
    return _LIBRARY.get(name) or next(iter(types_given_by(lower, raw, depth)), UNKNOWN)


def _of_operation(lower: GoLowering, raw: Raw, depth: int) -> Type:
    if text_of(raw.child_by_field_name("operator")) in ("==", "!=", "<", "<=", ">", ">="):
        return Type("bool")
    left, right = (raw.child_by_field_name(side) for side in ("left", "right"))
    # A constant takes the type of the other side.
    if left and right and left.type == "int_literal":
        left, right = right, left
    kind = type_of(lower, left, depth)
    is_settled = kind.name or right is None or right.type == "int_literal"
    return kind if is_settled else type_of(lower, right, depth)


def _of_operand(lower: GoLowering, raw: Raw, depth: int) -> Type:
    kind = type_of(lower, next(iter(parts_of(raw)), None), depth)
    return lower.package.underlying(kind).item if raw.children[0].type == "<-" else kind


_BY_KIND: dict[str, Callable[[GoLowering, Raw, int], Type]] = {
    "identifier": _of_name,
    "selector_expression": _of_member,
    "call_expression": _of_call,
    "binary_expression": _of_operation,
    "index_expression": lambda lower, raw, depth: (
        form_of(lower, raw.child_by_field_name("operand"), depth).item
    ),
    **dict.fromkeys(
        ("unary_expression", "parenthesized_expression", "slice_expression"), _of_operand
    ),
    **dict.fromkeys(
        ("composite_literal", "type_assertion_expression", "type_conversion_expression"),
        lambda _, raw, __: type_from(raw.child_by_field_name("type")),
    ),
    **dict.fromkeys(("int_literal", "rune_literal"), lambda *_: INT),
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), lambda *_: TEXT),
    "float_literal": lambda *_: _FLOAT,
    "func_literal": lambda _, raw, __: type_from(raw),
}
