"""How many iterations a loop makes."""

from aigi_analyzers.big_o.amortisation import (
    Iterations,
    drains,
    harmonic,
    keeps_moving,
    takes_a_level,
    worklist,
)
from aigi_analyzers.big_o.contests.idioms import flattens_paths
from aigi_analyzers.big_o.induction import (
    Move,
    Moves,
    is_exponent,
    is_squared,
    loops_left_by,
    move_of,
    nearest_loop,
    span_of,
    steps_grow,
    steps_of,
    ways_of,
)
from aigi_analyzers.big_o.inference import ANYTHING, Estimate, Inference, joined, of_size
from aigi_analyzers.big_o.summary import CONSTANT, FACTORIAL, LINEAR, LOG, SQRT, UNKNOWN, Growth
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

_FEW = Iterations(Estimate(size=CONSTANT), "")
_UNBOUNDED = Iterations(Estimate(size=UNKNOWN), "nothing shows how many rounds the loop makes")
_STEPS: set[Move] = {"up", "down", "follow", "take"}
_MOST_VARIABLES = 30


def iterations_of(loop: m.Loop, known: Inference) -> Iterations:
    return known.ask(_iterations, loop, Iterations(ANYTHING, "loop"))


def _iterations(loop: m.Loop, known: Inference) -> Iterations:
    if loops_left_by(loop, known):
        return _FEW
    if known.callees.action(loop.test) == "orderings":
        return Iterations(Estimate(size=FACTORIAL), "loop over every ordering")
    found = _over_items(loop, loop.iterable, known) if loop.iterable else _by_tests(loop, known)
    if found.total.size == LINEAR and _stops_at_root(loop, known):
        return Iterations(found.total._replace(size=SQRT), f"{found.text}, to its square root")
    return found


def _stops_at_root(loop: m.Loop, known: Inference) -> bool:
    match loop.body[:1]:
        case [m.If([m.Branch(test, [m.Jump("break") | m.Return()])])]:
            span = span_of(loop, known)
            counter = known.variables.of(span.counter if span else loop.target)
            return is_squared(test, [counter], known)
    return False


def _over_items(loop: m.Loop, items: m.Node, known: Inference) -> Iterations:
    count, use = known.value(items), known.callees.uses.get(items)
    text = f"loop over {known.named(items)}"
    if use and use.action == "range":
        if len(use.rest) == 2 and (found := harmonic(use.rest[1], count, loop, known)):
            return found
        text = _counted_by([*filter(None, [use.subject]), *use.rest[:1]] or [items], known)
    return worklist(loop, [known.variables.of(items)], known) or Iterations(
        count, text, lambda outer: drains(loop, outer, known) or takes_a_level(loop, outer, known)
    )


def _counted_by(ends: list[m.Node], known: Inference) -> str:
    longest = max(ends, key=lambda each: known.value(each).size)
    names = [n for n in known.code.module.subtree(longest)[:20] if isinstance(n, m.Name)]
    names = [each for each in names if known.code.names.bindings(each)]
    return f"loop counted by `{written(names[0])}`" if names else "counted loop"


def _by_tests(loop: m.Loop, known: Inference) -> Iterations:
    """By its own test or, where that counts nothing, by the tests that lead out of it."""
    tests = [] if loop.test is None or isinstance(loop.test, m.Literal) else [loop.test]
    if found := _until(loop, tests, known):
        return found
    exits = _exit_tests(loop, tests, known)
    return (
        _until(loop, exits, known)
        or _until_exhausted(loop, tests, known)
        or _until_settled(loop, [*tests, *exits], known)
        or _UNBOUNDED
    )


def _exit_tests(loop: m.Loop, tests: list[m.Node], known: Inference) -> list[m.Node]:
    """The tests that lead out of a loop, or to setting the flag that ends it."""
    flags, flow = known.variables.read_in_any(tests), known.code.flow
    breaks = {each for each in flow.jumps_from(loop) if each.kind == "break"}
    ways = [each.node for flag in flags for each in known.variables.settings(flag, loop)]
    ways += [e for e in known.code.module.subtree(loop) if e in breaks or flow.is_exit(e)]
    found = []
    for choice in (each for way in ways[:10] for each in way.ancestors() if loop.contains(each)):
        if isinstance(choice, m.If):
            found += [each.test for each in choice.branches[:5]]
        elif isinstance(choice, m.Switch):
            found.append(choice.subject)
    return found


def _until(loop: m.Loop, tests: list[m.Node], known: Inference) -> Iterations | None:
    """The iterations until some tests say so, from how their variables move."""
    if not tests:
        return None
    moves = _moves(loop, tests, known)
    ways = {variable: ways_of(found) for variable, found in moves.items()}
    # Asked first, so that a worklist's size is settled before its own iterations depend on it.
    halvings = _sized(LOG, tests, known)
    if len(_moving(ways, {"bisect"})) > 1:
        return Iterations(halvings, "binary search")
    if found := worklist(loop, _moving(ways, {"take"}), known):
        return found
    stepping = {each: moves[each] for each in _moving(ways, _STEPS)}
    if is_squared(tests[0], stepping, known):
        return Iterations(_sized(SQRT, tests, known), "loop up to a square root")
    scaling = {each for each in ways if _scales(ways[each])}
    if any({"shrink", "grow"} <= ways[each] for each in scaling):
        return None
    if scaling and (set(stepping) <= scaling or _is_enough(tests[0], scaling, known)):
        return Iterations(halvings, "loop that halves or doubles")
    return _by_steps(loop, tests, stepping, known) if stepping else None


def _moves(loop: m.Loop, tests: list[m.Node], known: Inference) -> Moves:
    """How the variables behind the tests move, through what the loop works out from them."""
    variables = known.variables.read_in_any(tests)
    moves: Moves = {}
    for variable in variables:
        for change in known.variables.changes(variable, loop):
            move = move_of(change, variable, known)
            if not move or any(start.contains(change.node) for start in loop.start):
                continue
            moves.setdefault(variable, []).append((change, move))
            if move in ("other", "bisect") and len(variables) < _MOST_VARIABLES:
                read = known.variables.read_in(change.value)
                variables += [each for each in read if each not in variables]
    return moves


def _moving(ways: dict[Variable, set[Move]], wanted: set[Move]) -> list[Variable]:
    return [variable for variable, own in ways.items() if own & wanted]


def _sized(size: Growth, tests: list[m.Node], known: Inference) -> Estimate:
    sides = (side for test in tests for side in test.children or [test])
    return of_size(size, joined(map(known.value, sides)))


def _scales(moves: set[Move]) -> bool:
    """A remainder shrinks as in Euclid's algorithm, unless it only wraps a counter round."""
    is_euclid = "wrap" in moves and not moves & {"up", "down"}
    return is_euclid or bool(moves & {"shrink", "grow", "bisect"})


def _is_enough(test: m.Node, scaling: set[Variable], known: Inference) -> bool:
    """Whether a scaled variable alone can end the loop."""
    if isinstance(test, m.Logical) and test.operator == "or":
        return False
    sides = [side for each in (test, *test.children) for side in (each, *each.children)]
    keys = {each.key for each in sides if isinstance(each, m.Index)}
    return any(known.variables.of(each) in scaling for each in sides if each not in keys)


def _by_steps(loop: m.Loop, tests: list[m.Node], moves: Moves, known: Inference) -> Iterations:
    if is_exponent(tests[0], moves, known) or steps_grow(loop, moves, known):
        return Iterations(_sized(LOG, tests, known), "loop over the powers of a number")
    if flattens_paths(loop, known):
        return _FEW
    count = steps_of(loop, tests, moves, known)
    step = next(iter(moves.values()))[0][0]
    if step.operator == "+" and step.value and (found := harmonic(step.value, count, loop, known)):
        return found
    nodes = known.code.module.subtree(tests[0])
    names = [written(each) for each in nodes if known.variables.of(each) in moves]
    text = f"loop that moves `{names[0]}`" if names else "loop"
    return Iterations(count, text, lambda outer: keeps_moving(loop, moves, outer, known))


def _until_settled(loop: m.Loop, tests: list[m.Node], known: Inference) -> Iterations | None:
    """Loops with no counter: over the input, level by level, or until a pass changes nothing."""
    if {"read", "scan"} & set(map(known.callees.action, known.code.module.subtree(loop))):
        return Iterations(ANYTHING, "loop over the input")
    for variable in known.variables.read_in_any(tests):
        for change in known.variables.changes(variable, loop):
            value = known.value(change.value) if change.how == "set" else ANYTHING
            if value.kind in ("list", "set", "queue", "text") and change.operator == "=":
                return Iterations(ANYTHING, "loop, one level at a time")
            is_flag = value.size == CONSTANT or change.how == "store"
            if is_flag and nearest_loop(change.node) is not loop:
                return Iterations(ANYTHING, "passes until nothing changes")
    return None


def _until_exhausted(loop: m.Loop, tests: list[m.Node], known: Inference) -> Iterations | None:
    """`while node: node = after(node)` follows a chain to its end."""
    match tests:
        case [m.Compare(("is not" | "!=",), [cursor, m.Literal(None)])] | [m.Name() as cursor]:
            settings = known.variables.settings(known.variables.of(cursor), loop)
            if settings and all(isinstance(each.value, (m.Call, m.Await)) for each in settings):
                return Iterations(ANYTHING, f"loop that follows `{written(cursor)}`")
    return None
