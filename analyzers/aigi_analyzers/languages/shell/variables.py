"""Lower assignments and declarations."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.arithmetic import index_of
from aigi_analyzers.languages.shell.script import Script, call, method
from aigi_analyzers.languages.shell.words import items, joined
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.targets import as_target


def assignment(script: Script, raw: Raw, flags: str = "") -> m.Node:
    name = raw.child_by_field_name("name")
    is_item = name is not None and name.type == "subscript"
    target = index_of(script, name) if name and is_item else m.Name(f"${text_of(name)}")
    value, adds = _value(script, raw.child_by_field_name("value"), flags), has_token(raw, "+=")
    match target, value:
        case _, m.Collection("list", added) if adds:
            return method(target, "push", *added)
        case m.Name(variable), m.Literal() as text:
            script.texts[variable] = text
    return m.Assign([as_target(target, "write")], value, "+" if adds else "=")


def _value(script: Script, raw: Raw | None, flags: str) -> m.Node:
    if raw is None or raw.type != "array":
        return script.node(raw) if raw else m.Literal("")
    if "A" in flags:
        members = (each for each in raw.named_children if each.type != "comment")
        return m.Collection("map", [_entry(script, each) for each in members])
    return m.Collection("list", items(script, raw.children))


def declaration(script: Script, raw: Raw) -> m.Node:
    """`local`, `declare`, `typeset`, `readonly` and `export`."""
    word, texts = raw.children[0].type, {each: text_of(each) for each in raw.named_children}
    letters = set("".join(each for each in texts.values() if each[:1] == "-"))
    flags = "".join(sorted(letters)) + "r" * (word == "readonly")
    is_local = word not in ("export", "readonly") and "g" not in flags
    declared = (each for each, text in texts.items() if text[:1] != "-")
    statements = [placed(_declared(script, e, flags, is_local=is_local), e) for e in declared]
    for statement in statements:
        _qualify(statement, raw, flags, is_local=is_local)
    return group(statements or [placed(call(word), raw)])


def _qualify(statement: m.Node, raw: Raw, flags: str, *, is_local: bool) -> None:
    if isinstance(statement, m.Assign):
        statement.constant = "r" in flags and statement.value is not None
        statement.annotation = _type(flags)
        # `readonly` in a function sets a variable of the whole script.
        is_top = raw.parent is not None and raw.parent.type == "program"
        is_new = is_local or (statement.constant and is_top)
        as_target(statement.targets[0], "declare" if is_new else "write")


def _declared(script: Script, raw: Raw, flags: str, *, is_local: bool) -> m.Node:
    if raw.type == "variable_assignment":
        return assignment(script, raw, flags)
    if raw.type != "variable_name":
        return call("declare", script.node(raw))
    name = m.Name(f"${text_of(raw)}")
    if not is_local or not {"f", "F", "p"}.isdisjoint(flags):
        return m.Opaque("export", [name])
    empty = m.Collection("map" if "A" in flags else "list", []) if "a" in flags.lower() else None
    return m.Assign([name], empty)


def _type(flags: str) -> str | None:
    kinds = {"A": "map", "a": "array", "i": "integer"}
    return next((kind for flag, kind in kinds.items() if flag in flags), None)


def _entry(script: Script, raw: Raw) -> m.Node:
    """`[key]=value`, which the grammar reads as one word."""
    pieces = raw.named_children
    cut = next((n for n, each in enumerate(pieces) if each.text == b"]"), 0)
    key, value = script.all(pieces[1:cut]), script.all(pieces[cut + 1 :])
    if value and isinstance(first := value[0], m.Literal):
        first.value = str(first.value).removeprefix("=")
    return placed(m.Entry(joined(key), joined(value)), raw)
