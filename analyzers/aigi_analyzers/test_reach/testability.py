"""What stands between a unit test and a statement."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.patterns import NOTHING
from aigi_analyzers.knowledge.tables.testing import Input
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import is_under
from aigi_analyzers.semantic.scopes import binder_of
from aigi_analyzers.semantic.shapes import same_code
from aigi_analyzers.semantic.substance import is_foregone

_MOST_NODES = 200
_MOST_EARLIER = 8


class Reading(Struct, frozen=True):
    """A read of the surroundings, and a decision that hangs on it."""

    node: m.Node
    kind: Input
    decision: m.Node | None


def effects_in(code: Code) -> list[tuple[m.Call, str]]:
    """Each hard-wired call to the outside world, and what it reaches, in source order."""
    return code.fact(_effects)


def _effects(code: Code) -> list[tuple[m.Call, str]]:
    effects = [
        (call, what)
        for what, calls in code.knowledge.testing.effects.items()
        for call in code.calls_to(calls)
        if not _is_on_what_was_given(call, code)
    ]
    effects += ((call, "the keyboard") for call in _given_a_keyboard(code))
    live = {call: what for call, what in reversed(effects) if call not in code.flow.dead}
    return sorted(live.items(), key=lambda effect: effect[0].order)


def _given_a_keyboard(code: Code) -> Iterator[m.Call]:
    keyboards = code.knowledge.testing.keyboards
    for call in code.module.every(m.Call) if keyboards is not NOTHING else ():
        streams = (each for each in call.arguments if isinstance(each, (m.Name, m.Member)))
        if any(code.names.qualified(each) in keyboards for each in streams):
            yield call


def _is_on_what_was_given(call: m.Call, code: Code) -> bool:
    """A declared type names the class of a parameter or a field, which a test can replace."""
    if not code.knowledge.naming.types_are_declared:
        return False
    root: m.Node = call
    while isinstance(root, (m.Call, m.Member)):
        root = root.callee if isinstance(root, m.Call) else root.owner
    return isinstance(root, m.Name) and (code.names.is_receiver(root) or _is_parameter(root, code))


def _is_parameter(name: m.Name, code: Code) -> bool:
    return any(isinstance(binder_of(e), m.Parameter) for e in code.names.bindings(name)[:1])


def readings_in(code: Code) -> list[Reading]:
    """Reads that a caller cannot choose. Only a file's matters without a decision on it."""
    kinds = code.knowledge.testing.inputs
    reads = {each: kind for kind in kinds for each in _reads_of(kind, code)}
    readings = [Reading(node, kind, None) for node, kind in reads.items() if kind.takes_path]
    for unit in sorted({each.unit for each in reads}, key=lambda each: each.order):
        readings += _decided_by(reads, unit, code)
    return readings


def _reads_of(kind: Input, code: Code) -> list[m.Node]:
    last_names = {each.rpartition(".")[2] for each in kind.variables}
    members = [e for e in code.module.every(m.Member) if e.name in last_names] if last_names else []
    variables = [each for each in members if code.names.qualified(each) in kind.variables]
    return [
        each for each in (*code.calls_to(kind.calls), *variables) if _is_fixed(each, kind, code)
    ]


def _decided_by(reads: dict[m.Node, Input], unit: m.Function, code: Code) -> Iterator[Reading]:
    for node in code.module.own(unit):
        if isinstance(node, (m.Branch, m.Conditional, m.Loop)) and node.test:
            sources = (each for each in _sources_of(node.test, code) if each in reads)
            yield from (Reading(each, reads[each], node) for each in islice(sources, 1))


def _is_fixed(read: m.Node, kind: Input, code: Code) -> bool:
    if read in code.flow.dead:
        return False
    if not isinstance(read, m.Call):
        return not (read.parent and last_name(read.parent) in kind.build_flags)
    if _is_on_what_was_given(read, code):
        return False
    if kind.takes_path:
        return any(
            code.names.text(each) or code.names.is_from_another_block(each)
            for each in read.arguments[:1]
        )
    # `Date(text)` parses, and only `Date()` asks the time.
    return not (read.arguments and code.called(read) in kind.only_bare)


def _sources_of(test: m.Node, code: Code) -> Iterator[m.Node]:
    """A test's parts, and those of its variables. A variable that a caller can set is a seam."""
    pending, seen, count = [test], {test}, 0
    for part in pending:
        for node in code.module.subtree(part)[:_MOST_NODES]:
            if (count := count + 1) > _MOST_NODES:
                return
            yield node
            if isinstance(node, m.Name) and node.use == "read":
                fresh = [e for e in _values_of(node, code) if e.unit is test.unit and e not in seen]
                seen.update(fresh)
                pending += dict.fromkeys(fresh)


def _values_of(name: m.Name, code: Code) -> Iterator[m.Node]:
    bindings = () if _is_parameter(name, code) else code.names.reaching(name)
    for holder in map(binder_of, islice(bindings, _MOST_EARLIER)):
        if isinstance(holder, m.Assign) and holder.value and not _has_seam(holder.value, code):
            yield holder.value


def _has_seam(value: m.Node, code: Code) -> bool:
    """`given or default`, where the caller supplies `given`."""
    match value:
        case m.Logical("or" | "??", [m.Name() as first, *_]) | m.Conditional(_, m.Name() as first):
            return _is_parameter(first, code)
    return False


def undecidable(code: Code) -> set[m.Node]:
    """The decisions whose outcome no test can choose: by chance, by the clock, or foregone."""
    readings = code.fact(readings_in)
    found = {e.decision for e in readings if e.decision and not e.kind.can_be_arranged}
    for chain in code.module.every(m.If):
        for index, branch in enumerate(chain.branches):
            if is_foregone(branch.test) or _repeats(
                branch, chain.branches[:index][-_MOST_EARLIER:]
            ):
                found.add(branch)
    return found


def _repeats(branch: m.Branch, earlier: list[m.Branch]) -> bool:
    return any(same_code(branch.test, each.test) for each in earlier)


def out_of_reach(unit: m.Function, effect: m.Call | None, code: Code) -> Iterator[m.Node]:
    """The statements that no test can be sure to run, or only with a real server or keyboard."""
    stop = code.flow.statement_of(effect) if effect else None
    lost = code.fact(undecidable)
    if not (stop or lost or code.flow.dead or unit.parent is None):
        return
    for statement in code.flow.statements(unit):
        is_barred = statement in code.flow.dead or is_script_only(statement, code)
        if is_barred or _is_behind(stop, statement, code) or _takes_luck(statement, lost):
            yield statement


def _is_behind(stop: m.Node | None, statement: m.Node, code: Code) -> bool:
    if stop is None or statement.order < stop.order:
        return False
    return code.flow.dominates(stop, statement)


def _takes_luck(statement: m.Node, lost: set[m.Node]) -> bool:
    return bool(lost) and any(e in lost and _may_be_passed_over(e) for e in statement.ancestors())


def _may_be_passed_over(decision: m.Node) -> bool:
    return isinstance(decision, m.Branch) and not is_foregone(decision.test)


def is_script_only(node: m.Node, code: Code) -> bool:
    return node.unit.parent is None and is_under(code.knowledge.behaviour.script_guard, node, code)
