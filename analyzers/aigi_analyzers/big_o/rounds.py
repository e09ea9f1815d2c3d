"""How many rounds a loop makes, and over which outer loops that count is a total."""

from aigi_analyzers.big_o.conditions import exits_of, until
from aigi_analyzers.big_o.counters import is_squared
from aigi_analyzers.big_o.cursors import resumes
from aigi_analyzers.big_o.inference import ANYTHING, Inference, Value
from aigi_analyzers.big_o.sharing import drains, takes_a_level
from aigi_analyzers.big_o.spans import nearest_loop, span_of
from aigi_analyzers.big_o.strides import divisor_in, leaves_by_scaling
from aigi_analyzers.big_o.summary import CONSTANT, FACTORIAL, LINEAR, LOG, SQRT, UNKNOWN
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.big_o.worklists import Rounds, harmonic, worklist
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import written

_UNBOUNDED = Rounds(Value(size=UNKNOWN), "nothing shows how many rounds the loop makes")


def rounds_of(loop: m.Loop, known: Inference) -> Rounds:
    return known.ask(_rounds, loop, Rounds(ANYTHING, "loop"))


def _rounds(loop: m.Loop, known: Inference) -> Rounds:
    if _runs_once(loop, known):
        return Rounds(Value(size=CONSTANT), "")
    if loop.iterable is not None:
        return _over_items(loop, loop.iterable, known)
    if known.callees.action(loop.test) == "orderings":
        return Rounds(Value(size=FACTORIAL), "loop over every ordering")
    tests = [] if loop.test is None or isinstance(loop.test, m.Literal) else [loop.test]
    if tests and (found := until(loop, tests, known)):
        return _cut_short(loop, found, known) if found.total.size == LINEAR else found
    return _by_exits(loop, tests, known)


def _by_exits(loop: m.Loop, tests: list[m.Node], known: Inference) -> Rounds:
    """A loop whose own test counts nothing."""
    exits = exits_of(loop, tests, known)
    found = until(loop, exits, known) if exits else None
    return (
        found
        or _until_exhausted(loop, tests, known)
        or _until_settled(loop, [*tests, *exits], known)
        or _UNBOUNDED
    )


def _cut_short(loop: m.Loop, plain: Rounds, known: Inference) -> Rounds:
    """A counted loop whose limit is divided, or that is left long before it."""
    span = span_of(loop, known)
    if span is None:
        return plain
    if leaves_by_scaling(loop, known):
        return Rounds(Value(size=LOG, sources=plain.total.sources), "loop that halves or doubles")
    if _stops_at_root(loop, known):
        return Rounds(plain.total._replace(size=SQRT), f"{plain.text}, to its square root")
    divisor = divisor_in(span.stop, known)
    return (divisor and harmonic(divisor, plain.total, loop, known)) or plain


def _runs_once(loop: m.Loop, known: Inference) -> bool:
    match loop.body[-1:]:
        case [m.Return() | m.Throw() | m.Jump("break")]:
            nodes = known.code.module.subtree(loop)
            return not any(isinstance(each, m.Jump) and each.kind == "continue" for each in nodes)
    return False


def _over_items(loop: m.Loop, items: m.Node, known: Inference) -> Rounds:
    count, use = known.value(items), known.callees.uses.get(items)
    text = f"loop over {known.named(items)}"
    if count.size > LOG and leaves_by_scaling(loop, known):
        return Rounds(Value(size=LOG, sources=count.sources), "loop that halves or doubles")
    if use and use.action == "range":
        text = _counted_by(use, items, known)
        if found := _over_range(loop, use, Rounds(count, text), known):
            return found
    if _stops_at_root(loop, known):
        return Rounds(count._replace(size=min(count.size, SQRT)), f"{text}, to its square root")
    return worklist(loop, [known.variables.of(items)], known) or Rounds(
        count, text, lambda outer: drains(loop, outer, known) or takes_a_level(loop, outer, known)
    )


def _ends(use: Use) -> list[m.Node]:
    return [each for each in (use.subject, *use.rest[:1]) if each]


def _counted_by(use: Use, items: m.Node, known: Inference) -> str:
    longest = max(_ends(use), key=lambda each: known.value(each).size, default=items)
    names = [n for n in known.code.module.subtree(longest)[:20] if isinstance(n, m.Name)]
    names = [each for each in names if known.code.names.bindings(each)]
    return f"loop counted by `{written(names[0])}`" if names else "counted loop"


def _over_range(loop: m.Loop, use: Use, plain: Rounds, known: Inference) -> Rounds | None:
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


def _until_settled(loop: m.Loop, tests: list[m.Node], known: Inference) -> Rounds | None:
    """Loops with no counter: over the input, level by level, or until a pass changes nothing."""
    if {"read", "scan"} & set(map(known.callees.action, known.code.module.subtree(loop))):
        return Rounds(ANYTHING, "loop over the input")
    for variable in known.variables.read_in_any(tests):
        for change in known.variables.changes(variable, loop):
            value = known.value(change.value) if change.how == "set" else ANYTHING
            if value.kind in ("list", "set", "queue", "text") and change.operator == "=":
                return Rounds(ANYTHING, "loop, one level at a time")
            is_flag = value.size == CONSTANT or change.how == "store"
            if is_flag and nearest_loop(change.node) is not loop:
                return Rounds(ANYTHING, "passes until nothing changes")
    return None


def _until_exhausted(loop: m.Loop, tests: list[m.Node], known: Inference) -> Rounds | None:
    """`while node: node = after(node)` follows a chain to its end."""
    match tests:
        case [m.Compare(("is not" | "!=",), [cursor, m.Literal(None)])] | [m.Name() as cursor]:
            settings = known.variables.settings(known.variables.of(cursor), loop)
            if settings and all(isinstance(each.value, (m.Call, m.Await)) for each in settings):
                return Rounds(ANYTHING, f"loop that follows `{written(cursor)}`")
    return None
