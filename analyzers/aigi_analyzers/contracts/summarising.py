"""What a unit accepts, and how it calls others."""

from collections.abc import Iterator
from typing import Any

from aigi_analyzers.contracts.certain import suspect_calls
from aigi_analyzers.contracts.classes import classes_in
from aigi_analyzers.contracts.linkage import linkage_of
from aigi_analyzers.contracts.references import destructured, imported_as, reference_to
from aigi_analyzers.contracts.signatures import signature_of
from aigi_analyzers.contracts.summary import CallSite, Imported, Reference, Site, UnitContract, Use
from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.endings import use_of
from aigi_analyzers.semantic.guards import provision_for
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.semantic.substance import statement_shape

_CALL_ERRORS = ("TypeError", "AttributeError")
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def contract_of(unit: m.Function, code: Code) -> UnitContract:
    if code.knowledge.naming.linking != "modules":
        return _in_package(unit, code)
    live = code.fact(_live)
    calls, imports = live.get((m.Call, unit), ()), live.get((m.Import, unit), ())
    is_top = unit.parent is None
    return UnitContract(
        signature=signature_of(unit, code),
        site=_site(unit, (), code) if _may_override(unit) else None,
        calls=tuple([site for each in calls if (site := _call(each, code))]),
        imports=tuple([name for each in imports for name in _imports(each, code)]),
        classes=tuple(classes_in(code)) if is_top else (),
        exports=_exports(code) if is_top else None,
    )


def _may_override(unit: m.Function) -> bool:
    home = class_of(unit)
    return home is not None and bool(home.bases)


def _in_package(unit: m.Function, code: Code) -> UnitContract:
    """Overloads and prototypes hide most targets, so only the calls that are sure are kept."""
    calls, targets = code.fact(_suspects)
    return UnitContract(
        signature=signature_of(unit, code) if unit in targets else None,
        calls=tuple(calls.get(unit, ())),
        linkage=linkage_of(code) if unit.parent is None else None,
        dropped=tuple(_dropped(unit, code)) if code.knowledge.errors.types else (),
        can_fail=not code.knowledge.errors.types.isdisjoint(unit.results[-1:]),
        gives=_given_type(unit, code),
    )


def _suspects(code: Code) -> tuple[dict[m.Function, list[CallSite]], set[m.Function]]:
    suspects = suspect_calls(code)
    calls: dict[m.Function, list[CallSite]] = {}
    for call, target in suspects.items():
        if site := _site(call, (), code):
            named = Reference(None, (qualified_name(target),))
            use: Use = "dropped" if code.flow.is_statement(call) else "passed"
            calls.setdefault(call.unit, []).append(CallSite(named, _count(call), (), use, site))
    return calls, set(suspects.values())


def _dropped(unit: m.Function, code: Code) -> Iterator[tuple[str, Site]]:
    for call in code.fact(_live).get((m.Call, unit), ()):
        is_alone = code.flow.is_statement(call) and not call.optional and not code.target(call)
        is_handled = (
            call in code.module.forced or last_name(call.callee) in code.knowledge.costs.releases
        )
        if is_alone and not is_handled and (site := _site(call, (), code)):
            yield code.called(call), site


def _given_type(unit: m.Function, code: Code) -> str:
    kind = next(iter(unit.results), "")
    is_own = kind and kind == code.knowledge.naming.own_type
    return unit.parent.name if is_own and isinstance(unit.parent, m.Class) else kind


def _live(code: Code) -> dict[tuple[type, m.Function], list[Any]]:
    found: dict[tuple[type, m.Function], list[Any]] = {}
    for node in (*code.module.every(m.Call), *code.module.every(m.Import)):
        if node not in code.flow.dead:
            found.setdefault((type(node), node.unit), []).append(node)
    return found


def _within_provisions(code: Code) -> set[m.Node]:
    """The nodes that have anything around them which could provide for an error."""
    calls = code.module.every(m.Call)
    expecting = [e for e in calls if last_name(e.callee).lower().endswith(("raises", "throws"))]
    found: set[m.Node] = set()
    for around in (*code.module.every(m.Try), *code.module.every(m.Scoped), *expecting):
        if around not in found:
            found.update(code.module.subtree(around))
    return found


def _site(node: m.Node, errors: tuple[str, ...], code: Code) -> Site | None:
    """None where the error is provided for."""
    may_be_provided_for = errors and node in code.fact(_within_provisions)
    provision = provision_for(node, errors, code) if may_be_provided_for else None
    if provision == "handled":
        return None
    statement = code.flow.statement_of(node)
    shape = statement_shape(statement, code)
    return Site(node.line, statement.order, shape, bool(provision))


def _call(call: m.Call, code: Code) -> CallSite | None:
    target = reference_to(call.callee, code)
    if not (target and target.path and (site := _site(call, _CALL_ERRORS, code))):
        return None
    keywords = tuple([last_name(each.key) for each in call.keywords]) if call.keywords else ()
    use = "kept" if call.constructs else use_of(call, code)
    return CallSite(target, _count(call), keywords, use, site)


def _count(call: m.Call) -> int | None:
    for each in call.arguments:
        if type(each) is m.Operator and each.operator == "spread":
            return None
    is_tag = type(call.parent) is m.Opaque and call.parent.kind == "tagged"
    return None if is_tag else len(call.arguments)


def _imports(statement: m.Import, code: Code) -> Iterator[Imported]:
    if not (site := _site(statement, _IMPORT_ERRORS, code)):
        return
    named = (local for local in statement.aliases if local != "*")
    yield from (Imported(local, imported_as(local, statement), site) for local in named)
    holder = statement.parent
    for name in code.module.subtree(holder.targets[0]) if isinstance(holder, m.Assign) else ():
        if isinstance(name, m.Name) and (target := destructured(name, code)):
            yield Imported(name.name, target, site)


def _exports(code: Code) -> tuple[tuple[str, str], ...] | None:
    naming, root = code.knowledge.naming, code.module.root
    if not naming.exports_every_name:
        listed = code.module.exports
        return None if listed is None else tuple(sorted(listed.items()))
    names = code.names.declared_in(root)
    is_open = "*" in names or not naming.opens_module.isdisjoint(
        (*names, *(each.name for each in code.module.every(m.Name)))
    )
    return None if is_open else tuple((name, name) for name in sorted(names))
