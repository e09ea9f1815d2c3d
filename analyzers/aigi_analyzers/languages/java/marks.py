"""Java's modifiers and annotations."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    placed,
    text_of,
)

_ANNOTATIONS = ("annotation", "marker_annotation")
# They speak to the compiler, and change nothing of what runs.
_REMARKS = ("Override", "SuppressWarnings", "SafeVarargs", "FunctionalInterface")


def words_of(raw: Raw) -> list[str]:
    modifiers = child(raw, "modifiers")
    return [each.type for each in modifiers.children if not each.is_named] if modifiers else []


def marks_of(raw: Raw) -> list[Raw]:
    return children(child(raw, "modifiers"), *_ANNOTATIONS)


def mark_name(mark: Raw) -> str:
    return text_of(mark.child_by_field_name("name")).rpartition(".")[2]


def decorators_of(lower: Lowering, raw: Raw) -> list[m.Node]:
    return lower.all(each for each in marks_of(raw) if mark_name(each) not in _REMARKS)


def _annotation(lower: Lowering, raw: Raw) -> m.Node:
    given = lower.listed(raw, "arguments")
    return m.Call(
        placed(m.Name(mark_name(raw)), raw),
        [each for each in given if not isinstance(each, m.Entry)],
        [each for each in given if isinstance(each, m.Entry)],
    )


def _option(lower: Lowering, raw: Raw) -> m.Node:
    key = placed(m.Literal(text_of(raw.child_by_field_name("key"))), raw)
    return m.Entry(key, lower.field(raw, "value"))


TABLE: Table = {**dict.fromkeys(_ANNOTATIONS, _annotation), "element_value_pair": _option}
