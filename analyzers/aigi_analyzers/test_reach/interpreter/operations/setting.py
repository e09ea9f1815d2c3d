"""Setting an object's members."""

from aigi_analyzers.test_reach.interpreter.operations.classes import inherited, special
from aigi_analyzers.test_reach.interpreter.operations.members import mock_key
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, File
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    Bound,
    Foreign,
    Instance,
    Mock,
    Table,
    Thing,
    Value,
    Wrapped,
)


def set_member(run: Run, owner: Value, name: str, value: Value) -> None:
    if isinstance(owner, Instance) and _is_set_by_class(run, owner, name, value):
        return
    if isinstance(owner, Foreign) and not owner.is_result:
        run.put(run.files.patches, f"{owner.name}.{name}", value)
    elif isinstance(owner, Mock):
        run.put(owner.cells, mock_key(run, name), value)
    elif isinstance(owner, File):
        run.put(run.files.loaded(owner).cells, name, value)
    elif isinstance(owner, Thing) and not (isinstance(owner, Table) and not owner.is_object):
        run.put(owner.cells, name, value)


def _is_set_by_class(run: Run, owner: Instance, name: str, value: Value) -> bool:
    if (setter := inherited(owner.of.line, f"{name}=")) is not ABSENT:
        run.call(Bound(setter.inner, owner), value)
        return True
    hook = special(run, owner, "store")
    if hook and not any(each.name == run.semantics.special["store"] for each in run.stack):
        run.call(hook, name, value)
    # A static field is spelled like any other.
    for each in owner.of.line if run.is_typed and name not in owner.cells else ():
        if not isinstance(each.cells.get(name, Wrapped("", None)), (Closure, Wrapped)):
            run.put(each.cells, name, value)
            return True
    return False
