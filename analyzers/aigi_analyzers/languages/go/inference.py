"""The type of an expression, as far as the declarations of one file show it."""

from collections.abc import Callable

from tree_sitter import Node as Raw

from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.languages.go.types import (
    BASIC,
    INT,
    TEXT,
    UNKNOWN,
    Type,
    parts_of,
    results_of,
    type_from,
)
from aigi_analyzers.languages.treesitter.dispatch import text_of

_FLOAT = Type("float64")
_LIBRARY = {
    **dict.fromkeys(("len", "cap", "strings.Index", "strings.Count"), INT),
    **dict.fromkeys(("fmt.Sprintf", "strings.Join", "strconv.Itoa", "strings.TrimSpace"), TEXT),
    **dict.fromkeys(("strings.ToLower", "strings.ToUpper", "strings.Repeat"), TEXT),
    **dict.fromkeys(("strings.Split", "strings.Fields"), Type("array")),
}
# Every operator of a long sum asks about its operands, so the answer must not cost its length.
_DEEPEST = 8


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
