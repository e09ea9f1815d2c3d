"""Lower functions, lambdas, classes and namespaces."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.languages.c.containers import CONTAINERS, made
from aigi_analyzers.languages.c.reader import (
    Declared,
    Reader,
    Readers,
    Type,
    changed,
    declared,
    library_name,
    note_signature,
    parameters_of,
    path_of,
    says_noreturn,
    stored,
)
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.treesitter.dispatch import children, group, placed, text_of
from aigi_analyzers.languages.treesitter.nodes import implied
from aigi_analyzers.languages.treesitter.objects import member_of_receiver
from aigi_analyzers.languages.treesitter.statements import block, doc_before
from aigi_analyzers.source import SCAFFOLD

_CODE = ("function_definition", "template_declaration")
_RETURNS = re.compile(rb"\breturn\s*+[^;]")
_MODIFIERS = ("static", "override", "virtual")
_OVERLOADED_BY_CUSTOM = frozenset("swap to_string abs min max pow sqrt begin end size get".split())


def _class(lower: Reader, raw: Raw) -> m.Node:
    if (body := raw.child_by_field_name("body")) is None:
        return group([])
    name = path_of(raw.child_by_field_name("name"))[-1]
    with lower.scope(lower.fields.setdefault(name, {})):
        # A method sees the members that are declared below it.
        for each in children(body, "function_definition"):
            note_signature(lower, declared(each.child_by_field_name("declarator"), Type()), each)
        members = _members(lower, body.named_children, is_private=raw.type == "class_specifier")
    return m.Class("" if name == SCAFFOLD else name, [], _bases(raw), members)


def _members(lower: Reader, parts: list[Raw], *, is_private: bool) -> list[m.Node]:
    fields = {each.id: lower.statements([each]) for each in parts if each.type not in _CODE}
    members: list[m.Node] = []
    for each in parts:
        if each.type == "access_specifier":
            is_private = text_of(each) == "private"
        found = fields[each.id] if each.id in fields else lower.statements([each])
        members += [_as_member(one, each, is_private=is_private) for one in found]
    return members


def _as_member(node: m.Node, raw: Raw, *, is_private: bool) -> m.Node:
    if isinstance(node, m.Function) and raw.type != "friend_declaration":
        node.kind = "method"
        node.modifiers += ("private",) * is_private
    return node


def _bases(raw: Raw) -> list[m.Node]:
    clauses = (each for each in raw.children if each.type == "base_class_clause")
    return [
        placed(m.Name(path_of(base)[-1]), base)
        for clause in clauses
        for base in clause.named_children
        if base.type not in ("access_specifier", "comment")
    ]


def with_methods_inside(statements: list[m.Node], lower: Reader) -> list[m.Node]:
    """Move each `Type::method` into its class, or into one that stands in for its header."""
    classes = {each.name: each for each in statements if isinstance(each, m.Class)}
    kept = []
    for each in statements:
        if not (isinstance(each, m.Function) and (name := lower.owners.get(each))):
            kept.append(each)
            continue
        if name not in classes:
            elsewhere = at(m.Opaque("declared elsewhere"), each.line)
            classes[name] = at(m.Class(name, [], [elsewhere], []), each.line)
            kept.append(classes[name])
        classes[name].body.append(each)
        at(classes[name], classes[name].line, max(classes[name].end_line, each.end_line))
    return kept


def _namespace(lower: Reader, raw: Raw) -> m.Node:
    lower.namespaces |= set(text_of(raw.child_by_field_name("name")).split("::")) - {"std", ""}
    return group(lower.block(raw, "body"))


def _namespace_alias(_: Reader, raw: Raw) -> m.Node:
    name, whole = text_of(raw.named_children[0]), text_of(raw.named_children[-1])
    dotted = whole.removeprefix("std::").replace("::", ".")
    return m.Import(dotted, {name: dotted}, deferred=True)


def _definition(lower: Reader, raw: Raw) -> m.Node:
    written = raw.child_by_field_name("type")
    what = declared(raw.child_by_field_name("declarator"), lower.type_in(written))
    name, body = path_of(what.name)[-1], children(raw, "compound_statement", "try_statement")
    if _is_in_block(lower, raw) and not (written and what.signature):
        return block_under(lower, text_of(written) + name, placed(m.Opaque("macro"), raw), body)
    if _is_macro_use(raw):
        use = implied(text_of(written), [placed(m.Literal(name), raw)], raw)
        return block_under(lower, text_of(written), use, body)
    is_function = what.signature or name.startswith("operator")
    if name == SCAFFOLD or not (body and is_function):
        return group(lower.statements(body))
    return _function(lower, what, body, raw)


def _is_in_block(lower: Reader, raw: Raw) -> bool:
    return bool(lower.depth and raw.parent and raw.parent.type != "field_declaration_list")


def _is_macro_use(raw: Raw) -> bool:
    """The grammar takes `SETUP(Group) { ... }` for a type, and a name in brackets."""
    kind, name = map(raw.child_by_field_name, ("type", "declarator"))
    is_bracketed = name is not None and name.type == "parenthesized_declarator"
    return is_bracketed and bool(children(name, "identifier")) and text_of(kind).isidentifier()


def _function(lower: Reader, what: Declared, body: list[Raw], raw: Raw) -> m.Function:
    note_signature(lower, what, raw)
    *scopes, name = path_of(what.name)
    owner = scopes[-1] if scopes and scopes[-1] not in lower.namespaces else ""
    function = m.Function(name, kind="method" if owner else "function", doc=_doc(raw))
    with lower.scope(dict(lower.fields.get(owner, {})), what.type):
        function.parameters = parameters_of(lower, what.signature)
        function.body = [*_initialisers(lower, raw), *lower.statements(body)]
    function.modifiers = _modifiers(what, raw)
    # Methods of different classes may share a name, so theirs must be said on the spot.
    is_free = not scopes and not (raw.parent and raw.parent.type == "field_declaration_list")
    if says_noreturn(what, raw) or (is_free and lower.never_returns(name)):
        function.modifiers += ("noreturn",)
    function.decorators = [placed(m.Name(e), raw) for e in _marks(lower, function, owner, raw)]
    _declare_result(lower, function, what.type, raw)
    if owner:
        lower.owners[function] = owner
    return function


def _modifiers(what: Declared, raw: Raw) -> tuple[str, ...]:
    parts = [*raw.children, *(what.signature.children if what.signature else ())]
    words = [text_of(each) for each in parts if each.end_byte - each.start_byte < 10]
    return tuple(each for each in _MODIFIERS if each in words)


def _marks(lower: Reader, function: m.Function, owner: str, raw: Raw) -> list[str]:
    """Reasons why a function is not to be judged by its own text alone."""
    name = function.name
    names_itself = re.search(rf"\b{re.escape(name)}\s*+[(<]", text_of(raw.children[-1]))
    marks = {
        "special": raw.child_by_field_name("type") is None and not name.isupper(),
        "virtual": "virtual" in function.modifiers,
        "overloaded": names_itself and _may_have_overloads(lower, name, owner),
        "damaged": raw.has_error,
        "callback": not owner and name in lower.callbacks,
    }
    return [mark for mark, applies in marks.items() if applies]


def _may_have_overloads(lower: Reader, name: str, owner: str) -> bool:
    is_declared_unseen = (owner and owner not in lower.fields) or (
        lower.sees_headers and lower.namespaces
    )
    return bool(
        is_declared_unseen or name in _OVERLOADED_BY_CUSTOM or len(lower.signatures[name]) > 1
    )


def _declare_result(lower: Reader, function: m.Function, kind: Type, raw: Raw) -> None:
    if function.name == "main":
        for each in function.parameters:
            each.optional = True
    elif kind.annotation and kind != Type("void"):
        function.results = (kind.annotation,)
        is_known = kind.is_number or kind.pointers or kind.name in CONTAINERS
        function.promises_result = bool(is_known) and not _may_answer(lower, function, raw)


def _may_answer(lower: Reader, function: m.Function, raw: Raw) -> bool:
    """No compiler insists on a result on every path, and a header's macro may return one."""
    if raw.has_error or _RETURNS.search(raw.text or b""):
        return True
    last = function.body[-1:]
    ends_in_call = any(map(library_name, last)) or m.Call in map(type, descendants(last))
    return ends_in_call and bool(lower.sees_headers or lower.macros)


def block_under(lower: Reader, macro: str, use: m.Node, body: list[Raw]) -> m.Node:
    """`TEST_CASE("adds") { ... }` is a function. Within one, such a macro runs a block."""
    if not lower.depth:
        with lower.scope({}, Type()):
            return m.Function(macro, [use], body=lower.statements(body))
    if "each" not in macro.lower():
        return m.Scoped([], lower.statements(body))
    if isinstance(use, m.Call):
        use.arguments = [changed(each) for each in use.arguments]
    return m.Loop("while", test=use, body=lower.statements(body))


def _doc(raw: Raw) -> str:
    is_template = raw.parent is not None and raw.parent.type == "template_declaration"
    return doc_before(raw.parent if raw.parent and is_template else raw)


def _initialisers(lower: Reader, raw: Raw) -> list[m.Node]:
    lists = children(raw, "field_initializer_list")
    parts = (part for each in lists for part in each.named_children if part.named_child_count > 1)
    return [_initialiser(lower, each) for each in parts]


def _initialiser(lower: Reader, raw: Raw) -> m.Node:
    name, given = path_of(raw.named_children[0])[-1], raw.named_children[-1]
    arguments = lower.all(given.named_children)
    # The field, and not a parameter of the same name.
    kind = next((each[name] for each in reversed(lower.variables.maps) if name in each), Type())
    if kind.name in CONTAINERS and kind.is_plain and not kind.is_reference:
        value = made(lower, kind, arguments, raw)
    else:
        value = arguments[0] if len(arguments) == 1 else made(lower, Type(name), arguments, raw)
    return stored(member_of_receiver(name, raw.start_point.row + 1), value)


def _lambda(lower: Reader, raw: Raw) -> m.Node:
    with lower.scope({}, Type()):
        parameters = parameters_of(lower, raw.child_by_field_name("declarator"))
        body = lower.block(raw, "body")
    return m.Function("<lambda>", parameters=parameters, body=body, kind="value")


def untie_self(function: m.Function, name: str) -> None:
    """A lambda that calls its first parameter, `auto&& self`, calls itself."""
    match function.parameters[:1]:
        case [m.Parameter(m.Name(own), None)] if own in ("self", name):
            calls = (each for each in descendants(function.body) if isinstance(each, m.Call))
            for each in [call for call in calls if library_name(call.callee) == own]:
                each.callee = at(m.Name(name), each.line)
            del function.parameters[0]


TABLE: Readers = {
    **dict.fromkeys(("class_specifier", "struct_specifier", "union_specifier"), _class),
    "namespace_definition": _namespace,
    "namespace_alias_definition": _namespace_alias,
    "linkage_specification": lambda lower, raw: group(lower.block(raw, "body")),
    **dict.fromkeys(("declaration_list", "template_declaration"), block),
    "friend_declaration": lambda lower, raw: group(
        lower.statements(each for each in raw.named_children if each.type in _CODE)
    ),
    "using_declaration": lambda _, __: group([]),
    "function_definition": _definition,
    "lambda_expression": _lambda,
}
