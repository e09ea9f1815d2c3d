"""What a module offers to those that import it."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Export, Module
from aigi_analyzers.languages.javascript.expressions import string_value
from aigi_analyzers.languages.treesitter.dispatch import has_token, text_of

_LOCAL_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")


def add_exports(module: Module, root: Raw) -> None:
    if statements := [each for each in root.named_children if each.type == "export_statement"]:
        module.exports = [each for raw in statements for each in _exported(raw, module)]
        module.lists_exports = not any(has_token(each, "=") for each in statements)
    else:
        _add_assigned(module)
    module.lists_exports &= not root.has_error


def _exported(statement: Raw, module: Module) -> Iterator[Export]:
    declaration, line = statement.child_by_field_name("declaration"), statement.start_point.row + 1
    if has_token(statement, "default"):
        name = next(_declared(declaration), None) if declaration else None
        yield Export("default", name or _default_value(module) or "default")
        return
    if declaration:
        yield from (Export(name, name) for name in _declared(declaration))
    source = statement.child_by_field_name("source")
    origin = string_value(source) if source else None
    if has_token(statement, "*"):
        yield Export("*", "", origin)
    for part in statement.named_children:
        if part.type == "namespace_export":
            yield Export(text_of(part.named_children[-1]), "", origin)
        for each in part.named_children if part.type == "export_clause" else ():
            if local := text_of(each.child_by_field_name("name")):
                yield Export(
                    text_of(each.child_by_field_name("alias")) or local, local, origin, line
                )


def _default_value(module: Module) -> m.Node | None:
    for value, mark in pairwise(module.root.body):
        if type(mark) is m.Opaque and mark.kind == "default export":
            return value
    return None


def _declared(declaration: Raw) -> Iterator[str]:
    pending = [declaration]
    while pending:
        part = pending.pop()
        if part.type in _LOCAL_NAMES:
            yield text_of(part)
        name = part.child_by_field_name("name")
        pending += [name] if name else part.named_children


def _add_assigned(module: Module) -> None:
    """`module.exports = ...` and `exports.a = ...`. They are all, if nothing else touches those."""
    found: list[Export] = []
    statements = 0
    for each in module.root.body:
        match each:
            case m.Assign([m.Member(m.Name("module"), "exports")], m.Node() as value):
                found += _entries_of(value)
            case m.Assign([m.Member(m.Name("exports") | m.Member(_, "exports"), name)], value):
                found.append(Export(name, value or name))
            case _:
                continue
        statements += 1
    named: list[m.Name | m.Member] = [*module.every(m.Name), *module.every(m.Member)]
    is_all = statements == sum(each.name == "exports" for each in named) > 0
    module.exports, module.is_own_default = found, bool(statements)
    module.lists_exports = is_all and all(each.name for each in found)


def _entries_of(value: m.Node) -> Iterator[Export]:
    """What is not written out under a key stands for the whole."""
    if not (isinstance(value, m.Collection) and value.kind == "map"):
        yield Export("", value)
        return
    for item in value.items:
        match item:
            case m.Entry(m.Literal(str(name)), held) | (m.Function(name) as held):
                yield Export(name, held)
            case m.Operator("spread", [m.Import(origin)]):
                yield Export("*", "", origin)
            case _:
                yield Export("", value)
