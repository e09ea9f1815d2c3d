"""What one source puts in the symbol table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Export
from aigi_analyzers.linking.references import (
    References,
    agreed,
    attributes_set,
    class_name,
    is_emptied,
)
from aigi_analyzers.linking.signatures import is_as_written, signature_of
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.semantic.symbols import (
    DECLARED,
    NOTHING_KNOWN,
    Certainty,
    ClassSymbol,
    FileSymbols,
    FunctionSymbol,
    Linkage,
    Reference,
)

_LONGEST_NAME = 200
_Bindings = dict[str, list[m.Node]]


def symbol_of(unit: m.Function, code: Code) -> FunctionSymbol:
    gives = _given_by(unit, code)
    label = code.fact(References).labels[unit]
    holds = _results_of(unit, code) if _is_property(unit, code) else NOTHING_KNOWN
    named = (each if each.is_named else None for each in (gives, holds))
    return FunctionSymbol(label, signature_of(unit, code), *named)


def _is_property(unit: m.Function, code: Code) -> bool:
    wrappers = code.knowledge.testing.semantics.wrappers
    return [wrappers.get(last_name(each)) for each in unit.decorators] == ["getter"]


def symbols_of(code: Code) -> FileSymbols:
    module, references, naming = code.module, code.fact(References), code.knowledge.naming
    statements = [each for each in module.every(m.Import) if each.unit is module.root]
    imports: dict[str, list[Reference]] = defaultdict(list)
    for statement in statements:
        for local in statement.aliases:
            imports[local].append(references.imported_as(local, statement))
    objects = filter(references.is_object, module.every(m.Collection))
    stars = [each.module for each in statements if "*" in each.members]
    return FileSymbols(
        imports=tuple((name, _one_of(each)) for name, each in imports.items() if name != "*"),
        variables=_held(_variables(code), references),
        classes=(
            *(_class(each, code) for each in module.every(m.Class) if each.name),
            *(_object(each, references) for each in objects),
        ),
        exports=tuple((e.name, _exported(e, references)) for e in module.exports if e.name != "*"),
        passes_on=(*stars, *(e.origin for e in module.exports if e.name == "*" and e.origin)),
        is_open=_makes_names(code) if naming.exports_every_name else not module.lists_exports,
        is_own_default=module.is_own_default,
        assigned=code.fact(attributes_set) | _keys_set(code),
        linkage=Linkage() if naming.linking == "modules" else _linkage(code),
    )


def _keys_set(code: Code) -> set[str]:
    """Where a map is an object, `api["open"] = f` gives it a method."""
    assigns = code.module.every(m.Assign) if code.knowledge.naming.maps_are_objects else ()
    keys = (e.key for each in assigns for e in each.targets if type(e) is m.Index)
    return {each.value for each in keys if type(each) is m.Literal and type(each.value) is str}


def _given_by(unit: m.Function, code: Code) -> Reference:
    references, naming = code.fact(References), code.knowledge.naming
    if naming.types_are_declared:
        kind, home = next(iter(unit.results), None), class_of(unit)
        is_own = home and kind == naming.own_type
        return (
            Reference(None, (class_name(home), DECLARED))
            if home and is_own
            else references.declared(kind, unit)
        )
    return _results_of(unit, code) if is_as_written(unit, code) else NOTHING_KNOWN


def _results_of(unit: m.Function, code: Code) -> Reference:
    if code.flow.is_generator(unit):
        return NOTHING_KNOWN
    references = code.fact(References)
    results = (each for each in code.flow.results(unit) if not isinstance(each, m.Literal))
    return agreed([references.of(each) for each in results])


def _one_of(references: list[Reference]) -> Reference:
    return references[0] if len(set(references)) == 1 else agreed(references)


def _variables(code: Code) -> _Bindings:
    """Those of the top level, wherever they are set. An import may fall back on no value at all."""
    found: _Bindings = {}
    outer = set[str]().union(*code.names.outer.values())
    for name in code.module.every(m.Name):
        is_top = name.unit.parent is None or name.name in outer
        if is_top and name.use != "read" and name.name not in found:
            bindings = code.names.bindings(name)
            stores: list[m.Node] = [each for each in bindings if type(each) is m.Name]
            if stores and (len(stores) == len(bindings) or not all(map(is_emptied, stores))):
                found[name.name] = stores
    return found


def _held(bound: _Bindings, references: References) -> tuple[tuple[str, Reference], ...]:
    def held(bindings: list[m.Node]) -> Reference:
        if len(bindings) == 1:
            return references.held_by(bindings[0])
        if references.code.knowledge.naming.types_are_declared:
            kinds = (getattr(each.parent, "annotation", None) for each in bindings)
            if kind := next(filter(None, kinds), None):
                return references.declared(kind, bindings[0])
        return agreed([references.held_by(each) for each in bindings if not is_emptied(each)])

    return tuple((name, held(bindings)) for name, bindings in bound.items())


def _exported(export: Export, references: References) -> Reference:
    if isinstance(export.value, m.Node):
        return references.of(export.value)
    return Reference(export.origin, (export.value,) if export.value else ())


def _makes_names(code: Code) -> bool:
    """`setattr` and `vars` in a function reach the module only if it gets hold of itself."""
    naming, names = code.knowledge.naming, code.module.every(m.Name)
    anywhere = {*code.names.declared_in(code.module.root), *(each.name for each in names)}
    is_held = any(each.name == "modules" for each in code.module.every(m.Member))
    near = anywhere if is_held else {each.name for each in names if each.unit.parent is None}
    return bool((naming.opens_module - naming.opens_scope) & anywhere or naming.opens_scope & near)


def _class(definition: m.Class, code: Code) -> ClassSymbol:
    references, abstract = code.fact(References), code.knowledge.behaviour.abstract
    marks = [base for base in definition.bases if code.names.qualified(base) in abstract]
    marks_nothing = code.knowledge.naming.bases_without_code
    bases = [e.owner if isinstance(e, m.Index) else e for e in definition.bases if e not in marks]
    fields = dict(_held(code.fact(_fields).get(definition, {}), references))
    is_abstract = definition.is_abstract or bool(marks)
    return ClassSymbol(
        class_name(definition),
        tuple(
            (last_name(base), references.of(base))
            for base in bases
            if last_name(base) not in marks_nothing
        ),
        tuple((dict.fromkeys(definition.signatures, NOTHING_KNOWN) | fields).items()),
        is_open=_is_open(definition, code) or (is_abstract and not code.knowledge.naming.overloads),
        is_abstract=is_abstract,
        is_decorated=_is_decorated(definition, code),
        enforces_abstract=bool(marks),
    )


def _is_decorated(definition: m.Class, code: Code) -> bool:
    marks = (last_name(getattr(each, "callee", each)) for each in definition.decorators)
    return not code.knowledge.naming.registering_decorators.issuperset(marks)


def _is_open(definition: m.Class, code: Code) -> bool:
    naming = code.knowledge.naming
    if not naming.types_are_declared:
        is_mixed = _is_decorated(definition, code) or "Mixin" in definition.name
        is_mixed = is_mixed or definition in code.fact(_making_others)
        return is_mixed or code.fact(_is_dynamic) or definition.name in code.fact(_handed_out)
    if not naming.generated_classes.isdisjoint(definition.modifiers):
        return True
    modules = (each.module.partition(".")[0] for each in code.module.every(m.Import))
    marks = (last_name(getattr(each, "callee", each)) for each in definition.decorators)
    return not naming.opens_class.isdisjoint([*modules, *marks])


def _making_others(code: Code) -> set[m.Node | None]:
    """The classes whose constructor may return another object in place of the new one."""
    constructors = code.knowledge.naming.constructors
    return {
        each.nearest(m.Class)
        for each in code.module.every(m.Return)
        if each.unit.name in constructors and each.value and not code.names.is_receiver(each.value)
    }


def _is_dynamic(code: Code) -> bool:
    named: list[m.Name | m.Member | m.Function]
    named = [*code.module.every(m.Name), *code.module.every(m.Member), *code.module.units]
    words = code.knowledge.naming.opens_class
    is_keyed = any(code.names.is_receiver(each.owner) for each in code.module.every(m.Index))
    return is_keyed or not words.isdisjoint([each.name for each in named])


def _handed_out(code: Code) -> set[str]:
    """The classes that a call may add to, as it is given the class or one of its objects."""
    naming, found = code.knowledge.naming, set[str]()
    if not naming.maps_are_objects or code.source.language in naming.checked_dialects:
        return found
    for call in code.module.every(m.Call) if code.module.every(m.Class) else ():
        if last_name(call.callee) != "bind" and not code.is_log(call):
            for given in call.arguments:
                value = code.names.value(given)
                made = value.callee if type(value) is m.Call else value
                made = (code.names.is_receiver(value) and class_of(value)) or made
                found.add(made.name if type(made) is m.Class else last_name(made))
    return found


def _fields(code: Code) -> dict[m.Class | None, _Bindings]:
    """What binds each field: an assignment, a name in the class's body, or a marked parameter."""
    found: dict[m.Class | None, _Bindings] = defaultdict(lambda: defaultdict(list))
    for assign in code.module.every(m.Assign):
        for target in assign.targets:
            if type(target) is m.Member and code.names.is_receiver(target.owner):
                found[class_of(target)][target.name].append(target)
    for home in code.module.every(m.Class):
        statements = (each for each in home.body if not isinstance(each, (m.Function, m.Class)))
        for node in (node for each in statements for node in code.module.subtree(each)):
            match node:
                # A method that is defined under a test, as of the platform, counts as a field.
                case m.Name(name, use="declare") | m.Function(name, kind="function"):
                    if node.unit is home.unit:
                        found[home][name].append(node)
    for parameter in code.module.every(m.Parameter):
        if parameter.modifiers and parameter.unit.name in code.knowledge.naming.constructors:
            target = parameter.target
            target = target.target if isinstance(target, m.Default) else target
            found[class_of(parameter)][last_name(target)].append(target)
    return found


def _object(written: m.Collection, references: References) -> ClassSymbol:
    fields: dict[str, Reference] = {}
    for each in written.items:
        if isinstance(each, m.Function):
            fields[each.name] = references.of(each)
        elif isinstance(each, m.Entry) and (value := references.of(each.value)).is_named:
            fields[last_name(each.key)] = value.at_most(Certainty.PRESUMED)
    return ClassSymbol(class_name(written), (), tuple(fields.items()), is_open=True)


def _linkage(code: Code) -> Linkage:
    module, names = code.module, code.names
    top = module.own(module.root)
    types = {each.name for each in top if type(each) is m.Class and each.name}
    imported = {local for each in module.every(m.Import) for local in each.aliases}
    offers = (names.declared_in(module.root) - imported - _only_declared(code)) | types
    declared = set(_declared_types(code)) - offers
    return Linkage(
        frozenset(offers - {"", "_"}),
        frozenset(types),
        frozenset(_kept(top) if code.knowledge.naming.linking == "includes" else ()),
        frozenset({*declared - imported, *_free_names(code)}),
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
        first = next(iter(names.bindings(name)), None)
        if names.is_receiver(name) or (first and type(first) is not m.Import):
            continue
        dotted = first.aliases[name.name] if type(first) is m.Import else name.name
        yield from (dotted, dotted.partition(".")[0])
        link = name.parent
        while type(link) is m.Member and len(dotted) < _LONGEST_NAME:
            dotted, link = f"{dotted}.{link.name}", link.parent
            yield dotted
