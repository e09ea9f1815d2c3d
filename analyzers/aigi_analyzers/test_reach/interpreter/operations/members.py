"""Reading an object's members."""

from aigi_analyzers.test_reach.interpreter.operations.classes import (
    bound,
    inherited,
    is_closed,
    special,
)
from aigi_analyzers.test_reach.interpreter.operations.linking import linked
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File, Generator
from aigi_analyzers.test_reach.interpreter.state.values import (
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
    Thing,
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
            return _own(run, owner, name)
    return _of_built_in_type(run, owner, name)


def _own(run: Run, owner: Thing, name: str) -> Value:
    found = owner.cells[name]
    return bound(run, found, owner) if run.semantics.maps_are_objects else found


def _of_built_in_type(run: Run, owner: Value, name: str) -> Value:
    is_object = isinstance(owner, Table) and owner.is_object
    if is_object and name not in run.knowledge.naming.of_every_object:
        return ABSENT
    operation = run.semantics.methods.get(name)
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


def _of_object(run: Run, owner: Instance | Class | Super, name: str) -> Value:
    if isinstance(owner, Instance):
        if owner.cells.get(name, ABSENT) is not ABSENT:
            return _own(run, owner, name)
        if name == run.semantics.special.get("class"):
            return owner.of
    receiver = owner.receiver if isinstance(owner, Super) else owner
    kind = receiver.of if isinstance(receiver, Instance) else receiver
    if (found := inherited(_searched(owner, kind), name)) is not ABSENT:
        return bound(run, found, receiver)
    return _undefined(run, owner, receiver, kind, name)


def _searched(owner: Value, kind: Value) -> list[Class]:
    """The classes in which a member is looked for, in order."""
    line = kind.line if isinstance(kind, Class) else []
    if not isinstance(owner, Super):
        return line
    return line[line.index(owner.after) + 1 :] if owner.after in line else owner.after.line[1:]


def _undefined(run: Run, owner: Thing, receiver: Value, kind: Value, name: str) -> Value:
    """A member that no class of the program defines."""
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
    base = next(iter(kind.foreign_bases), None)
    if not isinstance(base, Foreign):
        return ABSENT
    if not (start := run.semantics.templates.get(name)):
        return _of_foreign(run, base, name)
    own = [entry for each in kind.line for entry in each.cells.items()]
    hooks = [Bound(method, receiver) for key, method in own if str(key).startswith(start)]
    return Foreign(f"{base.name}.{name}", hooks=hooks)


def _of_foreign(run: Run, owner: Foreign, name: str) -> Value:
    if name in owner.cells:
        return owner.cells[name]
    if owner.of and (found := inherited(owner.of.line, name)) is not ABSENT:
        return bound(run, found, owner)
    dotted = f"{owner.name}.{name}"[-_LONGEST_NAME:]
    if (found := run.given_for(dotted)) is not ABSENT:
        return found
    return _of_result(run, owner, name, dotted) if owner.is_result else _at_path(run, dotted)


def _at_path(run: Run, dotted: str) -> Value:
    """A longer name may lead back into the program."""
    if run.files.is_packaged:
        return Foreign(dotted) if (found := linked(run, dotted)) is ABSENT else found
    return run.files.named(dotted) or Foreign(dotted)


def _of_result(run: Run, owner: Foreign, name: str, dotted: str) -> Value:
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
