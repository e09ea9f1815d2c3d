"""A constant is assigned again."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written


@rule("correctness", "logic_consistency", "high", fix="Declare it with `let`, or use a new name.")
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
                if holder.order < name.order and code.flow.dominates(holder, name):
                    yield Fault(name, f"`{name.name}` is a constant", will_fail=True)
