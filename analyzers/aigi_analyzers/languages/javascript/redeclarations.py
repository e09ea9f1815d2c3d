"""Names that are declared or exported twice, for which a whole file is refused."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, Refusal
from aigi_analyzers.languages.treesitter.dispatch import child, has_token, text_of
from aigi_analyzers.languages.treesitter.parsing import nodes_at

_Kind = Literal["lexical", "function", "var"]
_NAMED: dict[str, _Kind] = {
    "class_declaration": "lexical",
    "abstract_class_declaration": "lexical",
    "function_declaration": "function",
    "generator_function_declaration": "function",
}
_VARIABLES: dict[str, _Kind] = {"lexical_declaration": "lexical", "variable_declaration": "var"}
_DECLARING = {*_NAMED, *_VARIABLES, "export_statement"}
_PARTS = ("pattern", "left", "alias", "name", "value")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_LEXICAL = re.compile(rb"let\b(?<!\wlet)|const\b(?<!\wconst)")
_SCOPES = ("statement_block", "switch_body")
_ONLY_TYPES = ("function_signature", "interface_declaration", "type_alias_declaration")


def redeclarations_in(root: Raw, module: Module, *, is_typed: bool) -> Iterator[Refusal]:
    """TypeScript's imports may be of types, so its bundlers let them share a name with anything."""
    is_module = any(e.type in ("import_statement", "export_statement") for e in root.named_children)
    yield from _in_scope(root, hoists=not is_module, has_imports=not is_typed)
    for block in _blocks_in(root, _bound_twice(module)):
        yield from _in_scope(block, hoists=True)
    lines: dict[str, int] = {}
    for statement in (each for each in root.named_children if each.type == "export_statement"):
        for name in _exported(statement):
            line = statement.start_point.row + 1
            if name in lines and (
                name == "default" or not statement.child_by_field_name("declaration")
            ):
                yield Refusal(line, f"`{name}` is already exported, on line {lines[name]}")
            lines.setdefault(name, line)


def _bound_twice(module: Module) -> set[int]:
    """The lines of the functions that declare some name twice, and of what is not lowered."""
    binders: list[m.Name | m.Function | m.Class]
    binders = [each for each in module.every(m.Name) if each.use == "declare"]
    binders += [each for each in module.units if each.kind == "function"] + module.every(m.Class)
    counts = Counter([(each.unit, each.name) for each in binders])
    holders: set[m.Node] = {unit for (unit, _), count in counts.items() if count > 1}
    holders.update(each for each in module.every(m.Opaque) if each.kind == "declaration")
    return {line for each in holders for line in range(each.line, each.end_line + 1)}


def _blocks_in(root: Raw, lines: set[int]) -> list[Raw]:
    """Those that declare something with `let` or `const`, on one of some lines."""
    words = (e for e in nodes_at(_LEXICAL, root) if e.start_point[0] + 1 in lines) if lines else ()
    blocks = (each.parent for each in words if each.type == "lexical_declaration")
    scopes = (e.parent if e and e.type.startswith("switch_") else e for e in blocks)
    return list({e.id: e for e in scopes if e and e.type in _SCOPES}.values())


def _in_scope(scope: Raw, *, hoists: bool, has_imports: bool = False) -> Iterator[Refusal]:
    """Where functions hoist as `var` does, the last of a name wins."""
    listed = (holder := scope.parent) and holder.child_by_field_name("parameters")
    seen: dict[str, tuple[_Kind, Raw]] = {text_of(e): ("var", e) for e in _bound(listed)}
    kinds = _DECLARING | {"import_statement"} if has_imports else _DECLARING
    for statement in [each for each in _statements(scope) if each.type in kinds]:
        for declared, node in _declared(statement):
            kind: _Kind = "var" if declared == "function" and hoists else declared
            name = text_of(node)
            earlier, first = seen.setdefault(name, (kind, node))
            if first is not node and not kind == earlier == "var":
                reason = f"`{name}` is already declared, on line {first.start_point.row + 1}"
                yield Refusal(node.start_point.row + 1, reason)


def _statements(scope: Raw) -> list[Raw]:
    """The cases of a `switch` share one scope."""
    if scope.type != "switch_body":
        return scope.named_children
    return [each for case in scope.named_children for each in case.children_by_field_name("body")]


def _declared(statement: Raw) -> list[tuple[_Kind, Raw]]:
    kind = statement.type
    if kind in _VARIABLES:
        patterns = [each.child_by_field_name("name") for each in statement.named_children]
        return [(_VARIABLES[kind], name) for each in patterns for name in _bound(each)]
    if kind in _NAMED and (name := statement.child_by_field_name("name")):
        return [(_NAMED[kind], name)]
    if kind == "export_statement" and (inner := statement.child_by_field_name("declaration")):
        return _declared(inner)
    if kind == "import_statement" and not has_token(statement, "type", "typeof"):
        return [("lexical", each) for each in _bound(child(statement, "import_clause"))]
    return []


def _bound(pattern: Raw | None) -> list[Raw]:
    """The names that a pattern, a list of parameters or an import's clause binds."""
    if pattern is None or (pattern.type == "import_specifier" and has_token(pattern, "type")):
        return []
    if pattern.type in _NAMES:
        return [pattern]
    if part := next(filter(None, map(pattern.child_by_field_name, _PARTS)), None):
        return _bound(part)
    return [name for each in pattern.named_children for name in _bound(each)]


def _exported(statement: Raw) -> Iterator[str]:
    declaration = statement.child_by_field_name("declaration")
    if has_token(statement, "type") or any(e.type in _ONLY_TYPES for e in statement.named_children):
        return
    if has_token(statement, "default"):
        yield "default"
    elif declaration:
        yield from (text_of(name) for _, name in _declared(declaration))
    elif clause := child(statement, "export_clause"):
        for each in clause.named_children:
            name = each.child_by_field_name("alias") or each.child_by_field_name("name")
            if name and not has_token(each, "type"):
                yield text_of(name)
