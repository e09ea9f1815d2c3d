"""Where types are declared: the calls whose target no overload, base or other file can change."""

from collections import Counter

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of

_OPENED = regex(r"(::)?\b(\w++)\s*+\(")


def suspect_calls(code: Code) -> dict[m.Call, m.Function]:
    """Those that may not fit their target, or may leave it unawaited."""
    naming = code.knowledge.naming
    if not naming.types_are_declared or naming.functions_overload or code.source.form != "whole":
        return {}
    return {
        call: target
        for call in code.module.every(m.Call)
        if len(forms := code.names.overloads(call.callee)) == 1
        and _is_suspect(call, target := forms[0], code)
        and _is_sure(call, target, code)
    }


def _is_suspect(call: m.Call, target: m.Function, code: Code) -> bool:
    is_handed_on = len(call.arguments) == 1 and isinstance(call.arguments[0], m.Call)
    if call.keywords or call.constructs or call in code.flow.dead:
        return False
    is_dropped = target.is_async and code.flow.is_statement(call)
    is_packed = is_handed_on and code.knowledge.naming.results_spread
    return is_dropped or (len(call.arguments) != len(target.parameters) and not is_packed)


def _is_sure(call: m.Call, target: m.Function, code: Code) -> bool:
    naming = code.knowledge.naming
    if target.decorators or code.source.elisions or not _is_always_seen(target.name, code):
        return False
    if isinstance(call.callee, m.Name):
        # A method that stands alone was cut from its class.
        return not naming.functions_are_methods and len(code.names.bindings(call.callee)) == 1
    return _is_sure_method(call, target, code)


def _is_sure_method(call: m.Call, target: m.Function, code: Code) -> bool:
    naming, owner = code.knowledge.naming, class_of(call)
    if owner is None or target.parent is not owner or "override" in target.modifiers:
        return False
    if naming.own_type:
        # The object and its type each have their own functions.
        is_type = isinstance(call.callee, m.Member) and last_name(call.callee.owner)[0].isupper()
        return is_type == ("static" in target.modifiers) and not owner.is_abstract
    return not naming.functions_are_methods or _stands_alone(owner, target.name, code)


def _stands_alone(owner: m.Class, name: str, code: Code) -> bool:
    """Nothing gives the class a method that its text does not show."""
    is_open = owner.bases or owner.decorators or owner.is_abstract or not owner.name
    is_inherited = name in code.knowledge.naming.of_every_object
    return not (
        is_open or is_inherited or _is_generated(owner, name) or "partial" in code.source.text
    )


def _is_generated(owner: m.Class, name: str) -> bool:
    """The language adds methods to an enumeration, and to a record for each field."""
    fields = [each for each in owner.body if isinstance(each, m.Assign)]
    return any(not each.annotation or last_name(each.targets[0]) == name for each in fields)


def _is_always_seen(name: str, code: Code) -> bool:
    """The tree leaves out declarations with no body, and the module in a path."""
    written, seen = code.fact(_counts)
    return written["", name] <= seen[name] and not written["::", name] - code.fact(_on_type)[name]


def _counts(code: Code) -> tuple[Counter[tuple[str, str]], Counter[str]]:
    names = [last_name(each.callee) for each in code.module.every(m.Call)]
    seen = Counter([*names, *(each.name for each in code.module.units)])
    return Counter(_OPENED.findall(code.source.text)), seen


def _on_type(code: Code) -> Counter[str]:
    callees = (each.callee for each in code.module.every(m.Call))
    return Counter(
        e.name for e in callees if type(e) is m.Member and last_name(e.owner)[:1].isupper()
    )
