"""Numbers and pointers that are declared with no value, and read before they get one."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code

_POINTERS = ("array", "chars")
_ARITHMETIC = frozenset("+ - * / // % not".split())
_MOST_MENTIONS = 200


def unset_reads(code: Code) -> Iterator[m.Name]:
    """Only where no path sets the variable first."""
    if not code.knowledge.memory.entry:
        return
    jumping = {each.unit for each in code.module.every(m.Jump) if each.kind == "goto"}
    jumping |= {each.unit for each in code.module.every(m.Opaque) if each.kind == "ERROR"}
    pointed_to = {*_POINTERS, *(each.name for each in code.module.every(m.Class))}
    kinds = code.knowledge.costs.operations.annotations
    for assign in code.module.every(m.Assign):
        match assign:
            case m.Assign([m.Name() as name], None, annotation=str(kind)) if assign.unit.parent:
                is_raw = kind in pointed_to or kinds.get(kind) == "number"
                if is_raw and assign.unit not in jumping:
                    yield from _first_read(name, code)


def _first_read(declared: m.Name, code: Code) -> Iterator[m.Name]:
    every = [*code.names.bindings(declared), *code.uses(declared)]
    if len(every) > _MOST_MENTIONS or any(each.unit is not declared.unit for each in every):
        return
    later = sorted((each for each in every if each.order > declared.order), key=_when)
    if not later or not isinstance(first := later[0], m.Name) or not _needs_value(first):
        return
    # A later round of a loop sees what an earlier one set, and a test may skip the first round.
    loops = [e for e in first.ancestors() if isinstance(e, m.Loop) and not e.contains(declared)]
    is_tested = any(not isinstance(test.parent, m.Loop) for test, _ in code.flow.conditions(first))
    setters = (each for each in later if loops and loops[-1].contains(each))
    may_be_set = any(not _needs_value(each) for each in setters)
    if not (may_be_set and (is_tested or loops[0].form == "do")) and not _is_macro_near(
        first, code
    ):
        yield first


def _when(mention: m.Node) -> int:
    """A target is set after its value is worked out."""
    holder = mention.parent
    is_target = isinstance(holder, m.Assign) and mention in holder.targets
    return holder.order + holder.size if holder and is_target else mention.order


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
        and (code.flow.is_statement(each) or getattr(each.parent, "callee", None) is each)
        for each in before
    )
