"""Reduce a source's tree to the plain facts that outlive it."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.big_o.effects import effects_of
from aigi_analyzers.big_o.repetition import nested_loops
from aigi_analyzers.big_o.summary import UNKNOWN, Bound, UnitCost
from aigi_analyzers.contracts.import_summarising import is_optional
from aigi_analyzers.contracts.summarising import contract_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.linking.summarising import symbol_of, symbols_of
from aigi_analyzers.lockstep import Steps
from aigi_analyzers.metrics.clones import passages_in
from aigi_analyzers.metrics.complexity import continued_from, cyclomatic, decisions, readability
from aigi_analyzers.metrics.maintainability import maintainability
from aigi_analyzers.results import Dependency, FileFacts, UnitFacts
from aigi_analyzers.semantic.ambient import provided_by
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.guards import is_under
from aigi_analyzers.semantic.stubs import hollow_body
from aigi_analyzers.semantic.substance import running_statements, substance_of, work_of
from aigi_analyzers.taint.summarising import taint_summary
from aigi_analyzers.test_reach.checks import checks_in
from aigi_analyzers.test_reach.inventory import special_cases_in, tests_in
from aigi_analyzers.test_reach.runners import units_of_tests
from aigi_analyzers.test_reach.summarising import paths_of
from aigi_analyzers.test_reach.testability import effects_in, out_of_reach, undecidable

_T = TypeVar("_T")
_NO_KEYS = frozenset[int]()
_NOT_ASKED_FOR = Bound(UNKNOWN)


def summarise(code: Code) -> Steps[FileFacts]:
    module = code.module
    units = yield from _units(code)
    symbols = symbols_of(code)
    yield
    checks, tests = tuple(checks_in(code)), tuple(tests_in(code))
    yield
    facts = FileFacts(
        units=units,
        dependencies=tuple(_dependency(each, code) for each in module.every(m.Import)),
        defines=_top_level_names(code),
        provides=provided_by(code),
        symbols=symbols,
        checks=checks,
        tests=tests,
        special_cases=tuple(special_cases_in(code)),
        payloads=_payloads(code),
        is_empty=all(isinstance(each, (m.Import, m.Placeholder)) for each in module.root.body),
        distinct_names=len({name.name for name in module.every(m.Name)}),
        namespace=module.namespace,
    )
    if module.is_program:
        return facts
    return replace(facts, measured=("security",), why_unmeasured="it is a list of commands")


def _units(code: Code) -> Steps[tuple[UnitFacts, ...]]:
    def of_each(analysis: Callable[[m.Function, Code], _T]) -> Steps[dict[m.Function, _T]]:
        found = {unit: analysis(unit, code) for unit in code.module.units}
        yield
        return found

    tests = code.fact(units_of_tests)
    nested = nested_loops(code) if code.source.in_detail else Counter()
    yield
    sizes = yield from of_each(_size_of)
    readings = yield from of_each(readability)
    hollow = yield from of_each(hollow_body)
    work = yield from of_each(lambda unit, _: () if hollow[unit] else work_of(unit, code))
    substance = yield from of_each(lambda e, _: _NO_KEYS if hollow[e] else substance_of(e, code))
    passages = yield from of_each(passages_in)
    symbols = yield from of_each(symbol_of)
    paths = yield from of_each(paths_of)
    contracts = yield from of_each(contract_of)
    costs = yield from of_each(_cost_of)
    taints = yield from of_each(taint_summary)
    return tuple(
        UnitFacts(
            name=unit.name,
            qualified_name=qualified_name(unit),
            kind=unit.kind,
            line=unit.line,
            end_line=unit.end_line,
            parent=code.index_of(unit.unit),
            owner=unit.parent.name if isinstance(unit.parent, m.Class) else "",
            shape=code.shapes[unit.order],
            cyclomatic=size.cyclomatic,
            cognitive=readings[unit].cognitive,
            flow_complexity=readings[unit].flow,
            nesting=readings[unit].nesting,
            maintainability=size.maintainability,
            statement_lines=size.statement_lines,
            work=work[unit],
            substance=substance[unit],
            nested_loops=nested[unit],
            reachable_statements=size.reachable_statements,
            reachable_decisions=size.reachable_decisions,
            is_hollow=hollow[unit] is not None,
            is_test=unit in tests,
            continues=code.index_of(caller) if (caller := continued_from(unit, code)) else None,
            mentions=frozenset(_mentions(code.module.own(unit))),
            passages=passages[unit],
            symbol=symbols[unit],
            paths=paths[unit],
            contract=contracts[unit],
            cost=costs[unit],
            taint=taints[unit],
        )
        for unit, size in sizes.items()
    )


class _Size(Struct):
    cyclomatic: int
    maintainability: float | None
    statement_lines: tuple[int, ...]
    reachable_statements: int
    reachable_decisions: int


def _size_of(unit: m.Function, code: Code) -> _Size:
    nodes, statements = code.module.own(unit), running_statements(unit, code)
    paths = cyclomatic(unit, code.module)
    lines = tuple([each.line for each in statements])
    if not code.source.in_detail:
        return _Size(paths, None, lines, len(statements), paths - 1)
    unreached = set(out_of_reach(unit, code.fact(_first_effects).get(unit), code))
    fixed = code.fact(undecidable)
    lost = sum(
        decisions(node)
        for node in (nodes if unreached or fixed else ())
        if node in fixed or code.flow.statement_of(node) in unreached
    )
    return _Size(
        paths,
        maintainability(nodes, paths, len(statements)),
        lines,
        len(statements) - len(unreached.intersection(statements)),
        max(0, paths - 1 - lost),
    )


def _first_effects(code: Code) -> dict[m.Function, m.Call]:
    return {call.unit: call for call, _ in reversed(effects_in(code))}


def _cost_of(unit: m.Function, code: Code) -> UnitCost:
    if not code.source.in_detail:
        # Findings rest on the effects alone, which take a quarter of the time.
        return UnitCost(_NOT_ASKED_FOR, _NOT_ASKED_FOR, effects=effects_of(unit, code))
    from aigi_analyzers.big_o.summarising import cost_of

    return cost_of(unit, code)


def _mentions(nodes: list[m.Node]) -> list[str]:
    return [
        node.name
        for node in nodes
        if ((type(node) is m.Name and node.use == "read") or type(node) is m.Member) and node.name
    ]


def _dependency(statement: m.Import, code: Code) -> Dependency:
    for_types = is_under(code.knowledge.behaviour.types_guard, statement, code)
    deferred = statement.deferred or for_types or statement.unit.parent is not None
    return Dependency(
        statement.module, statement.members, statement.line, deferred, is_optional(statement, code)
    )


def _top_level_names(code: Code) -> frozenset[str]:
    # A function may make a global by declaring it so.
    names = {name for each in code.names.outer.values() for name in each}
    for node in code.module.own(code.module.root):
        match node:
            case m.Name(name, "declare" | "write") | m.Function(name) | m.Class(name):
                names.add(name)
            case m.Import(_, aliases):
                names.update(aliases)
    return frozenset(names)


def _payloads(code: Code) -> tuple[tuple[int, str], ...]:
    return tuple(
        (call.line, text)
        for sink in code.knowledge.security.sinks
        if sink.kind == "code" and not sink.is_vague
        for call in code.calls_to(sink.calls)
        for argument in call.arguments
        if (text := code.names.text(argument))
    )
