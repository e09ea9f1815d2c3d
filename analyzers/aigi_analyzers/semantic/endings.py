"""How control leaves a block, what a function gives back, and what becomes of a result."""

from collections.abc import Sequence

from aigi_analyzers.contracts.summary import Use
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.control_flow import is_label

ARITHMETIC = frozenset("+ - * / // % **".split())


def can_end(block: Sequence[m.Node] | None, code: Code) -> bool:
    """Whether control may run off the end of a block."""
    for statement in reversed(block or ()):
        if is_label(statement):
            break
        if not _goes_on(statement, code):
            return False
    return True


def _goes_on(statement: m.Node, code: Code) -> bool:
    match statement:
        case m.Return() | m.Throw() | m.Jump() | m.Assert(m.Literal(False | 0)):
            return False
        case m.Call():
            return code.called(statement) not in code.knowledge.behaviour.exits
        case m.If(branches, otherwise):
            return can_end(otherwise, code) or any(can_end(b.body, code) for b in branches)
        case m.Scoped(_, body):
            return can_end(body, code) or any(jumps_from(statement, code))
        case m.Try():
            return _try_goes_on(statement, code)
        case m.Switch():
            return _is_broken_out_of(statement, code) or _cases_go_on(statement.cases, code)
        case m.Loop(otherwise=otherwise):
            is_left = _is_broken_out_of(statement, code)
            return is_left or (not is_unconditional(statement) and can_end(otherwise, code))
    return True


def _try_goes_on(attempt: m.Try, code: Code) -> bool:
    is_done = can_end(attempt.body, code) and can_end(attempt.otherwise, code)
    is_past = is_done or any(can_end(each.body, code) for each in attempt.handlers)
    return is_past and can_end(attempt.final, code)


def _cases_go_on(cases: list[m.Case], code: Code) -> bool:
    # Where cases have guards and patterns, none runs on into the next.
    ends = cases if code.knowledge.behaviour.cases_stand_alone else cases[-1:]
    is_total = any(each.is_default for each in cases)
    return not is_total or any(can_end(each.body, code) for each in ends)


def _is_broken_out_of(holder: m.Node, code: Code) -> bool:
    return any(each.kind == "break" for each in jumps_from(holder, code))


def is_unconditional(loop: m.Loop) -> bool:
    if isinstance(loop.test, m.Literal):
        return bool(loop.test.value)
    return loop.form == "counted" and loop.test is None


def jumps_from(holder: m.Node, code: Code) -> list[m.Jump]:
    """The jumps that belong to a loop or switch. One with a label may belong to any around it."""
    return code.fact(_jumps).get(holder, [])


def _jumps(code: Code) -> dict[m.Node, list[m.Jump]]:
    takes_break = m.Loop if code.knowledge.behaviour.cases_stand_alone else (m.Loop, m.Switch)
    found: dict[m.Node, list[m.Jump]] = {}
    for jump in code.module.every(m.Jump):
        takers = takes_break if jump.kind == "break" else m.Loop
        for around in jump.ancestors():
            if jump.label or isinstance(around, takers):
                found.setdefault(around, []).append(jump)
                if not jump.label:
                    break
    return found


def results_of(unit: m.Function, code: Code) -> list[m.Node]:
    """The values that a function returns."""
    return code.fact(_results).get(unit, [])


def _results(code: Code) -> dict[m.Function, list[m.Node]]:
    found: dict[m.Function, list[m.Node]] = {}
    for each in code.module.every(m.Return):
        if each.value:
            found.setdefault(each.unit, []).append(each.value)
    return found


def is_generator(unit: m.Function, code: Code) -> bool:
    return unit in code.fact(_generators)


def _generators(code: Code) -> set[m.Function]:
    return {each.unit for each in code.module.every(m.Yield)}


def uses_of(value: m.Node, code: Code) -> Sequence[m.Node]:
    """Where a value is read: through the variable that it is put in, or else where it stands."""
    match value.parent:
        case m.Assign([m.Name() as name, *_]):
            return code.uses(name)
    return [value]


def use_of(call: m.Call, code: Code) -> Use:
    """A result that is kept in a variable is judged by the variable's first use."""
    use = _direct_use(call, code)
    match call.parent:
        case m.Assign([m.Name() as name], _, "=") if use == "kept":
            readers = code.uses(name) if len(code.names.bindings(name)) == 1 else []
            uses = [_direct_use(each, code) for each in readers]
            # A promise that is tested and then awaited is one that may be missing.
            if uses and uses[0] in ("read", "tested") and "awaited" not in uses:
                return "read" if "read" in uses else "kept"
    return use


def _direct_use(node: m.Node, code: Code) -> Use:
    if code.flow.is_statement(node):
        return "dropped"
    match node.parent:
        case m.Await():
            return "awaited"
        case m.Branch() | m.Operator("not") | m.Assert():
            return "tested"
        case m.Conditional(test) | m.Loop(test=test) if test is node:
            return "tested"
        case m.Member(parent=m.Assign(targets)) if node.parent in targets:
            return "passed"
        case m.Member(_, name, False):
            return "awaited" if name in code.knowledge.behaviour.task_methods else "read"
        case m.Index(owner) | m.Loop(iterable=owner) if owner is node:
            return "read"
        case m.Operator(operator) if operator in ARITHMETIC:
            return "read"
        case m.Assign([m.Collection()]) | m.Compare(("<" | ">" | "<=" | ">=",)):
            return "read"
        case m.Assign():
            return "kept"
    return "passed"
