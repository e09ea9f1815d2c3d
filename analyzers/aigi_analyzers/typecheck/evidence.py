"""Hold one of ty's diagnostics against the tree, which knows things that its message does not."""

from collections.abc import Sequence

from msgspec.structs import replace

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.findings import without_literals
from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.python.stubs import CLOSED_CLASSES, is_unstubbed
from aigi_analyzers.linking.references import attributes_set
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.correctness.null_dereference import null_dereference
from aigi_analyzers.rules.correctness.unbound_name import (
    is_unset_in_handler,
    may_be_unset,
    unbound_name,
)
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.rule import Fault
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import (
    ABSENCES,
    is_fallback,
    is_for_some_hosts,
    is_tested,
    provision_for,
)
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.typecheck.doubts import (
    is_inferred,
    is_too_sure,
    may_meet_another_method,
    reads_odd_receiver,
)
from aigi_analyzers.typecheck.proofs import is_proven
from aigi_analyzers.typecheck.verdicts import Verdict, is_about_built_ins

_QUOTED = regex(r"`([^`]*)`")
_LACKING = regex(r"Object of type `([A-Z]\w+)` has no attribute `(\w+)`")
_LONGEST_MESSAGE = 200
# A bound on the work for one line.
_MOST_NODES = 200
# Projects often have a module of one of these names, and it may not have been given.
_OFTEN_OWN = frozenset(
    "types token code parser queue email calendar profile secrets platform select test".split()
)
_PROBES = ("hasattr", "getattr", "type", "callable", "TYPE_CHECKING")


def nodes_by_line(code: Code) -> dict[int, list[m.Node]]:
    found = grouped((node.line, node) for node in code.module.nodes[1:])
    return {line: nodes[:_MOST_NODES] for line, nodes in found.items()}


def fault_of(
    diagnostic: Diagnostic, verdict: Verdict, on_line: Sequence[m.Node], code: Code
) -> Fault | None:
    """`on_line` holds the nodes that start on the diagnostic's line."""
    message = without_literals(diagnostic.message)
    quoted = _QUOTED.findall(message) or [""]
    node = on_line[0]
    if is_excused(on_line, code):
        return None
    message = message.replace("__untold__", "Unknown")[:_LONGEST_MESSAGE].rstrip(".")
    fault = Fault(node, message[0].lower() + message[1:], "medium", "medium", line=diagnostic.line)
    if diagnostic.code == "invalid-dataclass-field-order":
        owners = (each.name for each in node.enclosing(m.Class))
        fault = replace(fault, subject=next(owners, ""))
    if verdict.rule is unbound_name:
        return _unbound(fault, quoted[0], on_line, code)
    if verdict.rule is null_dereference:
        return fault if _may_be_none(quoted[0], on_line, code) else None
    if verdict.rule is unknown_attribute:
        is_dated = not message.startswith("Object") and is_fallback(node, ABSENCES, code)
        if is_dated or _may_be_there(quoted[0], quoted[-1], node, code):
            return None
        if diagnostic.message.startswith("Module"):
            fault = replace(fault, subject=quoted[0])
    return _weighed(fault, diagnostic, verdict, on_line, code)


def _may_be_there(owner: str, name: str, node: m.Node, code: Code) -> bool:
    # Other interpreters add to `sys`, and code asks which one it runs on first.
    is_asked = owner == "sys" and next(code.flow.conditions(node), None) is not None
    return is_asked or is_unstubbed(owner, name) or _may_be_added(owner, name, node, code)


def _weighed(
    fault: Fault, diagnostic: Diagnostic, verdict: Verdict, on_line: Sequence[m.Node], code: Code
) -> Fault | None:
    node = fault.node
    provision = provision_for(node, verdict.errors or ("AttributeError", "TypeError"), code)
    if provision == "handled" or is_too_sure(diagnostic, on_line, code):
        return None
    is_own = isinstance(node, m.Import) and node.module in _OFTEN_OWN
    if not verdict.errors or is_own or _may_be_a_subclass(diagnostic, on_line, code):
        return fault
    if is_inferred(diagnostic, on_line, code):
        return fault
    is_unproven = (
        bool(provision and provision_for(node, verdict.errors[:1], code))
        or is_fallback(node, (*ABSENCES, *verdict.errors[:1]), code)
        or may_meet_another_method(diagnostic, on_line, code)
        or _may_be_undocumented(diagnostic, on_line, code)
        or not is_proven(diagnostic, on_line, code)
    )
    fault = replace(fault, is_unproven=is_unproven)
    return replace(fault, severity="high", confidence="high", will_fail=not provision)


def _may_be_a_subclass(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """A library's result may have more than its declared class, unless it was just made."""
    if (
        not diagnostic.message.startswith("Object of type")
        or diagnostic.code != "missing-attribute"
    ):
        return False
    owner, *_, attribute = _QUOTED.findall(diagnostic.message)
    uses = (each for each in on_line if isinstance(each, m.Member) and each.name == attribute)
    values = (code.names.value(use.owner) for use in uses)
    is_made = any(isinstance(v, m.Call) and last_name(v.callee) == owner for v in values)
    return not (is_made or owner[0].islower() or is_about_built_ins(diagnostic))


def _may_be_undocumented(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """A stub lists the methods of a standard class, and only some of its fields."""
    found = _LACKING.fullmatch(diagnostic.message)
    if not found or found[1] in CLOSED_CLASSES or found[1] in code.fact(_classes):
        return False
    return not any(isinstance(e, m.Call) and last_name(e.callee) == found[2] for e in on_line)


def is_excused(on_line: Sequence[m.Node], code: Code) -> bool:
    """The line never runs, or ty has misread what it runs on."""
    is_guarded = on_line[0] in code.flow.dead or any(_is_probed(each, code) for each in on_line)
    return is_guarded or reads_odd_receiver(on_line, code)


def _is_probed(node: m.Node, code: Code) -> bool:
    """Behind a test of the type, version or platform, in a form that ty does not follow."""
    tests = map(code.names.value, code.flow.tests_before(node))
    parts = code.module.subtrees(tests)
    return any(last_name(each) in _PROBES for each in parts) or is_for_some_hosts(node, code)


def _may_be_added(owner: str, attribute: str, node: m.Node, code: Code) -> bool:
    """Set from outside, supplied by a subclass, or set in code that is not shown."""
    if attribute in code.fact(_attributes_set) or "*" in code.fact(_attributes_set):
        return (
            not (owner.islower() and owner[:1].isalpha())
            or owner in code.fact(_classes)
            or owner in code.fact(_imported_modules)
        )
    if owner in code.fact(_factories):
        return True
    if not owner.startswith("Self@"):
        return (
            code.source.context is not None
            and owner in code.fact(_classes)
            and code.fact(_is_partial)
        )
    home = class_of(node)
    is_complete = home and any(getattr(each, "name", "") == "__init__" for each in home.body)
    is_base = home and (home.name.endswith("Mixin") or code.fact(_classes).get(home.name))
    return not is_complete or bool(is_base) or code.fact(_is_partial)


def _is_partial(code: Code) -> bool:
    comments = (comment.text for comment in code.module.comments)
    has_gap = bool(code.source.elisions) or any("..." in text for text in comments)
    return code.source.form != "whole" or (code.source.context is not None and has_gap)


def _attributes_set(code: Code) -> set[str]:
    found = {*code.fact(attributes_set)}
    setters = (c for c in code.module.every(m.Call) if last_name(c.callee) == "setattr")
    return found | {code.names.text(c.arguments[1]) or "*" for c in setters if len(c.arguments) > 1}


def _imported_modules(code: Code) -> set[str]:
    return {each.module for each in code.module.every(m.Import) if not each.members}


def _factories(code: Code) -> set[str]:
    """The classes whose `__new__` may give an object of one of their heirs."""
    homes = (each.parent for each in code.module.units if each.name == "__new__")
    return {e.name for e in homes if isinstance(e, m.Class) and code.fact(_classes)[e.name]}


def _classes(code: Code) -> dict[str, bool]:
    """Each class, and whether another derives from it."""
    every = code.module.every(m.Class)
    bases = {last_name(base) for each in every for base in each.bases}
    return {each.name: each.name in bases for each in every}


def _may_be_none(attribute: str, on_line: Sequence[m.Node], code: Code) -> bool:
    """A field or a variable that starts as `None` is nearly always set before it is used."""
    for use in (each for each in on_line if isinstance(each, m.Member) and each.name == attribute):
        value = code.names.value(use.owner)
        holders = code.names.bindings(value)
        is_default = len(holders) == 1 and isinstance(holders[0].parent, m.Parameter)
        if (isinstance(value, m.Call) or is_default) and not is_tested(use, (use.owner,), code):
            return provision_for(use, ("AttributeError",), code) != "handled"
    return False


def _unbound(fault: Fault, name: str, on_line: Sequence[m.Node], code: Code) -> Fault | None:
    use = next((each for each in on_line if isinstance(each, m.Name) and each.name == name), None)
    if use is None or not may_be_unset(use, code):
        return None
    fault = replace(fault, message=f"`{name}` is not set on every path to here", subject=name)
    if is_unset_in_handler(use, code):
        return replace(fault, confidence="high", is_evident=True)
    return fault
