"""Functions that do not give what they say they give."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.examples import UNKNOWN, constant_of, examples_in
from aigi_analyzers.semantic.stubs import hollow_body
from aigi_analyzers.semantic.uses import use_of
from aigi_analyzers.semantic.workload import is_in_view

_LOOKS_UP = regex(r"_*(?:get|find|lookup)(?![a-z])")
_SAYS_IT_RETURNS = regex(r"\b[Rr]eturns? (?:an?|the|True|true)\b")


@rule(
    "correctness",
    "logic_consistency",
    "low",
    fix="Return a value on every path, or raise.",
    presumes="that path is taken, and its caller needs a value",
)
def missing_return(code: Code) -> Iterator[Fault]:
    """A function ends without the result that it gives elsewhere, or that is expected of it.

    The caller gets `None` or `undefined`, and fails far from the cause. Where a caller takes the
    result apart, or the documentation shows one, and no path gives any, the code cannot work.
    It is only shown where no result may be an answer: in a lookup, a hook or a component, or after
    one `if`.

    Bad (a.py):
        def sign(number):
            if number > 0:
                return 1
            elif number < 0:
                return -1
    Good (a.py):
        def sign(number):
            if number == 0:
                return 0
            return 1 if number > 0 else -1
    Bad (a.js):
        function words(text) { text.split(" ").forEach(console.log); }
        export const count = (text) => words(text).length;
    Good (a.js):
        function words(text) { return text.split(" "); }
        export const count = (text) => words(text).length;
    """
    for unit in code.module.units[1:]:
        is_named = unit.kind != "value" or isinstance(unit.parent, m.Assign)
        if not is_named or code.source.form == "edit" or code.flow.is_generator(unit):
            continue
        if results := code.flow.results(unit):
            is_checked = unit.promises_result and code.knowledge.behaviour.results_are_enforced
            # The entry's end gives 0.
            is_checked |= unit.name == code.knowledge.memory.entry
            if not is_checked and _may_forget(unit.body, code) and all(map(_is_an_answer, results)):
                message = f"`{unit.name}` can end without a result"
                is_owed = _always_owes_result(unit, code)
                yield Fault(unit, message, confidence="medium" if is_owed else "low")
        elif _shown_results(unit, code) and never_answers(unit, code):
            message = f"`{unit.name}` returns nothing, and its examples show a result"
            yield Fault(unit, message, "high", will_fail=code.source.form == "whole")


def _always_owes_result(unit: m.Function, code: Code) -> bool:
    """From a lookup, to a framework, or after one lone `if`, no result is an answer too."""
    if unit.promises_result or code.knowledge.naming.types_are_declared:
        return True
    if unit.is_async or _LOOKS_UP.match(unit.name):
        return False
    if unit.decorators or unit.unit.parent is not None or is_in_view(unit.body[0], code):
        return False
    results = code.flow.results(unit)
    is_verdict = any(isinstance(constant_of(each), bool) for each in results)
    return len(results) > 1 or is_verdict or isinstance(unit.body[-1], m.Loop)


def never_answers(unit: m.Function, code: Code) -> bool:
    """It does some work, and every path that ends does so without a result."""
    is_silent = not code.flow.results(unit) and not code.flow.is_generator(unit)
    return (
        is_silent
        and not unit.decorators
        and not code.flow.leaves(unit.body)
        and not hollow_body(unit, code)
    )


def _may_forget(body: list[m.Node], code: Code) -> bool:
    """A last statement that only looks for the result, and may not find it."""
    if not body or code.flow.leaves(body):
        return False
    match body[-1]:
        case m.Try(inner) | m.Scoped(_, inner):
            return _may_forget(inner, code)
        case m.If(branches, otherwise):
            return any(
                code.flow.leaves(block) for block in (*(b.body for b in branches), otherwise)
            )
    return isinstance(body[-1], m.Loop)


def _is_an_answer(result: m.Node) -> bool:
    """`return None` shows that nothing is an answer too, and `return send(x)` may only leave."""
    return not isinstance(result, (m.Call, m.Await)) and constant_of(result) is not None


def _shown_results(unit: m.Function, code: Code) -> list[object]:
    """What follows a prompt may be what the function prints."""
    shown = [each.result for each in code.fact(examples_in).get(unit, ())]
    calls = (each for each in code.module.own(unit) if isinstance(each, m.Call))
    if shown and any(
        code.is_log(c) or last_name(c.callee) in ("write", "pprint", "echo") for c in calls
    ):
        return []
    return [each for each in shown if each is not UNKNOWN and each is not None]


def breaks_its_promise(stub: m.Function, code: Code) -> bool:
    """Whether a stub is sure to let down the signature, an example or a caller in its source."""
    is_free = code.fact(last_definitions).get(stub.name) is stub and not stub.decorators
    if not is_free or code.source.form != "whole" or code.source.elisions:
        return False
    calls = code.callers.get(stub, [])
    expected = [*_shown_results(stub, code), *(each for call in calls for each in _asserted(call))]
    given = [constant_of(code.names.value(each)) for each in code.flow.results(stub)]
    if _has_value(given):
        return UNKNOWN not in given and any(each not in given for each in expected)
    is_refused = bool(calls) and not given and _ends_by_raising(stub, code)
    return is_refused or _has_value(expected) or _owes_result(stub, calls, code)


def _has_value(results: list[object]) -> bool:
    return any(each is not None for each in results)


def _ends_by_raising(unit: m.Function, code: Code) -> bool:
    return code.flow.leaves(unit.body) and isinstance(unit.body[-1], m.Throw)


def _owes_result(unit: m.Function, calls: list[m.Call], code: Code) -> bool:
    is_said = unit.promises_result or _SAYS_IT_RETURNS.search(unit.doc) is not None
    return is_said or any(use_of(call, code) == "read" for call in calls)


def _asserted(call: m.Call) -> Iterator[object]:
    match call.parent:
        case m.Compare(("==",), [_, other], parent=m.Assert()) if constant_of(other) is not UNKNOWN:
            yield constant_of(other)


def last_definitions(code: Code) -> dict[str, m.Function]:
    """Of two top-level functions with one name, the later is the one that runs."""
    units = code.module.units[1:]
    return {unit.name: unit for unit in units if unit.unit.parent is None and unit.kind != "method"}
