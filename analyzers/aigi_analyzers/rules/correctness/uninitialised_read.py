"""A number or a pointer is read before anything is stored in it."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import POINTERS
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code

_ARITHMETIC = frozenset("+ - * / // % not".split())
_MOST_MENTIONS = 200


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Give the variable a value where it is declared.",
    cwe=457,
)
def uninitialised_read(code: Code) -> Iterator[Fault]:
    """A number or a pointer is read before anything is stored in it.

    It holds whatever was in that memory, so the result differs from run to run.

    Bad (a.c):
        int total(const int *prices, int count) {
            int sum;
            for (int i = 0; i < count; i++) sum += prices[i];
            return sum;
        }
    Good (a.c):
        int total(const int *prices, int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) sum += prices[i];
            return sum;
        }
    """
    for read in _unset_reads(code):
        yield Fault(read, f"`{read.name}` is read before it is set", subject=read.name)


def _unset_reads(code: Code) -> Iterator[m.Name]:
    """Only where no path sets the variable first."""
    if not code.knowledge.memory.entry:
        return
    unsure = _unsure_units(code)
    for name in _raw_variables(code):
        first, *later = _mentions(name, code) or [name]
        is_unset = first is not name and _needs_value(first) and name.unit not in unsure
        if (
            is_unset
            and not _set_in_earlier_round(first, later, name, code)
            and not _is_macro_near(first, code)
        ):
            yield first


def _unsure_units(code: Code) -> set[m.Function]:
    jumping = {each.unit for each in code.module.every(m.Jump) if each.kind == "goto"}
    return jumping | {each.unit for each in code.module.every(m.Opaque) if each.kind == "ERROR"}


def _raw_variables(code: Code) -> Iterator[m.Name]:
    """An object of the file's own class has a value in the model, so this is a pointer."""
    kinds = code.knowledge.costs.operations.annotations
    raw = {*POINTERS, *(each.name for each in code.module.every(m.Class) if not each.bases)}
    raw.update(name for name, kind in kinds.items() if kind == "number")
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name() as name], None) if (
                assign.annotation in raw and name.unit.parent
            ):
                yield name


def _mentions(declared: m.Name, code: Code) -> list[m.Name]:
    """In the order that they run. None where another function can reach the variable."""
    every = [*code.names.bindings(declared)[:_MOST_MENTIONS], *code.uses(declared)[:_MOST_MENTIONS]]
    if len(every) >= _MOST_MENTIONS or any(each.unit is not declared.unit for each in every):
        return []
    return sorted(
        (e for e in every if isinstance(e, m.Name) and e.order > declared.order), key=_when
    )


def _set_in_earlier_round(read: m.Name, later: list[m.Name], declared: m.Name, code: Code) -> bool:
    """Only a test can keep the first round from the read."""
    loops = [e for e in read.enclosing(m.Loop) if not e.contains(declared)]
    setters = (each for each in later if not _needs_value(each))
    is_set = any(loop.contains(each) for each in setters for loop in loops)
    return is_set and any(type(test.parent) is not m.Loop for test in code.flow.tests_before(read))


def _when(mention: m.Node) -> float:
    """A target is set after its value is worked out, and `do` runs its body before its test."""
    for loop in mention.ancestors():
        if (
            isinstance(loop, m.Loop)
            and loop.form == "do"
            and loop.test
            and loop.test.contains(mention)
        ):
            return loop.order + loop.size
    holder = mention.parent
    is_target = isinstance(holder, m.Assign) and mention in holder.targets
    return holder.order + holder.size - 0.5 if holder and is_target else mention.order


def _needs_value(mention: m.Node) -> bool:
    """Not as an argument, which may be taken by reference."""
    match holder := mention.parent:
        case m.Assign(targets, _, operator):
            return operator != "=" or mention not in targets
        case m.Operator(operator):
            return operator in _ARITHMETIC
    return isinstance(holder, (m.Compare, m.Return, m.Index, m.Member, m.Branch, m.Logical))


def _is_macro_near(read: m.Name, code: Code) -> bool:
    """A macro from a header may set any variable."""
    before = code.module.nodes[max(read.unit.order, read.order - 5 * _MOST_MENTIONS) : read.order]
    return any(
        isinstance(each, m.Name)
        and (each.name.isupper() or "each" in each.name.lower())
        and (code.flow.is_statement(each) or each.is_callee)
        for each in before
    )
