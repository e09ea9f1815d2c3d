"""How many iterations a loop makes."""

from collections.abc import Iterator

from aigi_analyzers.big_o.amortisation import (
    Iterations,
    drains,
    harmonic,
    keeps_moving,
    resumes,
    takes_a_level,
    worklist,
)
from aigi_analyzers.big_o.arithmetic import is_in_every_round, nearest_loop, span_of
from aigi_analyzers.big_o.induction import (
    Move,
    Moves,
    divisor_in,
    gallops,
    is_exponent,
    is_squared,
    leaves_by_scaling,
    move_of,
    multiplier_in,
    steps_of,
    strides_grow,
)
from aigi_analyzers.big_o.inference import ANYTHING, Estimate, Inference, joined
from aigi_analyzers.big_o.library import LibraryCall
from aigi_analyzers.big_o.summary import CONSTANT, FACTORIAL, LINEAR, LOG, SQRT, UNKNOWN, Growth
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

_UNBOUNDED = Iterations(Estimate(size=UNKNOWN), "nothing shows how many rounds the loop makes")
_STEPS: set[Move] = {"up", "down", "follow", "take"}
_MOST_VARIABLES = 30
_Kinds = dict[Variable, set[Move]]


def iterations_of(loop: m.Loop, known: Inference) -> Iterations:
    return known.ask(_iterations, loop, Iterations(ANYTHING, "loop"))


def _iterations(loop: m.Loop, known: Inference) -> Iterations:
    if _runs_once(loop, known):
        return Iterations(Estimate(size=CONSTANT), "")
    if loop.iterable is not None:
        return _over_items(loop, loop.iterable, known)
    if known.callees.action(loop.test) == "orderings":
        return Iterations(Estimate(size=FACTORIAL), "loop over every ordering")
    tests = [] if loop.test is None or isinstance(loop.test, m.Literal) else [loop.test]
    if tests and (found := until(loop, tests, known)):
        return _cut_short(loop, found, known) if found.total.size == LINEAR else found
    return _by_exits(loop, tests, known)


def _by_exits(loop: m.Loop, tests: list[m.Node], known: Inference) -> Iterations:
    """A loop whose own test counts nothing."""
    exits = exits_of(loop, tests, known)
    found = until(loop, exits, known) if exits else None
    return (
        found
        or _until_exhausted(loop, tests, known)
        or _until_settled(loop, [*tests, *exits], known)
        or _UNBOUNDED
    )


def _cut_short(loop: m.Loop, plain: Iterations, known: Inference) -> Iterations:
    """A counted loop whose limit is divided, or that is left long before it."""
    span = span_of(loop, known)
    if span is None:
        return plain
    if leaves_by_scaling(loop, known):
        return Iterations(
            Estimate(size=LOG, sources=plain.total.sources), "loop that halves or doubles"
        )
    if _stops_at_root(loop, known):
        return Iterations(plain.total._replace(size=SQRT), f"{plain.text}, to its square root")
    divisor = divisor_in(span.stop, known)
    return (divisor and harmonic(divisor, plain.total, loop, known)) or plain


def _runs_once(loop: m.Loop, known: Inference) -> bool:
    match loop.body[-1:]:
        case [m.Return() | m.Throw() | m.Jump("break")]:
            nodes = known.code.module.subtree(loop)
            return not any(isinstance(each, m.Jump) and each.kind == "continue" for each in nodes)
    return False


def _over_items(loop: m.Loop, items: m.Node, known: Inference) -> Iterations:
    count, use = known.value(items), known.callees.uses.get(items)
    text = f"loop over {known.named(items)}"
    if count.size > LOG and leaves_by_scaling(loop, known):
        return Iterations(Estimate(size=LOG, sources=count.sources), "loop that halves or doubles")
    if use and use.action == "range":
        text = _counted_by(use, items, known)
        if found := _over_range(loop, use, Iterations(count, text), known):
            return found
    if _stops_at_root(loop, known):
        return Iterations(count._replace(size=min(count.size, SQRT)), f"{text}, to its square root")
    return worklist(loop, [known.variables.of(items)], known) or Iterations(
        count, text, lambda outer: drains(loop, outer, known) or takes_a_level(loop, outer, known)
    )


def _ends(use: LibraryCall) -> list[m.Node]:
    return [each for each in (use.subject, *use.rest[:1]) if each]


def _counted_by(use: LibraryCall, items: m.Node, known: Inference) -> str:
    longest = max(_ends(use), key=lambda each: known.value(each).size, default=items)
    names = [n for n in known.code.module.subtree(longest)[:20] if isinstance(n, m.Name)]
    names = [each for each in names if known.code.names.bindings(each)]
    return f"loop counted by `{written(names[0])}`" if names else "counted loop"


def _over_range(
    loop: m.Loop, use: LibraryCall, plain: Iterations, known: Inference
) -> Iterations | None:
    """A range whose rounds are bounded together with those of an outer loop."""
    ends = _ends(use)
    step = use.rest[1] if len(use.rest) == 2 else ends and divisor_in(ends[-1], known)
    if step and (found := harmonic(step, plain.total, loop, known)):
        return found
    if len(ends) == 2 and isinstance(start := ends[0], m.Name) and _breaks(loop, known):
        return plain._replace(is_total_over=lambda outer: resumes(loop, start, outer, known))
    return None


def _breaks(loop: m.Loop, known: Inference) -> bool:
    nodes = known.code.module.subtree(loop)
    is_left = any(isinstance(each, m.Jump) and each.kind == "break" for each in nodes)
    return is_left and not _stops_at_root(loop, known)


def _stops_at_root(loop: m.Loop, known: Inference) -> bool:
    match loop.body[:1]:
        case [m.If([m.Branch(test, [m.Jump("break") | m.Return()])])]:
            span = span_of(loop, known)
            counter = known.variables.of(span.counter if span else loop.target)
            return is_squared(test, [counter], known)
    return False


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


def until(loop: m.Loop, tests: list[m.Node], known: Inference) -> Iterations | None:
    moves = _moves(loop, tests, known)
    kinds = _kinds_of(moves)
    # Asked first, so that a worklist's size is settled before its own rounds depend on it.
    halvings = _sized(LOG, tests, known)
    if len(_moving(kinds, {"bisect"})) > 1:
        return Iterations(halvings, "binary search")
    if found := worklist(loop, _moving(kinds, {"take"}), known):
        return found
    stepping = _moving(kinds, _STEPS)
    if is_squared(tests[0], stepping, known) or _adds_up_a_counter(loop, moves, known):
        return Iterations(_sized(SQRT, tests, known), "loop up to a square root")
    return _by_pace(loop, tests, {each: moves[each] for each in stepping}, kinds, known)


def _kinds_of(moves: Moves) -> _Kinds:
    return {variable: {move for _, move in found} for variable, found in moves.items()}


def _moving(kinds: _Kinds, ways: set[Move]) -> list[Variable]:
    return [variable for variable, own in kinds.items() if own & ways]


def _sized(size: Growth, tests: list[m.Node], known: Inference) -> Estimate:
    sides = (side for test in tests for side in test.children or [test])
    return Estimate(size=size, sources=joined(map(known.value, sides)).sources or ANYTHING.sources)


def _by_pace(
    loop: m.Loop, tests: list[m.Node], stepping: Moves, kinds: _Kinds, known: Inference
) -> Iterations | None:
    scaling = [each for each in kinds if _scales(kinds[each])]
    if any({"shrink", "grow"} <= kinds[each] for each in scaling):
        return None
    if scaling and (set(stepping) <= set(scaling) or _is_enough(tests[0], scaling, known)):
        return Iterations(_sized(LOG, tests, known), "loop that halves or doubles")
    return _by_strides(loop, tests, stepping, kinds, known) if stepping else None


def _by_strides(
    loop: m.Loop, tests: list[m.Node], stepping: Moves, kinds: _Kinds, known: Inference
) -> Iterations:
    if is_exponent(tests[0], list(stepping), known) or strides_grow(loop, stepping, known):
        return Iterations(_sized(LOG, tests, known), "loop over the powers of a number")
    if flattens_paths(loop, known):
        return Iterations(Estimate(size=CONSTANT), "")
    return _by_steps(loop, tests, stepping, {each: kinds[each] for each in stepping}, known)


def _by_steps(
    loop: m.Loop, tests: list[m.Node], moves: Moves, kinds: _Kinds, known: Inference
) -> Iterations:
    count = steps_of(loop, tests, moves, known)
    step = next(iter(moves.values()))[0][0]
    if step.value and gallops(loop, step.value, known):
        return Iterations(Estimate(size=CONSTANT), "")
    stride = multiplier_in(tests[0], list(moves), known) or (step.operator == "+" and step.value)
    if stride and (found := harmonic(stride, count, loop, known)):
        return found
    nodes = known.code.module.subtree(tests[0])
    names = [written(each) for each in nodes if known.variables.of(each) in moves]
    return Iterations(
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


def flattens_paths(loop: m.Loop, known: Inference) -> bool:
    """A union-find: by `parent[x] = parent[parent[x]]`, or by a second walk up the path."""
    for table, change in known.variables.all_within(loop):
        match change.value:
            case m.Index(outer, m.Index(inner)) if change.how == "store":
                if known.variables.of(outer) == known.variables.of(inner) == table:
                    return True
    return _is_walked_twice(loop, known)


def _is_walked_twice(loop: m.Loop, known: Inference) -> bool:
    siblings = loop.parent.children[:20] if loop.parent else []
    walks = [each for each in siblings if isinstance(each, m.Loop) and _walked(each, known)]
    if loop not in walks or len(walks) != 2:
        return False
    table = _walked(walks[0], known)
    return table == _walked(walks[1], known) and bool(known.variables.changes(table, walks[1]))


def _walked(loop: m.Loop, known: Inference) -> Variable | None:
    """The table of parents that a `while` follows."""
    for _, change in known.variables.all_within(loop) if loop.form == "while" else ():
        match change.value:
            case m.Index(table, m.Name() as at) if change.how == "set":
                moves = known.variables.settings(known.variables.of(at), loop)
                if moves and all(each.operator == "=" for each in moves):
                    return known.variables.of(table)
    return None
