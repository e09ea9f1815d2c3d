"""Sketch statements. A decision's two ways are numbered in a row: taken, then not taken."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.test_reach.lowering.edges import is_guard, rejects, throws
from aigi_analyzers.test_reach.lowering.ordering import declarations_first, is_static
from aigi_analyzers.test_reach.lowering.sketcher import UNKNOWN, Sketcher, Table
from aigi_analyzers.test_reach.summary import Sketch


def stored_parameters(unit: m.Function, code: Code) -> Iterator[tuple[int, Sketch]]:
    """`constructor(private store: Store)` keeps its argument with no statement that says so."""
    words = code.knowledge.testing.semantics.storing_words
    for each in unit.parameters if words and unit.kind == "method" else ():
        name = each.target.target if isinstance(each.target, m.Default) else each.target
        if isinstance(name, m.Name) and not words.isdisjoint(each.modifiers):
            field = ("member", ("name", min(code.knowledge.naming.receivers)), name.name, False)
            yield unit.line, ("assign", (field,), ("name", name.name), "=")


def _assign(sketch: Sketcher, node: m.Assign) -> Sketch:
    if node.value is None and not sketch.semantics.has_undefined:
        return ("declare", sketch.all(node.targets))
    if node.value is None and isinstance(node.parent, m.Class):
        return ("declare", ())
    assign = ("assign", sketch.all(node.targets), sketch.of(node.value), node.operator)
    is_field = isinstance(node.parent, m.Class) and isinstance(node.targets[0], m.Member)
    return field(sketch, node, assign) if is_field else assign


def field(sketch: Sketcher, node: m.Node, setting: Sketch) -> Sketch:
    return ("field", setting, is_static(node, sketch.code))


def _if(sketch: Sketcher, node: m.If) -> Sketch:
    branches = []
    for branch in node.branches:
        is_last = branch is node.branches[-1]
        rest = node.otherwise if is_last else None
        fails, else_fails = rejects(branch.body, sketch.code), rejects(rest, sketch.code)
        guards = fails or is_guard(branch.test)
        way = sketch.way("guard" if guards else "branch", branch, branch.body)
        sketch.way("guard" if else_fails else "branch", branch, rest)
        leaning = throws(branch.body) - throws(rest)
        branches.append(
            (branch.line, sketch.of(branch.test), sketch.block(branch.body), way, leaning)
        )
    return ("if", tuple(branches), sketch.block(node.otherwise))


def _loop(sketch: Sketcher, node: m.Loop) -> Sketch:
    if node.form == "comprehension":
        parts = (sketch.of(node.target), sketch.of(node.iterable), sketch.all(node.filters))
        return ("generator", *parts, sketch.of(node.body[0]))
    way = sketch.way("branch", node, node.body)
    body, otherwise = sketch.block(node.body), sketch.block(node.otherwise)
    if node.iterable:
        return (
            "each",
            sketch.of(node.target),
            sketch.of(node.iterable),
            body,
            otherwise,
            way,
            node.over_keys,
        )
    test = sketch.of(node.test) if node.test else ("value", True)
    start, step = sketch.all(node.start), sketch.of(node.step)
    return ("while", start, test, body, step, otherwise, way, node.form == "do")


def _switch(sketch: Sketcher, node: m.Switch) -> Sketch:
    cases = tuple(
        (
            case.line,
            None if case.is_default else _pattern(sketch, case),
            sketch.of(case.guard) if case.guard else None,
            sketch.block(case.body),
            sketch.way("branch", case, case.body),
        )
        for case in node.cases
    )
    return ("switch", sketch.of(node.subject), cases)


def _pattern(sketch: Sketcher, case: m.Case) -> tuple[Sketch, ...]:
    """The values that a case accepts. A pattern that takes its subject apart is unknown."""
    if case.types:
        return tuple(("name", each) if each.isidentifier() else UNKNOWN for each in case.types)
    match case.test:
        case m.Collection(_, items) if sketch.code.knowledge.naming.types_are_declared:
            return sketch.all(items)
        case m.Opaque("any of", parts):
            return sketch.all(parts) or (UNKNOWN,)
        case m.Opaque("pattern", parts):
            are_values = parts and all(isinstance(each, (m.Literal, m.Member)) for each in parts)
            is_plain = are_values and case.form in ("value", "alternatives")
            return sketch.all(parts) if is_plain else (UNKNOWN,)
    return (sketch.of(case.test),)


def _try(sketch: Sketcher, node: m.Try) -> Sketch:
    handlers = tuple(
        (
            each.line,
            sketch.all(each.errors),
            sketch.of(each.target) if each.target else None,
            sketch.block(each.body),
            sketch.way("handler", each, each.body),
        )
        for each in node.handlers
    )
    otherwise, final = sketch.block(node.otherwise), sketch.block(node.final)
    return ("try", sketch.block(node.body), handlers, otherwise, final)


def _class(sketch: Sketcher, node: m.Class) -> Sketch:
    body = []
    is_typed = sketch.code.knowledge.naming.types_are_declared
    for each in declarations_first(node.body, sketch.code) if is_typed else node.body:
        made = sketch.of(each)
        if isinstance(each, m.Function) and each.kind == "initialiser":
            made = field(sketch, each, ("initialiser", made[2]))
        body.append((each.line, made))
    fields = _fields_of(node, m.Member if is_typed else m.Name)
    parts = (sketch.all(node.decorators), sketch.all(node.bases), tuple(body), fields)
    value = ("class", node.name, *parts)
    if not sketch.code.flow.is_statement(node):
        return value
    return ("define", node.name, value, tuple(each.line for each in node.decorators))


def _fields_of(node: m.Class, kind: type[m.Name | m.Member]) -> tuple[str, ...]:
    return tuple(
        target.name
        for each in node.body
        if isinstance(each, m.Assign) and (each.annotation or not isinstance(each.value, m.Literal))
        for target in each.targets
        if isinstance(target, kind)
    )


TABLE: Table = {
    m.Assign: _assign,
    m.If: _if,
    m.Loop: _loop,
    m.Switch: _switch,
    m.Try: _try,
    m.Class: _class,
    m.Scoped: lambda sketch, node: ("scoped", sketch.all(node.resources), sketch.block(node.body)),
    m.Return: lambda sketch, node: ("return", sketch.of(node.value)),
    m.Throw: lambda sketch, node: ("throw", sketch.of(node.value), sketch.way("raise", node)),
    m.Jump: lambda _, node: ("jump", node.kind),
    m.Assert: lambda sketch, node: ("assert", sketch.of(node.test)),
}
