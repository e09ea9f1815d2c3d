"""Documentation that contradicts its function."""

import re
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.contracts.signatures import signature_of
from aigi_analyzers.facts.endings import is_generator, results_of
from aigi_analyzers.facts.examples import UNKNOWN, Example, constant_of, examples_in
from aigi_analyzers.facts.kinds import kind_of, kind_of_value, plain
from aigi_analyzers.facts.stubs import hollow_body
from aigi_analyzers.knowledge.tables.values import Kind
from aigi_analyzers.rules.rule import Fault, rule

_DOCUMENTED = re.compile(
    r"(?::param (?:\w+ )?(\w+):|@param\s+(?:\{[^{}\n]*\}\s+)\[?(\w+)(?![.\w\[]))"
)
_SECTION = re.compile(r"^( *)(?:Args|Arguments|Parameters):\n((?:\1 +\S.*\n)+)", re.MULTILINE)


@rule("correctness", "api_contract", "medium", fix="Correct whichever of the two is wrong.")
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
    for unit in (each for each in code.module.units if each.doc):
        signature = signature_of(unit, code)
        if signature is None or hollow_body(unit, code):
            continue
        examples = code.fact(examples_in).get(unit, [])
        misfits = ((e, signature.objection(len(e.arguments), e.keywords)) for e in examples)
        faults = [(each, why) for each, why in misfits if why]
        shown = [each for each in examples if each.result is not UNKNOWN]
        unlike = [(each, why) for each in shown if (why := _unlike_result(each, unit, code))]
        # One odd result among several is more likely a slip of the pen.
        for example, why in (faults or unlike * (2 * len(unlike) > len(shown)))[:1]:
            yield Fault(unit, f"`{unit.name}` {why} in `{example.text[:60]}`")
        if not (signature.takes_rest or signature.takes_other_keywords):
            yield from _unknown_parameters(unit, code)


def _unlike_result(example: Example, unit: m.Function, code: Code) -> str | None:
    results = results_of(unit, code)
    if (
        example.result is UNKNOWN
        or example.result is None
        or is_generator(unit, code)
        or not results
    ):
        return None
    constants = [constant_of(each) for each in results]
    if not any(each is UNKNOWN for each in constants) and example.result not in constants:
        return f"never returns {example.result!r:.30}, as it does"
    kinds = {_family(kind_of(each, code), code) for each in results}
    wanted = _family(kind_of_value(example.result), code)
    return None if kinds & {None, wanted} else f"never returns a {wanted}, as it does"


def _family(kind: Kind | None, code: Code) -> Kind | None:
    """Kinds whose values can be equal, or are written alike, are one."""
    if kind == "tuple" and not code.knowledge.behaviour.values.is_strict:
        return "list"
    return "number" if kind == "truth" else "record" if kind == "map" else kind and plain(kind)


def _unknown_parameters(unit: m.Function, code: Code) -> Iterator[Fault]:
    names = [first or second for first, second in _DOCUMENTED.findall(unit.doc)]
    if section := _SECTION.search(unit.doc):
        margin = re.match(" *", section[2])
        names += re.findall(rf"(?m)^{margin and margin[0]}([a-z_]\w*)(?: \(.*\))?:", section[2])
    parts = [part for each in unit.parameters for part in code.module.subtree(each)]
    # A parameter that is taken apart has no name, and the documentation gives it one.
    if not any(isinstance(each, m.Collection) for each in parts):
        known = {each.name.lstrip("_") for each in parts if isinstance(each, m.Name)}
        for name in [each for each in names if each.lstrip("_") not in known][:1]:
            yield Fault(
                unit, f"`{unit.name}` has no parameter `{name}`, which is documented", "low"
            )
