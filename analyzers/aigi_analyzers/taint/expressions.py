"""The value of each kind of expression."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import PARTS_OF
from aigi_analyzers.semantic.code import last_name, written
from aigi_analyzers.taint.assignments import assign, bind, note_setting
from aigi_analyzers.taint.calls import result_of
from aigi_analyzers.taint.guards import assume
from aigi_analyzers.taint.labels import ANY_KEY, FIXED, clipped, either, stored, united
from aigi_analyzers.taint.operators import of_operator, of_slice, of_yield
from aigi_analyzers.taint.reads import of_member, of_name
from aigi_analyzers.taint.summary import Strand, Value
from aigi_analyzers.taint.text import built, formatted
from aigi_analyzers.taint.walk import Evaluators, Walk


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
    walk.scopes.join([walk.scopes.close(), {}])
    return values[-1] if node.operator == "and" else either(values)


def _conditional(walk: Walk, node: m.Conditional) -> Value:
    walk.value(node.test)
    values, outcomes = [], []
    for side in (node.then, node.otherwise):
        walk.scopes.open()
        assume(walk, node.test, side is node.then)
        values.append(walk.value(side))
        outcomes.append(walk.scopes.close())
    walk.scopes.join(outcomes)
    return either(values)


def _collection(walk: Walk, node: m.Collection) -> Value:
    values = [walk.value(item) for item in node.items]
    if node.kind == "tuple" and not any(isinstance(item, m.Operator) for item in node.items):
        return Value(united(stored(each.strands, str(n)) for n, each in enumerate(values)))
    return either(values) if values and node.kind != "map" else Value(united(v[0] for v in values))


def _entry(walk: Walk, node: m.Entry) -> Value:
    value = walk.value(node.value)
    if isinstance(node.key, m.Literal):
        note_setting(walk, node, node.key, value)
        return Value(stored(value.strands, str(node.key.value))) if value.strands else FIXED
    return Value(stored(united([walk.value(node.key).strands, value.strands]), ANY_KEY))


def _comprehension(walk: Walk, node: m.Loop) -> Value:
    walk.scopes.open()
    if node.iterable and node.target:
        bind(walk, node.target, walk.select(walk.value(node.iterable), ANY_KEY))
    for test in node.filters:
        walk.value(test)
        assume(walk, test, True)
    value = either([walk.value(each) for each in node.body] or [FIXED])
    walk.scopes.close()
    return value


def _function(walk: Walk, node: m.Function) -> Value:
    walk.frame.deferred.append(node)
    return FIXED


def _lambda(walk: Walk, node: m.Lambda) -> Value:
    walk.scopes.open()
    for parameter in node.parameters:
        name = last_name(parameter.target)
        bind(walk, parameter.target, Value((Strand("unknown", name),)))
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
            walk.frame.results.append(walk.value(value))
            return FIXED
    return _other(walk, node)


def _other(walk: Walk, node: m.Node) -> Value:
    for child in node.children:
        walk.value(child)
    return FIXED


def _statement(walk: Walk, node: m.Node) -> Value:
    results = walk.frame.results
    start = len(results)
    walk.block([node])
    given, results[start:] = results[start:], []
    return either(given or [FIXED])


EVALUATORS: Evaluators = {
    **dict.fromkeys(PARTS_OF, _other),
    m.Literal: _literal,
    m.Name: of_name,
    m.Member: of_member,
    m.Index: of_member,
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
    m.Import: lambda walk, node: Value((Strand("variable", node.module, walk.frame.key),)),
    m.Loop: lambda w, n: (_comprehension if n.form == "comprehension" else _statement)(w, n),
    m.Function: _function,
    m.Lambda: _lambda,
    m.Opaque: _opaque,
    **dict.fromkeys((m.Class, m.If, m.Try, m.Switch, m.Scoped, m.Return), _statement),
}
