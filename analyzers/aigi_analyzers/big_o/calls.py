"""A unit's calls to the program's own functions, for linking."""

from functools import lru_cache

from msgspec.structs import replace

from aigi_analyzers.big_o.amortisation import remembers
from aigi_analyzers.big_o.call_sites import arguments_of, linked_callee
from aigi_analyzers.big_o.chains import is_shared, per_item
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    Chain,
    Estimate,
    Factor,
    Inference,
    Sources,
    product,
    sources_of,
)
from aigi_analyzers.big_o.library import host_of, is_inline
from aigi_analyzers.big_o.loop_bounds import iterations_of
from aigi_analyzers.big_o.memos import Memo
from aigi_analyzers.big_o.recursion import recursion_of
from aigi_analyzers.big_o.space import copies_held
from aigi_analyzers.big_o.summary import (
    CONSTANT,
    ELSEWHERE,
    ONCE,
    READ,
    SQRT,
    Argument,
    CallCost,
    Origins,
    Repeats,
)
from aigi_analyzers.big_o.variables import Variable, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.linking.references import References, callee_of
from aigi_analyzers.semantic.symbols import Callee

_NAMING = frozenset({m.Name, m.Member})
_FROM_ELSEWHERE = frozenset({ELSEWHERE})
_FROM_NOWHERE: Origins = frozenset()
_AN_ITEM = Argument(_FROM_ELSEWHERE, is_part=True)
_shared_argument = lru_cache(maxsize=1024)(Argument)


def within(chain: Chain, unit: m.Function) -> Chain:
    """A callback's own cost is that of one run."""
    return chain and tuple(each for each in chain if unit.contains(each.owner))


def origins_of(sources: Sources, unit: m.Function, known: Inference) -> Origins:
    if sources <= ANYTHING.sources:
        return _FROM_ELSEWHERE if sources else _FROM_NOWHERE
    listed = known.callees.parameters(unit)
    return _shared(frozenset([_origin(each, listed, unit) for each in sources]))


def _origin(source: m.Node | None, parameters: list[m.Parameter], unit: m.Function) -> int:
    if type(source) is m.Parameter and source in parameters:
        return parameters.index(source)
    return READ if type(source) is m.Call and unit.contains(source) else ELSEWHERE


@lru_cache(maxsize=1024)
def _shared(origins: Origins) -> Origins:
    """Equal values are one object, which is packed once."""
    return origins


def calls_of(calls: list[m.Call], unit: m.Function, known: Inference) -> tuple[CallCost, ...]:
    """One of each kind: a call that is repeated on another line adds nothing to a class."""
    found: dict[object, CallCost] = {}
    for call in calls:
        if cost := _call_cost(call, unit, known):
            found.setdefault(replace(cost, line=0), cost)
        for each in call.passed:
            if type(each) in _NAMING and (cost := _handed_on(each, unit, known)):
                found.setdefault(replace(cost, line=0), cost)
    return tuple(found.values())


def _call_cost(call: m.Call, unit: m.Function, known: Inference) -> CallCost | None:
    callee, target = _callee(call, known), known.callees.targets.get(call)
    if callee is None or (chain := _chain_of(call, target, unit, known)) is None:
        return None
    values = [known.value(each) for each in arguments_of(call)]
    parts = [each for each in chain if any(is_shared(v, each) for v in values)]
    repeats = _repeats(call, chain, parts, unit, known) if chain else ONCE
    arguments = tuple([_argument(each, parts, unit, known) for each in values])
    return CallCost(callee, arguments, repeats, call.line)


def _callee(call: m.Call, known: Inference) -> Callee | None:
    """A bare name that a library has too may be the program's own, from another source."""
    use = known.callees.uses.get(call)
    if use is None or type(call.callee) is not m.Name:
        return linked_callee(call, known.code)
    name = known.code.called(call)
    is_read = use.action == "read" and bool(known.callees.readers)
    callee = callee_of(call, known.code)
    return (
        None if is_read or name in known.library.functions or not callee.target.is_named else callee
    )


def _repeats(
    call: m.Call, chain: Chain, parts: list[Factor], unit: m.Function, known: Inference
) -> Repeats:
    return Repeats(
        times=product(chain),
        over_parts=product(each for each in chain if each not in parts),
        over_reads=product(each for each in chain if each.bound.growth.tier),
        copies=product(copies_held(call, chain, known)),
        origins=origins_of(sources_of(chain), unit, known),
        is_on_halves=len(chain) == 1 and chain[0].halves > 0,
        in_a_case=product(chain[1:]) if chain[0].is_over_cases else None,
    )


def _chain_of(
    call: m.Call, target: m.Function | None, unit: m.Function, known: Inference
) -> Chain | None:
    """The repetitions of a call. None for one that its recursion counts."""
    chain = within(known.repeats(call), unit)
    cycles = known.callees.cycles
    if target in cycles and cycles[target] is cycles.get(host_of(call)):
        return None if target is host_of(call) else ()
    return _not_remembered(chain, call, target, known) if target and chain else chain


def _argument(value: Estimate, parts: list[Factor], unit: m.Function, known: Inference) -> Argument:
    return _shared_argument(
        origins_of(value.sources, unit, known) if value.size != CONSTANT else _FROM_NOWHERE,
        bool(parts) and any(is_shared(value, each) for each in parts),
        CONSTANT < value.size < SQRT,
    )


def _handed_on(name: m.Node, unit: m.Function, known: Inference) -> CallCost | None:
    """A function that is passed by name is taken to be called: once, or for each item."""
    target = known.code.names.value(name)
    if type(target) is not m.Function or is_inline(target) or target.contains(name):
        return None
    times = product(within(per_item(name, known), unit))
    once = product(within(known.repeats(name), unit))
    repeats = Repeats(times, once, once, once, _FROM_ELSEWHERE)
    callee = Callee(known.code.fact(References).of(target))
    return CallCost(callee, (_AN_ITEM,), repeats, name.line)


def _not_remembered(chain: Chain, call: m.Call, target: m.Function, known: Inference) -> Chain:
    """A search whose marks outlive it does its work once, however often it is started."""
    if target in known.callees.cycles and recursion_of(target, known).is_cached:
        return tuple(each for each in chain if each.owner.contains(target))
    marks = known.ask(_lasting_marks, target, None)
    variable = marks and _as_passed(marks.variable, call, target, known)
    if variable is None:
        return chain
    return tuple(each for each in chain if not remembers(variable, each.owner, known))


def _as_passed(
    variable: Variable, call: m.Call, target: m.Function, known: Inference
) -> Variable | None:
    """The caller's variable that a callee's stands for."""
    parameter = parameter_of(variable)
    if parameter and parameter.unit is target:
        return known.variables.of(known.callees.argument(call, parameter))
    return variable


def _lasting_marks(unit: m.Function, known: Inference) -> Memo | None:
    if unit in known.callees.cycles:
        return recursion_of(unit, known).memo
    for loop in unit.body:
        marks = iterations_of(loop, known).memo if isinstance(loop, m.Loop) else None
        if marks and remembers(marks.variable, unit, known):
            return marks
    return None
