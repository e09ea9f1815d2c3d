"""Read a declaration's type, and the name inside its declarator."""

from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node as Raw

from aigi_analyzers.languages.treesitter.dispatch import text_of

NUMBERS = frozenset(
    """int long short char float double bool unsigned size_t ssize_t ptrdiff_t int8_t int16_t
    int32_t int64_t uint8_t uint16_t uint32_t uint64_t""".split()
)
_INFERRED = ("auto", "__auto_type")
_NAMED = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_WRAPPERS = ("type_descriptor", "qualified_identifier", "template_type", "template_function")


class Type(NamedTuple):
    name: str = ""
    """Bare: `vector` for `const std::vector<int>&`. Empty for `auto`."""
    arguments: tuple[Raw, ...] = ()
    pointers: int = 0
    lengths: tuple[Raw | None, ...] = ()
    """Of an array, outermost first."""
    is_reference: bool = False
    is_automatic: bool = False
    """Of a variable that ends with the call."""

    @property
    def annotation(self) -> str | None:
        depth = self.pointers + len(self.lengths)
        if depth == 1 and self.name == "char":
            return "chars"
        if self.lengths or depth > 1 or (depth and self.name in NUMBERS):
            return "array"
        return self.name or None

    @property
    def is_plain(self) -> bool:
        return not (self.pointers or self.lengths)

    @property
    def is_number(self) -> bool:
        return self.is_plain and self.name in NUMBERS


class Declared(NamedTuple):
    name: Raw | None
    type: Type
    signature: Raw | None
    """The declarator that holds the parameters, if a function is declared."""


def type_in(raw: Raw | None, aliases: Mapping[str, Type]) -> Type:
    arguments: tuple[Raw, ...] = ()
    outer = raw.child_by_field_name("declarator") if raw and raw.type == "type_descriptor" else None
    while raw and raw.type in (*_WRAPPERS, *_NAMED):
        if listed := raw.child_by_field_name("arguments"):
            arguments = tuple(listed.named_children)
        raw = raw.child_by_field_name("name") or raw.child_by_field_name("type")
    name = (text_of(raw).split() or [""])[-1]
    found = aliases.get(name) or Type("" if name in _INFERRED else name, arguments)
    return declared(outer, found).type


def declared(raw: Raw | None, base: Type) -> Declared:
    signature = None
    while raw and raw.type.endswith("declarator") and raw.type != "structured_binding_declarator":
        kind = raw.type.removeprefix("abstract_")
        if kind == "function_declarator":
            signature = raw
        elif kind == "pointer_declarator":
            base, signature = base._replace(pointers=base.pointers + 1), None
        elif kind == "array_declarator":
            base = base._replace(lengths=(raw.child_by_field_name("size"), *base.lengths))
        elif kind == "reference_declarator":
            base = base._replace(is_reference=True)
        raw = _inside(raw)
    return Declared(raw, base, signature)


def _inside(raw: Raw) -> Raw | None:
    if inner := raw.child_by_field_name("declarator"):
        return inner
    is_wrapper = any(each in raw.type for each in ("reference", "parenth", "attrib", "variadic"))
    parts = (each for each in raw.named_children if not each.type.startswith(("attr", "ms_")))
    return next(parts, None) if is_wrapper else None


def path_of(raw: Raw | None) -> list[str]:
    """`a`, `B` and `f` for `a::B<int>::f`. The first is empty for `::f`."""
    path = []
    while raw and raw.type == "qualified_identifier":
        path.append(_bare(raw.child_by_field_name("scope")))
        raw = raw.child_by_field_name("name")
    return [*path, _bare(raw)]


def _bare(raw: Raw | None) -> str:
    if raw and raw.type.startswith("template_"):
        raw = raw.child_by_field_name("name")
    if raw and raw.type == "operator_cast":
        return "operator " + text_of(raw.child_by_field_name("type"))
    return "".join(text_of(raw).split())
