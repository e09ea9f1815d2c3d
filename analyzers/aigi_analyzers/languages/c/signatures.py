"""Read a function's parameters, and note what they mean for its callers."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.c.types import Declared, Type, declared, path_of
from aigi_analyzers.languages.treesitter.dispatch import has_token, placed, text_of


def note_signature(lower: Reader, what: Declared) -> None:
    """A number or a pointer that is taken by reference may come back changed."""
    name, listed = path_of(what.name)[-1], _listed(what.signature)
    kinds = [_declared(lower, each).type for each in listed]
    lower.signatures.setdefault(name, set()).add(tuple(each.annotation for each in kinds))
    changes = lower.functions.setdefault(name, set())
    for position, (each, kind) in enumerate(zip(listed, kinds, strict=True)):
        is_constant = has_token(each, "type_qualifier")
        if kind.is_reference and (kind.is_number or kind.pointers) and not is_constant:
            changes.add(position)


def parameters_of(lower: Reader, signature: Raw | None) -> list[m.Parameter]:
    return [parameter_of(lower, each) for each in _listed(signature)]


def parameter_of(lower: Reader, raw: Raw) -> m.Parameter:
    what = _declared(lower, raw)
    name = text_of(what.name) or "_"
    lower.variables[name] = what.type
    is_rest = raw.type == "..." or raw.type.startswith("variadic")
    parameter = m.Parameter(
        placed(m.Name(name, "declare"), raw),
        what.type.annotation,
        "rest" if is_rest else "position",
        raw.type.startswith("optional"),
    )
    return placed(parameter, raw)


def _listed(signature: Raw | None) -> list[Raw]:
    given = signature and signature.child_by_field_name("parameters")
    parts = given.children if given else []
    return [e for e in parts if e.type not in ("(", ")", ",", "comment") and e.text != b"void"]


def _declared(lower: Reader, raw: Raw) -> Declared:
    if raw.type == "identifier":
        return Declared(raw, Type(), None)
    base = lower.type_in(raw.child_by_field_name("type"))
    return declared(raw.child_by_field_name("declarator"), base)
