"""Lower imports, types, functions, methods and closures."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.expressions import zero_of
from aigi_analyzers.languages.go.lowering import (
    FunctionScope,
    GoLowering,
    GoTable,
    Type,
    Variable,
    declared_in,
    parts_of,
    receiver_of,
    results_of,
    specs_in,
    type_from,
)
from aigi_analyzers.languages.go.refusals import terminates
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import children, group, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import name_of
from aigi_analyzers.languages.treesitter.objects import RECEIVER, member_of_receiver
from aigi_analyzers.languages.treesitter.statements import doc_before
from aigi_analyzers.source import SCAFFOLD

# A package is named after the last part of its path, less a version and a mark of the language.
_PACKAGE = re.compile(r"(?:^|/)(?:go-)?([^/]+?)(?:[-.]go)?(?:[./]v\d+)?$")
# A private method that only says which types belong to an interface.
_MARKER = re.compile(r"is[A-Z_]\w*|[a-z]\w*(?:Node|Marker)|sealed")
_OF_THE_LIBRARY = frozenset(
    """Close Flush Sync Sys Enabled Unwrap WriteHeader LocalAddr RemoteAddr SetDeadline
    SetReadDeadline SetWriteDeadline""".split()
)


def _import(spec: Raw) -> m.Node:
    path = text_of(spec.child_by_field_name("path")).strip('"`')
    named = _PACKAGE.search(path[-200:])
    local = text_of(spec.child_by_field_name("name")) or (named[1] if named else path)
    aliases = {} if local in ("_", ".") else {local: path}
    return placed(m.Import(path, aliases, ("*",) if local == "." else ()), spec)


def _types(lower: GoLowering, raw: Raw) -> m.Node:
    lower.package.add_types(raw)
    classes: list[m.Node] = []
    for spec in specs_in(raw):
        kind = type_from(spec.child_by_field_name("type"))
        name = text_of(spec.child_by_field_name("name"))
        defined = m.Class(name, [], [], [], is_abstract=kind.name == "interface")
        if kind.name == "struct":
            _add_fields(lower, defined, parts_of(kind.raw))
        elif kind.name != "interface":
            defined.modifiers = ("derived",)
        else:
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


def _function(lower: GoLowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    body = raw.child_by_field_name("body")
    if name == SCAFFOLD or body is None:
        return group(lower.block(raw, "body"))
    function = m.Function(name or "<anonymous>", kind="function" if name else "value")
    function.results = tuple(each.name for each in results_of(raw))
    function.promises_result = bool(function.results)
    if name:
        function.doc = doc_before(raw)
        function.modifiers = () if name[0].isupper() else ("private",)
    _fill(lower, function, raw, body)
    return _in_class(function, raw) if raw.type == "method_declaration" else function


def _fill(lower: GoLowering, function: m.Function, raw: Raw, body: Raw) -> None:
    """The body shares its block with the receiver, the parameters and the results."""
    function_scope = FunctionScope()
    with lower.scope(function_scope):
        receiver, owner = receiver_of(raw)
        if receiver:
            lower.bind(receiver, Variable(RECEIVER, owner))
        listed = declared_in(raw.child_by_field_name("parameters"))
        function.parameters = [_parameter(lower, *each) for each in listed]
        function.body = _named_results(lower, raw, function_scope)
        written = lower.statements(body.named_children)
    function.body += written
    # An empty body is a stub, and is charged as one.
    if function.results and written and not terminates(written):
        lower.refuse(body.children[-1], f"`{function.name}` can end without a `return`")


def _in_class(method: m.Function, raw: Raw) -> m.Class:
    receiver, owner = receiver_of(raw)
    method.kind = "method"
    if _only_satisfies(method, receiver):
        method.decorators.append(at(m.Name("interface"), raw.start_point.row + 1))
    return m.Class(owner.name, [], [], [placed(method, raw)])


def _only_satisfies(method: m.Function, receiver: str) -> bool:
    """An interface asks for the method, and this type has no work for it."""
    if not (method.body or method.parameters) and _MARKER.fullmatch(method.name):
        return True
    match method.body:
        case [] | [m.Return(None | m.Literal() | m.Collection("tuple"))]:
            names = {name_of(each.target) for each in method.parameters} or {receiver}
            return method.name in _OF_THE_LIBRARY or names <= {"", "_"}
    return False


def _parameter(lower: GoLowering, name: Raw | None, kind: Type, raw: Raw) -> m.Parameter:
    target = lower.declare(name, kind) if name else placed(m.Name("_", "declare"), raw)
    is_rest = raw.type == "variadic_parameter_declaration"
    return placed(m.Parameter(target, kind.annotation, "rest" if is_rest else "position"), raw)


def _named_results(lower: GoLowering, raw: Raw, function_scope: FunctionScope) -> list[m.Node]:
    result = raw.child_by_field_name("result")
    listed = declared_in(result) if result and result.type == "parameter_list" else []
    assigns: list[m.Node] = []
    for name, kind, each in listed:
        if name:
            function_scope.results.append(text_of(name))
            zero, target = zero_of(lower, kind, each), lower.declare(name, kind)
            assigns.append(placed(m.Assign([target], zero, annotation=kind.annotation), each))
    return assigns


TABLE: GoTable = {
    "import_declaration": lambda _, raw: group([_import(each) for each in specs_in(raw)]),
    "type_declaration": _types,
    **dict.fromkeys(("function_declaration", "method_declaration", "func_literal"), _function),
}
