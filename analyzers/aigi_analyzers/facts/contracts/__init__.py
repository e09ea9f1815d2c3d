"""What a unit accepts, and how it calls others."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name
from aigi_analyzers.facts.contracts.classes import classes_in
from aigi_analyzers.facts.contracts.references import destructured, imported_as, reference_to
from aigi_analyzers.facts.contracts.signatures import signature_of
from aigi_analyzers.facts.endings import use_of
from aigi_analyzers.facts.guards import provision_for
from aigi_analyzers.facts.substance import statement_shape
from aigi_analyzers.summaries.contract import CallSite, Imported, Site, UnitContract

_CALL_ERRORS = ("TypeError", "AttributeError")
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def contract_of(unit: m.Function, code: Code) -> UnitContract:
    live = [
        node
        for node in code.module.own(unit)
        if isinstance(node, m.Call | m.Import) and node not in code.flow.dead
    ]
    is_top = unit.parent is None
    return UnitContract(
        signature=signature_of(unit, code),
        site=_site(unit, (), code),
        calls=tuple(c for node in live if isinstance(node, m.Call) for c in _call(node, code)),
        imports=tuple(
            i for node in live if isinstance(node, m.Import) for i in _imports(node, code)
        ),
        classes=tuple(classes_in(code)) if is_top else (),
        exports=_exports(code) if is_top else None,
    )


def _site(node: m.Node, errors: tuple[str, ...], code: Code) -> Site | None:
    """None where the error is provided for."""
    provision = provision_for(node, errors, code) if errors else None
    if provision == "handled":
        return None
    statement = code.flow.statement_of(node)
    shape = statement_shape(statement, code)
    return Site(line=node.line, order=statement.order, shape=shape, may_fail=bool(provision))


def _call(call: m.Call, code: Code) -> Iterator[CallSite]:
    target = reference_to(call.callee, code)
    if target and target.path and (site := _site(call, _CALL_ERRORS, code)):
        is_spread = any(getattr(each, "operator", "") == "spread" for each in call.arguments)
        is_tag = isinstance(call.parent, m.Opaque) and call.parent.kind == "tagged"
        count = None if is_spread or is_tag else len(call.arguments)
        keywords = tuple(last_name(each.key) for each in call.keywords)
        yield CallSite(
            target, count, keywords, "kept" if call.constructs else use_of(call, code), site
        )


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
