"""Input at the edges: empty, absent, or one past the end."""

from collections.abc import Iterator
from itertools import takewhile

from aigi_analyzers import model as m
from aigi_analyzers.facts.bounds import indexings, overrun
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.guards import is_tested, measured, provision_for
from aigi_analyzers.facts.kinds import kind_of
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.scales import Severity

_EDGES = "edge_case_handling"


@rule("correctness", _EDGES, "medium", fix="Deal with the empty case before dividing.")
def empty_division(code: Code) -> Iterator[Fault]:
    """A division by the length of a parameter that may be empty.

    An empty input gives an exception or `NaN`. Only a test of that same value counts as a guard.

    Bad (a.py):
        def mean(values):
            return sum(values) / len(values)
    Good (a.py):
        def mean(values):
            if not values:
                raise ValueError("no values")
            return sum(values) / len(values)
    Bad (a.js):
        export const share = (part, rows) => part / rows.length;
    Good (a.js):
        export const share = (part, rows) => (rows.length ? part / rows.length : 0);
    """
    errors = code.knowledge.behaviour.raised.zero_divisor
    for division in code.module.every(m.Operator):
        if division.operator not in ("/", "//") or len(division.operands) != 2:
            continue
        divisor = division.operands[1]
        items = measured(code.names.value(divisor), code)
        if not isinstance(items, m.Name) or _is_handled(division, errors, code):
            continue
        is_given = any(isinstance(binder_of(b), m.Parameter) for b in code.names.reaching(items))
        if is_given and not is_tested(division, (items, divisor), code):
            yield Fault(division, f"`{items.name}` may be empty, and its length is the divisor")


@rule("correctness", _EDGES, "medium", fix="Test the result before using it.")
def null_dereference(code: Code) -> Iterator[Fault]:
    """The result of a search is used although nothing may have been found.

    The first input that does not match raises an error far from its cause.

    Bad (a.py):
        import re
        def year(text):
            return re.search("[0-9]{4}", text).group()
    Good (a.py):
        import re
        def year(text):
            found = re.search("[0-9]{4}", text)
            return found.group() if found else None
    Bad (a.js):
        export const nameOf = (users, id) => users.find((user) => user.id === id).name;
    Good (a.js):
        export const nameOf = (users, id) => users.find((user) => user.id === id)?.name;
    """
    behaviour = code.knowledge.behaviour
    if behaviour.maps_must_be_made:
        yield from _stores_in_nothing(code)
    for call in code.calls_to(behaviour.may_be_null):
        # With no callback, `find` is a query builder's or a page's, and gives an object.
        if code.called(call).endswith(".find") and m.Function not in map(type, call.arguments):
            continue
        use = _first_use(call, code)
        if use is None or not _is_followed(use, code) or is_tested(use, (use,), code):
            continue
        if not _is_handled(use, behaviour.raised.no_value, code):
            yield Fault(use, f"`{written(call)}` may find nothing", confidence="medium")


def _first_use(call: m.Call, code: Code) -> m.Node | None:
    """An assignment within an expression is tested where it stands."""
    match call.parent:
        case m.Assign([m.Name(), *_]) as holder:
            return code.fact(_first_reads).get(call) if code.flow.is_statement(holder) else None
    return call


def _first_reads(code: Code) -> dict[m.Node, m.Name]:
    """For each result of a search, the first read of the variable that it is put in."""
    searches = code.calls_to(code.knowledge.behaviour.may_be_null)
    holders: dict[m.Node, m.Node] = {
        call: call.parent.targets[0] for call in searches if type(call.parent) is m.Assign
    }
    variables = {(each.unit, each.name): each for each in holders.values() if type(each) is m.Name}
    reads = (use for name in variables.values() for use in reversed(code.uses(name)))
    found = ((code.names.value(use), use) for use in reads)
    return {
        value: use for value, use in found if getattr(holders.get(value), "name", "") == use.name
    }


def _is_followed(use: m.Node, code: Code) -> bool:
    match use.parent:
        case m.Member(owner, _, False) | m.Index(owner, _, False):
            return owner is use
        case m.Call() as call:
            return code.called(call) in code.knowledge.memory.borrowers
    return False


@rule("correctness", _EDGES, "high", fix="Stop one short of the length.")
def off_by_one(code: Code) -> Iterator[Fault]:
    """A list is indexed at its length, or beyond.

    Most often the last round of a loop reads past the end.

    Bad (a.js):
        export function show(rows, out) {
          for (let i = 0; i <= rows.length; i++) out.write(rows[i].name);
        }
    Good (a.js):
        export function show(rows, out) {
          for (let i = 0; i < rows.length; i++) out.write(rows[i].name);
        }
    Bad (a.py):
        def show(rows, out):
            for i in range(len(rows) + 1):
                out.write(rows[i])
    Good (a.py):
        def show(rows, out):
            for i in range(len(rows)):
                out.write(rows[i])
    """
    behaviour = code.knowledge.behaviour
    is_strict = behaviour.values.is_strict
    for read, items, key in indexings(code):
        is_stored = isinstance(read.parent, m.Assign) and read in read.parent.targets
        why = overrun(read, items, key, code) if is_strict or not is_stored else None
        if why is None or _is_keyed(items, code):
            continue
        provision = provision_for(read, behaviour.raised.bad_index, code)
        # Where a bad index gives "nothing", only taking that apart fails.
        fails = why.is_certain and (is_strict or isinstance(read.parent, m.Member))
        if provision != "handled":
            message = f"{why.when} past the end of `{written(items)}`"
            severity: Severity = "high" if why.is_certain else "medium"
            yield Fault(read, message, severity, will_fail=fails and not provision)


def _is_keyed(items: m.Node, code: Code) -> bool:
    return kind_of(items, code) in ("record", "map") or code.container(items) == "map"


def _stores_in_nothing(code: Code) -> Iterator[Fault]:
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name() as name], m.Literal(None)) if assign.unit.parent is not None:
                if use := _first_store(name, code):
                    message = f"`{name.name}` is written to, and is never made"
                    yield Fault(use, message, "high", will_fail=code.source.form == "whole")


def _first_store(name: m.Name, code: Code) -> m.Name | None:
    uses = code.uses(name) if len(code.names.bindings(name)) == 1 else []
    # A call that is given the variable may be given its address, and make the map.
    for use in takewhile(lambda each: isinstance(each.parent, m.Index), uses):
        if use.parent in getattr(code.flow.statement_of(use), "targets", ()):
            return use
    return None


def _is_handled(node: m.Node, errors: tuple[str, ...], code: Code) -> bool:
    return provision_for(node, errors, code) == "handled"
