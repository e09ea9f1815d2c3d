"""The repetitions around a node, with those that are amortised folded together."""

from collections.abc import Callable
from itertools import takewhile

from msgspec.structs import replace

from aigi_analyzers.big_o.arithmetic import logarithm
from aigi_analyzers.big_o.contests.cases import is_over_cases
from aigi_analyzers.big_o.induction import nearest_loop, repeaters
from aigi_analyzers.big_o.inference import (
    ANYTHING,
    Chain,
    Estimate,
    Factor,
    Inference,
    product,
    sources_of,
)
from aigi_analyzers.big_o.library import is_inline
from aigi_analyzers.big_o.loop_bounds import iterations_of
from aigi_analyzers.big_o.recursion import WALK, recursion_of, recursive_calls
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, UNKNOWN, Bound, because, greatest
from aigi_analyzers.ir import model as m

_LONGEST_CHAIN = 30
_CALLING = ("apply", "copy", "pass", "search", "sort", "least", "most", "bisect")


def repeats_of(node: m.Node, known: Inference) -> Chain:
    around = next(repeaters(node, known), None) if node.unit in known.repeating else node.unit
    if isinstance(around, m.Loop):
        meanwhile = Factor(around, because(LINEAR, "loop", around.line), ANYTHING.sources)
        return known.ask(_inside_loop, around, (meanwhile,))
    return known.ask(_inside_function, around, ()) if around else ()


def _inside_loop(loop: m.Loop, known: Inference) -> Chain:
    found = iterations_of(loop, known)
    bound = because(found.total.size, found.text, loop.line)
    outer, total = known.repeats(loop), found.total
    if outer and _counts_children(loop, outer[-1], known):
        total = total._replace(part_of=total.part_of or outer[-1].owner)
    chain = extended(outer, loop, bound, total, found.is_total_over)
    if len(chain) == 1 and bound.growth == LINEAR and is_over_cases(loop, found.total, known):
        return (replace(chain[0], is_over_cases=True),)
    return chain


def _counts_children(loop: m.Loop, outer: Factor, known: Inference) -> bool:
    """A walk goes on to another node in each iteration, so there are as many in all as nodes."""
    if not (outer.is_walk and isinstance(outer.owner, m.Function)):
        return False
    return any(nearest_loop(each) is loop for each in recursive_calls(outer.owner, known))


def _inside_function(function: m.Node, known: Inference) -> Chain:
    if not isinstance(function, m.Function) or is_inline(function):
        return per_item(function, known)
    if function not in known.callees.cycles:
        return ()
    found = recursion_of(function, known)
    bound = because(found.calls, found.text, function.line)
    sources = frozenset({None} if found.memo else {None, *function.parameters})
    return (Factor(function, bound, sources, found.halves, found.text == WALK),)


def per_item(function: m.Node, known: Inference) -> Chain:
    """The repetitions of a function that is handed to a library call."""
    call = function.parent.parent if isinstance(function.parent, m.Entry) else function.parent
    chain = known.repeats(function)
    if call is None or known.callees.action(call) not in _CALLING:
        return chain
    use = known.callees.uses[call]
    items = use.rest[0] if use.subject is function and use.rest else use.subject
    if items is None or items is function:
        return chain
    count = logarithm(known.value(items)) if use.action == "bisect" else known.value(items)
    bound = because(count.size, f"loop over {known.named(items)}", call.line)
    return extended(chain, call, bound, count)


def extended(
    chain: Chain,
    owner: m.Node,
    bound: Bound,
    count: Estimate,
    is_total_over: Callable[[m.Node], bool] | None = None,
) -> Chain:
    """Add a repetition. It replaces the outer ones over which its count is a total."""
    if bound.growth == CONSTANT:
        return chain
    if chain and LINEAR <= bound.growth < UNKNOWN:
        shared = _shared(chain, count, is_total_over)
        if chain[0].halves and chain[0] not in shared:
            return (Factor(owner, chain[0].bound.over_levels(bound), chain[0].sources), *chain[1:])
        if shared:
            first = bound.reasons[0]
            total = replace(bound, reasons=(first._replace(text=f"{first.text}, in all"),))
            most, sources = greatest((total, product(shared))), count.sources | sources_of(shared)
            return (*(each for each in chain if each not in shared), Factor(owner, most, sources))
    return (*chain, Factor(owner, bound, count.sources))[-_LONGEST_CHAIN:]


def _shared(
    chain: Chain, count: Estimate, is_total_over: Callable[[m.Node], bool] | None
) -> list[Factor]:
    """The repetitions over all of whose iterations together a count holds."""
    owners = (each.owner for each in reversed(chain))
    depth = len(list(takewhile(is_total_over, owners))) if is_total_over else 0
    inner = chain[len(chain) - depth :]
    return [*inner, *(each for each in chain if each not in inner and is_shared(count, each))]


def is_shared(size: Estimate, factor: Factor) -> bool:
    """Whether a size, summed over the iterations of a repetition, is that of the input."""
    if factor.is_over_cases:
        return True
    whole = size.part_of or (size.one_of if factor.is_walk else None)
    if whole is None or factor.bound.growth.tier:
        return False
    return whole is factor.owner or (whole in size.sources and factor.owner.contains(whole))
