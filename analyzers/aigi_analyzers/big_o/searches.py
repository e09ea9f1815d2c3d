"""Whether a search is made again and again of one collection."""

from aigi_analyzers.big_o.library import Callees, host_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.loops import data_loop, is_steady, varies_in
from aigi_analyzers.semantic.scans import Scan


def is_repeated(scan: Scan, code: Code) -> bool:
    """Whether one collection is searched in every round of a loop, or call of a recursion."""
    loop = data_loop(scan.place, code)
    if loop is None:
        # A search that backtracks keeps only its path, which is short.
        unit, callees = host_of(scan.place), code.fact(Callees)
        is_walk = unit in callees.cycles and not any(
            callees.action(each) in ("take", "remove") for each in code.module.own(unit)
        )
        is_kept = isinstance(scan.items, m.Name) and not scan.is_sure and is_walk
        return is_kept and _is_handed_down(scan.items, unit, code)
    is_made_here = scan.items in code.fact(Callees).uses and not scan.is_sure
    return (
        not is_made_here and varies_in(scan.key, loop, code) and is_steady(scan.items, loop, code)
    )


def _is_handed_down(items: m.Node, unit: m.Function, code: Code) -> bool:
    bindings = code.names.bindings(items) if isinstance(items, m.Name) else []
    return bool(bindings) and (
        not unit.contains(bindings[0])
        or any(
            written(each) == written(items)
            for call in code.fact(Callees).callers[unit]
            if unit.contains(call)
            for each in call.arguments
        )
    )
