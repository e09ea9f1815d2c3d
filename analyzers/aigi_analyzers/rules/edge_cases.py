"""Input at the edges: empty, absent, or one past the end."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.names import binder_of
from aigi_analyzers.facts.shapes import same_code
from aigi_analyzers.rules.rule import Fault, rule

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
        items = _measured(code.names.value(divisor), code)
        if not isinstance(items, m.Name) or _is_caught(division, "ZeroDivisionError", code):
            continue
        is_given = any(isinstance(binder_of(b), m.Parameter) for b in code.names.reaching(items))
        if is_given and not _is_tested(division, (items, divisor), code):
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
    for call in code.calls_to(code.knowledge.behaviour.may_be_null):
        # With no callback, `find` is a query builder's or a page's, and gives an object.
        has_callback = any(isinstance(each, m.Function) for each in call.arguments)
        if code.called(call).endswith(".find") and not has_callback:
            continue
        uses: list[m.Node] = [call]
        if isinstance(call.parent, m.Assign) and isinstance(call.parent.targets[0], m.Name):
            uses = [u for u in code.uses(call.parent.targets[0]) if code.names.value(u) is call]
        for use in uses[:1]:
            match use.parent:
                case m.Member(owner, _, False) | m.Index(owner, _, False) if owner is use:
                    if not _is_tested(use, (use,), code) and not _is_caught(use, "Attribute", code):
                        yield Fault(use, f"`{written(call)}` may find nothing", confidence="medium")


@rule("correctness", _EDGES, "high", fix="Stop one short of the length.")
def off_by_one(code: Code) -> Iterator[Fault]:
    """A loop indexes a list up to and including its length.

    The last round reads past the end.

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
    for loop in code.module.every(m.Loop):
        match loop:
            case m.Loop(test=m.Compare(("<=",), [counter, bound])):
                pass
            case m.Loop(
                target=m.Node() as counter,
                iterable=m.Call(m.Name("range"), [*_, m.Operator("+", [bound, m.Literal(1)])]),
            ):
                pass
            case _:
                continue
        items = _measured(bound, code)
        for read in code.module.subtree(loop) if items else ():
            if not (items and isinstance(read, m.Index) and same_code(read.owner, items)):
                continue
            conditions = [t for t, _ in code.flow.conditions(read) if loop.contains(t)]
            if same_code(read.key, counter) and conditions in ([], [loop.test]):
                yield Fault(read, f"the last round reads past the end of `{written(items)}`")
                break


def _measured(node: m.Node, code: Code) -> m.Node | None:
    """What `node` is the length of."""
    length = code.knowledge.behaviour.length
    match node:
        case m.Call(_, [items]) if code.called(node) in length:
            return items
        case m.Member(items) if code.names.qualified(node) in length:
            return items
    return None


def _is_tested(place: m.Node, values: tuple[m.Node, ...], code: Code) -> bool:
    """Whether `place` runs only after a test of one of the values, or in a loop over one."""
    tests = [test for test, _ in code.flow.conditions(place)]
    for around in place.ancestors():
        if isinstance(around, m.Loop) and around.iterable:
            tests.append(around.iterable)
        elif isinstance(around, m.Function) and isinstance(around.parent, m.Call):
            tests.append(around.parent.callee)
    parts = (part for test in tests for part in code.module.subtree(test))
    return any(
        same_code(form, value)
        for part in parts
        for form in (part, _measured(code.names.value(part), code) or part)
        for value in values
    )


def _is_caught(node: m.Node, error: str, code: Code) -> bool:
    """Only a handler that names the error and acts on it is a guard."""
    return any(
        code.names.qualified(named).startswith(error)
        for attempt in node.ancestors()
        if isinstance(attempt, m.Try)
        for handler in attempt.handlers
        if not all(isinstance(step, m.Placeholder) or code.is_log(step) for step in handler.body)
        for named in handler.errors
    )
