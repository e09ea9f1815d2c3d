"""Work that a loop repeats although its result stays the same."""

from collections.abc import Iterator

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.input_dependence import confidence_in
from aigi_analyzers.big_o.library import Callees, LibraryCall
from aigi_analyzers.big_o.summary import LINEAR
from aigi_analyzers.big_o.variables import Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, once_per_node, written
from aigi_analyzers.semantic.loops import data_loop, varies_in
from aigi_analyzers.semantic.waits import is_paced


@rule(
    "performance",
    "algorithm_efficiency",
    "medium",
    fix="Work it out once, before the loop.",
    presumes="the loop has many rounds",
)
def loop_invariant_work(code: Code) -> Iterator[Fault]:
    """Every round of a loop goes over a whole collection or file for a result that does not change.

    One pass becomes as many passes as there are rounds.

    Bad (a.py):
        def shares(counts):
            return [count / sum(counts) for count in counts]
    Good (a.py):
        def shares(counts):
            total = sum(counts)
            return [count / total for count in counts]
    Bad (a.js):
        export const scaled = (values) => values.map((value) => value / Math.max(...values));
    Good (a.js):
        export const widest = (rows) => rows.map((row) => Math.max(...row));
    """
    yield from _files_read_again(code)
    for call, use in code.fact(Callees).uses.items():
        if not _goes_over_all(call, use, code):
            continue
        items = use.subject
        if isinstance(items, m.Operator) and items.operator == "spread":
            items = items.operands[0]
        if items is None or use.gives == "text" or not (loop := data_loop(call, code)):
            continue
        known = code.fact(Inference)
        if (
            _is_unchanged(call, loop, code)
            and known.value(items).size >= LINEAR
            and known.repeats(call)
        ):
            message = f"`{written(call)}` gives the same result in every round of a loop"
            yield Fault(call, message, confidence=confidence_in(loop, code))


def _goes_over_all(call: m.Node, use: LibraryCall, code: Code) -> bool:
    if use.action == "copy":
        return _is_only_searched(call, code)
    is_fold = use.action == "pass" or (use.action in ("least", "most") and not use.rest)
    return is_fold and not code.flow.is_statement(call)


def _is_only_searched(call: m.Node, code: Code) -> bool:
    match call.parent:
        case m.Compare(("in" | "not in",), [_, items]):
            return items is call
        case m.Member(_, name):
            return name in code.knowledge.costs.scans or name == "has"
    return False


def _is_unchanged(call: m.Node, loop: m.Node, code: Code) -> bool:
    """Nothing that the call reads is set, changed or handed to other code within the loop."""
    known = code.fact(Inference)
    inside = code.module.subtree(call)
    if any(isinstance(each, m.Call) and each not in known.callees.uses for each in inside):
        return False
    outer = [each for each in inside if isinstance(each, m.Name) and _is_outer(each, call, code)]
    if not outer or any(varies_in(each, loop, code) for each in outer):
        return False
    return _keeps_contents(call, loop, code)


def _keeps_contents(call: m.Node, loop: m.Node, code: Code) -> bool:
    variables = code.fact(Inference).variables
    read = [v for v in variables.read_in(call) if not (isinstance(v, m.Node) and call.contains(v))]
    if any(variables.changes(each, loop) for each in read):
        return False
    handed = _handed_out(loop, code)
    return handed is not None and handed.isdisjoint(read)


def _is_outer(name: m.Name, call: m.Node, code: Code) -> bool:
    bindings = code.names.bindings(name)
    return bool(bindings) and not any(map(call.contains, bindings))


@once_per_node
def _handed_out(loop: m.Node, code: Code) -> set[Variable] | None:
    """What a loop gives to calls that may change it. None if the program's own code may."""
    known = code.fact(Inference)
    found: set[Variable] = set()
    for call in code.module.subtree(loop):
        if call in known.callees.targets:
            return None
        if isinstance(call, m.Call) and call not in known.callees.uses:
            for each in (call.callee, *call.passed):
                path = known.variables.path(each)[0]
                found.update(known.variables.read_in(path) if known.variables.of(path) else ())
    return found


def _files_read_again(code: Code) -> Iterator[Fault]:
    costs = code.knowledge.costs
    opened = code.calls_to(costs.file_reads)
    writes = [each for each in opened if _writes(each, code)] + code.calls_to(costs.file_writes)
    writing = {each.unit for each in writes}
    for call in opened:
        loop = data_loop(call, code)
        if loop is None or not call.arguments or varies_in(call.arguments[0], loop, code):
            continue
        is_named = isinstance(call.arguments[0], (m.Name, m.Literal))
        if is_named and not is_paced(loop, code) and call.unit not in writing:
            yield Fault(call, f"`{written(call)}` reads the same file in every round of a loop")


def _writes(call: m.Call, code: Code) -> bool:
    modes = [*call.arguments[1:2], *filter(None, [code.option(call, "mode")])]
    return any((code.names.text(each) or "")[:1] in ("w", "a", "x") for each in modes)
