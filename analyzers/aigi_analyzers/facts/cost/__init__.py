"""What a unit costs in time and space. docs/performance.md describes the method."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.cost.calls import call_cost, handed_on, origins_of, signature_of, within
from aigi_analyzers.facts.cost.chains import extended, repeats_of
from aigi_analyzers.facts.cost.habits import habits_of
from aigi_analyzers.facts.cost.inference import Chain, Factor, Inference, product
from aigi_analyzers.facts.cost.library import is_inline
from aigi_analyzers.facts.cost.parsing import is_parsing, is_unpacked
from aigi_analyzers.facts.cost.readers import is_writer
from aigi_analyzers.facts.cost.recursion import UNSOLVED, recursion_of
from aigi_analyzers.facts.cost.space import copies_held, growth_by, is_built
from aigi_analyzers.facts.cost.values import value_of
from aigi_analyzers.facts.cost.work import work_of
from aigi_analyzers.summaries.cost import Bound, CallCost, UnitCost, because, greatest

_COSTLY = frozenset({m.Call, m.Loop, m.Compare, m.Index, m.Operator, m.Assign})
_TELLING = _COSTLY | {m.Function, m.Lambda}


def inference(code: Code) -> Inference:
    return Inference(code, value_of, repeats_of)


def cost_of(unit: m.Function, code: Code) -> UnitCost:
    known = code.fact(inference)
    if unit in known.callees.readers or is_writer(unit, known.callees.owners, code):
        is_reader = unit in known.callees.readers
        return UnitCost(
            reads_input=is_reader, habits=habits_of(unit, code), signature=signature_of(unit)
        )
    nodes = list(_running(unit, known))
    chains: list[Chain] = [within(known.repeats(each), unit) for each in unit.body[:1]]
    held: list[Bound] = list(_stack(unit, known))
    for node in nodes:
        if found := _cost_at(node, known):
            chain, is_allocation = within(found[0], unit), found[1]
            chains.append(chain)
            if is_allocation:
                held.append(_allocated(node, chain, known))
    held += _additions(unit, known)
    sources = frozenset().union(*(factor.sources for chain in chains for factor in chain))
    return UnitCost(
        time=greatest(map(product, chains)),
        space=greatest(held),
        origins=origins_of(sources, unit, known),
        calls=tuple(dict.fromkeys(_calls(nodes, unit, known))),
        habits=habits_of(unit, code),
        reads_input=any(_reads_input(e, known) for e in nodes if type(e) in (m.Call, m.Loop)),
        signature=signature_of(unit),
        is_entry=unit.name in code.knowledge.costs.operations.entries,
    )


def _additions(unit: m.Function, known: Inference) -> Iterator[Bound]:
    for variable, change in known.variables.all_within(unit):
        if change.how == "take" or (change.how == "set" and change.operator != "+"):
            continue
        if _runs_in(change.node, unit) and (chain := within(known.repeats(change.node), unit)):
            yield growth_by(variable, change, chain, known)


def _running(unit: m.Function, known: Inference) -> Iterator[m.Node]:
    """The nodes that may cost something when a unit runs, those of its callbacks too."""
    code, unused = known.code, None
    for node in [each for each in code.module.own(unit) if type(each) in _TELLING]:
        if node in code.flow.dead or (unused and unused.contains(node)):
            continue
        if type(node) in _COSTLY:
            yield node
        elif isinstance(node, m.Function) and is_inline(node):
            yield from _running(node, known)
        elif isinstance(node, m.Lambda) and isinstance(node.parent, m.Assign):
            unused = None if _is_used(node.parent.targets[0], known) else node


def _is_used(holder: m.Node, known: Inference) -> bool:
    """A function that is only stored on an object costs nothing to the code that stores it."""
    if isinstance(holder, m.Name):
        return bool(known.code.uses(holder))
    variable = known.variables.of(holder)
    calls = (each for each in known.code.module.own(holder.unit)[:500] if isinstance(each, m.Call))
    return variable is None or any(known.variables.of(each.callee) == variable for each in calls)


def _runs_in(node: m.Node, unit: m.Function) -> bool:
    inner = node.unit
    while inner is not unit and is_inline(inner):
        inner = inner.unit
    return inner is unit


def _cost_at(node: m.Node, known: Inference) -> tuple[Chain, bool] | None:
    """All the work that a node does, and whether its last factor is memory too."""
    if isinstance(node, m.Loop):
        inside = node.body[:1] or [each for each in (node.test, node.target) if each]
        if (
            not inside
            or is_parsing(node, known)
            or (node.parent and is_unpacked(node.parent, known))
        ):
            return None
        return known.repeats(inside[0]), node.form == "comprehension" and is_built(node)
    if work := work_of(node, known):
        bound = because(work.growth, work.text, node.line)
        return extended(known.repeats(node), node, bound, work.size), work.allocates
    return None


def _allocated(node: m.Node, chain: Chain, known: Inference) -> Bound:
    own = [each for each in chain if each.owner is node]
    if not own:
        return Bound()
    if work := work_of(node, known):
        own = [Factor(node, because(work.size.size, work.text, node.line))]
    return product((*copies_held(node, chain[:-1], known), *own))


def _stack(unit: m.Function, known: Inference) -> Iterator[Bound]:
    if unit in known.callees.cycles:
        found = recursion_of(unit, known)
        yield because(
            found.depth, found.text if found is UNSOLVED else "depth of the recursion", unit.line
        )
        if found.is_cached:
            yield because(found.calls, "a cached result for each state", unit.line)


def _calls(nodes: list[m.Node], unit: m.Function, known: Inference) -> Iterator[CallCost]:
    for call in nodes:
        if not isinstance(call, m.Call):
            continue
        if found := call_cost(call, unit, known):
            yield found
        for each in call.arguments + [keyword.value for keyword in call.keywords]:
            if isinstance(each, (m.Name, m.Member)) and (found := handed_on(each, unit, known)):
                yield found


def _reads_input(node: m.Node, known: Inference) -> bool:
    if isinstance(node, m.Loop) and node.iterable:
        inputs = known.code.knowledge.costs.operations.inputs
        return known.code.names.qualified(node.iterable) in inputs
    return known.callees.action(node) in ("read", "scan")
