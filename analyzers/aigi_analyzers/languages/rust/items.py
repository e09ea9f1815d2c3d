"""Lower Rust's functions, types and modules."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.rust.calls import BY_REFERENCE, CONSTRUCTOR
from aigi_analyzers.languages.rust.control import returning
from aigi_analyzers.languages.rust.macros import arguments_in
from aigi_analyzers.languages.rust.paths import extracted, outside_module, segments, type_name
from aigi_analyzers.languages.rust.patterns import target_of
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    children,
    group,
    has_token,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.expressions import dotted, name_of
from aigi_analyzers.languages.treesitter.objects import member_of_receiver
from aigi_analyzers.languages.treesitter.statements import block, doc_before
from aigi_analyzers.source import SCAFFOLD

_FOR_TESTS = re.compile(rb"\(test\)|\(all\((?:[^()]*, *)?test *[,)]")
# They are for the compiler, and neither wrap nor register what they stand on.
_HINTS = frozenset("allow warn deny expect inline must_use doc cold track_caller rustfmt".split())


def _attributes(lower: Lowering, raw: Raw) -> list[m.Node]:
    found: list[m.Node] = []
    before = raw.prev_named_sibling
    while before and before.type.endswith(("attribute_item", "comment")):
        for attribute in children(before, "attribute"):
            names = segments(next(iter(attribute.named_children), None))
            if names and names[0] not in _HINTS:
                found.append(placed(_attribute(lower, ".".join(names), attribute), attribute))
        before = before.prev_named_sibling
    return found[::-1]


def _attribute(lower: Lowering, name: str, raw: Raw) -> m.Node:
    tokens = raw.child_by_field_name("arguments")
    if tokens is None:
        return dotted(name, raw)
    if name == "cfg" and _FOR_TESTS.match(tokens.text or b""):
        return dotted("cfg.test", raw)
    return m.Call(dotted(name, raw), arguments_in(lower, tokens, is_code=False))


def _function(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    if name == SCAFFOLD:
        return group(lower.block(raw, "body"))
    written = raw.child_by_field_name("return_type")
    result = type_name(written, opens_holders=False)
    gives = written is not None and written.type not in ("unit_type", "never_type")
    body = raw.child_by_field_name("body")
    listed = raw.child_by_field_name("parameters") or raw
    has_receiver = any(map(_is_receiver, listed.named_children[:1]))
    return m.Function(
        name,
        _attributes(lower, raw),
        parameters=_parameters(lower, raw),
        body=returning(lower, body) if gives else lower.block(raw, "body"),
        is_async=any(has_token(e, "async") for e in raw.children if e.type == "function_modifiers"),
        modifiers=(
            *(() if has_receiver else ("static",)),
            *(() if has_token(raw, "visibility_modifier") else ("private",)),
            *(("noreturn",) if written and written.type == "never_type" else ()),
        ),
        doc=doc_before(raw, ("attribute_item",)),
        results=(result,) if result else (),
    )


def _closure(lower: Lowering, raw: Raw) -> m.Node:
    body = returning(lower, raw.child_by_field_name("body"))
    match body:
        case [m.Return(m.Function("<async>") as inner)]:
            inner.name, inner.parameters = "<anonymous>", _parameters(lower, raw)
            return placed(inner, raw)
    return m.Function("<anonymous>", parameters=_parameters(lower, raw), body=body, kind="value")


def _is_receiver(raw: Raw) -> bool:
    return raw.type == "self_parameter" or text_of(raw.child_by_field_name("pattern")) == "self"


def _parameters(lower: Lowering, raw: Raw) -> list[m.Parameter]:
    listed = raw.child_by_field_name("parameters")
    return [
        placed(_parameter(each), each)
        for each in (listed.children if listed else [])
        if each.is_named or each.type == "_"
        if each.type not in lower.inert and not _is_receiver(each)
    ]


def _parameter(raw: Raw) -> m.Parameter:
    if raw.type != "parameter":
        return m.Parameter(target_of(raw))
    target = target_of(raw.child_by_field_name("pattern") or raw)
    source, kind = extracted(raw.child_by_field_name("type"))
    if source and kind and kind.type == "tuple_type":
        # The parts of a path: one string among them is what matters.
        kind = max(kind.named_children, key=lambda e: e.type != "primitive_type", default=kind)
    marks: list[m.Node] = [dotted(f"extract.{source}", raw)] if source else []
    if kind and kind.type == "reference_type" and has_token(kind, "mutable_specifier"):
        marks.append(placed(m.Literal(BY_REFERENCE), raw))
    return m.Parameter(target, type_name(kind), decorators=marks)


def _data(lower: Lowering, raw: Raw) -> m.Node:
    """A struct, a union or an enum."""
    body = raw.child_by_field_name("body")
    members: list[m.Node] = []
    for each in body.named_children if body else []:
        if name := text_of(each.child_by_field_name("name")):
            field = member_of_receiver(name, each.start_point.row + 1, "self")
            annotation = type_name(each.child_by_field_name("type"))
            members.append(placed(m.Assign([field], None, annotation=annotation), each))
    return m.Class(text_of(raw.child_by_field_name("name")), _attributes(lower, raw), [], members)


def _implementation(lower: Lowering, raw: Raw) -> m.Node:
    """An `impl` or a trait."""
    kind = raw.child_by_field_name("type") or raw.child_by_field_name("name")
    name = type_name(kind, opens_holders=False) or ""
    bases = lower.all(raw.children_by_field_name("trait"))
    body, is_trait = lower.block(raw, "body"), raw.type == "trait_item"
    for member in body:
        if isinstance(member, m.Function):
            _as_method(member, name, is_shared=is_trait or bool(bases), overrides=bool(bases))
        elif isinstance(member, m.Assign):
            member.targets = [member_of_receiver(name_of(member.targets[0]), member.line, "self")]
    name = "" if name == SCAFFOLD else name
    bases += [dotted("trait", raw)] if is_trait else []
    return m.Class(name, _attributes(lower, raw), bases, body, is_abstract=is_trait)


def _as_method(method: m.Function, owner: str, *, is_shared: bool, overrides: bool) -> None:
    """A trait's methods are as public as the trait."""
    method.kind = "method"
    if is_shared:
        kept = tuple(each for each in method.modifiers if each != "private")
        method.modifiers = (*kept, "override") if overrides else kept
    if method.name == CONSTRUCTOR and method.results in (("Self",), (owner,)):
        method.body[-1:] = _constructed(method.body[-1:])


def _constructed(ending: list[m.Node]) -> list[m.Node]:
    """`Self { a: b }` at the end of a constructor sets the fields of the new object."""
    match ending:
        case [m.Return(m.Collection("map", items)) as last] if items:
            entries = [each for each in items if isinstance(each, m.Entry)]
            if len(entries) == len(items):
                last.value = at(m.Name("self"), last.end_line)
                return [*map(_set_field, entries), last]
    return ending


def _set_field(entry: m.Entry) -> m.Node:
    field = member_of_receiver(name_of(entry.key), entry.line, "self")
    return at(m.Assign([field], entry.value), entry.line, entry.end_line)


def _has_path_or_condition(raw: Raw) -> bool:
    before = raw.prev_named_sibling
    while before and before.type.endswith(("attribute_item", "comment")):
        if before.type == "attribute_item" and re.match(r"#\[\s*(?:path|cfg)", text_of(before)):
            return True
        before = before.prev_named_sibling
    return False


def _module(lower: Lowering, raw: Raw) -> m.Node:
    if raw.child_by_field_name("body") is None:
        declared = outside_module(lower, raw)
        # An attribute may give it another path, or leave it out, and a module around it a folder.
        is_plain = raw.parent is not None and raw.parent.type == "source_file"
        declared.is_file = is_plain and not _has_path_or_condition(raw)
        return declared
    items = lower.block(raw, "body")
    if any(name_of(each) == "test" for each in _attributes(lower, raw)):
        for item in items:
            if isinstance(item, (m.Function, m.Class)):
                item.decorators.append(at(dotted("cfg.test", raw), item.line))
            elif isinstance(item, m.Assign):
                item.marks += ("test",)
    name = placed(m.Literal(text_of(raw.child_by_field_name("name"))), raw)
    return group([placed(m.Opaque("module", [name]), raw), *items])


TABLE: Table = {
    "function_item": _function,
    "closure_expression": _closure,
    **dict.fromkeys(("struct_item", "union_item", "enum_item"), _data),
    **dict.fromkeys(("impl_item", "trait_item"), _implementation),
    "mod_item": _module,
    "declaration_list": block,
}
