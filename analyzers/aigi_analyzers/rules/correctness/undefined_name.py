"""A name is used that nothing defines."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.ambient import ANY_NAME, given_to
from aigi_analyzers.semantic.code import Code, written


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Define or import the name.",
    codes="F821 F822 F823",
)
def undefined_name(code: Code) -> Iterator[Fault]:
    """A name is used that nothing defines.

    The line fails when it runs. Unless a block of an answer is a whole, named file, a name that
    another block defines is fine, and one that may come from the asker's own code is charged less.
    In JavaScript and TypeScript, a global that the project declares, sets or loads by a script tag
    is defined. It is only shown in a Python module that writes to its `globals()`, hands them out
    or runs `exec` in them.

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
    is_declaration = (code.source.name or "").endswith(code.knowledge.behaviour.declaration_files)
    if builtins is None or is_declaration:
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
        if is_object or not _needs_value(name) or _is_own_name(name):
            continue
        if code.fact(given_to).isdisjoint((name.name, ANY_NAME)):
            yield Fault(name, f"`{name.name}` is not defined", subject=name.name)


def _is_own_name(name: m.Name) -> bool:
    """A function expression may call itself by name."""
    return any(each.name == name.name for each in name.enclosing(m.Function))


def _needs_value(name: m.Name) -> bool:
    """Syntax with no neutral meaning may hold names that are labels, types or exports."""
    return name.use == "read" and not isinstance(name.parent, m.Opaque)
