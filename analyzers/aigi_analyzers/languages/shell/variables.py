"""Lower assignments and declarations."""

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.shell.arithmetic import index_of
from aigi_analyzers.languages.shell.script import Script, call, method
from aigi_analyzers.languages.shell.words import items, joined
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.targets import as_target


def assignment(script: Script, raw: Raw, flags: str = "") -> m.Node:
    name, given = raw.child_by_field_name("name"), raw.child_by_field_name("value")
    is_item = name is not None and name.type == "subscript"
    target = index_of(script, name) if name and is_item else m.Name(f"${text_of(name)}")
    adds = has_token(raw, "+=")
    if given is None or given.type != "array":
        value = script.optional(raw, "value") or m.Literal("")
    elif "A" in flags:
        value = m.Collection("map", [_entry(script, each) for each in _members(given)])
    elif adds:
        return method(target, "push", *items(script, given.children))
    else:
        value = m.Collection("list", items(script, given.children))
    if isinstance(target, m.Name) and isinstance(value, m.Literal):
        script.texts[target.name] = value
    return m.Assign([as_target(target, "write")], value, "+" if adds else "=")


def declaration(script: Script, raw: Raw) -> m.Node:
    """`local`, `declare`, `typeset`, `readonly` and `export`."""
    word = raw.children[0].type
    options = [each for each in raw.named_children if text_of(each)[:1] == "-"]
    flags = "".join(map(text_of, options)) + "r" * (word == "readonly")
    is_local = word not in ("export", "readonly") and "g" not in flags
    statements = []
    for each in (each for each in raw.named_children if each not in options):
        statement = placed(_declared(script, each, flags, is_local=is_local), each)
        if isinstance(statement, m.Assign):
            is_constant = "r" in flags and statement.value is not None
            statement.constant, statement.annotation = is_constant, _type(flags)
            is_new = is_local or is_constant
            as_target(
                statement.targets[0], "declare" if is_new and _owns(raw, is_local) else "write"
            )
        statements.append(statement)
    return group(statements or [placed(call(word), raw)])


def _owns(raw: Raw, is_local: bool) -> bool:
    """`readonly` in a function sets a variable of the whole script."""
    return is_local or (raw.parent is not None and raw.parent.type == "program")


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


def _members(array: Raw) -> list[Raw]:
    return [each for each in array.named_children if each.type != "comment"]


def _entry(script: Script, raw: Raw) -> m.Node:
    """`[key]=value`, which the grammar reads as one word."""
    pieces = raw.named_children
    cut = next((n for n, each in enumerate(pieces) if each.text == b"]"), 0)
    key, value = script.all(pieces[1:cut]), script.all(pieces[cut + 1 :])
    if value and isinstance(first := value[0], m.Literal):
        first.value = str(first.value).removeprefix("=")
    return placed(m.Entry(joined(key), joined(value)), raw)
