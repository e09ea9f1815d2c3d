"""Name what an expression stands for, so that the symbol table can find it without the tree."""

from collections import Counter

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import qualified_name
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.semantic.substance import statement_shape
from aigi_analyzers.semantic.symbols import (
    CALLED,
    DECLARED,
    INHERITED,
    NOTHING_KNOWN,
    Callee,
    Certainty,
    Reference,
    Site,
)

_MOST_STEPS = 12
_PROVEN = Certainty.PROVEN
_LITERAL_TYPES: dict[type, str] = {str: "string", int: "int", float: "double"}
_SUPER = ("super", "base")
# As annotations, these say nothing of a value's class.
_VAGUE_TYPES = frozenset({"any", "object", "unknown", "optional", "union", "annotated", "var"})


def callee_of(call: m.Call, code: Code, guess: m.Function | None = None) -> Callee:
    """`guess` is a function of the same source, for the case that nothing else is found."""
    references = code.fact(References)
    callee = references.callee(call)
    return replace(callee, local=references.labels[guess]) if guess else callee


def site_of(node: m.Node, code: Code) -> Site:
    statement = code.flow.statement_of(node)
    return Site(node.line, statement.order, statement_shape(statement, code))


class References:
    def __init__(self, code: Code) -> None:
        self.code, self._names, self._naming = code, code.names, code.knowledge.naming
        self.labels = _labels(code.module.units)
        self._known: dict[m.Node, Reference] = {}
        self._callees: dict[m.Call, Callee] = {}
        self._depth = 0
        has_stars = any("*" in each.members for each in code.module.every(m.Import))
        is_packaged = self._naming.linking != "modules"
        self._sees_unbound_names = has_stars or is_packaged or code.source.context is not None
        # Where annotations are optional, the tree keeps them in lower case.
        imported = (name for each in code.module.every(m.Import) for name in each.aliases)
        named = (*code.imported, *imported, *(each.name for each in code.module.every(m.Class)))
        self._type_names = {name.lower(): name for name in sorted(named, reverse=True)}

    def callee(self, call: m.Call) -> Callee:
        if call not in self._callees:
            target, local = self.of(call.callee), self.code.target(call)
            if local and not _has_named_home(local):
                target = self.of(local).at_most(target.certainty)
            types = tuple(map(self._type_of, call.arguments)) if self._naming.overloads else ()
            self._callees[call] = Callee(
                target,
                self._count(call),
                tuple([last_name(each.key) for each in call.keywords]) if call.keywords else (),
                types if any(types) else (),
                self.labels[local] if local else "",
            )
        return self._callees[call]

    def of(self, node: m.Node) -> Reference:
        found = self._known.get(node)
        if found is None:
            if self._depth >= _MOST_STEPS:
                return NOTHING_KNOWN
            self._known[node] = NOTHING_KNOWN
            self._depth += 1
            found = self._named(node)
            self._depth -= 1
            found = self._known[node] = found if len(found.path) <= _MOST_STEPS else NOTHING_KNOWN
        return found

    def is_foreign(self, reference: Reference) -> bool:
        """Whether it starts in the standard library, which no module of the program can hide."""
        module = reference.module
        return module is not None and module.partition("/")[0] in self._naming.library_roots

    def is_unbound(self, node: m.Node) -> bool:
        """Whether an expression starts at a name that only the language itself can define."""
        while type(node) is m.Member or type(node) is m.Call:
            node = node.owner if type(node) is m.Member else node.children[0]
        if type(node) is not m.Name or self._sees_unbound_names:
            return False
        return not (
            self._names.is_receiver(node) or node.name in _SUPER or self._names.bindings(node)
        )

    def declared(self, annotation: str | None, at: m.Node) -> Reference:
        """Any object of the type that a declaration names."""
        if not annotation or annotation in _VAGUE_TYPES:
            return NOTHING_KNOWN
        if not self._naming.types_are_declared:
            name = self._type_names.get(annotation, annotation)
            return Reference(None, (name, DECLARED), Certainty.PRESUMED)
        return self._type(annotation.rpartition(".")[2], at).then(DECLARED)

    def held_by(self, binding: m.Node) -> Reference:
        """What a name or a field is given where it is bound."""
        holder = binding.parent
        match holder:
            case m.Parameter(_, annotation) | m.Default(parent=m.Parameter(_, annotation)):
                return self.declared(annotation, binding)
            case m.Assign(targets, value, "=", annotation) if binding in targets:
                given = self.of(value) if value else NOTHING_KNOWN
                if type(holder.parent) is m.Scoped and holder in holder.parent.resources:
                    # A context manager may hand out another object than itself.
                    is_itself = self._naming.types_are_declared
                    given = given if is_itself else given.at_most(Certainty.PRESUMED)
                is_made = isinstance(value, m.Function) or getattr(value, "constructs", False)
                is_better = given.is_named and (is_made or not self._naming.types_are_declared)
                if annotation and not is_better:
                    return self.declared(annotation, binding)
                # The tree leaves out a cast or a conversion, which an inferred type would follow.
                is_inferred = self._naming.types_are_declared and type(value) is not m.Call
                return given.at_most(Certainty.PRESUMED) if is_inferred and not is_made else given
            case m.Entry(m.Literal(str(key)), parent=m.Node(parent=m.Assign(_, m.Node() as whole))):
                return self.of(whole).then(key)
            case m.Collection(parent=m.Assign(_, m.Call() as call)):
                return self.of(call) if self._names.holder_of(call) is binding else NOTHING_KNOWN
        return NOTHING_KNOWN

    def imported_as(self, local: str, statement: m.Import) -> Reference:
        dotted, module = statement.aliases[local], statement.module
        if self._naming.linking != "modules":
            return self._dotted(dotted)
        # With `?worker` or `?raw`, a bundler decides what the module exports.
        if "?" in module:
            return NOTHING_KNOWN
        if local == statement.default or (dotted == module and "default" in statement.members):
            return Reference(module, ("default",))
        if statement.members and (dotted != module or not self._naming.imports_are_paths):
            return Reference(module, (dotted.removeprefix(module).lstrip("."),))
        return Reference(dotted)

    def is_object(self, node: m.Node | None) -> bool:
        """Whether it is a map that is written out to be kept, and may have methods."""
        if not (type(node) is m.Collection and node.kind == "map"):
            return False
        is_kept = isinstance(node.parent, (m.Assign, m.Return, m.Entry, m.Function))
        values = (each.value if type(each) is m.Entry else each for each in node.items)
        return is_kept and self._naming.maps_are_objects and any(map(self._may_run, values))

    def _may_run(self, value: m.Node) -> bool:
        bindings = self._names.bindings(value) if type(value) is m.Name else []
        is_imported = bool(bindings) and type(bindings[0]) is m.Import
        return is_imported or isinstance(self._names.value(value), (m.Function, m.Class, m.Import))

    def _named(self, node: m.Node) -> Reference:
        if type(node) is m.Name:
            return self._name(node)
        if type(node) is m.Member:
            return self._member(node)
        if type(node) is m.Call:
            return self._result(node)
        match node:
            case m.Function():
                return Reference(None, (self.labels[node],))
            # One with no name would go by that of the function or class around it.
            case m.Class() if node.name or not class_name(node):
                return Reference(None, (class_name(node),))
            case m.Await(value=value) | m.Assign(value=m.Node() as value, operator="="):
                return self.of(value)
            case m.Import(module):
                return Reference(module, (), Certainty.PRESUMED if node.deferred else _PROVEN)
        if self.is_object(node):
            return Reference(None, (class_name(node), CALLED), Certainty.PRESUMED)
        return NOTHING_KNOWN

    def _result(self, call: m.Call) -> Reference:
        if type(call.callee) is m.Member and call.callee.name in self._naming.unwrappers:
            return self.of(call.callee.owner).at_most(Certainty.PRESUMED)
        called = self.of(call.callee)
        if call.constructs and m.Class in map(type, call.arguments):
            return _then(called, DECLARED).at_most(Certainty.PRESUMED)
        return called if INHERITED in called.path[-1:] else _then(called, CALLED)

    def _member(self, node: m.Member) -> Reference:
        owner = node.owner
        if self._names.is_receiver(owner):
            is_declared = self._naming.types_are_declared
            # A field and a method may have one name.
            is_field = is_declared and getattr(node.parent, "callee", None) is not node
            if is_field and (kind := self._names.type_of(node)):
                return self.declared(kind, node)
            if getattr(owner, "spelling", None) == "" and (within := self._within(node)):
                return Reference(None, (node.name,), _certainty_in(node), within)
            if not is_declared and type(value := self._names.value(node)) is m.Call:
                return self.of(value)
        base = self.of(owner)
        found = (base if base.is_named else NOTHING_KNOWN).then(node.name)
        return found.at_most(Certainty.PRESUMED) if node.optional else found

    def _name(self, name: m.Name) -> Reference:
        if self._names.is_receiver(name):
            return self._receiver(name)
        if name.name in self.code.module.type_packages and (
            type(name.parent) is m.Class or getattr(name.parent, "constructs", False)
        ):
            return self._type(name.name, name)
        if not (bindings := self._names.bindings(name)):
            if name.name in _SUPER and (home := class_of(name)):
                return Reference(None, (class_name(home), INHERITED), Certainty.PRESUMED)
            is_type = name.name in self.code.module.type_packages and not self._naming.overloads
            # A conversion to a type parameter looks like a call of a name that nothing defines.
            certainty = Certainty.PRESUMED if is_type else _certainty_in(name)
            return Reference(None, (name.name,), certainty, self._within(name))
        if len(bindings) == 1:
            found = self._bound(name, bindings[0])
            return found.at_most(Certainty.PRESUMED) if self._may_miss(name, bindings[0]) else found
        if len(overloads := self._names.overloads(name)) == len(bindings):
            return Reference(None, (qualified_name(overloads[0]),))
        return self._rebound(name, bindings)

    def _bound(self, name: m.Name, binding: m.Node) -> Reference:
        if type(binding) is m.Import:
            found = self.imported_as(name.name, binding)
            # A member of the class around it hides an import.
            return replace(found, within=within) if (within := self._within(name)) else found
        return self.held_by(binding) if type(binding) is m.Name else self.of(binding)

    def _may_miss(self, name: m.Name, binding: m.Node) -> bool:
        """Scopes are whole functions, so a use may lie outside the block of its variable."""
        is_local = type(binding) is m.Name and binding.unit.parent is not None
        if not is_local or type(binding.parent) is m.Parameter:
            return False
        statement = self.code.flow.statement_of(binding)
        if not (self._naming.types_are_declared or getattr(statement, "block_scoped", False)):
            return False
        is_outside = name.unit is binding.unit and name.order < statement.order + statement.size
        if is_outside or not (statement.parent and statement.parent.contains(name)):
            return True
        is_field = self._naming.overloads and name.name in self.code.fact(attributes_set)
        return is_field or self._names.is_declared_around(name.name, binding.unit)

    def _rebound(self, name: m.Name, bindings: list[m.Node]) -> Reference:
        """A variable that is set in several places."""
        if self._naming.types_are_declared and (kind := self._names.type_of(name)):
            declarations = sum(getattr(each, "use", "") == "declare" for each in bindings[:50])
            is_sure = declarations == 1 and not self._may_miss(name, bindings[0])
            return self.declared(kind, name).at_most(_PROVEN if is_sure else Certainty.PRESUMED)
        if (value := self._names.value(name)) is not name:
            return self.of(value).at_most(Certainty.PRESUMED)
        if len(bindings) > _MOST_STEPS:
            return NOTHING_KNOWN
        return agreed([self._bound(name, each) for each in bindings if not is_emptied(each)])

    def _receiver(self, name: m.Name) -> Reference:
        unit, home = name.unit, class_of(name)
        holder = unit.parent.parent if type(unit.parent) is m.Entry else unit.parent
        if holder and self.is_object(holder) and (unit.kind == "method" or not home):
            return self.of(holder)
        if not (home and home.name):
            return NOTHING_KNOWN
        is_declared, own = self._naming.types_are_declared, Reference(None, (class_name(home),))
        if name.name == self._naming.own_type or ("static" in unit.modifiers and not is_declared):
            return own if is_declared else own.at_most(Certainty.PRESUMED)
        # A decorator, or whoever calls an inner function, may give it another object.
        is_plain = is_declared or (unit.parent is home and not unit.decorators)
        # A method of an inner class may read the `self` of the method around it.
        is_plain &= is_declared or all(each.unit is unit for each in self._names.bindings(name)[:1])
        # The tree does not tell `Outer.this` from `this`.
        is_plain &= not (self._naming.functions_are_methods and class_of(home))
        return own.then(DECLARED).at_most(_PROVEN if is_plain else Certainty.PRESUMED)

    def _type(self, name: str, at: m.Node) -> Reference:
        """The tree keeps only the last name of a type, which several packages may have."""
        packages = self.code.module.type_packages.get(name, {""})
        if len(packages) == 1 and (package := min(packages)):
            return self._dotted(package).then(name)
        certainty = Certainty.PRESUMED if len(packages) > 1 else _PROVEN
        return Reference(None, (name,), certainty, self._within(at))

    def _dotted(self, path: str) -> Reference:
        """A package's path is one step. Other qualified names may pass through a class."""
        is_path = self._naming.linking == "folders"
        return Reference(path) if is_path else Reference(None, tuple(path.split(".")))

    def _within(self, node: m.Node) -> str:
        home = class_of(node) if self._naming.overloads else None
        return class_name(home) if home else ""

    def _type_of(self, argument: m.Node) -> str:
        if type(argument) is m.Call and argument.constructs:
            return last_name(argument.callee)
        if type(argument) is m.Literal:
            return _LITERAL_TYPES.get(type(argument.value), "")
        if type(argument) is m.Template:
            return "string"
        return self._names.type_of(argument) or ""

    def _count(self, call: m.Call) -> int | None:
        given = call.arguments
        if self._naming.overloads:
            # The body of a class with no name stands after the arguments of its constructor.
            given = [each for each in given if type(each) is not m.Class]
        for each in given:
            if type(each) is m.Operator and each.operator == "spread":
                return None
        is_tag = type(call.parent) is m.Opaque and call.parent.kind == "tagged"
        is_packed = self._naming.results_spread and len(given) == 1 and type(given[0]) is m.Call
        return None if is_tag or is_packed else len(given)


def attributes_set(code: Code) -> frozenset[str]:
    """The members that the source assigns to, on any object."""
    targets = [target for each in code.module.every(m.Assign) for target in each.targets]
    targets += [each.target for each in code.module.every(m.Loop) if each.target]
    targets += [item for each in targets if isinstance(each, m.Collection) for item in each.items]
    return frozenset(each.name for each in targets if isinstance(each, m.Member))


def agreed(references: list[Reference]) -> Reference:
    """What a variable holds that is given each of these somewhere."""
    distinct = list(dict.fromkeys(references))
    first = next((each for each in distinct if each.is_named), NOTHING_KNOWN)
    return first.at_most(Certainty.PRESUMED if len(distinct) == 1 else Certainty.POSSIBLE)


def is_emptied(binding: m.Node) -> bool:
    """It is set to no object at all, until it gets its real value."""
    holder = binding.parent
    is_bare = isinstance(holder, m.Assign) and not holder.annotation
    return is_bare and isinstance(getattr(holder, "value", None), (m.Literal, type(None)))


def class_name(node: m.Node) -> str:
    """Qualified. An object that is written out goes by its place in the tree."""
    if not isinstance(node, m.Class):
        return f"{{{node.order}}}"
    around = (each for each in node.ancestors() if each.parent)
    names = [each.name for each in (node, *around) if isinstance(each, (m.Class, m.Function))]
    return ".".join(filter(None, reversed(names)))


def _then(reference: Reference, step: str) -> Reference:
    return reference.then(step) if reference.is_named else NOTHING_KNOWN


def _certainty_in(node: m.Node) -> Certainty:
    """A class with no name may inherit a member that hides one from further out."""
    home = class_of(node)
    return Certainty.PRESUMED if home and not home.name else _PROVEN


def _has_named_home(unit: m.Function) -> bool:
    return unit.kind == "function" or (type(unit.parent) is m.Class and bool(unit.parent.name))


def _labels(units: list[m.Function]) -> dict[m.Function, str]:
    names = {unit: qualified_name(unit) for unit in units}
    totals, seen = Counter(names.values()), Counter[str]()
    for unit, name in names.items():
        if totals[name] > 1 or not (unit.kind == "function" or type(unit.parent) is m.Class):
            seen[name] += 1
            names[unit] = f"{name}#{seen[name]}"
    return names
