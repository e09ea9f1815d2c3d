"""Input at the edges: empty, absent, or one past the end."""

from collections.abc import Iterator
from itertools import takewhile

from aigi_analyzers import model as m
from aigi_analyzers.facts.bounds import indexings, overrun
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.guards import is_tested, measured, provision_for
from aigi_analyzers.facts.kinds import kind_of
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.results import Severity
from aigi_analyzers.rules.rule import Fault, rule

_INDEX_ERRORS = (
    *("IndexError", "IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException"),
    *("IndexOutOfRangeException", "ArgumentOutOfRangeException"),
)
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
    for division in code.module.every(m.Operator):
        if division.operator not in ("/", "//") or len(division.operands) != 2:
            continue
        divisor = division.operands[1]
        items = measured(code.names.value(divisor), code)
        if not isinstance(items, m.Name) or _is_handled(division, "ZeroDivisionError", code):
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
    if code.knowledge.behaviour.maps_must_be_made:
        yield from _stores_in_nothing(code)
    for call in code.calls_to(code.knowledge.behaviour.may_be_null):
        # With no callback, `find` is a query builder's or a page's, and gives an object.
        has_callback = any(isinstance(each, m.Function) for each in call.arguments)
        if code.called(call).endswith(".find") and not has_callback:
            continue
        uses: list[m.Node] = [call]
        if isinstance(call.parent, m.Assign) and isinstance(call.parent.targets[0], m.Name):
            uses = [u for u in code.uses(call.parent.targets[0]) if code.names.value(u) is call]
        for use in uses[:1]:
            is_tested_at_once = call.parent and not code.flow.is_statement(call.parent)
            if (use is not call and is_tested_at_once) or not _is_followed(use, code):
                continue
            if not is_tested(use, (use,), code) and not _is_handled(use, "AttributeError", code):
                yield Fault(use, f"`{written(call)}` may find nothing", confidence="medium")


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
    for read, items, key in indexings(code):
        is_stored = isinstance(read.parent, m.Assign) and read in read.parent.targets
        if is_stored and not code.knowledge.behaviour.values.is_strict:
            continue
        if not _is_keyed(items, code) and (why := overrun(read, items, key, code)):
            provision = provision_for(read, _INDEX_ERRORS, code)
            # Where a bad index gives "nothing", only taking that apart fails.
            fails = code.knowledge.behaviour.values.is_strict or isinstance(read.parent, m.Member)
            if provision != "handled":
                is_sure = fails and why.is_certain and not provision
                severity: Severity = "high" if why.is_certain else "medium"
                yield Fault(
                    read,
                    f"{why.when} past the end of `{written(items)}`",
                    severity,
                    will_fail=is_sure,
                )


def _is_keyed(items: m.Node, code: Code) -> bool:
    return kind_of(items, code) in ("record", "map") or code.container(items) == "map"


def _stores_in_nothing(code: Code) -> Iterator[Fault]:
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name() as name], m.Literal(None)) if assign.unit.parent is not None:
                uses = code.uses(name) if len(code.names.bindings(name)) == 1 else []
                # A call that is given the variable may be given its address, and make the map.
                for use in takewhile(lambda each: isinstance(each.parent, m.Index), uses):
                    if use.parent in getattr(code.flow.statement_of(use), "targets", ()):
                        message = f"`{name.name}` is written to, and is never made"
                        yield Fault(use, message, "high", will_fail=code.source.form == "whole")
                        break


def _is_handled(node: m.Node, error: str, code: Code) -> bool:
    return provision_for(node, (error,), code) == "handled"
