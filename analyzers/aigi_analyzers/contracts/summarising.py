"""What a unit promises, and how it uses what others promise."""

from collections import defaultdict

from aigi_analyzers.contracts.import_summarising import (
    loads_in,
    names_imported,
    provision,
    tentative_names,
    top_level_of,
)
from aigi_analyzers.contracts.summary import ContractCall, Promise, UnitContract
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.linking.references import References, callee_of, site_of
from aigi_analyzers.linking.signatures import is_as_written
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.semantic.stubs import hollow_body
from aigi_analyzers.semantic.symbols import ResultUse
from aigi_analyzers.semantic.uses import use_of

_CALL_ERRORS = ("TypeError", "AttributeError")


def contract_of(unit: m.Function, code: Code) -> UnitContract:
    naming, loads = code.knowledge.naming, tuple(code.fact(loads_in).get(unit, ()))
    # Prototypes, macros and overloads from any header hide what a call must fit.
    if naming.linking == "includes":
        return UnitContract(loads=loads)
    home = None if naming.types_are_declared else class_of(unit)
    return UnitContract(
        _promise(unit, code) if is_as_written(unit, code) else None,
        site_of(unit, code) if home and home.bases else None,
        tuple(code.fact(_calls).get(unit, ())),
        tuple(code.fact(names_imported).get(unit, ())),
        loads,
        top_level_of(code) if unit.parent is None and naming.linking == "modules" else None,
    )


def _promise(unit: m.Function, code: Code) -> Promise:
    knowledge, yields = code.knowledge, code.flow.is_generator(unit)
    is_silent = not (yields or knowledge.naming.types_are_declared or code.flow.results(unit))
    return Promise(
        is_async=unit.is_async and not yields,
        is_abstract=any(
            last_name(each) in knowledge.behaviour.abstract for each in unit.decorators
        ),
        gives_nothing=is_silent and not code.flow.leaves(unit.body) and not hollow_body(unit, code),
        can_fail=not knowledge.errors.types.isdisjoint(unit.results[-1:]),
    )


def _calls(code: Code) -> dict[m.Function, list[ContractCall]]:
    found = defaultdict(list)
    hushed = {each.line + 1 for each in code.module.comments if "@ts-" in each.text}
    is_unchecked = any("@ts-nocheck" in each.text for each in code.module.comments)
    tentative, naming = tentative_names(code), code.knowledge.naming
    is_loose = naming.maps_are_objects and code.source.language not in naming.checked_dialects
    for call in code.module.every(m.Call):
        if call in code.flow.dead or not _can_be_held(call, code):
            continue
        is_declared = code.knowledge.naming.types_are_declared
        if is_declared and call in getattr(call.parent, "decorators", ()):
            continue  # An attribute or an annotation names no function.
        if call in code.fact(_retries):
            continue
        if (provided := provision(call, _CALL_ERRORS, code)) != "handled":
            use, site = _use(call, code), site_of(call, code)
            is_caught = bool(provided) or call.line in hushed
            may_be_absent = bool(tentative) and last_name(call.callee) in tentative
            may_be_absent |= is_loose and _may_come_from_outside(call, code)
            found[call.unit].append(
                ContractCall(
                    callee_of(call, code), use, site, is_caught, is_unchecked, may_be_absent
                )
            )
    return found


def _may_come_from_outside(call: m.Call, code: Code) -> bool:
    """The source asks whether the method is there, or hands its object to a call to be changed."""
    if type(method := call.callee) is not m.Member:
        return False
    asked, handed = code.fact(_asked_and_handed)
    return call.optional or method.name in asked or last_name(method.owner) in handed


def _asked_and_handed(code: Code) -> tuple[set[str], set[str]]:
    tests = (m.Branch, m.Conditional, m.Logical, m.Operator)
    asked = {each.name for each in code.module.every(m.Member) if type(each.parent) in tests}
    orders = (e for e in code.module.every(m.Call) if e.arguments and code.flow.is_statement(e))
    given = (each.arguments[0] for each in orders if not code.is_log(each))
    names = {each.name for each in given if type(each) is m.Name}
    return asked, names - code.knowledge.naming.receivers


def _retries(code: Code) -> set[m.Node]:
    """A call that was refused is made again, as another version of its callee would want it."""
    found: set[m.Node] = set()
    for attempt in code.module.every(m.Try):
        if handlers := [e for e in attempt.handlers if "TypeError" in map(last_name, e.errors)]:
            tried = {last_name(e.callee) for e in descendants(attempt.body) if type(e) is m.Call}
            calls = (each for each in descendants(handlers) if type(each) is m.Call)
            found.update(each for each in calls if last_name(each.callee) in tried)
    return found


def _can_be_held(call: m.Call, code: Code) -> bool:
    """Whether it is written as the tree has it, and only its target's signature can answer it."""
    naming, references = code.knowledge.naming, code.fact(References)
    if not naming.types_are_declared and references.is_unbound(call.callee):
        return False
    target = references.callee(call).target
    if not target.is_named or references.is_foreign(target) or type(call.callee) is m.Function:
        return False
    if not naming.types_are_declared:
        return True
    if call.is_implied or call.spelling or (call.keywords and not naming.overloads):
        return False
    if naming.members_are_declared:
        is_built_in = code.called(call) in naming.predeclared
        is_converted = last_name(call.callee) in code.fact(_methods_of_derived_types)
        return not (is_built_in or is_converted) and (naming.overloads or not call.constructs)
    # Extension methods and traits may answer any call but one that stays within its own source.
    local = code.target(call) or next(iter(code.names.overloads(call.callee)), None)
    return local is not None and not call.constructs and "override" not in local.modifiers


def _methods_of_derived_types(code: Code) -> set[str]:
    """The tree leaves out a conversion to a type that its source derives from another."""
    derived = (each for each in code.module.every(m.Class) if "derived" in each.modifiers)
    return {e.name for each in derived for e in each.body if isinstance(e, m.Function)}


def _use(call: m.Call, code: Code) -> ResultUse:
    if call.constructs:
        return "kept"
    if not code.knowledge.naming.types_are_declared:
        return use_of(call, code)
    is_handled = call.optional or call in code.module.forced
    is_release = last_name(call.callee) in code.knowledge.costs.releases
    is_dropped = code.flow.is_statement(call) and not (is_handled or is_release)
    return "dropped" if is_dropped else "passed"
