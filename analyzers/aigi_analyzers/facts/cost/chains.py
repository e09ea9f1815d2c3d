"""The repetitions around a node, with those that are amortised folded together."""

from collections.abc import Callable

from aigi_analyzers import model as m
from aigi_analyzers.facts.cost.arithmetic import logarithm
from aigi_analyzers.facts.cost.cases import is_over_cases
from aigi_analyzers.facts.cost.inference import Chain, Factor, Inference, Value, product
from aigi_analyzers.facts.cost.library import is_inline
from aigi_analyzers.facts.cost.recursion import WALK, recursion_of
from aigi_analyzers.facts.cost.rounds import rounds_of
from aigi_analyzers.summaries.cost import CONSTANT, LINEAR, UNKNOWN, Bound, because, greatest

_LONGEST_CHAIN = 30
_CALLED = frozenset({m.Function, m.Lambda})
_DECIDING = frozenset({m.Loop, m.Function, m.Lambda, m.Return, m.Throw, m.Branch, m.If})


def repeats_of(node: m.Node, known: Inference) -> Chain:
    skipped = 0
    is_looped = node.unit in known.looping
    while (parent := node.parent) is not None:
        if type(parent) not in (_DECIDING if is_looped else _CALLED):
            pass
        elif isinstance(parent, m.Loop) and _is_repeated(node, parent):
            if not skipped:
                return known.ask(_inside, parent, _meanwhile(parent))
            skipped -= 1
        elif isinstance(parent, (m.Function, m.Lambda)):
            return known.ask(_inside, parent, ())
        elif isinstance(parent, (m.Return, m.Throw)):
            skipped = _LONGEST_CHAIN
        elif isinstance(parent, m.Branch) and node is not parent.test:
            skipped = max(skipped, _loops_left_by(parent.body, known))
        elif isinstance(parent, m.If) and parent.otherwise and not isinstance(node, m.Branch):
            skipped = max(skipped, _loops_left_by(parent.otherwise, known))
        node = parent
    return ()


def _meanwhile(loop: m.Loop) -> Chain:
    return (Factor(loop, because(LINEAR, "loop", loop.line), frozenset({None})),)


def _is_repeated(child: m.Node, loop: m.Loop) -> bool:
    return not (child is loop.iterable or child in loop.start or child in (loop.otherwise or ()))


def _loops_left_by(block: list[m.Node], known: Inference) -> int:
    """A block that ends by leaving a loop runs once, however long the loop is."""
    last = block[-1] if block else None
    if isinstance(last, (m.Return, m.Throw)) or known.callees.action(last) == "exit":
        return _LONGEST_CHAIN
    return int(isinstance(last, m.Jump) and last.kind == "break")


def _inside(owner: m.Node, known: Inference) -> Chain:
    if isinstance(owner, m.Loop):
        rounds = rounds_of(owner, known)
        bound = because(rounds.total.size, rounds.text, owner.line)
        chain = extended(known.repeats(owner), owner, bound, rounds.total, rounds.is_total_over)
        if len(chain) == 1 and bound.growth == LINEAR and is_over_cases(owner, rounds.total, known):
            return (chain[0]._replace(is_over_cases=True),)
        return chain
    if isinstance(owner, m.Function) and not is_inline(owner):
        if owner not in known.callees.cycles:
            return ()
        found = recursion_of(owner, known)
        bound = because(found.calls, found.text, owner.line)
        sources = frozenset({None} if found.marks else {None, *owner.parameters})
        return (Factor(owner, bound, sources, found.halves, found.text == WALK),)
    return per_item(owner, known)


def per_item(function: m.Node, known: Inference) -> Chain:
    """The repetitions of a function that is handed to a library call."""
    call = function.parent.parent if isinstance(function.parent, m.Entry) else function.parent
    chain = known.repeats(function)
    use = known.callees.uses.get(call) if call else None
    if call is None or use is None or use.action not in _CALLING:
        return chain
    items = use.rest[0] if use.subject is function and use.rest else use.subject
    if items is None or items is function:
        return chain
    count = logarithm(known.value(items)) if use.action == "bisect" else known.value(items)
    bound = because(count.size, f"loop over {known.named(items)}", call.line)
    return extended(chain, call, bound, count)


_CALLING = ("apply", "copy", "pass", "search", "sort", "least", "most", "bisect")


def extended(
    chain: Chain,
    owner: m.Node,
    bound: Bound,
    count: Value,
    is_total_over: Callable[[m.Node], bool] | None = None,
) -> Chain:
    """Add a repetition. It replaces the outer ones over which its count is a total."""
    if bound.growth == CONSTANT:
        return chain
    shared: list[Factor] = []
    if LINEAR <= bound.growth < UNKNOWN:
        for factor in reversed(chain) if is_total_over else ():
            if not (is_total_over and is_total_over(factor.owner)):
                break
            shared.insert(0, factor)
        shared += [each for each in chain if each not in shared and is_shared(count, each)]
        if chain and chain[0].halves and chain[0] not in shared:
            return (Factor(owner, chain[0].bound.over_levels(bound), chain[0].sources), *chain[1:])
    kept = [each for each in chain if each not in shared]
    sources = count.sources.union(*(each.sources for each in shared))
    if shared:
        first = bound.reasons[0]
        total = bound._replace(reasons=(first._replace(text=f"{first.text}, in all"),))
        bound = greatest((total, product(shared)))
    return (*kept, Factor(owner, bound, sources))[-_LONGEST_CHAIN:]


def is_shared(size: Value, factor: Factor) -> bool:
    """Whether a size, summed over the rounds of a repetition, is that of the input."""
    if factor.is_over_cases:
        return True
    whole = size.part_of or (size.one_of if factor.is_walk else None)
    if whole is None or factor.bound.growth.tier:
        return False
    return whole is factor.owner or (whole in size.sources and factor.owner.contains(whole))
