"""What a unit costs in time and space. docs/performance.md describes the method."""

from collections.abc import Iterator

from aigi_analyzers.big_o.calls import calls_of, origins_of, within
from aigi_analyzers.big_o.chains import extended
from aigi_analyzers.big_o.contests.cases import is_parsing
from aigi_analyzers.big_o.effects import effects_of
from aigi_analyzers.big_o.inference import Chain, Factor, Inference, product
from aigi_analyzers.big_o.library import Callees, is_inline
from aigi_analyzers.big_o.recursion import UNSOLVED, recursion_of
from aigi_analyzers.big_o.space import copies_held, growth_by, is_built
from aigi_analyzers.big_o.summary import FREE, Bound, UnitCost, because, greatest
from aigi_analyzers.big_o.work import Work, is_unpacked, work_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code

_COSTLY = frozenset({m.Call, m.Loop, m.Compare, m.Index, m.Operator, m.Assign})
_TELLING = _COSTLY | {m.Function, m.Lambda}


def cost_of(unit: m.Function, code: Code) -> UnitCost:
    known = code.fact(Inference)
    if unit in known.callees.readers:
        return UnitCost(reads_input=True, effects=effects_of(unit, code))
    nodes = list(_running(unit, known))
    chains, held = _work_in(unit, nodes, known)
    sources = frozenset().union(*[factor.sources for chain in chains for factor in chain])
    return UnitCost(
        time=greatest(map(product, chains)),
        space=greatest((FREE, *held)),
        origins=origins_of(sources, unit, known),
        calls=calls_of([each for each in nodes if type(each) is m.Call], unit, known),
        effects=effects_of(unit, code),
        reads_input=not code.fact(_reads).isdisjoint(nodes),
        is_entry=unit.name in code.knowledge.costs.operations.entries,
    )


def _work_in(
    unit: m.Function, nodes: list[m.Node], known: Inference
) -> tuple[list[Chain], list[Bound]]:
    """The repetitions of each piece of work, and the size of each thing that is held."""
    chains = [within(known.repeats(unit.body[0]), unit)] if unit.body else []
    held = list(_stack(unit, known)) if unit in known.callees.cycles else []
    for node in nodes:
        if type(node) is m.Loop:
            chains.append(chain := within(_repeats_in(node, known), unit))
            held += _comprehended(node, chain, known)
        elif work := work_of(node, known):
            bound = because(work.growth, work.text, node.line)
            chain = within(extended(known.repeats(node), node, bound, work.size), unit)
            chains.append(chain)
            held += _allocated(node, work, chain, known)
    return chains, [*held, *_additions(unit, known)]


def _additions(unit: m.Function, known: Inference) -> Iterator[Bound]:
    for variable, change in known.variables.all_within(unit):
        if change.how == "take" or (change.how == "set" and change.operator != "+"):
            continue
        if _runs_in(change.node, unit) and (chain := within(known.repeats(change.node), unit)):
            yield growth_by(variable, change, chain, known)


def _running(unit: m.Function, known: Inference) -> Iterator[m.Node]:
    """The nodes that may cost something when a unit runs, those of its callbacks too."""
    dead, unused_until = known.code.flow.dead, 0
    for node in [each for each in known.code.module.own(unit) if type(each) in _TELLING]:
        if node.order < unused_until or node in dead:
            continue
        if type(node) in _COSTLY:
            yield node
        elif isinstance(node, m.Function):
            yield from _running(node, known) if is_inline(node) else ()
        elif _is_only_stored(node, known):
            unused_until = node.order + node.size


def _is_only_stored(function: m.Node, known: Inference) -> bool:
    """A function that nothing here calls costs nothing to the code that stores it."""
    if not isinstance(function.parent, m.Assign):
        return False
    holder = function.parent.targets[0]
    if isinstance(holder, m.Name):
        return not known.code.uses(holder)
    variable = known.variables.of(holder)
    calls = (each for each in known.code.module.own(holder.unit)[:500] if isinstance(each, m.Call))
    return variable is not None and all(known.variables.of(e.callee) != variable for e in calls)


def _runs_in(node: m.Node, unit: m.Function) -> bool:
    inner = node.unit
    while inner is not unit and is_inline(inner):
        inner = inner.unit
    return inner is unit


def _repeats_in(loop: m.Loop, known: Inference) -> Chain:
    inside = loop.body[0] if loop.body else loop.test or loop.target
    if not inside or is_parsing(loop, known) or (loop.parent and is_unpacked(loop.parent, known)):
        return ()
    return known.repeats(inside)


def _comprehended(loop: m.Loop, chain: Chain, known: Inference) -> Iterator[Bound]:
    own = [each for each in chain if each.owner is loop]
    if own and loop.form == "comprehension" and is_built(loop):
        yield product((*copies_held(loop, chain[:-1], known), *own))


def _allocated(node: m.Node, work: Work, chain: Chain, known: Inference) -> Iterator[Bound]:
    if work.allocates and any(each.owner is node for each in chain):
        own = Factor(node, because(work.size.size, work.text, node.line))
        yield product((*copies_held(node, chain[:-1], known), own))


def _stack(unit: m.Function, known: Inference) -> Iterator[Bound]:
    found = recursion_of(unit, known)
    text = found.text if found is UNSOLVED else "depth of the recursion"
    yield because(found.depth, text, unit.line)
    if found.is_cached:
        yield because(found.calls, "a cached result for each state", unit.line)


def _reads(code: Code) -> set[m.Node]:
    """The calls and loops that take input in."""
    uses, inputs = code.fact(Callees).uses, code.knowledge.costs.operations.inputs
    loops = code.module.every(m.Loop) if inputs else []
    return {
        *(call for call, use in uses.items() if use.action in ("read", "scan")),
        *(e for e in loops if e.iterable and code.names.qualified(e.iterable) in inputs),
    }
