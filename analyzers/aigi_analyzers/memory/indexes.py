"""Indexes that reach the size which an array was made with."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import counts_of, fills_of, making_of, number_in, size_of
from aigi_analyzers.memory.texts import is_compared
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.shapes import same_code

_MOST_PARTS = 40


def is_at_size(read: m.Index, code: Code) -> bool:
    is_address = getattr(read.parent, "operator", "") == "address"
    if not isinstance(read.owner, m.Name) or isinstance(read.key, m.Opaque) or is_address:
        return False
    making, size = making_of(read.owner, code), size_of(read.owner, code)
    if not (making and making.constructs and size) or _may_grow(read.owner, code):
        return False
    size = size.items[0] if isinstance(size, m.Collection) else size
    return any(_reaches(top, size, code) for top in _highest(read, code))


def _may_grow(items: m.Name, code: Code) -> bool:
    uses = code.uses(items)
    is_fixed = code.names.type_of(items) in ("array", "chars")
    return not is_fixed and (
        len(uses) > _MOST_PARTS or any(isinstance(use.parent, (m.Member, m.Call)) for use in uses)
    )


def _highest(read: m.Index, code: Code) -> Iterator[m.Node]:
    """The index, and the last value that a read or a loop gives it with no test in between."""
    yield read.key
    yield from _most_read(read, code)
    for test, _ in code.flow.conditions(read):
        match test.parent:
            case m.Loop(
                test=m.Compare(("<=",), [counter, top]), step=m.Assign(_, m.Literal(1), "+")
            ):
                if same_code(counter, read.key):
                    yield top
                    return
            case _:
                return


def _most_read(read: m.Index, code: Code) -> Iterator[m.Node]:
    """`n = recv(fd, buffer, size, 0)` may fill the buffer, and leave no `buffer[n]`."""
    call = code.names.value(read.key)
    if not isinstance(call, m.Call) or call is read.key or is_compared(read.key, code):
        return
    if any(same_code(each.targets[0], read.owner) for each in fills_of(call)):
        for count in counts_of(call, code):
            match count:
                case m.Call(m.Name("sizeof"), [m.Opaque(_, [whole])]):
                    yield from filter(None, [size_of(whole, code)])
                case _:
                    yield count


def _reaches(index: m.Node, size: m.Node, code: Code) -> bool:
    one, other = number_in(index, code), number_in(size, code)
    if one is not None and other is not None:
        return one >= other > 1
    if not (isinstance(size, m.Name) and same_code(index, size)):
        return False
    bindings = code.names.bindings(size)[:_MOST_PARTS]
    return bool(bindings) and all(each.order < size.order for each in bindings)
