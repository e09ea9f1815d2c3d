"""Reduce a source's tree to the plain facts that outlive it."""

from collections import Counter

from msgspec.structs import replace

from aigi_analyzers.big_o.effects import effects_of
from aigi_analyzers.big_o.repetition import nested_loops
from aigi_analyzers.big_o.summary import UNKNOWN, Bound, UnitCost
from aigi_analyzers.contracts.import_summarising import is_optional
from aigi_analyzers.contracts.summarising import contract_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.linking.summarising import symbol_of, symbols_of
from aigi_analyzers.metrics.clones import passages_in
from aigi_analyzers.metrics.complexity import (
    continued_from,
    cyclomatic,
    decisions,
    readability,
)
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

_NOT_ASKED_FOR = Bound(UNKNOWN)


def summarise(code: Code) -> FileFacts:
    module, describe = code.module, _Units(code)
    facts = FileFacts(
        units=tuple(describe(unit) for unit in module.units),
        dependencies=tuple(_dependency(each, code) for each in module.every(m.Import)),
        defines=_top_level_names(code),
        provides=provided_by(code),
        symbols=symbols_of(code),
        checks=tuple(checks_in(code)),
        tests=tuple(tests_in(code)),
        special_cases=tuple(special_cases_in(code)),
        payloads=_payloads(code),
        is_empty=all(isinstance(each, (m.Import, m.Placeholder)) for each in module.root.body),
        distinct_names=len({name.name for name in module.every(m.Name)}),
        namespace=module.namespace,
    )
    if module.is_program:
        return facts
    return replace(facts, measured=("security",), why_unmeasured="it is a list of commands")


class _Units:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._tests = code.fact(units_of_tests)
        self._first_effects = {call.unit: call for call, _ in reversed(effects_in(code))}
        self._nested_loops = nested_loops(code) if code.source.in_detail else Counter()

    def __call__(self, unit: m.Function) -> UnitFacts:
        code, flow, in_detail = self._code, self._code.flow, self._code.source.in_detail
        nodes = code.module.own(unit)
        statements = running_statements(unit, code)
        paths = cyclomatic(unit, code.module)
        reading = readability(unit, code.module, is_recursive=unit in code.recursive)
        unreached = set(out_of_reach(unit, self._first_effects.get(unit), code))
        fixed = code.fact(undecidable)
        lost = sum(
            decisions(node)
            for node in (nodes if unreached or fixed else ())
            if node in fixed or flow.statement_of(node) in unreached
        )
        is_hollow = hollow_body(unit, code) is not None
        caller = continued_from(unit, code)
        return UnitFacts(
            name=unit.name,
            qualified_name=qualified_name(unit),
            kind=unit.kind,
            line=unit.line,
            end_line=unit.end_line,
            parent=code.index_of(unit.unit),
            owner=unit.parent.name if isinstance(unit.parent, m.Class) else "",
            shape=code.shapes[unit.order],
            cyclomatic=paths,
            cognitive=reading.cognitive,
            flow_complexity=reading.flow,
            nesting=reading.nesting,
            maintainability=maintainability(nodes, paths, len(statements)) if in_detail else None,
            statement_lines=tuple(each.line for each in statements),
            work=() if is_hollow else work_of(unit, code),
            substance=frozenset() if is_hollow else substance_of(unit, code),
            nested_loops=self._nested_loops[unit],
            reachable_statements=sum(each not in unreached for each in statements),
            reachable_decisions=max(0, paths - 1 - lost),
            is_hollow=is_hollow,
            is_test=unit in self._tests,
            continues=code.index_of(caller) if caller else None,
            mentions=frozenset(_mentions(nodes)),
            passages=tuple(passages_in(unit, code)),
            symbol=symbol_of(unit, code),
            paths=paths_of(unit, code),
            contract=contract_of(unit, code),
            cost=_cost_of(unit, code),
            taint=taint_summary(unit, code),
        )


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
