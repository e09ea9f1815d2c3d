"""The value of a variable, a field or an item."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.taint.labels import (
    ANY_KEY,
    FIXED,
    PICKED,
    UNKNOWN,
    cleared,
    drawn,
    names_secret,
    united,
)
from aigi_analyzers.taint.library import entering
from aigi_analyzers.taint.roles import source_named
from aigi_analyzers.taint.summary import Strand, Value
from aigi_analyzers.taint.walk import Walk, path_of

_COUNTS = frozenset({"length", "size"})
_BARE_NAMES = frozenset({"name", "stem", "suffix"})


def of_name(walk: Walk, node: m.Name) -> Value:
    if (held := walk.scopes.get(node.name)) is not None:
        return held
    names = walk.code.names
    if names.is_receiver(node):
        return UNKNOWN
    bindings = names.bindings(node)
    is_imported = not bindings or isinstance(bindings[0], m.Import)
    name = names.qualified(node) if is_imported else node.name
    secret = node.name if names_secret(node.name) else ""
    if is_imported and (source := source_named(name, walk.language)):
        return entering(walk, node, source._replace(secret=secret))
    return Value((Strand("variable", name, walk.frame.key, secret=secret),), f"\0{name}\1")


def of_member(walk: Walk, node: m.Member | m.Index) -> Value:
    base = node.owner
    while isinstance(base, (m.Member, m.Index)):
        base = base.owner
    is_noted = isinstance(base, m.Name) and walk.scopes.has_paths(base.name)
    if is_noted and (held := walk.scopes.get(path_of(node) or "")) is not None:
        return held
    if isinstance(node, m.Member):
        return _part(walk, node, node.name)
    # An item that is picked at random is as predictable as its index.
    if (chance := drawn(walk.value(node.key))).strands and not isinstance(base, m.Call):
        picked = cleared(chance.strands, frozenset({PICKED}))
        return Value(united([walk.select(walk.value(node.owner), ANY_KEY).strands, picked]))
    return _part(walk, node, walk.code.names.text(node.key) or ANY_KEY)


def _part(walk: Walk, node: m.Member | m.Index, key: str) -> Value:
    names = walk.code.names
    if source := source_named(names.qualified(node), walk.language):
        return entering(walk, node, source)
    if names.is_receiver(node.owner) and (owner := class_of(node)):
        secret = key if names_secret(key) else ""
        return Value((Strand("field", f"{owner.name}.{key}", walk.frame.key, secret=secret),))
    whole = walk.value(node.owner)
    if (
        key in _BARE_NAMES
        and names.qualified(node.owner).removesuffix("()") in walk.security.joiners
    ):
        return Value(cleared(whole.strands, frozenset({"path"})))
    return _selected(walk, node, whole, key)


def _selected(walk: Walk, node: m.Member | m.Index, whole: Value, key: str) -> Value:
    if isinstance(node, m.Member):
        return FIXED if key in _COUNTS else walk.select(whole, key)
    part = walk.select(whole, key)
    if isinstance(node.key, (m.Slice, m.Operator)) and key == ANY_KEY:
        # A slice shows only part of a secret.
        return Value(tuple(each._replace(secret="") for each in part.strands))
    return part
