"""Reading and setting the members of objects, classes, mocks and files."""

from aigi_analyzers.linking.symbol_table import Resolved
from aigi_analyzers.test_reach.interpreter.run import Run
from aigi_analyzers.test_reach.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    CellKey,
    Class,
    Closure,
    File,
    Foreign,
    Generator,
    Instance,
    Key,
    ListValue,
    MapValue,
    Method,
    Mock,
    Super,
    Thing,
    Value,
    Wrapped,
)

_LONGEST_NAME = 200
_MOCK_KEYS = {"result": Key.RESULT, "effect": Key.EFFECT}
_WITH_METHODS = (str, ListValue, MapValue, Closure, Wrapped, Bound, Generator)


def inherited(lineage: list[Class], name: str) -> Value:
    for each in lineage:
        if (found := each.cells.get(name, ABSENT)) is not ABSENT:
            return found
    return ABSENT


def has_member(owner: Value, name: str) -> bool:
    """Whether an object or a class is known to have it."""
    if not isinstance(owner, (Instance, Class)):
        return False
    kind = owner.of if isinstance(owner, Instance) else owner
    return name in owner.cells or inherited(kind.lineage, name) is not ABSENT


def is_closed(owner: Value) -> bool:
    """Whether every member that it has is known."""
    if isinstance(owner, Instance):
        return not owner.of.foreign_bases and Key.OPEN not in owner.cells
    if isinstance(owner, MapValue):
        return owner.is_object and Key.OPEN not in owner.cells
    return isinstance(owner, Class) and not owner.foreign_bases


def special(run: Run, owner: Value, operation: str) -> Value:
    """The method by which an object's class takes over an operation, or None."""
    if type(owner) is Instance and (name := run.semantics.special.get(operation)):
        found = inherited(owner.of.lineage, name)
        return None if found is ABSENT else _bound(run, found, owner)
    return None


def _bound(run: Run, found: Value, receiver: Value) -> Value:
    """What a class's member is when it is read through an object, or through the class."""
    on_class, is_explicit = type(receiver) is Class, run.semantics.explicit_receiver
    match found:
        case Closure():
            return found if on_class and is_explicit else Bound(found, receiver)
        case Wrapped("getter", inner) if not (on_class and is_explicit):
            return run.call(Bound(inner, receiver))
        case Wrapped("class", inner):
            return Bound(inner, receiver.of if isinstance(receiver, Instance) else receiver)
        case Wrapped("static", inner):
            return inner if is_explicit else Bound(inner, receiver)
        case Wrapped("scope") if not on_class:
            return Bound(found, receiver)
    if hook := special(run, found, "describe"):
        return run.call(hook, None, receiver) if on_class else run.call(hook, receiver, UNKNOWN)
    return found


def member(run: Run, owner: Value, name: str) -> Value:
    found = find(run, owner, name)
    if found is not ABSENT:
        return found
    if owner is None:
        return run.fail("member")
    if run.semantics.has_undefined and is_closed(owner) and isinstance(owner, (MapValue, Instance)):
        return None
    return run.fail("member") if run.expects_error and is_closed(owner) else UNKNOWN


def find(run: Run, owner: Value, name: str) -> Value:
    """A member, or `ABSENT`."""
    match owner:
        case Foreign():
            return _of_foreign(run, owner, name)
        case Instance() | MapValue(is_object=True) | Closure() if name in owner.cells:
            found = owner.cells[name]
            return _bound(run, found, owner) if run.semantics.maps_are_objects else found
        case Instance() | Class() | Super():
            return _of_class(run, owner, name)
        case Mock():
            key = _mock_key(run, name)
            if key is name and (operation := run.testing.mock_members.get(name)):
                return owner if operation == "itself" else Method(owner, operation)
            return part_of_mock(run, owner, key)
        case File():
            return _of_file(run, owner, name)
        case MapValue(is_object=True) if name not in run.naming.of_every_object:
            return ABSENT
    if (operation := run.semantics.methods.get(name)) and isinstance(owner, _WITH_METHODS):
        method = Method(owner, operation)
        return run.call(method) if operation == "length" else method
    return ABSENT


def only_class_with(run: Run, method: str) -> Class | None:
    """For an object of unknown class: the one class of the program that has such a method."""
    found = run.files.only_class_with(method)
    kind = run.loaded(found[0]).cells.get(found[1]) if found else None
    return kind if isinstance(kind, Class) else None


def _of_class(run: Run, owner: Instance | Class | Super, name: str) -> Value:
    if isinstance(owner, Instance) and name == run.semantics.special.get("class"):
        return owner.of
    receiver = owner.receiver if isinstance(owner, Super) else owner
    kind = receiver.of if isinstance(receiver, Instance) else receiver
    lineage = kind.lineage if isinstance(kind, Class) else []
    if isinstance(owner, Super):
        lineage = lineage if owner.after in lineage else owner.after.lineage
        lineage = lineage[lineage.index(owner.after) + 1 :]
    if (found := inherited(lineage, name)) is not ABSENT:
        return _bound(run, found, receiver)
    if Key.FILLING in owner.cells:
        return owner.cells[Key.FILLING]
    if not run.is_typed and (found := _built_in(run, owner, kind, name)) is not ABSENT:
        return found
    if not isinstance(kind, Class):
        return ABSENT
    if run.is_typed and owner is kind and name[:1].isupper():
        # A variant of an enumeration.
        return Foreign(f"{kind.name}.{name}", of=kind)
    return _of_foreign_base(run, receiver, kind, name)


def _built_in(run: Run, owner: Thing, kind: Value, name: str) -> Value:
    names = run.semantics.special
    if isinstance(owner, Class) and name in (names.get("name"), names.get("prototype")):
        return owner.name if name == names.get("name") else owner
    if name == names.get("allocate"):
        return Method(kind, "allocate")
    if name == names.get("members"):
        return MapValue(cells=owner.cells)
    hook = special(run, owner, "missing")
    return run.call(hook, name) if hook else ABSENT


def _of_foreign_base(run: Run, receiver: Value, kind: Class, name: str) -> Value:
    bases = kind.foreign_bases if run.is_typed else kind.foreign_bases[:1]
    if not (base := next((each for each in bases if isinstance(each, Foreign)), None)):
        return ABSENT
    if run.is_typed:
        return Foreign(f"{base.name}.{name}", is_result=True)
    if not (start := run.semantics.templates.get(name)):
        return _of_foreign(run, base, name)
    own = [entry for each in kind.lineage for entry in each.cells.items()]
    hooks = [Bound(method, receiver) for key, method in own if str(key).startswith(start)]
    return Foreign(f"{base.name}.{name}", hooks=hooks)


def _of_foreign(run: Run, owner: Foreign, name: str) -> Value:
    if name in owner.cells:
        return owner.cells[name]
    if owner.of and (found := inherited(owner.of.lineage, name)) is not ABSENT:
        return _bound(run, found, owner)
    dotted = f"{owner.name}.{name}"[-_LONGEST_NAME:]
    if (found := run.given_for(dotted)) is not ABSENT:
        return found
    if not owner.is_result:
        # A longer name may lead back into the program.
        found = by_full_name(run, dotted)
        return Foreign(dotted) if found is ABSENT else found
    if name in owner.keywords:
        return owner.keywords[name]
    if (of_class := dotted.replace("().", ".")) in run.files.patches:
        return run.files.patches[of_class]
    run.put(owner.cells, name, found := Foreign(dotted, True, owner.arguments))
    return found


def part_of_mock(run: Run, owner: Mock, key: CellKey) -> Value:
    if key not in owner.cells:
        run.put(owner.cells, key, Mock())
    return owner.cells[key]


def _mock_key(run: Run, name: str) -> CellKey:
    return _MOCK_KEYS.get(run.testing.mock_members.get(name, ""), name)


def _of_file(run: Run, file: File, name: str) -> Value:
    found = run.loaded(file).cells.get(name, ABSENT)
    if found is ABSENT and not run.files.is_packaged:
        return value_of(run, run.files.symbols.exported(file.sources[0], name))
    return found


def value_of(run: Run, resolved: Resolved) -> Value:
    """What a symbol of the program holds once its file has loaded, or `ABSENT`."""
    if not (resolved.is_found and (file := run.files.of.get(resolved.symbols[0].source))):
        return ABSENT
    symbol = resolved.symbols[0]
    return file if symbol.kind == "module" else run.loaded(file).cells.get(symbol.name, ABSENT)


def by_full_name(run: Run, dotted: str) -> Value:
    """A module, or a name of a package, as the running code spells it. `ABSENT` if it is none."""
    name = dotted.rpartition(".")[2]
    if not run.files.is_packaged:
        may_be = run.files.symbols.imports.has_module_named(name)
        return (may_be and run.files.module(run.source, dotted)) or ABSENT
    for file in run.files.definers(run.source, dotted):
        if name in run.loaded(file).cells:
            return file.cells[name]
    return ABSENT


def set_member(run: Run, owner: Value, name: str, value: Value) -> None:
    match owner:
        case Instance() if _is_set_by_class(run, owner, name, value):
            pass
        case Foreign(is_result=False):
            run.put(run.files.patches, f"{owner.name}.{name}", value)
        case Mock():
            run.put(owner.cells, _mock_key(run, name), value)
        case File():
            run.put(run.loaded(owner).cells, name, value)
        case Thing() if not isinstance(owner, MapValue) or owner.is_object:
            run.put(owner.cells, name, value)


def _is_set_by_class(run: Run, owner: Instance, name: str, value: Value) -> bool:
    if isinstance(setter := inherited(owner.of.lineage, f"{name}="), Wrapped):
        run.call(Bound(setter.inner, owner), value)
        return True
    hook = special(run, owner, "store")
    if hook and not any(each.name == run.semantics.special["store"] for each in run.stack):
        run.call(hook, name, value)
    # A static field is spelled like any other.
    for each in owner.of.lineage if run.is_typed and name not in owner.cells else ():
        if name in each.cells and not isinstance(each.cells[name], (Closure, Wrapped)):
            run.put(each.cells, name, value)
            return True
    return False
