"""The names of Java's types."""

from tree_sitter import Node as Raw

from aigi_analyzers.languages.treesitter.dispatch import child, children, text_of
from aigi_analyzers.languages.treesitter.objects import ARRAY


def type_name(raw: Raw | None) -> str:
    """`Entry` for `java.util.Map.Entry<K, V>`."""
    while raw and raw.type in ("generic_type", "scoped_type_identifier", "annotated_type"):
        raw = raw.named_children[0 if raw.type == "generic_type" else -1]
    return ARRAY if raw and raw.type == "array_type" else text_of(raw)


def type_of(declaration: Raw, declarator: Raw | None = None) -> str | None:
    """The brackets of an array may follow the variable's name."""
    if (declarator or declaration).child_by_field_name("dimensions"):
        return ARRAY
    name = type_name(declaration.child_by_field_name("type"))
    return None if name in ("", "var") else name


def bases_of(raw: Raw) -> list[Raw]:
    lists = children(raw, "super_interfaces", "extends_interfaces")
    holders = [*children(raw, "superclass"), *(child(each, "type_list") for each in lists)]
    every = (base for each in holders if each for base in each.named_children)
    return [each for each in every if not each.type.endswith("comment")]
