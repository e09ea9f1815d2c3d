"""Reading an object's members."""

from aigi_analyzers.project.reach.linking import linked
from aigi_analyzers.project.reach.run import Run
from aigi_analyzers.project.reach.scopes import Closure, File, Generator
from aigi_analyzers.project.reach.values import (
    ABSENT,
    UNKNOWN,
    Bound,
    Class,
    Foreign,
    Instance,
    Key,
    Method,
    Mock,
    Row,
    Super,
    Table,
    Value,
    Wrapped,
)

_LONGEST_NAME = 200


def member(run: Run, owner: Value, name: str) -> Value:
    found = find(run, owner, name)
    if found is not ABSENT:
        return found
    if owner is None:
        return run.fail("member")
    if run.semantics.has_undefined and is_closed(owner) and isinstance(owner, (Table, Instance)):
        return None
    return run.fail("member") if run.expects_error and is_closed(owner) else UNKNOWN


def has_member(owner: Value, name: str) -> bool:
    """Whether an object or a class is known to have it."""
    kind = owner.of if isinstance(owner, Instance) else owner
    return isinstance(kind, Class) and (
        name in owner.cells or inherited(kind.line, name) is not ABSENT
    )


def is_closed(owner: Value) -> bool:
    """Whether every member that it has is known."""
    if isinstance(owner, Instance):
        return not owner.of.foreign_bases and Key.OPEN not in owner.cells
    if isinstance(owner, Table):
        return owner.is_object and Key.OPEN not in owner.cells
    return isinstance(owner, Class) and not owner.foreign_bases


def find(run: Run, owner: Value, name: str) -> Value:
    """A member, or `ABSENT`."""
    match owner:
        case Instance() | Class() | Super():
            return _of_object(run, owner, name)
        case Foreign():
            return _of_foreign(run, owner, name)
        case Mock():
            return _of_mock(run, owner, name)
        case File():
            return _of_file(run, owner, name)
        case Table(is_object=True) | Closure() if owner.cells.get(name, ABSENT) is not ABSENT:
            return (
                _bound(run, owner.cells[name], owner)
                if run.semantics.maps_are_objects
                else owner.cells[name]
            )
    operation = run.semantics.methods.get(name)
    if isinstance(owner, Table) and owner.is_object and name != "hasOwnProperty":
        return ABSENT
    if operation and isinstance(owner, (str, Row, Table, Closure, Wrapped, Bound, Generator)):
        method = Method(owner, operation)
        return run.call(method) if operation == "length" else method
    return ABSENT


def guessed_method(run: Run, name: str) -> Value:
    """For an unknown object: the method of that name, if only one class has it."""
    kind = run.files.only_class_with(name)
    if not isinstance(kind, Class):
        return UNKNOWN
    return member(run, Instance(kind, cells={Key.OPEN: True}), name)


def special(run: Run, owner: Value, operation: str) -> Value:
    """The method by which an object's class takes over an operation, or None."""
    if isinstance(owner, Instance) and (name := run.semantics.special.get(operation)):
        found = inherited(owner.of.line, name)
        return None if found is ABSENT else _bound(run, found, owner)
    return None


def inherited(line: list[Class], name: str) -> Value:
    for each in line:
        if (found := each.cells.get(name, ABSENT)) is not ABSENT:
            return found
    return ABSENT


def _of_object(run: Run, owner: Instance | Class | Super, name: str) -> Value:
    if isinstance(owner, Instance) and (own := owner.cells.get(name, ABSENT)) is not ABSENT:
        return _bound(run, own, owner) if run.semantics.maps_are_objects else own
    receiver = owner.receiver if isinstance(owner, Super) else owner
    kind = receiver.of if isinstance(receiver, Instance) else receiver
    line = kind.line if isinstance(kind, Class) else []
    if isinstance(owner, Super):
        line = line[line.index(owner.after) + 1 :] if owner.after in line else owner.after.line[1:]
    names = run.semantics.special
    if name == names.get("class") and isinstance(owner, Instance):
        return kind
    if (found := inherited(line, name)) is not ABSENT:
        return _bound(run, found, receiver)
    if Key.FILLING in owner.cells:
        return owner.cells[Key.FILLING]
    if run.is_typed:
        return _undeclared(owner, kind, name)
    if (found := _built_in(run, owner, kind, name)) is not ABSENT:
        return found
    return _of_foreign_base(run, receiver, kind, name) if isinstance(kind, Class) else ABSENT


def _undeclared(owner: Value, kind: Value, name: str) -> Value:
    """A variant of an enumeration, or else what a library's base class may have."""
    if not isinstance(kind, Class):
        return ABSENT
    if name[:1].isupper() and owner is kind:
        return Foreign(f"{kind.name}.{name}", of=kind)
    bases = [each for each in kind.foreign_bases if isinstance(each, Foreign)]
    return Foreign(f"{bases[0].name}.{name}", is_result=True) if bases else ABSENT


def _built_in(run: Run, owner: Value, kind: Value, name: str) -> Value:
    names = run.semantics.special
    if name == names.get("name") and isinstance(owner, Class):
        return owner.name
    if name == names.get("allocate"):
        return Method(kind, "allocate")
    if name == names.get("prototype") and isinstance(owner, Class):
        return owner
    if name == names.get("members"):
        return Table(cells=owner.cells)
    hook = special(run, owner, "missing")
    return run.call(hook, name) if hook else ABSENT


def _of_foreign_base(run: Run, receiver: Value, kind: Class, name: str) -> Value:
    for base in kind.foreign_bases[:1]:
        if isinstance(base, Foreign):
            if start := run.semantics.templates.get(name):
                own = [(n, m) for each in kind.line for n, m in each.cells.items()]
                hooks = [Bound(m, receiver) for n, m in own if str(n).startswith(start)]
                return Foreign(f"{base.name}.{name}", hooks=hooks)
            return _of_foreign(run, base, name)
    return ABSENT


def _bound(run: Run, found: Value, receiver: Value) -> Value:
    on_class = isinstance(receiver, Class)
    if isinstance(found, Closure):
        return found if on_class and run.semantics.explicit_receiver else Bound(found, receiver)
    if isinstance(found, Wrapped):
        match found.kind:
            case "getter" if not (on_class and run.semantics.explicit_receiver):
                return run.call(Bound(found.inner, receiver))
            case "class":
                return Bound(
                    found.inner, receiver.of if isinstance(receiver, Instance) else receiver
                )
            case "static" if run.semantics.explicit_receiver:
                return found.inner
            case "static":
                return Bound(found.inner, receiver)
            case "scope" if not on_class:
                return Bound(found, receiver)
    if hook := special(run, found, "describe"):
        return run.call(hook, None if on_class else receiver, receiver if on_class else UNKNOWN)
    return found


def _of_foreign(run: Run, owner: Foreign, name: str) -> Value:
    if name in owner.cells:
        return owner.cells[name]
    if owner.of and (found := inherited(owner.of.line, name)) is not ABSENT:
        return _bound(run, found, owner)
    dotted = f"{owner.name}.{name}"[-_LONGEST_NAME:]
    for known in (run.files.patches, run.semantics.constants):
        if dotted in known:
            return known[dotted]
    if not owner.is_result:
        if run.files.is_packaged:
            return Foreign(dotted) if (found := linked(run, dotted)) is ABSENT else found
        return run.files.named(dotted) or Foreign(dotted)
    if name in owner.keywords:
        return owner.keywords[name]
    if (of_class := dotted.replace("().", ".")) in run.files.patches:
        return run.files.patches[of_class]
    run.put(owner.cells, name, Foreign(dotted, True, owner.arguments))
    return owner.cells[name]


def _of_mock(run: Run, owner: Mock, name: str) -> Value:
    key = mock_key(run, name)
    if key is name and (operation := run.testing.mock_members.get(name)):
        return owner if operation == "itself" else Method(owner, operation)
    return part_of_mock(run, owner, key)


def part_of_mock(run: Run, owner: Mock, key: object) -> Value:
    if owner.cells.get(key, ABSENT) is ABSENT:
        run.put(owner.cells, key, Mock())
    return owner.cells[key]


def mock_key(run: Run, name: str) -> object:
    role = run.testing.mock_members.get(name, "")
    return {"result": Key.RESULT, "effect": Key.EFFECT}.get(role, name)


def _of_file(run: Run, file: File, name: str, depth: int = 0) -> Value:
    if (found := run.files.loaded(file).cells.get(name, ABSENT)) is not ABSENT:
        return found
    for other in file.everything_from if depth < 4 else ():
        run.spent += 1
        if run.spent > run.budget:
            break
        if (found := _of_file(run, other, name, depth + 1)) is not ABSENT:
            return found
    return ABSENT if depth else run.files.named(f"{file.dotted}.{name}") or ABSENT
