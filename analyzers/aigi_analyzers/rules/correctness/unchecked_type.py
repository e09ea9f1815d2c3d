"""TypeScript is told not to check: `any`, a parameter with no type, or a blind cast."""

from collections.abc import Iterator

from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import TypeEscape
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.scales import Confidence
from aigi_analyzers.semantic.code import Code

_ESCAPES = {
    "any": "`any` turns checking off",
    "untyped": "`{}` has no type",
    "cast": "{} is not checked",
}


@rule(
    "correctness",
    "type_safety",
    "low",
    fix="Give the real type, or use `unknown` and test the value.",
    presumes="the type hides a mistake",
)
def unchecked_type(code: Code) -> Iterator[Fault]:
    """TypeScript is told not to check: `any`, a parameter with no type, or a blind cast.

    A wrong value then travels until it fails. A function is charged once, whichever ways it uses,
    so trading one for another gains nothing. It is only shown unless it has a blind cast, or reads
    a member of a value that it left without a type.

    Bad (a.ts):
        export const nameOf = (user: any) => user.name;
    Good (a.ts):
        export const nameOf = (user: { name: string }) => user.name;
    """
    by_function = grouped((escape.function, escape) for escape in code.module.escapes)
    units = {unit.offset: unit for unit in reversed(code.module.units)}
    for offset, (first, *others) in by_function.items():
        more = f", and {len(others)} more like it" if others else ""
        unit = units.get(offset, code.module.root)
        message = _ESCAPES[first.kind].format(first.text) + more
        is_relied_on = any(_is_relied_on(each, code) for each in (first, *others))
        confidence: Confidence = "high" if is_relied_on else "low"
        yield Fault(unit, message, confidence=confidence, line=first.line, subject=unit.name)


def _is_relied_on(escape: TypeEscape, code: Code) -> bool:
    return escape.kind == "cast" or escape.line in code.fact(_lines_relied_on)


def _lines_relied_on(code: Code) -> set[int]:
    """Those that declare a variable with no type, whose members are then used."""
    # A callback's parameter often has no type to be had.
    given = (
        (each.target, each.annotation)
        for each in code.module.every(m.Parameter)
        if each.parent is each.unit and not isinstance(each.unit.parent, (m.Call, m.Entry))
    )
    held = ((e.targets[0], e.annotation) for e in code.module.every(m.Assign) if e.annotation)
    return {
        name.line
        for name, kind in (*given, *held)
        if kind in (None, "any") and isinstance(name, m.Name)
        if any(isinstance(use.parent, m.Member) for use in code.uses(name))
    }
