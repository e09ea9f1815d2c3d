"""How many orderings, choices or products of some items there are."""

from aigi_analyzers.big_o.arithmetic import literal
from aigi_analyzers.big_o.inference import FIXED, Inference, Value, joined
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, FACTORIAL
from aigi_analyzers.big_o.uses import Use
from aigi_analyzers.big_o.variables import is_spread
from aigi_analyzers.ir import model as m


def arrangements(call: m.Call, use: Use, known: Inference) -> Value:
    pool = known.value(use.subject)
    if use.action != "product":
        count = use.rest[0] if use.rest else known.code.option(call, "r")
        return _drawn(pool, count, known, is_ordered=use.action == "orderings")
    for each in map(known.value, use.rest):
        pool = joined((pool, each))._replace(size=pool.size.times(each.size))
    if any(map(is_spread, call.arguments)) and pool.size != CONSTANT:
        return Value("stream", EXPONENTIAL)
    return _drawn(pool, known.code.option(call, "repeat"), known, is_ordered=False)


def _drawn(pool: Value, count: m.Node | None, known: Inference, *, is_ordered: bool) -> Value:
    if count is None:
        is_all = is_ordered and pool.size != CONSTANT
        size, item = (FACTORIAL, pool) if is_all else (pool.size, FIXED)
    elif known.value(count).size == CONSTANT:
        size, item = pool.size.raised(max(1, literal(count, known) or 2)), FIXED
    else:
        size, item = FACTORIAL if is_ordered else EXPONENTIAL, known.value(count)
    return Value("stream", size, pool.sources | item.sources, item._replace(kind="list", item=None))
