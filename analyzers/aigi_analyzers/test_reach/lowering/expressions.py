"""Sketch expressions."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.regexes import regex
from aigi_analyzers.test_reach.lowering.edges import is_boundary, is_guard
from aigi_analyzers.test_reach.lowering.sketcher import (
    NOTHING,
    UNKNOWN,
    Sketcher,
    Table,
)
from aigi_analyzers.test_reach.summary import Sketch, Slot

_PLACEHOLDER = regex(r"%[-(.\d]*[a-z]|\{[^{}]*\}")
_LONGEST_TEXT = 2_000
_MOST_ITEMS = 200


def slots(sketch: Sketcher, parameters: list[m.Parameter]) -> tuple[Slot, ...]:
    return tuple(
        Slot(
            each.target.name if isinstance(each.target, m.Name) else "",
            sketch.of(
                each.target.operands[0] if isinstance(each.target, m.Operator) else each.target
            ),
            each.passing,
            each.optional,
            (each.annotation or "") if sketch.code.knowledge.naming.types_are_declared else "",
        )
        for each in parameters
    )


def _name(sketch: Sketcher, node: m.Name) -> Sketch:
    is_outer = node.use == "write" or (node.use == "declare" and node.name in sketch.outer_names)
    return ("outer" if is_outer else "name", node.name)


def _literal(_: Sketcher, node: m.Literal) -> Sketch:
    value = node.value
    size = len(value) if type(value) is str else value.bit_length() if type(value) is int else 0
    return UNKNOWN if size > _LONGEST_TEXT else ("value", value)


def _call(sketch: Sketcher, node: m.Call) -> Sketch:
    keywords = _keywords(sketch, node) if node.keywords else ()
    return ("call", sketch.of(node.callee), sketch.all(node.arguments), keywords, node.optional)


def _keywords(sketch: Sketcher, call: m.Call) -> list[tuple[object, Sketch]]:
    return [
        (e.key.value, sketch.of(e.value)) for e in call.keywords if isinstance(e.key, m.Literal)
    ]


def _index(sketch: Sketcher, node: m.Index) -> Sketch:
    owner, key = sketch.of(node.owner), node.key
    if isinstance(key, m.Slice):
        return ("slice", owner, *map(sketch.of, (key.lower, key.upper, key.step)))
    return ("index", owner, sketch.of(key), node.optional)


def _yield(sketch: Sketcher, node: m.Yield) -> Sketch:
    sketch.yields = True
    return ("yield", sketch.of(node.value), node.delegates)


def _collection(sketch: Sketcher, node: m.Collection) -> Sketch:
    match node.items:
        case [m.Loop("comprehension") as loop]:
            return ("comprehension", node.kind, sketch.of(loop))
        case items if len(items) > _MOST_ITEMS:
            return (
                "collection",
                node.kind,
                (*sketch.all(items[:_MOST_ITEMS]), ("spread", UNKNOWN)),
            )
    return ("collection", node.kind, sketch.all(node.items))


def _template(sketch: Sketcher, node: m.Template) -> Sketch:
    is_format = any(
        isinstance(each, m.Literal) and _PLACEHOLDER.search(str(each.value)[:_LONGEST_TEXT])
        for each in node.parts
    )
    return ("template", sketch.all(node.parts), not is_format)


def _compare(sketch: Sketcher, node: m.Compare) -> Sketch:
    guards = sketch.code.knowledge.behaviour.script_guard
    if node.unit.parent is None and node.operators == ("==",):
        names = (sketch.code.names.qualified(each) for each in node.operands)
        if any(name in guards for name in names):
            return ("script",)
    way = sketch.way("boundary", node) if is_boundary(node) else None
    return ("compare", node.operators, sketch.all(node.operands), way, node.coerces)


def _operator(sketch: Sketcher, node: m.Operator) -> Sketch:
    match node.operator, node.operands:
        case "spread", [value]:
            return ("spread", sketch.of(value))
        case "delete", targets:
            return ("delete", sketch.all(targets))
    return ("operator", node.operator, sketch.all(node.operands))


def _conditional(sketch: Sketcher, node: m.Conditional) -> Sketch:
    way = sketch.way("guard" if is_guard(node.test) else "branch", node)
    sketch.way("branch", node)
    return ("choice", sketch.of(node.test), sketch.of(node.then), sketch.of(node.otherwise), way)


def _function(sketch: Sketcher, node: m.Function) -> Sketch:
    decorators, defaults = sketch.all(node.decorators), sketch.all(node.defaults)
    value = ("function", node.order, qualified_name(node), decorators, defaults)
    if node.kind == "value":
        return value
    if isinstance(node.parent, m.Collection):
        return ("entry", ("value", node.name), value)
    return ("define", node.name, value, tuple(each.line for each in node.decorators))


def _lambda(sketch: Sketcher, node: m.Lambda) -> Sketch:
    return ("lambda", slots(sketch, node.parameters), sketch.of(node.value))


def _import(_: Sketcher, node: m.Import) -> Sketch:
    return (
        "import",
        node.module,
        node.members,
        tuple(node.aliases.items()),
        node.default,
    )


def _opaque(sketch: Sketcher, node: m.Opaque) -> Sketch:
    match node.kind, node.parts:
        case "outer" | "declaration", _:
            return NOTHING
        case "element", [m.Name() | m.Member() as component, *attributes]:
            properties = ("collection", "map", sketch.all(attributes))
            return ("call", sketch.of(component), (properties,), (), False)
    return ("opaque", sketch.all(node.parts[:_MOST_ITEMS]))


TABLE: Table = {
    m.Name: _name,
    m.Literal: _literal,
    m.Member: lambda sketch, node: ("member", sketch.of(node.owner), node.name, node.optional),
    m.Call: _call,
    m.Index: _index,
    m.Yield: _yield,
    m.Collection: _collection,
    m.Entry: lambda sketch, node: ("entry", sketch.of(node.key), sketch.of(node.value)),
    m.Default: lambda sketch, node: ("default", sketch.of(node.target), sketch.of(node.value)),
    m.Template: _template,
    m.Logical: lambda sketch, node: ("logical", node.operator, sketch.all(node.operands)),
    m.Compare: _compare,
    m.Operator: _operator,
    m.Conditional: _conditional,
    m.Await: lambda sketch, node: ("await", sketch.of(node.value)),
    m.Function: _function,
    m.Lambda: _lambda,
    m.Import: _import,
    m.Opaque: _opaque,
}
