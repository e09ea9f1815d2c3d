"""Input that is empty."""

from collections import Counter
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.correctness.empty_division import takes_any_input
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.examples import constant_of
from aigi_analyzers.semantic.guards import is_tested, measured, provision_for
from aigi_analyzers.semantic.types import example_values, kind_of

_MOST_USES = 50


@rule(
    "correctness",
    "edge_case_handling",
    "low",
    fix="Deal with the empty case first, or give a default.",
    presumes="the collection can be empty",
)
def empty_input(code: Code) -> Iterator[Fault]:
    """The first, last, least or greatest item is taken from what may be empty.

    That is a parameter which is walked or measured like a list, or the result of a filter. It costs
    more after a filter, and where the documentation itself shows an empty input. A helper's
    parameter is only shown, since its callers may test it.

    Bad (a.py):
        def oldest(people):
            adults = [each.age for each in people if each.age >= 18]
            return max(adults)
    Good (a.py):
        def oldest(people):
            adults = [each.age for each in people if each.age >= 18]
            return max(adults, default=None)
    Bad (a.js):
        export const total = (prices) => prices.reduce((sum, price) => sum + price);
    Good (a.js):
        export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
    """
    charged: set[tuple[m.Function, str]] = set()
    looks: Counter[tuple[m.Function, str]] = Counter()
    for place, items in _takings(code):
        key = (place.unit, written(items))
        looks[key] += 1
        is_new = key not in charged and looks[key] <= _MOST_USES
        if is_new and _may_be_empty(place, items, code):
            charged.add(key)
            yield _fault_at(place, items, code)


def _may_be_empty(place: m.Node, items: m.Node, code: Code) -> bool:
    value = code.names.value(items)
    if _parameter(value, code):
        is_open = not isinstance(place, m.Index) or _is_sequence(value, code)
    else:
        is_open = _is_filtered(value, code)
    return is_open and not _is_guarded(place, items, value, code)


def _fault_at(place: m.Node, items: m.Node, code: Code) -> Fault:
    given = _parameter(code.names.value(items), code)
    is_shown = given and any(each in ("", [], ()) for each in example_values(given, code))
    if is_shown and _always_runs(place, code):
        message = f"`{written(items)}` is empty in one of the documentation's examples"
        return Fault(place, message, "high", will_fail=True)
    what = f"`{written(items)}`" if isinstance(items, m.Name) else "the selection"
    is_open = is_shown or not given or takes_any_input(place.unit, code)
    severity: Severity | None = "medium" if is_shown or not given else None
    return Fault(place, f"{what} may be empty", severity, "medium" if is_open else "low")


def _always_runs(node: m.Node, code: Code) -> bool:
    """With no test before it, and no loop or handler around it but those that start with it."""
    inner = (each for each in node.ancestors() if each.unit is node.unit and each.parent)
    is_held = any(
        isinstance(each, (m.Try, m.Lambda, m.Case))
        or (isinstance(each, m.Loop) and not (each.iterable and each.iterable.contains(node)))
        for each in inner
    )
    exits = filter(code.flow.is_exit, code.module.own(node.unit))
    is_cut_off = any(each.order + each.size <= node.order for each in exits)
    return not (is_held or is_cut_off) and next(code.flow.conditions(node), None) is None


def _takings(code: Code) -> Iterator[tuple[m.Node, m.Node]]:
    values = code.knowledge.behaviour.values
    for call in code.calls_to(values.needs_items):
        if isinstance(call.callee, m.Member) and call in code.module.forced:
            yield call, call.callee.owner
        elif len(call.arguments) == 1 and code.option(call, "default") is None:
            yield call, call.arguments[0]
    for call, method in code.method_calls(values.seeded_folds):
        if len(call.arguments) == 1:
            yield call, method.owner
    for read in code.module.every(m.Index):
        fails = values.is_strict or (isinstance(read.parent, m.Member) and not read.parent.optional)
        if fails and type(key := constant_of(read.key)) is int and key in (0, -1):
            yield read, read.owner


def _is_filtered(value: m.Node, code: Code) -> bool:
    match value:
        case m.Collection("list" | "stream" | "set", [m.Loop(filters=[_, *_])]):
            return True
        case m.Call(m.Name("list" | "sorted"), [m.Call() | m.Collection() as inner]):
            return _is_filtered(inner, code)
    return code.is_call_to(value, code.knowledge.behaviour.values.filters)


def _parameter(value: m.Node, code: Code) -> m.Parameter | None:
    """Of a function that anyone may call. A helper's callers may have checked already."""
    match code.names.bindings(value):
        case [m.Name(parent=m.Parameter(passing="position" | "either") as given)]:
            unit = given.unit
            is_open = unit.unit.parent is None and not unit.name.startswith(("_", "<"))
            return (
                given
                if is_open and given.parent is unit and not code.names.is_receiver(value)
                else None
            )
    return None


def _is_sequence(value: m.Node, code: Code) -> bool:
    """A pair or a row is indexed too, and is never empty."""
    uses = code.uses(value)[:_MOST_USES] if isinstance(value, m.Name) else []
    return kind_of(value, code) in ("list", "text") or any(
        getattr(use.parent, "iterable", None) is use or measured(use.parent or use, code)
        for use in uses
    )


def _is_guarded(place: m.Node, items: m.Node, value: m.Node, code: Code) -> bool:
    if provision_for(place, code.knowledge.behaviour.raised.no_items, code) == "handled":
        return True
    sources = code.module.every_in(value, m.Name) if items is value else []
    return is_tested(place, (items, *(n for n in sources if code.names.bindings(n))), code)
