"""Lower functions, methods and lambdas."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.c.building import changed, library_name, stored
from aigi_analyzers.languages.c.containers import CONTAINERS, made
from aigi_analyzers.languages.c.reader import Reader, Readers
from aigi_analyzers.languages.c.types import Declared, Type, declared, path_of
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.members import member_of_receiver
from aigi_analyzers.languages.treesitter.statements import doc_before
from aigi_analyzers.module import children_of
from aigi_analyzers.source import SCAFFOLD

_MODIFIERS = ("static", "override", "virtual")


def _function(lower: Reader, raw: Raw) -> m.Node:
    written = raw.child_by_field_name("type")
    what = declared(raw.child_by_field_name("declarator"), lower.type_in(written))
    *scopes, name = path_of(what.name)
    body = [each for each in raw.children if each.type in ("compound_statement", "try_statement")]
    if name == SCAFFOLD or not body:
        return group(lower.statements(body))
    is_in_block = raw.parent is not None and raw.parent.type != "field_declaration_list"
    if lower.depth and is_in_block and (written is None or what.signature is None):
        return block_under(lower, text_of(written) or name, placed(m.Opaque("macro"), raw), body)
    note_signature(lower, what)
    owner = scopes[-1] if scopes and scopes[-1] not in lower.namespaces else ""
    function = m.Function(name, kind="method" if owner else "function", doc=_doc(raw))
    with lower.scope(dict(lower.fields.get(owner, {})), is_function=True):
        function.parameters = _parameters(lower, what.signature)
        function.body = [*_initialisers(lower, raw), *lower.statements(body)]
    _describe(function, what, raw)
    is_overloaded = len(lower.signatures[name]) > 1 or (lower.sees_headers and lower.namespaces)
    if (is_overloaded or (owner and owner not in lower.fields)) and _names_itself(name, body[0]):
        # The call may run another function of this name, whose body is not in sight.
        function.decorators.append(placed(m.Name("overloaded"), raw))
    if owner:
        lower.owners[function] = owner
    return function


def _names_itself(name: str, body: Raw) -> bool:
    return re.search(rf"\b{re.escape(name)}\s*+[(<]", text_of(body)) is not None


def _describe(function: m.Function, what: Declared, raw: Raw) -> None:
    parts = [*raw.children, *(what.signature.children if what.signature else ())]
    words = [text_of(each) for each in parts if each.end_byte - each.start_byte < 10]
    function.modifiers = tuple(each for each in _MODIFIERS if each in words)
    is_special = raw.child_by_field_name("type") is None and not function.name.isupper()
    marks = ["special"] * is_special + ["virtual"] * ("virtual" in words)
    function.decorators = [placed(m.Name(each), raw) for each in marks]
    if function.name == "main":
        for each in function.parameters:
            each.optional = True
    result = what.type.annotation
    is_void = what.type.name == "void" and what.type.is_plain
    function.results = (result,) if result and not is_void else ()
    is_known = what.type.is_number or what.type.pointers or what.type.name in CONTAINERS
    function.promises_result = bool(is_known) and function.name != "main"


def block_under(lower: Reader, macro: str, use: m.Node, body: list[Raw]) -> m.Node:
    if not lower.depth:
        with lower.scope({}, is_function=True):
            return m.Function(macro, [use], body=lower.statements(body))
    if "each" not in macro.lower():
        return m.Scoped([], lower.statements(body))
    if isinstance(use, m.Call):
        use.arguments = [changed(each) for each in use.arguments]
    return m.Loop("while", test=use, body=lower.statements(body))


def _doc(raw: Raw) -> str:
    is_template = raw.parent is not None and raw.parent.type == "template_declaration"
    return doc_before(raw.parent if raw.parent and is_template else raw)


def note_signature(lower: Reader, what: Declared) -> None:
    """A number or a pointer that is taken by reference may come back changed."""
    name, listed = path_of(what.name)[-1], _listed(what.signature)
    changes, kinds = (
        lower.functions.setdefault(name, set()),
        [_declared(lower, e).type for e in listed],
    )
    lower.signatures.setdefault(name, set()).add(tuple(each.annotation for each in kinds))
    for position, (each, kind) in enumerate(zip(listed, kinds, strict=True)):
        is_constant = has_token(each, "type_qualifier")
        if kind.is_reference and (kind.is_number or kind.pointers) and not is_constant:
            changes.add(position)


def _listed(signature: Raw | None) -> list[Raw]:
    given = signature and signature.child_by_field_name("parameters")
    parts = given.children if given else []
    return [e for e in parts if e.type not in ("(", ")", ",", "comment") and e.text != b"void"]


def _declared(lower: Reader, raw: Raw) -> Declared:
    if raw.type == "identifier":
        return Declared(raw, Type(), None)
    base = lower.type_in(raw.child_by_field_name("type"))
    return declared(raw.child_by_field_name("declarator"), base)


def _parameters(lower: Reader, signature: Raw | None) -> list[m.Parameter]:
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


def _initialisers(lower: Reader, raw: Raw) -> list[m.Node]:
    lists = (each for each in raw.children if each.type == "field_initializer_list")
    parts = (part for each in lists for part in each.named_children if part.named_child_count > 1)
    return [_initialiser(lower, each) for each in parts]


def _initialiser(lower: Reader, raw: Raw) -> m.Node:
    name, given = path_of(raw.named_children[0])[-1], raw.named_children[-1]
    arguments = lower.all(given.named_children)
    kind = next((e[name] for e in reversed(lower.variables.maps) if name in e), Type())
    if kind.name in CONTAINERS and kind.is_plain and not kind.is_reference:
        value = made(lower, kind, arguments, raw)
    else:
        value = arguments[0] if len(arguments) == 1 else made(lower, Type(name), arguments, raw)
    return stored(member_of_receiver(name, raw.start_point.row + 1), value)


def _lambda(lower: Reader, raw: Raw) -> m.Node:
    with lower.scope({}, is_function=True):
        parameters = _parameters(lower, raw.child_by_field_name("declarator"))
        body = lower.block(raw, "body")
    return m.Function("<lambda>", parameters=parameters, body=body, kind="value")


def remembers_itself(function: m.Node, name: str) -> None:
    """A lambda that calls its first parameter, `auto&& self`, calls itself."""
    if not (isinstance(function, m.Function) and function.parameters):
        return
    first = function.parameters[0]
    own, pending, calls = library_name(first.target), list(function.body), []
    while pending and first.annotation is None:
        node = pending.pop()
        if isinstance(node, m.Call) and library_name(node.callee) == own:
            calls.append(node)
        pending += children_of(node)
    is_handed_itself = all(len(each.arguments) == len(function.parameters) - 1 for each in calls)
    if calls and is_handed_itself and own in ("self", name):
        del function.parameters[0]
        for each in calls:
            each.callee = at(m.Name(name), each.line)


TABLE: Readers = {"function_definition": _function, "lambda_expression": _lambda}
