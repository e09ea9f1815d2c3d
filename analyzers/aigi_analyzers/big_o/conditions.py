"""The rounds of a loop that runs until a test says so, from how the test's variables move."""

from collections.abc import Iterator

from aigi_analyzers.big_o.counters import Moves, is_exponent, is_squared, steps_of
from aigi_analyzers.big_o.cursors import keeps_moving
from aigi_analyzers.big_o.idioms import flattens_paths
from aigi_analyzers.big_o.inference import ANYTHING, Inference, Value, joined
from aigi_analyzers.big_o.progress import Move, move_of
from aigi_analyzers.big_o.spans import is_in_every_round, nearest_loop
from aigi_analyzers.big_o.strides import gallops, multiplier_in, strides_grow
from aigi_analyzers.big_o.summary import CONSTANT, LOG, SQRT, Growth
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.big_o.worklists import Rounds, harmonic, worklist
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

_STEPS: set[Move] = {"up", "down", "follow", "take"}
_MOST_VARIABLES = 30
_Kinds = dict[Variable, set[Move]]


def exits_of(loop: m.Loop, tests: list[m.Node], known: Inference) -> list[m.Node]:
    """The tests that lead out of a loop, or to setting the flag that ends it."""
    flags = known.variables.read_in_any(tests)
    ways = [each.node for flag in flags for each in known.variables.settings(flag, loop)]
    ways += [each for each in known.code.module.subtree(loop) if _leaves(each, loop, known)]
    choices = (n for way in ways[:10] for n in way.ancestors() if loop.contains(n))
    return [test for each in choices for test in _decided_by(each)]


def _decided_by(node: m.Node) -> list[m.Node]:
    if isinstance(node, m.If):
        return [each.test for each in node.branches[:5]]
    return [node.subject] if isinstance(node, m.Switch) else []


def _leaves(node: m.Node, loop: m.Loop, known: Inference) -> bool:
    if isinstance(node, m.Jump) and node.kind == "break":
        return nearest_loop(node) is loop
    return isinstance(node, m.Return) or known.callees.action(node) == "exit"


def until(loop: m.Loop, tests: list[m.Node], known: Inference) -> Rounds | None:
    moves = _moves(loop, tests, known)
    kinds = _kinds_of(moves)
    # Asked first, so that a worklist's size is settled before its own rounds depend on it.
    halvings = _sized(LOG, tests, known)
    if len(_moving(kinds, {"bisect"})) > 1:
        return Rounds(halvings, "binary search")
    if found := worklist(loop, _moving(kinds, {"take"}), known):
        return found
    stepping = _moving(kinds, _STEPS)
    if is_squared(tests[0], stepping, known) or _adds_up_a_counter(loop, moves, known):
        return Rounds(_sized(SQRT, tests, known), "loop up to a square root")
    return _by_pace(loop, tests, {each: moves[each] for each in stepping}, kinds, known)


def _kinds_of(moves: Moves) -> _Kinds:
    return {variable: {move for _, move in found} for variable, found in moves.items()}


def _moving(kinds: _Kinds, ways: set[Move]) -> list[Variable]:
    return [variable for variable, own in kinds.items() if own & ways]


def _sized(size: Growth, tests: list[m.Node], known: Inference) -> Value:
    sides = (side for test in tests for side in test.children or [test])
    return Value(size=size, sources=joined(map(known.value, sides)).sources or ANYTHING.sources)


def _by_pace(
    loop: m.Loop, tests: list[m.Node], stepping: Moves, kinds: _Kinds, known: Inference
) -> Rounds | None:
    scaling = [each for each in kinds if _scales(kinds[each])]
    if any({"shrink", "grow"} <= kinds[each] for each in scaling):
        return None
    if scaling and (set(stepping) <= set(scaling) or _is_enough(tests[0], scaling, known)):
        return Rounds(_sized(LOG, tests, known), "loop that halves or doubles")
    return _by_strides(loop, tests, stepping, kinds, known) if stepping else None


def _by_strides(
    loop: m.Loop, tests: list[m.Node], stepping: Moves, kinds: _Kinds, known: Inference
) -> Rounds:
    if is_exponent(tests[0], list(stepping), known) or strides_grow(loop, stepping, known):
        return Rounds(_sized(LOG, tests, known), "loop over the powers of a number")
    if flattens_paths(loop, known):
        return Rounds(Value(size=CONSTANT), "")
    return _by_steps(loop, tests, stepping, {each: kinds[each] for each in stepping}, known)


def _by_steps(
    loop: m.Loop, tests: list[m.Node], moves: Moves, kinds: _Kinds, known: Inference
) -> Rounds:
    count = steps_of(loop, tests, moves, known)
    step = next(iter(moves.values()))[0][0]
    if step.value and gallops(loop, step.value, known):
        return Rounds(Value(size=CONSTANT), "")
    stride = multiplier_in(tests[0], list(moves), known) or (step.operator == "+" and step.value)
    if stride and (found := harmonic(stride, count, loop, known)):
        return found
    nodes = known.code.module.subtree(tests[0])
    names = [written(each) for each in nodes if known.variables.of(each) in moves]
    return Rounds(
        count,
        f"loop that moves `{names[0]}`" if names else "loop",
        lambda outer: keeps_moving(loop, kinds, outer, known),
    )


def _moves(loop: m.Loop, tests: list[m.Node], known: Inference) -> Moves:
    """How the variables behind the tests move, through what the loop works out from them."""
    variables = known.variables.read_in_any(tests)
    moves: Moves = {}
    for variable in variables:
        for change, move in _moves_of(variable, loop, known):
            moves.setdefault(variable, []).append((change, move))
            if move in ("other", "bisect") and len(variables) < _MOST_VARIABLES:
                read = known.variables.read_in(change.value)
                variables += [each for each in read if each not in variables]
    return moves


def _moves_of(variable: Variable, loop: m.Loop, known: Inference) -> Iterator[tuple[Change, Move]]:
    for change in known.variables.changes(variable, loop):
        move = move_of(change, variable, known)
        if move and not any(start.contains(change.node) for start in loop.start):
            yield change, move


def _scales(moves: set[Move]) -> bool:
    """A remainder shrinks as in Euclid's algorithm, unless it only wraps a counter round."""
    is_euclid = "wrap" in moves and not moves & {"up", "down"}
    return is_euclid or bool(moves & {"shrink", "grow", "bisect"})


def _is_enough(test: m.Node, scaling: list[Variable], known: Inference) -> bool:
    """Whether a scaled variable alone can end the loop."""
    if isinstance(test, m.Logical) and test.operator == "or":
        return False
    sides = [side for each in (test, *test.children) for side in (each, *each.children)]
    keys = {each.key for each in sides if isinstance(each, m.Index)}
    return any(known.variables.of(each) in scaling for each in sides if each not in keys)


def _adds_up_a_counter(loop: m.Loop, moves: Moves, known: Inference) -> bool:
    """1 + 2 + 3 + ... reaches n after about the square root of n terms."""
    if not isinstance(loop.test, m.Compare) or len(moves) != 1:
        return False
    changes = [change for found in moves.values() for change, _ in found]
    steps = known.variables.settings(known.variables.of(changes[0].value), loop)
    return (
        len(changes) == len(steps) == 1
        and changes[0] != steps[0]
        and changes[0].operator in ("+", "-")
        and steps[0].operator == "+"
        and is_in_every_round(changes[0].node, loop)
        and is_in_every_round(steps[0].node, loop)
    )
