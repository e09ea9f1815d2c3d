"""Lower patterns: as the targets that they bind, and as the tests that they make."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.rust.grammar import INERT
from aigi_analyzers.languages.rust.paths import segments
from aigi_analyzers.languages.treesitter.dispatch import Lowering, placed, text_of

PRESENT = ("Some", "Ok")
"""Wrappers that stand for the value inside them."""
_AROUND = ("reference_pattern", "ref_pattern", "mut_pattern", "match_pattern")
_CONSTANTS = ("_literal", "scoped_identifier", "range_pattern")
_FORMS: dict[str, m.PatternForm] = {
    "or_pattern": "alternatives",
    "tuple_pattern": "sequence",
    "slice_pattern": "sequence",
}


def target_of(raw: Raw) -> m.Node:
    """The names that a pattern binds, in the shape of the value that it takes apart."""
    return placed(_target(_bare(raw)), raw)


def _target(raw: Raw) -> m.Node:
    parts = _parts(raw)
    match raw.type:
        case "identifier" | "shorthand_field_identifier" | "self" if not _is_constant(raw):
            return m.Name(text_of(raw), "declare")
        case "tuple_struct_pattern" if len(parts) == 1:
            return target_of(parts[0])
        case "or_pattern" | "captured_pattern" if parts:
            return target_of(parts[0])
        case "tuple_pattern" | "tuple_struct_pattern":
            return m.Collection("tuple", list(map(target_of, parts)))
        case "slice_pattern":
            return m.Collection("list", list(map(target_of, parts)))
        case "struct_pattern":
            return m.Collection("map", [_field(e) for e in parts if e.type == "field_pattern"])
        case "remaining_field_pattern":
            return m.Operator("spread", [placed(m.Name("_", "declare"), raw)])
    return m.Name("_", "declare")


def _field(raw: Raw) -> m.Node:
    name = raw.child_by_field_name("name") or raw
    key = placed(m.Literal(text_of(name)), raw)
    return placed(m.Entry(key, target_of(raw.child_by_field_name("pattern") or name)), raw)


def case_of(lower: Lowering, raw: Raw) -> m.Node:
    """What an arm of a `match` compares with, and what it captures."""
    parts: list[m.Node] = []
    pending = [raw]
    while pending:
        part = _bare(pending.pop())
        if _is_constant(part):
            parts.append(lower.node(part))
        elif part.type in ("identifier", "shorthand_field_identifier"):
            parts.append(target_of(part))
        else:
            parts += lower.all(part.children_by_field_name("type"))
            pending += reversed([each for each in _parts(part) if each.type != "field_identifier"])
    return placed(m.Opaque("pattern", parts), raw)


def form_of(raw: Raw) -> m.PatternForm:
    return _FORMS.get(_bare(raw).type, "structure")


def matched(lower: Lowering, raw: Raw, *, outcome: bool = True) -> m.Node:
    """`let Some(x) = y` as a test: `(x = y) != None`."""
    pattern, value = _bare(raw.child_by_field_name("pattern") or raw), lower.field(raw, "value")
    target = target_of(pattern)
    if not (isinstance(target, m.Name) and target.name == "_"):
        value = placed(m.Assign([target], value), raw)
    variant = pattern if _is_constant(pattern) else pattern.child_by_field_name("type")
    if variant is None:
        test = placed(m.Opaque("pattern", [value]), raw)
        return test if outcome else placed(m.Operator("not", [test]), raw)
    if segments(variant)[-1] in PRESENT:
        nothing = placed(m.Literal(None), raw)
        return placed(m.Compare(("!=" if outcome else "==",), [value, nothing]), raw)
    return placed(m.Compare(("==" if outcome else "!=",), [value, lower.node(variant)]), raw)


def _bare(raw: Raw) -> Raw:
    while raw.type in _AROUND and raw.child_count:
        raw = raw.children[0 if raw.type == "match_pattern" else -1]
    return raw


def _parts(raw: Raw) -> list[Raw]:
    kind = raw.child_by_field_name("type")
    listed = (each for each in raw.children if each.is_named or each.type == "_")
    return [each for each in listed if each.type not in INERT and each != kind]


def _is_constant(raw: Raw) -> bool:
    """Only a capital tells a constant or a variant from a new variable."""
    return raw.type.endswith(_CONSTANTS) or (
        raw.type == "identifier" and text_of(raw)[:1].isupper()
    )
