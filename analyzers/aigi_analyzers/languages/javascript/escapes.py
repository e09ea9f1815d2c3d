"""Where TypeScript is told not to check. Lowering drops types, so this reads the parser's tree."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import TypeEscape
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.parsing import nodes_at

_DECLARED = ("function_declaration", "generator_function_declaration", "method_definition")
_FUNCTIONS = (*_DECLARED, "arrow_function", "function_expression", "generator_function")
# `T extends any[]` computes a type, and `(...args: any[]) => void` is how "any function" is said.
_TYPE_LEVEL = (
    *("constraint", "conditional_type", "default_type", "function_type", "constructor_type"),
    "comment",
)
# In these an `any` is what comes out. In another generic type it says "of whatever kind".
_HOLDERS = (b"Array", b"ReadonlyArray", b"Promise", b"Record", b"Map", b"Set", b"Partial")
_CASTS = ("as_expression", "type_assertion")
# Text that was parsed has whatever shape its sender gave it.
_PARSERS = (b"JSON.parse", b".json")
_ANY = re.compile(rb"any\b")
_CAST_PREFILTER = re.compile(rb"as\s+(?:unknown|any)|JSON\.parse|\.json\b")
_TOP_LEVEL = -1


def escapes_in(root: Raw, units: Iterable[m.Function]) -> list[TypeEscape]:
    offsets = (each.offset for each in units if _may_lack_types(each))
    functions = (_around(root.descendant_for_byte_range(at, at + 1), _FUNCTIONS) for at in offsets)
    casts = (_around(each, _CASTS) for each in nodes_at(_CAST_PREFILTER, root))
    suspects: list[tuple[Literal["any", "untyped", "cast"], Raw, str]] = [
        ("any", each, "any") for each in nodes_at(_ANY, root) if each.type == "predefined_type"
    ]
    for function in dict.fromkeys(filter(None, functions)):
        suspects += (("untyped", p, text_of(p)[:40]) for p in _untyped_parameters(function))
    for cast in dict.fromkeys(filter(None, casts)):
        outer = _around(cast.parent, _CASTS)
        suspects += (
            ("cast", each, how) for each in (cast, outer) if each and (how := _unchecked(each))
        )
    return [
        TypeEscape(kind, raw.start_point.row + 1, text, offset)
        for kind, raw, text in sorted(dict.fromkeys(suspects), key=lambda each: each[1].start_byte)
        if (offset := _outermost_function(raw)) is not None
    ]


def _may_lack_types(unit: m.Function) -> bool:
    is_callback = type(unit.parent) is m.Call
    return not is_callback and any(each.annotation is None for each in unit.parameters)


def _around(raw: Raw | None, kinds: tuple[str, ...]) -> Raw | None:
    while raw is not None and raw.type not in kinds:
        raw = raw.parent
    return raw


def _outermost_function(raw: Raw) -> int | None:
    """None where the place is only part of a computation with types."""
    offset = _TOP_LEVEL
    while (outer := raw.parent) is not None:
        raw = outer
        is_opaque = raw.type == "generic_type" and raw.named_children[0].text not in _HOLDERS
        if is_opaque or raw.type in _TYPE_LEVEL:
            return None
        offset = raw.start_byte if raw.type in _FUNCTIONS else offset
    return offset


def _untyped_parameters(function: Raw) -> Iterator[Raw]:
    """Elsewhere a parameter gets its type from the place that the function is put in."""
    if function.type not in _DECLARED[:2] and not _stands_alone(function):
        return
    yield from function.children_by_field_name("parameter")
    listed = function.child_by_field_name("parameters")
    for each in listed.named_children if listed else ():
        is_told = each.child_by_field_name("type") or each.child_by_field_name("value")
        if each.type.endswith("_parameter") and not is_told:
            yield each


def _stands_alone(function: Raw) -> bool:
    holder = function.parent
    if holder is None or function.type == "method_definition":
        is_setter = any(child.type == "set" for child in function.children)
        return holder is not None and holder.type == "class_body" and not is_setter
    return holder.type == "variable_declarator" and not holder.child_by_field_name("type")


def _unchecked(cast: Raw) -> str | None:
    """The compiler checks a plain cast for overlap. These forms get past that."""
    parts = cast.named_children
    value, target = (parts[0], parts[-1]) if cast.type == "as_expression" else (parts[-1], parts[0])
    if (named := text_of(target).strip("<>")) in ("unknown", "any"):
        holder = cast.parent and cast.parent.parent
        is_read = named == "any" and holder is not None and holder.type == "member_expression"
        return "a member of a cast to `any`" if is_read else None
    while value.type in ("parenthesized_expression", "await_expression") and value.named_children:
        value = value.named_children[0]
    if value.type == "as_expression" and value.named_children[-1].text == b"unknown":
        return "a cast through `unknown`"
    callee = value.child_by_field_name("function")
    return "a cast of parsed data" if callee and (callee.text or b"").endswith(_PARSERS) else None
