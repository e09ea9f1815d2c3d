"""A unit's calls to the program's own functions, for linking."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.chains import is_shared, per_item
from aigi_analyzers.facts.cost.inference import (
    ANYTHING,
    Chain,
    Factor,
    Inference,
    Sources,
    Value,
    product,
)
from aigi_analyzers.facts.cost.library import host_of, is_inline
from aigi_analyzers.facts.cost.marks import Marks
from aigi_analyzers.facts.cost.recursion import recursion_of
from aigi_analyzers.facts.cost.rounds import rounds_of
from aigi_analyzers.facts.cost.sharing import remembers
from aigi_analyzers.facts.cost.space import copies_held
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.module import qualified_name
from aigi_analyzers.summaries.cost import (
    CONSTANT,
    ELSEWHERE,
    FREE,
    READ,
    SQRT,
    Argument,
    Bound,
    CallCost,
    Origins,
)

_FROM_ELSEWHERE = frozenset({ELSEWHERE})


def within(chain: Chain, unit: m.Function) -> Chain:
    """A callback's own cost is that of one run."""
    return chain and tuple(each for each in chain if unit.contains(each.owner))


def origins_of(sources: Sources, unit: m.Function, known: Inference) -> Origins:
    if sources <= ANYTHING.sources:
        return _FROM_ELSEWHERE if sources else frozenset()
    listed = known.callees.parameters(unit)
    return frozenset(
        listed.index(each)
        if isinstance(each, m.Parameter) and each in listed
        else READ
        if isinstance(each, m.Call) and unit.contains(each)
        else ELSEWHERE
        for each in sources
    )


def signature_of(unit: m.Function) -> str:
    return ",".join(each.annotation or "" for each in unit.parameters)


def call_cost(call: m.Call, unit: m.Function, known: Inference) -> CallCost | None:
    chain = _chain_of(call, unit, known)
    if chain is None:
        return None
    values = [known.value(each) for each in call.arguments[:8]]
    parts = [each for each in chain if any(is_shared(v, each) for v in values)]
    return CallCost(
        *known.callees.name_of(call),
        call.line,
        *(_counts(call, chain, parts, known) if chain else (FREE, FREE, FREE, FREE)),
        tuple(_argument(each, parts, unit, known) for each in values),
        origins_of(frozenset().union(*(each.sources for each in chain)), unit, known),
        len(chain) == 1 and chain[0].halves > 0,
        signature_of(target) if (target := known.callees.targets.get(call)) else None,
        product(chain[1:]) if chain and chain[0].is_over_cases else None,
    )


def _counts(
    call: m.Call, chain: Chain, parts: list[Factor], known: Inference
) -> tuple[Bound, Bound, Bound, Bound]:
    """A call's times: in all, over parts and over reads. Then the copies of its result."""
    return (
        product(chain),
        product(each for each in chain if each not in parts),
        product(each for each in chain if each.bound.growth.tier),
        product(copies_held(call, chain, known)),
    )


def _chain_of(call: m.Call, unit: m.Function, known: Inference) -> Chain | None:
    """The repetitions of a call. None for one that is counted elsewhere, or not at all."""
    target = known.callees.targets.get(call)
    name, _ = known.callees.name_of(call)
    is_read = known.callees.action(call) == "read" and bool(known.callees.readers)
    is_library = is_read or (call in known.callees.uses and not isinstance(call.callee, m.Name))
    if target is None and (is_library or name.startswith("<") or name in known.builtins):
        return None
    chain = within(known.repeats(call), unit)
    cycles = known.callees.cycles
    if target in cycles and cycles[target] is cycles.get(host_of(call)):
        return None if target is host_of(call) else ()
    return _not_remembered(chain, call, target, known) if target and chain else chain


def _argument(value: Value, parts: list[Factor], unit: m.Function, known: Inference) -> Argument:
    return Argument(
        origins_of(value.sources, unit, known) if value.size != CONSTANT else frozenset(),
        bool(parts) and any(is_shared(value, each) for each in parts),
        CONSTANT < value.size < SQRT,
    )


def handed_on(name: m.Node, unit: m.Function, known: Inference) -> CallCost | None:
    """A function that is passed by name is taken to be called: once, or for each item."""
    target = known.code.names.value(name)
    if not isinstance(target, m.Function) or is_inline(target) or target.contains(name):
        return None
    times = product(within(per_item(name, known), unit))
    once = product(within(known.repeats(name), unit))
    argument = Argument(frozenset({ELSEWHERE}), is_part=True)
    return CallCost(
        qualified_name(target),
        True,
        name.line,
        times,
        once,
        once,
        once,
        (argument,),
        argument.origins,
    )


def _not_remembered(chain: Chain, call: m.Call, target: m.Function, known: Inference) -> Chain:
    """A search whose marks outlive it does its work once, however often it is started."""
    if target in known.callees.cycles and recursion_of(target, known).is_cached:
        return tuple(each for each in chain if each.owner.contains(target))
    marks = known.ask(_lasting_marks, target, None)
    if marks is None:
        return chain
    variable = marks.variable
    binder = binder_of(variable) if isinstance(variable, m.Node) else None
    if isinstance(binder, m.Parameter) and binder.unit is target:
        variable = known.variables.of(known.callees.argument(call, binder))
    if variable is None:
        return chain
    return tuple(each for each in chain if not remembers(variable, each.owner, known))


def _lasting_marks(unit: m.Function, known: Inference) -> Marks | None:
    if unit in known.callees.cycles:
        return recursion_of(unit, known).marks
    for loop in unit.body:
        marks = rounds_of(loop, known).marks if isinstance(loop, m.Loop) else None
        if marks and remembers(marks.variable, unit, known):
            return marks
    return None
