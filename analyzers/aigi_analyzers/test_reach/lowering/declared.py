"""Sketches that differ where types are declared: zero values, fractions, records and variants."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.semantics import Semantics
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.test_reach.lowering import expressions, statements
from aigi_analyzers.test_reach.lowering.sketcher import UNKNOWN, Sketcher, Table
from aigi_analyzers.test_reach.summary import Sketch

_PLAIN = expressions.TABLE | statements.TABLE
_EMPTY = {"array": "list", "map": "map"}


def _assign(sketch: Sketcher, node: m.Assign) -> Sketch:
    is_field = isinstance(node.parent, m.Class) and isinstance(node.targets[0], m.Member)
    if is_field and node.value is None and node.annotation is None:
        # A variant of an enumeration.
        return ("declare", ())
    value = sketch.of(node.value) if node.value else _unset(sketch, node, is_field=is_field)
    if node.annotation in sketch.semantics.fractions:
        value = ("operator", "fraction", (value,))
    assign = ("assign", sketch.all(node.targets), value, node.operator)
    if node.is_postfix and not sketch.code.flow.is_statement(node):
        return ("operator", "-" if node.operator == "+" else "+", (assign, ("value", 1)))
    return statements.field(sketch, node, assign) if is_field else assign


def _unset(sketch: Sketcher, node: m.Assign, *, is_field: bool) -> Sketch:
    kind, injections = node.annotation or "", sketch.code.knowledge.testing.injections
    if how := next(filter(None, map(injections.get, node.marks)), None):
        return (how, kind)
    if sketch.semantics.has_pointers and kind[:1].isupper() and "*" not in node.modifiers:
        return ("made", kind)
    return _zero(kind, sketch.semantics) if is_field or node.unit.parent is None else UNKNOWN


def _zero(kind: str, semantics: Semantics) -> Sketch:
    if not semantics.zeros:
        return UNKNOWN
    # An array that is an address has room which cannot be seen.
    if kind in _EMPTY and semantics.entries_default and not semantics.has_pointers:
        return ("collection", _EMPTY[kind], ())
    return ("value", semantics.zeros.get(kind, semantics.zeros.get("*")))


def _call(sketch: Sketcher, node: m.Call) -> Sketch:
    made = _PLAIN[m.Call](sketch, node)
    return ("new", made) if node.constructs else _handing_on(sketch, node, made)


def _handing_on(sketch: Sketcher, node: m.Call | m.Member | m.Index, made: Sketch) -> Sketch:
    is_exit = node.optional and sketch.semantics.failure
    return ("or return", (*made[:-1], False)) if is_exit and made[-1] is True else made


def _collection(sketch: Sketcher, node: m.Collection) -> Sketch:
    if node.kind != "map" or not sketch.semantics.maps_are_records or _is_target(node):
        return _PLAIN[m.Collection](sketch, node)
    holder = node.parent
    if isinstance(holder, m.Call) and last_name(holder.callee).endswith("map"):
        return _PLAIN[m.Collection](sketch, node)
    declared = getattr(holder, "annotation", None)
    if declared and declared.endswith("map"):
        return _PLAIN[m.Collection](sketch, node)
    kind = declared or _record_type(sketch, node)
    return ("record", kind, sketch.all(node.items))


def _is_target(node: m.Collection) -> bool:
    values = (each.value for each in node.items if isinstance(each, m.Entry))
    return any(isinstance(each, m.Name) and each.use != "read" for each in values)


def _record_type(sketch: Sketcher, node: m.Collection) -> str:
    owner, name = class_of(node), node.type_name
    return owner.name if owner and name in sketch.code.knowledge.naming.receivers else name


def _operator(sketch: Sketcher, node: m.Operator) -> Sketch:
    if node.operator in ("defer", "result") and node.operands:
        return (node.operator, sketch.of(node.operands[0]))
    return _PLAIN[m.Operator](sketch, node)


def _opaque(sketch: Sketcher, node: m.Opaque) -> Sketch:
    if node.kind == "type" and len(node.parts) == 1:
        return sketch.of(node.parts[0])
    return _PLAIN[m.Opaque](sketch, node)


def _switch(sketch: Sketcher, node: m.Switch) -> Sketch:
    if not sketch.semantics.cases_take_apart:
        return _as_value(sketch, node, _PLAIN[m.Switch](sketch, node))
    arms = tuple(
        (
            case.line,
            _pattern(sketch, case),
            sketch.of(case.guard) if case.guard else None,
            sketch.block(case.body),
            sketch.way("branch", case, case.body),
        )
        for case in node.cases
    )
    return _as_value(sketch, node, ("match", sketch.of(node.subject), arms))


def _pattern(sketch: Sketcher, case: m.Case) -> Sketch:
    """What it compares with, what it binds, and how: `any` of them, `all` in a row, or `nested`."""
    parts = case.test.parts if isinstance(case.test, m.Opaque) else []
    bound = [each for each in parts if isinstance(each, m.Name) and each.use != "read"]
    form = {"sequence": "all", "alternatives": "any"}.get(case.form, "nested")
    compared = [each for each in parts if each not in bound]
    return ("sure" if case.is_default else form, sketch.all(compared), sketch.all(bound))


def _as_value(sketch: Sketcher, node: m.Node, made: Sketch) -> Sketch:
    return made if sketch.code.flow.is_statement(node) else ("valued", made)


TABLE: Table = {
    m.Assign: _assign,
    m.Call: _call,
    m.Member: lambda sketch, node: _handing_on(sketch, node, _PLAIN[m.Member](sketch, node)),
    m.Index: lambda sketch, node: _handing_on(sketch, node, _PLAIN[m.Index](sketch, node)),
    m.Collection: _collection,
    m.Operator: _operator,
    m.Switch: _switch,
    m.Opaque: _opaque,
    m.Label: lambda _, __: ("label",),
    m.If: lambda sketch, node: _as_value(sketch, node, _PLAIN[m.If](sketch, node)),
    m.Scoped: lambda sketch, node: _as_value(sketch, node, _PLAIN[m.Scoped](sketch, node)),
}
