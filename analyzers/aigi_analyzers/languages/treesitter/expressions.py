"""Lower the literals, targets and other expressions that the grammars spell alike."""

import re
from collections.abc import Callable
from typing import Literal as OneOf

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at, binary
from aigi_analyzers.languages.treesitter.dispatch import Lowering, has_token, placed, text_of
from aigi_analyzers.source import SCAFFOLD

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\n": ""}
_INTEGER = re.compile(r"(-?(?:0x[\da-f]+|0b[01]+|0o[0-7]+|\d+))(?:[ulz]*|[iu](?:\d+|size))")
_FRACTION = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:[fdlm]|f\d+)?")
_PRINTF_SLOT = re.compile(r"%%|%[-+# 0-9.*]*(?:hh?|ll?|[zjtL])?[a-zA-Z]")
_LOGICAL: dict[str, OneOf["and", "or", "??"]] = {"&&": "and", "||": "or", "??": "??"}
_STEPS = ("++", "--")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def as_target(node: m.Node, use: OneOf["declare", "write"]) -> m.Node:
    """Mark the names that a pattern binds."""
    match node:
        case m.Name():
            node.use = use
        case m.Collection(_, parts) | m.Operator("spread", parts):
            for part in parts:
                as_target(part, use)
        case m.Entry(_, inner) | m.Default(inner):
            as_target(inner, use)
    return node


def named(value: m.Node, name: str) -> m.Node:
    """An unnamed function takes the name that it is stored under."""
    if isinstance(value, m.Function) and value.name.startswith("<") and name:
        value.name = name
    return value


def name_of(target: m.Node) -> str:
    if type(target) is m.Name or type(target) is m.Member:
        return target.name
    return target.value if type(target) is m.Literal and type(target.value) is str else ""


def number(_: Lowering, raw: Raw) -> m.Node:
    """With any separators and suffix: `1_000u32`, `1'000LL`, `0.5f`."""
    text = text_of(raw)[:200].lower().replace("_", "").replace("'", "")
    if whole := _INTEGER.fullmatch(text):
        return m.Literal(int(whole[1], 8 if re.fullmatch("0[0-7]+", whole[1]) else _base(whole[1])))
    fraction = _FRACTION.fullmatch(text)
    return m.Literal(float(fraction[1])) if fraction else m.Opaque("number")


def character(_: Lowering, raw: Raw) -> m.Node:
    """Its code, since these languages count with characters."""
    inside = text_of(raw).partition("'")[2][:-1]
    text = unescaped(inside) if inside.startswith("\\") else inside
    return m.Literal(ord(text[0]) if text else 0, "character")


def text_piece(raw: Raw) -> str:
    return unescaped(text_of(raw)) if raw.type == "escape_sequence" else text_of(raw)


def unescaped(sequence: str) -> str:
    if sequence[1:2] in ("x", "u"):
        try:
            return chr(int(sequence[2:].strip("{}"), 16))
        except (ValueError, OverflowError):
            return sequence
    return _ESCAPES.get(sequence[1:], sequence[1:])


def _as_given(_slot: str, given: list[m.Node]) -> m.Node:
    return given[0] if len(given) == 1 else at(m.Template(given), given[0].line)


def formatted(
    pattern: str,
    values: list[m.Node],
    raw: Raw,
    slot: re.Pattern[str] = _PRINTF_SLOT,
    shown: Callable[[str, list[m.Node]], m.Node] = _as_given,
) -> m.Node:
    """What `sprintf` and its like build: the text, with each value in its slot.

    `shown` is given a slot and its values. There is one more of those for each `*` in it.
    """
    parts: list[m.Node] = []
    left, start = values[::-1], 0
    for found in slot.finditer(pattern):
        count = found[0].count("*") + 1
        if len(left) >= count and found[0] not in ("%%", "%n", "{{"):
            value = shown(found[0], [left.pop() for _ in range(count)])
            parts += (placed(m.Literal(pattern[start : found.start()]), raw), value)
            start = found.end()
    parts += (placed(m.Literal(pattern[start:]), raw), *reversed(left))
    kept = [each for each in parts if not (isinstance(each, m.Literal) and each.value == "")]
    return placed(m.Template(kept), raw)


def _base(digits: str) -> int:
    return 10 if digits.lstrip("-").isdecimal() else 0


def identifier(_: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw)
    if "\\" in name:
        name = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), name)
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
