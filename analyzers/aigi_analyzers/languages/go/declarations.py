"""Lower imports and types."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.lowering import GoLowering, GoTable
from aigi_analyzers.languages.go.package import specs_in
from aigi_analyzers.languages.go.types import declared_in, parts_of, results_of, type_from
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import children, group, placed, text_of
from aigi_analyzers.languages.treesitter.members import member_of_receiver
from aigi_analyzers.regexes import regex

# A package is named after the last part of its path, less a version and a mark of the language.
_PACKAGE = regex(r"(?:^|/)(?:go-)?([^/]+?)(?:[-.]go)?(?:[./]v\d+)?$")


def _import(spec: Raw) -> m.Node:
    path = text_of(spec.child_by_field_name("path")).strip('"`')
    named = _PACKAGE.search(path[-200:])
    local = text_of(spec.child_by_field_name("name")) or (named[1] if named else path)
    return placed(m.Import(path, {} if local in ("_", ".") else {local: path}), spec)


def _types(lower: GoLowering, raw: Raw) -> m.Node:
    lower.package.add_types(raw)
    classes: list[m.Node] = []
    for spec in specs_in(raw):
        kind = type_from(spec.child_by_field_name("type"))
        name = text_of(spec.child_by_field_name("name"))
        defined = m.Class(name, [], [], [], is_abstract=kind.name == "interface")
        if kind.name == "struct":
            _add_fields(lower, defined, parts_of(kind.raw))
        elif kind.name == "interface":
            defined.body = [_promise(each) for each in children(kind.raw, "method_elem")]
        classes.append(placed(defined, spec))
    return group(classes)


def _add_fields(lower: GoLowering, struct: m.Class, lists: list[Raw]) -> None:
    """An embedded type hands on its methods, as a base class does."""
    for name, kind, raw in (each for listed in lists for each in declared_in(listed)):
        line = raw.start_point.row + 1
        if name is None and kind.raw:
            struct.bases.append(lower.node(kind.raw))
        field = member_of_receiver(text_of(name) or kind.name, line)
        struct.body.append(at(m.Assign([field], None, annotation=kind.annotation), line))


def _promise(raw: Raw) -> m.Node:
    """An interface's method has no body to list. It is a field, of its last result's type."""
    field = member_of_receiver(text_of(raw.child_by_field_name("name")), raw.start_point.row + 1)
    last = next((each.name for each in results_of(raw)[-1:]), None)
    return placed(m.Assign([field], None, annotation=last), raw)


TABLE: GoTable = {
    "import_declaration": lambda _, raw: group([_import(each) for each in specs_in(raw)]),
    "type_declaration": _types,
}
