"""TypeScript is told not to check: `any`, a parameter with no type, or a blind cast."""

from collections import defaultdict
from collections.abc import Iterator

from aigi_analyzers.ir.module import TypeEscape
from aigi_analyzers.rules.rule import Fault, rule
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
)
def unchecked_type(code: Code) -> Iterator[Fault]:
    """TypeScript is told not to check: `any`, a parameter with no type, or a blind cast.

    A wrong value then travels until it fails. A function is charged once, whichever ways it uses,
    so trading one for another gains nothing.

    Bad (a.ts):
        export const nameOf = (user: any) => user.name;
    Good (a.ts):
        export const nameOf = (user: { name: string }) => user.name;
    """
    by_function: dict[int, list[TypeEscape]] = defaultdict(list)
    for escape in code.module.escapes:
        by_function[escape.function].append(escape)
    units = {unit.offset: unit for unit in reversed(code.module.units)}
    for offset, (first, *others) in by_function.items():
        more = f", and {len(others)} more like it" if others else ""
        unit = units.get(offset, code.module.root)
        yield Fault(
            unit, _ESCAPES[first.kind].format(first.text) + more, line=first.line, subject=unit.name
        )
