"""Lower the expressions that the grammars spell alike."""

from typing import Literal as OneOf

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import binary
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.targets import as_target, name_of, named
from aigi_analyzers.source import SCAFFOLD

_LOGICAL: dict[str, OneOf["and", "or", "??"]] = {"&&": "and", "||": "or", "??": "??"}
_STEPS = ("++", "--")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def identifier(_: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw)
    return m.Opaque("scaffold") if name == SCAFFOLD else m.Name(name)


def combined(operator: str, left: m.Node, right: m.Node) -> m.Node:
    if logical := _LOGICAL.get(operator):
        if isinstance(left, m.Logical) and left.operator == logical:
            return m.Logical(logical, [*left.operands, right])
        return m.Logical(logical, [left, right])
    if operator in _COMPARISONS:
        return m.Compare((operator,), [left, right])
    return binary(operator, left, right)


def infix(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    return combined(operator, lower.field(raw, "left"), lower.field(raw, "right"))


def prefix(lower: Lowering, raw: Raw) -> m.Node:
    operator = raw.children[0].type
    return m.Operator("not" if operator == "!" else operator, [lower.inner(raw)])


def update(lower: Lowering, raw: Raw) -> m.Node:
    """`i++` and `--i`."""
    target = as_target(lower.inner(raw), "write")
    operator, is_postfix = "+" if has_token(raw, "++") else "-", raw.children[-1].type in _STEPS
    return m.Assign([target], placed(m.Literal(1), raw), operator, is_postfix=is_postfix)


def assignment(lower: Lowering, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator")).removesuffix("=") or "="
    target = as_target(lower.field(raw, "left"), "write")
    value = named(lower.field(raw, "right"), name_of(target))
    return m.Assign([target], value, _LOGICAL.get(operator, operator))


def conditional(lower: Lowering, raw: Raw) -> m.Node:
    fields = ("condition", "consequence", "alternative")
    return m.Conditional(*(lower.field(raw, each) for each in fields))


def dotted(name: str, raw: Raw, joint: str = ".") -> m.Node:
    """`a.b.c`, for a library name that the syntax only implies."""
    first, *rest = name.split(".")
    node: m.Node = placed(m.Name(first), raw)
    for each in rest:
        node = placed(m.Member(node, each, joint=joint), raw)
    return node
