"""What a module offers to those that import it."""

from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.regexes import regex

_COMMON_JS = regex(r"\bexports\b")
_LOCAL_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")


def exports_of(root: Raw, text: str) -> dict[str, str] | None:
    """Each exported name with its local one. None where there may be more than are listed."""
    statements = [each for each in root.named_children if each.type == "export_statement"]
    if not statements:
        return _assigned_exports(root, text)
    if any(child.type in ("*", "=") for each in statements for child in each.children):
        return None
    return dict(pair for each in statements for pair in _exported(each))


def _exported(statement: Raw) -> Iterator[tuple[str, str]]:
    declaration = statement.child_by_field_name("declaration")
    if any(child.type == "default" for child in statement.children):
        value = statement.child_by_field_name("value")
        names = _declared(declaration) if declaration else _names_in(value)
        yield "default", next(names, "default")
        return
    if declaration:
        yield from ((name, name) for name in _declared(declaration))
    is_passed_on = statement.child_by_field_name("source") is not None
    for part in statement.named_children:
        if part.type == "namespace_export":
            yield text_of(part.named_children[-1]), ""
        for each in part.named_children if part.type == "export_clause" else ():
            local = text_of(each.child_by_field_name("name"))
            yield text_of(each.child_by_field_name("alias")) or local, "" if is_passed_on else local


def _names_in(value: Raw | None) -> Iterator[str]:
    if value and value.type == "identifier":
        yield text_of(value)


def _declared(declaration: Raw) -> Iterator[str]:
    pending = [declaration]
    while pending:
        part = pending.pop()
        if part.type in _LOCAL_NAMES:
            yield text_of(part)
        name = part.child_by_field_name("name")
        pending += [name] if name else part.named_children


def _assigned_exports(root: Raw, text: str) -> dict[str, str] | None:
    """`module.exports = {a, b: c}` and `exports.a = ...`, if nothing else touches `exports`."""
    found: dict[str, str] = {}
    statements = 0
    for each in root.named_children:
        assignment = each.named_children[0] if each.type == "expression_statement" else each
        value = assignment.child_by_field_name("right")
        target = text_of(assignment.child_by_field_name("left")) if value else ""
        owner, _, name = target.rpartition(".")
        if value and owner in ("exports", "module.exports"):
            found[name] = next(_names_in(value), name)
        elif value and target == "module.exports" and value.type == "object":
            if (listed := _entries_of(value)) is None:
                return None
            found |= listed
        else:
            continue
        statements += 1
    is_all = statements and statements == len(_COMMON_JS.findall(text))
    # An `import` of such a module gets the whole object as its default.
    return {"default": "", **found} if is_all else None


def _entries_of(exported: Raw) -> dict[str, str] | None:
    """None if some of its keys are not written out."""
    found = {}
    for entry in (part for part in exported.named_children if part.type != "comment"):
        key = entry.child_by_field_name("key") or entry.child_by_field_name("name")
        if entry.type == "spread_element" or (key and key.type == "computed_property_name"):
            return None
        name = text_of(key or entry).strip("\"'")
        found[name] = next(_names_in(entry.child_by_field_name("value")), "" if key else name)
    return found
