"""Types as they are written. Much of Go's syntax means one thing for a map, another for a slice."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node as Raw

from aigi_analyzers.languages.treesitter.dispatch import text_of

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
