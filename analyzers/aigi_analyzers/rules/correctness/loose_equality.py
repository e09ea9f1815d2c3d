"""`==` converts its operands before it compares them."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.types import kind_of, plain


@rule("correctness", "type_safety", "low", fix="Use `===` or `!==`.")
def loose_equality(code: Code) -> Iterator[Fault]:
    """`==` converts its operands before it compares them.

    So `"" == 0` and `"1" == true`. A test for `null`, and operands that are known to be of one
    type, are left alone. A function is charged once.

    Bad (a.js):
        export const isFree = (price) => price == 0;
    Good (a.js):
        export const isFree = (price) => price === 0;
    """
    charged = set()
    for test in code.module.every(m.Compare):
        if test.coerces and test.unit not in charged and _may_convert(test, code):
            charged.add(test.unit)
            yield Fault(test, f"`{written(test.operands[0])}` is compared loosely")


def _may_convert(test: m.Compare, code: Code) -> bool:
    kinds = [
        "text" if getattr(each, "operator", "") == "typeof" else kind_of(each, code)
        for each in test.operands
    ]
    left, right = (each and plain(each) for each in kinds)
    return "nothing" not in kinds and not (left and left == right)
