"""Where types are declared: the calls whose target no overload, base or other file can change."""

import re
from collections import Counter

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.names import class_of

_OPENED = re.compile(r"(::)?\b(\w++)\s*+\(")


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
    # One call may give several results, which are then so many arguments.
    spreads = len(call.arguments) == 1 and isinstance(call.arguments[0], m.Call)
    if call.keywords or call.constructs or call in code.flow.dead:
        return False
    is_dropped = target.is_async and code.flow.is_statement(call)
    is_packed = spreads and code.knowledge.naming.linking == "folders"
    return is_dropped or (len(call.arguments) != len(target.parameters) and not is_packed)


def _is_sure(call: m.Call, target: m.Function, code: Code) -> bool:
    naming = code.knowledge.naming
    if target.decorators or code.source.elisions or not _is_always_seen(target.name, code):
        return False
    if isinstance(call.callee, m.Name):
        # Where every function is a method, one that stands alone was cut from its class.
        return naming.linking != "namespaces" and len(code.names.bindings(call.callee)) == 1
    owner = class_of(call)
    if owner is None or target.parent is not owner or "override" in target.modifiers:
        return False
    if len(naming.receivers) > 1:
        # One receiver names the object and the other its type, and each has its own functions.
        is_type = isinstance(call.callee, m.Member) and last_name(call.callee.owner)[0].isupper()
        return is_type == ("static" in target.modifiers) and not owner.is_abstract
    return naming.linking != "namespaces" or _stands_alone(owner, target.name, code)


def _stands_alone(owner: m.Class, name: str, code: Code) -> bool:
    """Nothing gives the class a method that its text does not show."""
    fields = [each for each in owner.body if isinstance(each, m.Assign)]
    # The language adds methods to an enumeration, and to a record for each field.
    is_generated = any(not e.annotation or last_name(e.targets[0]) == name for e in fields)
    is_open = owner.bases or owner.decorators or owner.is_abstract or not owner.name
    is_inherited = name in code.knowledge.naming.of_every_object
    return not (is_generated or is_open or is_inherited or "partial" in code.source.text)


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
