"""Documentation that contradicts its function."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.values import ValueKind
from aigi_analyzers.linking.signatures import is_as_written, signature_of
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.examples import UNKNOWN, Example, constant_of, examples_in
from aigi_analyzers.semantic.stubs import hollow_body
from aigi_analyzers.semantic.symbols import Signature
from aigi_analyzers.semantic.types import kind_of, kind_of_value, plain

_DOCUMENTED = regex(r"(?::param (?:\w+ )?(\w+):|@param\s+(?:\{[^{}\n]*\}\s+)\[?(\w+)(?![.\w\[]))")
_SECTION = regex(r"^( *)(?:Args|Arguments|Parameters):\n((?:\1 +\S.*\n)+)", re.MULTILINE)


@rule(
    "correctness",
    "api_contract",
    "medium",
    fix="Correct whichever of the two is wrong.",
    presumes="the code is wrong, and not its description",
)
def contradicted_docs(code: Code) -> Iterator[Fault]:
    """A function's documentation shows a call, a result or a parameter that it cannot have.

    The examples are compared with the signature and with the kinds of value that are returned.
    They are never run.

    Bad (a.py):
        def initials(name):
            '''initials("Ada King") == "AK"'''
            return [word[0] for word in name.split()]
    Good (a.py):
        def initials(name):
            '''initials("Ada King") == "AK"'''
            return "".join(word[0] for word in name.split())
    Bad (a.js):
        /** half(10, 2) => 5 */
        export const half = (number) => number / 2;
    Good (a.js):
        /** half(10) => 5 */
        export const half = (number) => number / 2;
    """
    for unit in code.module.units:
        examples = code.fact(examples_in).get(unit, [])
        unknown = _unknown_parameter(unit, code) if unit.doc else None
        if not (examples or unknown) or not is_as_written(unit, code) or hollow_body(unit, code):
            continue
        signature = signature_of(unit, code)
        for example, why in (
            _misfits(examples, signature) or _unlike_results(examples, unit, code)
        )[:1]:
            yield Fault(unit, f"`{unit.name}` {why} in `{example.text[:60]}`")
        if unknown and not (signature.takes_rest or signature.takes_other_keywords):
            message = f"`{unit.name}` has no parameter `{unknown}`, which is documented"
            yield Fault(unit, message, "low")


def _misfits(examples: list[Example], signature: Signature) -> list[tuple[Example, str]]:
    return [
        (e, why) for e in examples if (why := signature.objection(len(e.arguments), e.keywords))
    ]


def _unlike_results(
    examples: list[Example], unit: m.Function, code: Code
) -> list[tuple[Example, str]]:
    """One odd result among several is more likely a slip of the pen."""
    shown = [each for each in examples if each.result is not UNKNOWN]
    unlike = [(each, why) for each in shown if (why := _unlike_result(each, unit, code))]
    return unlike if 2 * len(unlike) > len(shown) else []


def _unlike_result(example: Example, unit: m.Function, code: Code) -> str | None:
    results = code.flow.results(unit)
    if example.result is None or code.flow.is_generator(unit) or not results:
        return None
    constants = [constant_of(each) for each in results]
    if not any(each is UNKNOWN for each in constants) and example.result not in constants:
        return f"never returns {example.result!r:.30}, as it does"
    kinds = {_family(kind_of(each, code), code) for each in results}
    wanted = _family(kind_of_value(example.result), code)
    return None if kinds & {None, wanted} else f"never returns a {wanted}, as it does"


def _family(kind: ValueKind | None, code: Code) -> ValueKind | None:
    """Kinds whose values can be equal, or are written alike, are one."""
    if kind == "tuple" and not code.knowledge.behaviour.values.is_strict:
        return "list"
    return "number" if kind == "truth" else "record" if kind == "map" else kind and plain(kind)


def _unknown_parameter(unit: m.Function, code: Code) -> str | None:
    names = _documented_in(unit.doc)
    parts = list(code.module.subtrees(unit.parameters)) if names else []
    # A parameter that is taken apart has no name, and the documentation gives it one.
    if m.Collection in map(type, parts):
        return None
    known = {each.name.lstrip("_") for each in parts if isinstance(each, m.Name)}
    return next((each for each in names if each.lstrip("_") not in known), None)


def _documented_in(doc: str) -> list[str]:
    tags = _DOCUMENTED.findall(doc) if "param" in doc else ()
    names = [first or second for first, second in tags]
    if section := _SECTION.search(doc) if "s:\n" in doc else None:
        margin = " " * (len(section[2]) - len(section[2].lstrip(" ")))
        names += re.findall(rf"(?m)^{margin}([a-z_]\w*)(?: \(.*\))?:", section[2])
    return names
