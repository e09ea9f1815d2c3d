"""Lower a whole unit, by the rules of its kind of language."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import msgpack
from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach import lowering
from aigi_analyzers.test_reach.lowering import NONE, OPAQUE, Lowerer, Rules
from aigi_analyzers.test_reach.runners import role_of
from aigi_analyzers.test_reach.summary import UnitPaths

_COMPOUND = frozenset({m.If, m.Loop, m.Switch, m.Try, m.Scoped, m.Class, m.Function})
_PARTS = (m.Branch, m.Case, m.Handler)
_EMPTY = {"array": "list", "map": "map"}
_FORMS: dict[str, Literal["all", "any"]] = {"sequence": "all", "alternatives": "any"}


def paths_of(unit: m.Function, code: Code) -> UnitPaths:
    naming, is_command = code.knowledge.naming, code.knowledge.testing.semantics.runs_commands
    rules = _DECLARED if naming.types_are_declared else _COMMANDS if is_command else lowering.RULES
    lower = Lowerer(unit, code, rules)
    parameters = lower.parameters(unit.parameters)
    body = lower.block(_in_running_order(unit, code))
    function = ir.FunctionIR(
        parameters,
        (*_stored_parameters(unit, code), *body),
        lower.branches,
        tuple(_continuations(unit, code)),
        lower.height,
        lower.yields,
        unit.modifiers,
        role_of(unit, code) if naming.linking != "modules" else "",
    )
    whole = code.digest if unit.parent is None else 0
    return UnitPaths(unit.order, msgpack.encode(function), whole)


def _in_running_order(unit: m.Function, code: Code) -> list[m.Node]:
    if code.knowledge.naming.types_are_declared and unit.parent is None:
        return lowering.declarations_first(unit.body, code)
    if not code.knowledge.testing.semantics.hoists:
        return unit.body
    ordered = sorted(unit.body, key=lambda each: type(each) is not m.Function)
    for before, marker in pairwise(unit.body):
        if type(marker) is m.Opaque and marker.kind == "default export":
            ordered.append(_default_export(before, marker))
    return ordered


def _default_export(value: m.Node, marker: m.Node) -> m.Node:
    if isinstance(value, m.Class) or (isinstance(value, m.Function) and value.kind != "value"):
        value = m.Name(value.name)
    export = m.Assign([m.Name("default", "declare")], value)
    export.line, export.parent = marker.line, marker.parent
    return export


def _stored_parameters(unit: m.Function, code: Code) -> Iterator[tuple[int, ir.Instruction]]:
    """`constructor(private store: Store)` keeps its argument with no statement that says so."""
    words = code.knowledge.testing.semantics.storing_words
    for each in unit.parameters if words and unit.kind == "method" else ():
        name = each.target.target if isinstance(each.target, m.Default) else each.target
        if isinstance(name, m.Name) and not words.isdisjoint(each.modifiers):
            field = ir.Member(ir.Name(min(code.knowledge.naming.receivers)), name.name)
            yield unit.line, ir.Assign((field,), ir.Name(name.name))


def _continuations(unit: m.Function, code: Code) -> Iterator[tuple[int, int]]:
    for node in [each for each in code.module.own(unit) if each.end_line != each.line]:
        if (last := _last_line(node, code)) > node.line:
            yield node.line, last


def _last_line(node: m.Node, code: Code) -> int:
    """Of a statement, or of the head of a compound one."""
    if type(node) is m.Branch:
        return node.test.end_line
    if not code.flow.is_statement(node) or type(node) is m.Opaque:
        return 0
    if type(node) in _COMPOUND:
        return _end_of_head(node, code)
    # The lines of a function inside it are that function's own.
    inner = code.module.units[(first := code.index_of(node)) : first + 1]
    return inner[0].line if inner and node.contains(inner[0]) else node.end_line


def _end_of_head(node: m.Node, code: Code) -> int:
    later = [each for each in node.children if each.end_line > node.line]
    heads = [e for e in later if not (code.flow.is_statement(e) or type(e) in _PARTS)]
    # A part that has no text of its own is given the lines of the whole.
    return max([each.end_line for each in heads if each.end_line < node.end_line], default=0)


# Where types are declared: zero values, fractions, records and variants.


def _declared_assign(lower: Lowerer, node: m.Assign) -> ir.Instruction:
    is_field = lowering.is_field(node)
    if is_field and node.value is None and node.annotation is None:
        # A variant of an enumeration.
        return NONE
    value = lower.of(node.value) if node.value else _unset(lower, node)
    if node.annotation in lower.semantics.fractions:
        value = ir.Operator("fraction", (value,))
    made = ir.Assign(lower.all(node.targets), value, node.operator)
    if node.is_postfix and not lower.code.flow.is_statement(node):
        return ir.Operator("-" if node.operator == "+" else "+", (made, ir.Const(1)))
    return ir.Field(made, lowering.is_static(node, lower.code)) if is_field else made


def _unset(lower: Lowerer, node: m.Assign) -> ir.Instruction:
    name, semantics = node.annotation or "", lower.semantics
    if how := next(filter(None, map(lower.code.knowledge.testing.injections.get, node.marks)), ""):
        return ir.Implicit(how, name)
    if semantics.has_pointers and name[:1].isupper() and "*" not in node.modifiers:
        return ir.Implicit("made", name)
    if not (semantics.zeros and (lowering.is_field(node) or node.unit.parent is None)):
        return OPAQUE
    # An array that is an address has room which cannot be seen.
    if name in _EMPTY and semantics.entries_default and not semantics.has_pointers:
        return ir.Collection(_EMPTY[name], ())
    return ir.Const(semantics.zeros.get(name, semantics.zeros.get("*")))


def _declared_call(lower: Lowerer, node: m.Call) -> ir.Instruction:
    made = lowering.call(lower, node)
    return ir.New(made) if node.constructs else _handing_on(lower, made)


def _handing_on(lower: Lowerer, made: ir.Call | ir.Member | ir.Index | ir.Slice) -> ir.Instruction:
    is_exit = lower.semantics.failure and not isinstance(made, ir.Slice) and made.optional
    return ir.OrReturn(replace(made, optional=False)) if is_exit else made


def _record(lower: Lowerer, node: m.Collection) -> ir.Instruction:
    holder = node.parent
    declared = holder.annotation or "" if isinstance(holder, (m.Assign, m.Parameter)) else ""
    made_by = last_name(holder.callee) if isinstance(holder, m.Call) else declared
    is_record = node.kind == "map" and lower.semantics.maps_are_records
    values = (each.value for each in node.items if isinstance(each, m.Entry))
    if not is_record or made_by.endswith("map") or any(map(_binds, values)):
        return lowering.collection(lower, node)
    owner = class_of(node) if node.type_name in lower.code.knowledge.naming.receivers else None
    return ir.Record(declared or (owner.name if owner else node.type_name), lower.all(node.items))


def _binds(node: m.Node) -> bool:
    return isinstance(node, m.Name) and node.use != "read"


def _declared_operator(lower: Lowerer, node: m.Operator) -> ir.Instruction:
    if node.operator in ("defer", "result") and node.operands:
        return (ir.Defer if node.operator == "defer" else ir.Result)(lower.of(node.operands[0]))
    return lowering.operator(lower, node)


def _type_test(lower: Lowerer, node: m.Opaque) -> ir.Instruction:
    is_type = node.kind == "type" and len(node.parts) == 1
    return lower.of(node.parts[0]) if is_type else lowering.opaque(lower, node)


def _match(lower: Lowerer, node: m.Switch) -> ir.Instruction:
    if not lower.semantics.cases_take_apart:
        return lowering.switch(lower, node)
    cases = []
    for case in node.cases:
        parts = case.test.parts if isinstance(case.test, m.Opaque) else []
        compared = lower.all([each for each in parts if not _binds(each)])
        bound, guard = lower.all([*filter(_binds, parts)]), lower.optional(case.guard)
        form: ir.CaseForm = "default" if case.is_default else _FORMS.get(case.form, "nested")
        cases.append(ir.Case(*lower.arm("branch", case), guard, compared, form, bound))
    return ir.Match(lower.of(node.subject), cases)


def _as_value(lower: Lowerer, node: m.Node, made: ir.Instruction) -> ir.Instruction:
    return made if lower.code.flow.is_statement(node) else ir.Valued(made)


_DECLARED: Rules = lowering.RULES | {
    m.Assign: _declared_assign,
    m.Call: _declared_call,
    m.Member: lambda lower, node: _handing_on(lower, lowering.member(lower, node)),
    m.Index: lambda lower, node: _handing_on(lower, lowering.index(lower, node)),
    m.Collection: _record,
    m.Operator: _declared_operator,
    m.Opaque: _type_test,
    m.Label: lambda *_: ir.Label(),
    m.Switch: lambda lower, node: _as_value(lower, node, _match(lower, node)),
    m.If: lambda lower, node: _as_value(lower, node, lowering.if_chain(lower, node)),
    m.Scoped: lambda lower, node: _as_value(lower, node, lowering.scoped(lower, node)),
}

# Where a function is a command, whose result is its status.


def _exit(lower: Lowerer, node: m.Return) -> ir.Instruction:
    status = OPAQUE if node.status is None else ir.Const(node.status == 0)
    return ir.Return(lower.optional(node.value) or status)


def _status(lower: Lowerer, node: m.Opaque) -> ir.Instruction:
    if node.kind != "status" or len(node.parts) != 1:
        return lowering.opaque(lower, node)
    is_last = node.unit.parent is not None and node is node.unit.body[-1]
    return ir.Return(lower.of(node.parts[0])) if is_last else lower.of(node.parts[0])


def _assign_word(lower: Lowerer, node: m.Assign) -> ir.Instruction:
    value = lower.optional(node.value) or ir.Const("")
    return ir.Assign(lower.all(node.targets), value, node.operator)


_COMMANDS: Rules = lowering.RULES | {m.Return: _exit, m.Opaque: _status, m.Assign: _assign_word}
