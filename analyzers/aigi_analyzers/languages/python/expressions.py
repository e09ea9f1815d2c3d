"""Lower Python's expressions."""

import ast
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any, TypeVar
from typing import Literal as OneOf

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at, binary, is_text
from aigi_analyzers.source import SCAFFOLD

_N = TypeVar("_N", bound=m.Node)
_CollectionKind = OneOf["list", "tuple", "set", "map", "stream"]
SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.MatMult: "@", ast.Div: "/", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.FloorDiv: "//", ast.BitOr: "|",
    ast.BitXor: "^", ast.BitAnd: "&", ast.Invert: "~", ast.Not: "not", ast.UAdd: "+",
    ast.USub: "-", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">",
    ast.GtE: ">=", ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
_KINDS: dict[type[ast.AST], _CollectionKind] = {
    **dict.fromkeys((ast.List, ast.ListComp), "list"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set"),
    ast.Tuple: "tuple",
    ast.GeneratorExp: "stream",
}
_VALUE_TYPES = frozenset("bool int float str bytes list tuple dict set frozenset".split())
# Python refuses to print a longer integer.
_LONGEST_INTEGER_BITS = 4096


def placed(node: _N, raw: ast.AST) -> _N:
    node.line, node.end_line = raw.lineno, raw.end_lineno  # type: ignore[attr-defined]
    return node


def lower(raw: ast.expr) -> m.Node:
    node = _BY_KIND.get(type(raw), _opaque)(raw)
    node.line, node.end_line = raw.lineno, raw.end_lineno  # type: ignore[assignment]
    return node


def lower_all(raws: Iterable[ast.expr | None]) -> list[m.Node]:
    return [lower(raw) for raw in raws if raw is not None]


def lower_optional(raw: ast.expr | None) -> m.Node | None:
    return None if raw is None else lower(raw)


def lower_parameters(arguments: ast.arguments) -> list[m.Parameter]:
    groups: tuple[tuple[m.Passing, Iterable[ast.arg | None]], ...] = (
        ("position", arguments.posonlyargs),
        ("either", arguments.args),
        ("rest", [arguments.vararg]),
        ("keyword", arguments.kwonlyargs),
        ("other keywords", [arguments.kwarg]),
    )
    ordered = [*arguments.posonlyargs, *arguments.args]
    optional = set(ordered[len(ordered) - len(arguments.defaults) :])
    optional.update(compress(arguments.kwonlyargs, arguments.kw_defaults))
    return [
        _parameter(raw, how, optional=raw in optional)
        for how, raws in groups
        for raw in raws
        if raw is not None
    ]


def _parameter(raw: ast.arg, passing: m.Passing, *, optional: bool) -> m.Parameter:
    parameter = m.Parameter(declared(raw.arg, raw), annotation(raw.annotation), passing, optional)
    parameter.hint = lower_optional(raw.annotation)
    return placed(parameter, raw)


def is_never_none(hint: ast.expr | None) -> bool:
    """Only built-in types tell: another name may be an alias that allows `None`."""
    if type(hint) is ast.BinOp:
        return is_never_none(hint.left) and is_never_none(hint.right)
    if type(hint) is ast.Subscript:
        if type(hint.slice) is ast.Tuple and annotation(hint.value) == "union":
            return all(map(is_never_none, hint.slice.elts))
        return is_never_none(hint.value)
    return annotation(hint) in _VALUE_TYPES


def declared(name: str, raw: ast.AST) -> m.Name:
    return placed(m.Name(name, "declare"), raw)


def annotation(raw: ast.expr | None) -> str | None:
    """The outermost type's bare name: `list` for `typing.List[int] | None`."""
    if type(raw) is ast.Name:
        return raw.id.lower()
    if type(raw) is ast.Attribute:
        return raw.attr.lower()
    if type(raw) is ast.Subscript:
        return annotation(raw.slice) if (name := annotation(raw.value)) == "optional" else name
    if type(raw) is ast.BinOp and type(raw.right) is ast.Constant and raw.right.value is None:
        return annotation(raw.left)
    return None


def _name(raw: ast.Name) -> m.Node:
    if raw.id == SCAFFOLD:
        return m.Opaque("scaffold")
    return m.Name(raw.id, "declare" if type(raw.ctx) is ast.Store else "read")


def _opaque(raw: ast.expr) -> m.Node:
    parts = (child for child in ast.iter_child_nodes(raw) if isinstance(child, ast.expr))
    return m.Opaque("other", lower_all(parts), type(raw).__name__)


def _constant(raw: ast.Constant) -> m.Node:
    value = raw.value
    if value is None or isinstance(value, (str, float)):
        return m.Literal(value)
    if value is Ellipsis:
        return m.Placeholder()
    if isinstance(value, bytes):
        return m.Literal(value.decode("latin-1"), "bytes")
    if isinstance(value, int) and value.bit_length() <= _LONGEST_INTEGER_BITS:
        return m.Literal(value)
    return m.Opaque("number")


def _comparison(raw: ast.Compare) -> m.Node:
    operators = tuple(SYMBOLS[type(each)] for each in raw.ops)
    return m.Compare(operators, lower_all([raw.left, *raw.comparators]))


def _logical(raw: ast.BoolOp) -> m.Node:
    return m.Logical("and" if isinstance(raw.op, ast.And) else "or", lower_all(raw.values))


def _call(raw: ast.Call) -> m.Node:
    callee, arguments = lower(raw.func), lower_all(raw.args)
    keywords = []
    for keyword in raw.keywords:
        if keyword.arg is None:
            arguments.append(_entry(None, keyword.value))
        else:
            key = placed(m.Literal(keyword.arg), keyword)
            keywords.append(placed(m.Entry(key, lower(keyword.value)), keyword))
    if isinstance(callee, m.Member) and callee.name == "format" and is_text(callee.owner):
        return m.Template([callee.owner, *arguments, *(keyword.value for keyword in keywords)])
    return m.Call(callee, arguments, keywords)


def _binary(raw: ast.BinOp) -> m.Node:
    left, right = lower(raw.left), lower(raw.right)
    if isinstance(raw.op, ast.Mod) and is_text(left):
        return m.Template([left, *(right.items if isinstance(right, m.Collection) else [right])])
    return binary(SYMBOLS[type(raw.op)], left, right)


def _entry(key: ast.expr | None, value: ast.expr) -> m.Node:
    if key is None:
        return placed(m.Operator("spread", [lower(value)]), value)
    return at(m.Entry(lower(key), lower(value)), key.lineno, value.end_lineno)


def _fields(raw: ast.JoinedStr) -> list[m.Node]:
    """Interpreters differ in how they cut an f-string's text, so neighbouring text is joined."""
    parts: list[m.Node] = []
    for value in raw.values:
        if isinstance(value, ast.FormattedValue):
            parts.append(lower(value.value))
            if isinstance(value.format_spec, ast.JoinedStr):
                parts += [p for p in _fields(value.format_spec) if not isinstance(p, m.Literal)]
        elif isinstance(value, ast.Constant) and value.value:
            last = parts[-1] if parts else None
            if isinstance(last, m.Literal) and isinstance(last.value, str):
                last.value += str(value.value)
            else:
                parts.append(placed(m.Literal(str(value.value)), raw))
    return parts


def _comprehension(
    kind: _CollectionKind, element: m.Node, generators: list[ast.comprehension]
) -> m.Node:
    for generator in reversed(generators):
        loop = m.Loop(
            "comprehension",
            iterable=lower(generator.iter),
            target=lower(generator.target),
            filters=lower_all(generator.ifs),
            body=[element],
        )
        element = placed(loop, generator.target)
    return m.Collection(kind, [element])


_BY_KIND: dict[type[ast.AST], Callable[[Any], m.Node]] = {
    ast.Name: _name,
    ast.Attribute: lambda raw: m.Member(lower(raw.value), raw.attr),
    ast.Constant: _constant,
    ast.Call: _call,
    ast.Subscript: lambda raw: m.Index(lower(raw.value), lower(raw.slice)),
    ast.Slice: lambda raw: m.Slice(*map(lower_optional, (raw.lower, raw.upper, raw.step))),
    ast.Compare: _comparison,
    ast.BinOp: _binary,
    ast.BoolOp: _logical,
    ast.UnaryOp: lambda raw: m.Operator(SYMBOLS[type(raw.op)], [lower(raw.operand)]),
    ast.IfExp: lambda raw: m.Conditional(lower(raw.test), lower(raw.body), lower(raw.orelse)),
    ast.JoinedStr: lambda raw: m.Template(_fields(raw)),
    **dict.fromkeys(
        (ast.List, ast.Tuple, ast.Set),
        lambda raw: m.Collection(_KINDS[type(raw)], lower_all(raw.elts)),
    ),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.GeneratorExp),
        lambda raw: _comprehension(_KINDS[type(raw)], lower(raw.elt), raw.generators),
    ),
    ast.Dict: lambda raw: m.Collection("map", list(map(_entry, raw.keys, raw.values))),
    ast.DictComp: lambda raw: _comprehension("map", _entry(raw.key, raw.value), raw.generators),
    ast.Lambda: lambda raw: m.Lambda(lower_parameters(raw.args), lower(raw.body)),
    ast.Await: lambda raw: m.Await(lower(raw.value)),
    ast.NamedExpr: lambda raw: m.Assign([lower(raw.target)], lower(raw.value)),
    ast.Starred: lambda raw: m.Operator("spread", [lower(raw.value)]),
    ast.Yield: lambda raw: m.Yield(lower_optional(raw.value)),
    ast.YieldFrom: lambda raw: m.Yield(lower(raw.value), delegates=True),
}
