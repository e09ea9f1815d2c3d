"""The names that a file offers to others, and those that it needs from them."""

from collections.abc import Iterable, Iterator

from aigi_analyzers.contracts.summary import Linkage
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code


def linkage_of(code: Code) -> Linkage:
    module, names = code.module, code.names
    top = module.own(module.root)
    types = {each.name for each in top if type(each) is m.Class and each.name}
    imported = {local for each in module.every(m.Import) for local in each.aliases}
    offers = (names.declared_in(module.root) - imported - _only_declared(code)) | types
    declared = set(_declared_types(code)) - offers - imported
    return Linkage(
        frozenset(offers - {"", "_"}),
        frozenset(types),
        frozenset(_kept(top) if code.knowledge.naming.linking == "includes" else ()),
        frozenset({*declared, *_free_names(code)}),
    )


def _kept(top: Iterable[m.Node]) -> set[str]:
    functions = [each for each in top if type(each) is m.Function and each.kind == "function"]
    return {each.name for each in functions if "static" in each.modifiers}


def _only_declared(code: Code) -> set[str]:
    """`extern int count;` stands for a variable of some other file."""
    if not code.knowledge.naming.links_globally:
        return set()
    empty = (e for e in code.module.root.body if type(e) is m.Assign and e.value is None)
    return {target.name for each in empty for target in each.targets if type(target) is m.Name}


def _declared_types(code: Code) -> Iterator[str]:
    holders: list[m.Parameter | m.Assign]
    holders = [*code.module.every(m.Parameter), *code.module.every(m.Assign)]
    yield from (each.annotation for each in holders if each.annotation)
    yield from (kind for unit in code.module.units for kind in unit.results)
    # `import static a.B.*` names nothing, and needs `B`.
    if code.knowledge.naming.linking == "namespaces":
        yield from (each.module.rpartition(".")[2] for each in code.module.every(m.Import))


def _free_names(code: Code) -> Iterator[str]:
    """`a`, `a.b` and `a.b.c`, for a chain that starts at a name from outside."""
    names = code.names
    for name in code.module.every(m.Name):
        bindings = names.bindings(name)
        if names.is_receiver(name) or (bindings and type(bindings[0]) is not m.Import):
            continue
        dotted = bindings[0].aliases[name.name] if bindings else name.name  # type: ignore[attr-defined]
        yield from (dotted, dotted.partition(".")[0])
        link = name.parent
        while type(link) is m.Member and len(dotted) < 200:
            dotted, link = f"{dotted}.{link.name}", link.parent
            yield dotted
