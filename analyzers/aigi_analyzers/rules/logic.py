"""Code that cannot do what it says."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.rules.rule import Fault, Rule, rule

_LOGIC = "logic_consistency"


@rule("correctness", _LOGIC, "high", fix="Define or import the name.", codes="F821 F822 F823")
def undefined_name(code: Code) -> Iterator[Fault]:
    """A name is used that nothing defines.

    The line fails when it runs. In an answer, a name that another block defines is fine, and one
    that may come from the asker's own code is charged less and never blocks.

    Bad (a.py):
        def total(rows):
            return add_up(rows)
    Good (a.py):
        def total(rows):
            return sum(rows)
    Bad (a.js):
        export const total = (rows) => addUp(rows);
    Good (a.js):
        import { addUp } from "./sums.js";
        export const total = (rows) => addUp(rows);
    """
    builtins = code.knowledge.naming.builtins
    if builtins is None:
        return
    probed = {
        written(each.operands[0])
        for each in code.module.every(m.Operator)
        if each.operator == "typeof"
    }
    for name in code.module.every(m.Name):
        if code.names.bindings(name) or name.name in builtins or name.name in probed:
            continue
        # Classes, and the objects that other scripts put on the page, are too many to list.
        is_object = isinstance(name.parent, m.Member) or not name.name[:1].islower()
        if not is_object and _needs_value(name) and not _is_own_name(name):
            yield Fault(name, f"`{name.name}` is not defined", subject=name.name)


def _is_own_name(name: m.Name) -> bool:
    """A function expression may call itself by name."""
    return any(isinstance(f, m.Function) and f.name == name.name for f in name.ancestors())


def _needs_value(name: m.Name) -> bool:
    """Syntax with no neutral meaning may hold names that are labels, types or exports."""
    return name.use == "read" and not isinstance(name.parent, m.Opaque)


@rule(
    "correctness",
    _LOGIC,
    "medium",
    fix="Delete it, or move it before the statement that leaves.",
    remedy="removal",
)
def unreachable_code(code: Code) -> Iterator[Fault]:
    """Statements can never run.

    Either they are needed and the program is wrong, or they mislead the reader.

    Bad (a.py):
        def pop(stack):
            return stack[-1]
            del stack[-1]
    Good (a.py):
        def pop(stack):
            return stack.pop()
    """
    for statement in code.flow.first_dead:
        yield Fault(statement, "this can never run")


@rule("correctness", _LOGIC, "high", fix="Declare it with `let`, or use a new name.")
def assignment_to_constant(code: Code) -> Iterator[Fault]:
    """A constant is assigned again.

    The assignment throws a `TypeError`.

    Bad (a.js):
        const total = 0;
        total += 1;
    Good (a.js):
        let total = 0;
        total += 1;
    """
    enforced = code.module.every(m.Assign) if code.knowledge.naming.constants_are_enforced else ()
    constants = {written(each.targets[0]) for each in enforced if each.constant}
    for name in code.module.every(m.Name) if constants else ():
        if name.use != "write" or name.name not in constants:
            continue
        declared = [b for b in code.names.bindings(name) if getattr(b, "use", "") != "write"]
        match declared:
            case [m.Name(parent=m.Assign(constant=True) as holder)]:
                if holder.order < name.order and code.flow.always_precedes(holder, name):
                    yield Fault(name, f"`{name.name}` is a constant", will_fail=True)


MISUSED_CONSTRUCT = Rule(
    "misused-construct",
    "correctness",
    _LOGIC,
    "medium",
    fix="Correct the line as the message says.",
    codes="F50* F521 F524 F525 F601 F901 B002 B006 B012 B016 B020 PLE0100 PLE0101 PLE0302"
    " PLE1132 PLE1205 PLE1206 PLE1300 PLE1307",
    docs="""A feature of the language is used in a way that fails or misleads.

    These are ruff's checks of format strings, repeated keys, shared default values, `finally` and
    special methods.

    Bad (a.py):
        def add(item, basket=[]):
            basket.append(item)
            return basket
    Good (a.py):
        def add(item, basket=()):
            return [*basket, item]
    """,
)
