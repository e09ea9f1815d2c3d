"""A cache that lasts as long as the process gains an entry for each new key, and loses none."""

from collections.abc import Iterator

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import Callees
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.loops import varies_in
from aigi_analyzers.semantic.types import container_of


@rule(
    "performance",
    "resource_usage",
    "low",
    fix="Bound the cache by size or by age.",
    presumes="there are many keys",
)
def unbounded_cache(code: Code) -> Iterator[Fault]:
    """A cache that lasts as long as the process gains an entry for each new key, and loses none.

    Its memory grows with everything that the process has ever been asked. The memo of a recursion
    is not charged, nor is a table keyed by types or functions.

    Bad (a.py):
        pages = {}
        def page(url, download):
            if url not in pages:
                pages[url] = download(url)
            return pages[url]
    Good (a.py):
        from functools import lru_cache
        @lru_cache(maxsize=256)
        def page(url, download):
            return download(url)
    Bad (a.js):
        const pages = new Map();
        export function page(url, download) {
          if (!pages.has(url)) pages.set(url, download(url));
          return pages.get(url);
        }
    Good (a.js):
        const pages = new Map();
        export function page(url, download) {
          if (pages.size > 256) pages.clear();
          if (!pages.has(url)) pages.set(url, download(url));
          return pages.get(url);
        }
    """
    for unit in code.module.units:
        is_cached = unit.kind == "method" and unit.decorators and _keeps_all(unit, code)
        if is_cached and unit not in code.fact(Callees).cycles:
            yield Fault(unit, f"the cache on `{unit.name}` keeps every object that it was used on")
    for statement in code.module.root.body:
        match statement:
            case m.Assign([m.Name() as name], m.Node() as value) if _is_empty_map(value, code):
                known = code.fact(Inference)
                variable = known.variables.of(name)
                filling = (c for c in known.variables.changes(variable) if _fills(c, name, known))
                if (change := next(filling, None)) and not _is_trimmed(name, variable, known):
                    yield Fault(change.node, f"the cache `{name.name}` only ever grows")


def _is_empty_map(value: m.Node, code: Code) -> bool:
    is_empty = not (value.arguments if isinstance(value, m.Call) else value.children)
    return (
        is_empty
        and container_of(value, code) == "map"
        and code.names.qualified(value) not in code.knowledge.costs.weak_maps
    )


def _fills(change: Change, name: m.Name, known: Inference) -> bool:
    """A function stores what it worked out under a key that it was given, and looks there first."""
    code, unit = known.code, change.node.unit
    if change.how != "store" or unit.parent is None or unit in known.callees.cycles:
        return False
    if not (change.value and isinstance(code.names.value(change.value), m.Call)):
        return False
    key = code.names.value(change.keys[0])
    if not varies_in(key, unit, code) or _is_definition(key, unit):
        return False
    uses = {each for each in code.uses(name) if each.unit is unit}
    is_looked_up = any(each.order < change.node.order for each in uses)
    kept = {*uses, code.names.value(change.value)}
    return is_looked_up and not kept.isdisjoint(_returned_by(unit, code))


def _returned_by(unit: m.Function, code: Code) -> Iterator[m.Node]:
    for result in code.flow.results(unit):
        for part in code.module.subtree(result):
            yield from (part, *code.module.subtree(code.names.value(part))[:5])


def _is_definition(key: m.Node, unit: m.Function) -> bool:
    """A program has only so many classes."""
    annotations = {p.annotation for p in unit.parameters if written(p.target) == written(key)}
    name = last_name(key.callee if isinstance(key, m.Call) else key)
    return "type" in annotations or name in ("type", "__class__", "constructor")


def _is_trimmed(name: m.Name, variable: Variable, known: Inference) -> bool:
    changes = known.variables.changes(variable)
    return (
        any(each.how == "take" for each in changes)
        or sum(each.how == "set" for each in changes) > 1
        or any(getattr(use.parent, "name", "") == "clear" for use in known.code.uses(name))
    )


def _keeps_all(method: m.Function, code: Code) -> bool:
    names = [code.names.qualified(each) for each in method.decorators]
    costs = code.knowledge.costs
    if not costs.unbound_marks.isdisjoint(names):
        return False
    for each, name in zip(method.decorators, names, strict=True):
        size = code.option(each, costs.memoiser_size) if isinstance(each, m.Call) else None
        if name in costs.endless_memoisers or getattr(size, "value", 0) is None:
            return True
    return False
