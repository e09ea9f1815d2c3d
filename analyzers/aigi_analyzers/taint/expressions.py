"""The value of each kind of expression."""

from itertools import islice

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import PARTS_OF
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.taint.assignments import (
    assign,
    bind,
    built,
    formatted,
    item_of,
    note_setting,
    of_operator,
    of_slice,
    of_yield,
)
from aigi_analyzers.taint.calls import result_of
from aigi_analyzers.taint.guards import assume
from aigi_analyzers.taint.labels import (
    ANY_KEY,
    FIXED,
    PICKED,
    UNKNOWN,
    cleared,
    clipped,
    drawn,
    either,
    names_secret,
    stored,
    united,
)
from aigi_analyzers.taint.library import entering
from aigi_analyzers.taint.roles import source_named
from aigi_analyzers.taint.scrutiny import note_test
from aigi_analyzers.taint.summary import Labels, TaintLabel, Value
from aigi_analyzers.taint.walk import Evaluators, Walk, path_of

_COUNTS = frozenset({"length", "size"})
_BARE_NAMES = frozenset({"stem", "suffix"})
_MOST_TESTS = 30
_LARGEST = 60


def _literal(_: Walk, node: m.Literal) -> Value:
    if type(node.value) is not str:
        return FIXED
    return Value((), clipped(node.value).replace("\0", " ").replace("\1", " "))


def _template(walk: Walk, node: m.Template) -> Value:
    return formatted(walk, node, [walk.value(part) for part in node.parts], node.parts[:1])


def _logical(walk: Walk, node: m.Logical) -> Value:
    values = []
    walk.scopes.open()
    for operand in node.operands:
        values.append(walk.value(operand))
        if operand is not node.operands[-1] and node.operator != "??":
            assume(walk, operand, node.operator == "and")
    walk.scopes.join([walk.scopes.undo(), {}])
    return values[-1] if node.operator == "and" else either(values)


def _conditional(walk: Walk, node: m.Conditional) -> Value:
    walk.run(node.test)
    note_test(walk, node.test)
    values, outcomes = [], []
    for side in (node.then, node.otherwise):
        walk.scopes.open()
        assume(walk, node.test, side is node.then)
        values.append(walk.value(side))
        outcomes.append(walk.scopes.undo())
    walk.scopes.join(outcomes)
    return either(values)


def _collection(walk: Walk, node: m.Collection) -> Value:
    values = [walk.value(item) for item in node.items]
    if node.kind == "tuple" and not any(isinstance(item, m.Operator) for item in node.items):
        return Value(united(stored(each.labels, str(n)) for n, each in enumerate(values)))
    if values and node.kind != "map":
        return either(values)
    return Value(united([each.labels for each in values]))


def _entry(walk: Walk, node: m.Entry) -> Value:
    value = walk.value(node.value)
    if isinstance(node.key, m.Literal):
        note_setting(walk, node, node.key, value)
        return Value(stored(value.labels, str(node.key.value))) if value.labels else FIXED
    return Value(stored(united([walk.value(node.key).labels, value.labels]), ANY_KEY))


def _comprehension(walk: Walk, node: m.Loop) -> Value:
    walk.scopes.open()
    if node.iterable and node.target:
        bind(walk, node.target, item_of(walk, node))
    for test in node.filters:
        walk.run(test)
        assume(walk, test, True)
    value = either([walk.value(each) for each in node.body] or [FIXED])
    walk.scopes.close()
    return value


def _function(walk: Walk, node: m.Function) -> Value:
    walk.current.deferred.append(node)
    return FIXED


def _lambda(walk: Walk, node: m.Lambda) -> Value:
    walk.scopes.open()
    for parameter in node.parameters:
        name = last_name(parameter.target)
        bind(walk, parameter.target, Value((TaintLabel("unknown", name),)))
    walk.value(node.value)
    walk.scopes.close()
    return FIXED


def _opaque(walk: Walk, node: m.Opaque) -> Value:
    match node:
        case m.Opaque("tagged", [m.Call(tag, parts)]):
            # A tag gets the values apart from the text, and is there to escape them.
            values = [walk.value(part) for part in parts]
            return built(walk, node, values) if written(tag) in walk.security.raw_tags else FIXED
        case m.Opaque("result", [value]):
            walk.current.results.append(walk.value(value))
            return FIXED
    return _other(walk, node)


def _other(walk: Walk, node: m.Node) -> Value:
    for child in node.children:
        walk.run(child)
    return FIXED


def _statement(walk: Walk, node: m.Node) -> Value:
    results = walk.current.results
    start = len(results)
    walk.block([node])
    given, results[start:] = results[start:], []
    return either(given or [FIXED])


def _of_name(walk: Walk, node: m.Name) -> Value:
    if (held := walk.scopes.get(node.name)) is not None:
        return held
    walk.scopes.outer[node.name] = value = _of_outer_name(walk, node)
    return value


def _of_outer_name(walk: Walk, node: m.Name) -> Value:
    names = walk.code.names
    if names.is_receiver(node):
        return UNKNOWN
    bindings = names.bindings(node)
    is_imported = not bindings or isinstance(bindings[0], m.Import)
    name = names.qualified(node) if is_imported else node.name
    secret = node.name if names_secret(node.name) else ""
    if is_imported and (source := source_named(name, walk.language)):
        return entering(walk, node, replace(source, secret=secret))
    return Value((TaintLabel("variable", name, walk.current.key, secret=secret),), f"\0{name}\1")


def _of_member(walk: Walk, node: m.Member | m.Index) -> Value:
    base = node.owner
    while type(base) is m.Member or type(base) is m.Index:
        base = base.owner
    is_noted = type(base) is m.Name and base.name in walk.scopes.paths
    if is_noted and (held := walk.scopes.get(path_of(node) or "")) is not None:
        return held
    if isinstance(node, m.Member):
        return _part(walk, node, node.name)
    # An item that is picked at random is as predictable as its index.
    if (chance := drawn(walk.value(node.key))).labels and not isinstance(base, m.Call):
        picked = cleared(chance.labels, frozenset({PICKED}))
        return Value(united([walk.select(walk.value(node.owner), ANY_KEY).labels, picked]))
    return _part(walk, node, walk.code.names.text(node.key) or ANY_KEY)


def _part(walk: Walk, node: m.Member | m.Index, key: str) -> Value:
    names = walk.code.names
    if source := source_named(names.qualified(node), walk.language):
        return entering(walk, node, source)
    if names.is_receiver(node.owner) and (owner := class_of(node)):
        secret = key if names_secret(key) else ""
        return Value((TaintLabel("field", f"{owner.name}.{key}", walk.current.key, secret=secret),))
    whole = walk.value(node.owner)
    if key in _BARE_NAMES or (
        key == "name" and names.qualified(node.owner).removesuffix("()") in walk.security.joiners
    ):
        return Value(cleared(whole.labels, frozenset({"path"})))
    return _selected(walk, node, whole, key)


def _selected(walk: Walk, node: m.Member | m.Index, whole: Value, key: str) -> Value:
    if isinstance(node, m.Member):
        return FIXED if key in _COUNTS else walk.select(whole, key)
    part = walk.select(whole, key)
    if isinstance(node.key, (m.Slice, m.Operator)) and key == ANY_KEY:
        # A slice shows only part of a secret.
        return Value(cleared(part.labels, frozenset({"log", "response"})))
    return part


def _noting(walk: Walk, node: m.Node) -> Value:
    value = EVALUATORS[type(node)](walk, node)
    word = walk.code.module.forced.get(node)
    if word and (labels := _deciding(walk, node, value)) and not _is_tested(node, walk.code):
        walk.use("panic", node, tuple(each for each in labels if not each.under), word)
    return value


def _deciding(walk: Walk, node: m.Node, value: Value) -> Labels:
    """What a call that can fail was given, or else a field that may have been left out."""
    origin = walk.code.names.value(node)
    if not isinstance(origin, m.Call):
        return value.labels if isinstance(origin, m.Member) else ()
    if walk.code.called(origin) not in walk.security.fallible:
        return ()
    owners = [origin.callee.owner] if isinstance(origin.callee, m.Member) else []
    given = (each for each in (*owners, *origin.arguments) if not isinstance(each, m.Function))
    return united(map(walk.labels_again, given))


def _is_tested(node: m.Node, code: Code) -> bool:
    """A test of the same variable on the way here is taken to rule the failure out."""
    used = _variables_in(node, code) | _variables_in(code.names.value(node), code)
    tests = (test for test, _ in islice(code.flow.conditions(node), _MOST_TESTS))
    return any(used & _variables_in(test, code) for test in tests if not test.contains(node))


def _variables_in(node: m.Node, code: Code) -> set[str]:
    parts = code.module.subtree(node)[:_LARGEST]
    names = (each for each in parts if isinstance(each, m.Name) and each.use == "read")
    return {last_name(each) for each in names if code.names.bindings(each)}


EVALUATORS: Evaluators = {
    **dict.fromkeys(PARTS_OF, _other),
    m.Literal: _literal,
    m.Name: _of_name,
    m.Member: _of_member,
    m.Index: _of_member,
    m.Call: result_of,
    m.Template: _template,
    m.Operator: of_operator,
    m.Slice: of_slice,
    m.Yield: of_yield,
    m.Logical: _logical,
    m.Conditional: _conditional,
    m.Collection: _collection,
    m.Entry: _entry,
    m.Assign: assign,
    m.Await: lambda walk, node: walk.value(node.value),
    m.Import: lambda walk, node: Value((TaintLabel("variable", node.module, walk.current.key),)),
    m.Loop: lambda w, n: (_comprehension if n.form == "comprehension" else _statement)(w, n),
    m.Function: _function,
    m.Lambda: _lambda,
    m.Opaque: _opaque,
    **dict.fromkeys((m.Class, m.If, m.Try, m.Switch, m.Scoped, m.Return), _statement),
}
NOTING_PANICS: Evaluators = dict.fromkeys(EVALUATORS, _noting)
