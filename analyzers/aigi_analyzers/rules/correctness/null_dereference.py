"""The result of a search is used although nothing may have been found."""

from collections.abc import Iterator
from itertools import takewhile

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.correctness.empty_division import is_handled
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.guards import is_tested


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Test the result before using it.",
    presumes="the value can be missing",
)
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
        # With no name to look up, it gives the whole table.
        if last_name(call.callee) == "getenv" and not call.arguments:
            continue
        use = _first_use(call, code)
        if use is None or not _is_followed(use, code) or is_tested(use, (use,), code):
            continue
        if not is_handled(use, behaviour.raised.no_value, code):
            # Such a search is also turned into SQL, or gives a value type's zero.
            is_sure = not last_name(call.callee).endswith("OrDefault") or _is_own_step(call, code)
            message = f"`{written(call)}` may find nothing"
            yield Fault(use, message, confidence="medium" if is_sure else "low")


def _is_own_step(call: m.Call, code: Code) -> bool:
    """It is not in a lambda, and it searches the items themselves and not a projection."""
    is_inline = call.unit.kind == "value" or call.is_within(m.Lambda)
    return not is_inline and "Select" not in map(last_name, code.module.subtree(call.callee))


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
