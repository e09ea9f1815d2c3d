"""How large numbers are and how far apart: sums, ranges and midpoints."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers.big_o.inference import SMALL, Estimate, Inference, as_number, joined
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, LOG, Growth
from aigi_analyzers.ir import model as m

# A larger modulus guards against overflow, and says nothing of how many values there are.
_SMALL_MODULUS = 1000


def literal(node: m.Node | None, known: Inference) -> float | None:
    match known.code.names.value(node) if node else None:
        case m.Literal(int(number) | float(number)):
            return number
        case m.Operator("-", [m.Literal(int(number) | float(number))]):
            return -number
    return None


def calculated(operator: str, left: m.Node, right: m.Node, known: Inference) -> Estimate:
    first, second = as_number(known.value(left)), as_number(known.value(right))
    both = joined((first, second))
    if operator == "*":
        return both._replace(size=first.size.times(second.size))
    if operator in ("**", "<<"):
        exponent = 1 if operator == "<<" else _exponent(right, known)
        return both._replace(size=_raised(first.size, second.size, exponent))
    if operator in ("%", "&") and abs(literal(right, known) or _SMALL_MODULUS) < _SMALL_MODULUS:
        return SMALL
    if operator == "%":
        return both._replace(size=min(both.size, LINEAR))
    if operator in ("/", "//", ">>", ">>>"):
        return both._replace(size=min(first.size, LINEAR) if second.size >= LINEAR else first.size)
    return both


def _raised(base: Growth, exponent: Growth, if_fixed: float) -> Growth:
    if exponent >= LINEAR:
        return EXPONENTIAL
    return base.raised(if_fixed) if exponent == CONSTANT else max(LINEAR, base)


def logarithm(value: Estimate) -> Estimate:
    size = LINEAR if value.size.tier else min(value.size, LOG)
    return Estimate("number", size, value.sources)


def distance(
    start: m.Node | None, stop: m.Node, known: Inference, *, is_rising: bool = True
) -> Estimate:
    """How many whole numbers lie between two."""
    first, last = (as_number(known.value(each)) for each in (start, stop))
    both, step = joined((first, last)), _step_of(first.one_of)
    for width in _widths(start, stop, known, is_rising=is_rising) if start else ():
        if not width:
            return SMALL
        # Pieces as wide as the step of the loop around them cover the input once.
        if step and width == _terms([(step, 1)], known):
            return both._replace(part_of=first.one_of)
    return both._replace(size=last.size) if is_rising and last.size != CONSTANT else both


def _step_of(loop: m.Node | None) -> m.Node | None:
    match loop:
        case m.Loop(iterable=m.Call(arguments=[_, _, step])) | m.Loop(step=m.Assign(_, step, "+")):
            return step
    return None


def _widths(
    start: m.Node, stop: m.Node, known: Inference, *, is_rising: bool
) -> Iterator[dict[object, int]]:
    lower, upper = ("most", "least") if is_rising else ("least", "most")
    for low in _choices(start, lower, known):
        for high in _choices(stop, upper, known):
            yield _terms([(high, 1), (low, -1)], known)


def _exponent(node: m.Node, known: Inference) -> float:
    match node:
        case m.Operator("/", [m.Literal(1), m.Literal(int(root))]) if root > 0:
            return 1 / root
    return max(0, min(literal(node, known) or 1, 9))


def _choices(node: m.Node, action: str, known: Inference, hops: int = 3) -> list[m.Node]:
    """A range that is clipped by `min` or `max` is no longer than it would be unclipped."""
    near: list[m.Node] = []
    match known.code.names.value(node) if hops else None:
        case m.Call(_, [_, _, *_] as arguments) as call if known.callees.action(call) == action:
            near = arguments[:3]
        case m.Operator("+" | "-", [inner, m.Literal()]):
            near = [inner]
    return [node, *(each for one in near for each in _choices(one, action, known, hops - 1))][:8]


def _terms(pending: list[tuple[m.Node, int]], known: Inference) -> dict[object, int]:
    """A sum's terms that are not constant, with their signs."""
    terms: Counter[object] = Counter()
    while pending:
        each, sign = pending.pop()
        if isinstance(each, m.Operator) and each.operator in ("+", "-"):
            *first, last = each.operands
            pending += [(part, sign) for part in first]
            pending.append((last, -sign if each.operator == "-" else sign))
        elif known.value(each).size != CONSTANT:
            terms[spelling(each, known)] += sign
    return {term: count for term, count in terms.items() if count}


def spelling(node: m.Node, known: Inference) -> tuple[object, ...]:
    """Equal for two expressions that are written alike."""
    return tuple(
        (type(each), *(getattr(each, field, None) for field in ("name", "operator")))
        if not isinstance(each, m.Literal)
        else each.value
        for each in known.code.module.subtree(node)[:40]
    )


def is_midpoint(node: m.Node, known: Inference, hops: int = 2) -> bool:
    """Whether a number lies a fixed share of the way between two others, give or take one."""
    match plain(node, known):
        case m.Operator("/" | "//" | ">>" | ">>>", [m.Operator("+" | "-") as whole, share]):
            return bool(literal(share, known)) and len(known.variables.read_in(whole)) > 1
        case m.Operator("+" | "-", [left, right]):
            return is_midpoint(left if literal(right, known) is not None else right, known, hops)
        case m.Name() as name if hops:
            settings = known.variables.settings(known.variables.of(name), name.unit)
            return any(
                each.value and is_midpoint(each.value, known, hops - 1) for each in settings[:4]
            )
    return False


def plain(node: m.Node, known: Inference) -> m.Node:
    """A number without the rounding around it."""
    while True:
        use = known.callees.uses.get(node)
        match node:
            case m.Call() if use and use.action == "number" and use.subject:
                node = use.subject
            case m.Operator("|", [inner, m.Literal(0)]) | m.Operator(
                "~", [m.Operator("~", [inner])]
            ):
                node = inner
            case m.Await(inner):
                node = inner
            case _:
                return node
