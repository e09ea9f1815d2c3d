"""Recursions and walks whose cost their arguments alone do not show."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.sharing import keeps_table
from aigi_analyzers.big_o.variables import Change, Variable, is_declared_in
from aigi_analyzers.ir import model as m


def compresses_path(calls: list[m.Call], known: Inference) -> bool:
    """`parent[x] = find(parent[x])` keeps the trees of a union-find all but flat."""
    match calls:
        case [m.Call(arguments=[*_, m.Index(table)], parent=m.Assign([m.Index(stored)]))]:
            return known.variables.of(table) == known.variables.of(stored)
    return False


def is_range_query(unit: m.Function, calls: list[m.Call], known: Inference) -> bool:
    """A segment tree stops at each node that lies within a range that is handed down unchanged."""
    fixed = {known.variables.of(each.target) for each in unit.parameters}
    for call in calls:
        fixed &= set(map(known.variables.of, call.arguments))
    tests = filter(_orders_names, known.code.module.own(unit))
    return len(fixed) >= 2 and any(len(fixed & {*known.variables.read_in(e)}) == 1 for e in tests)


def _orders_names(node: m.Node) -> bool:
    return (
        isinstance(node, m.Compare)
        and set(node.operators) <= {"<", "<=", ">", ">="}
        and all(isinstance(each, m.Name) for each in node.operands)
    )


def repeats_children(calls: list[m.Call]) -> bool:
    """Going on both to a child and to that child's children solves each subtree many times."""

    def depth(node: m.Node) -> int:
        return 1 + depth(node.owner) if isinstance(node, m.Member) else 0

    depths = {max(map(depth, call.arguments), default=0) for call in calls}
    return {1, 2} <= depths


def swaps(unit: m.Function, known: Inference) -> bool:
    """Whether it, or a function that it calls, exchanges two items of a list."""
    called = map(known.callees.targets.get, known.callees.calls[unit])
    return any(
        _exchanges(variable, change, known)
        for each in dict.fromkeys((unit, *filter(None, called)))
        for variable, change in known.variables.all_within(each)
        if change.how == "store"
    )


def _exchanges(table: Variable, change: Change, known: Inference) -> bool:
    if isinstance(change.node, m.Assign) and isinstance(change.node.targets[0], m.Collection):
        return True
    source, keys = known.variables.path(change.value or change.node)
    return change.operator == "=" and len(keys) == 1 and known.variables.of(source) == table


def consumes_input(unit: m.Function, known: Inference) -> bool:
    """Each call moves on a cursor that all the calls share, and none moves it back."""
    nodes = known.code.module.own(unit)
    keys = set(known.variables.read_in_any(each.key for each in nodes if type(each) is m.Index))
    changed = dict.fromkeys(each for each, _ in known.variables.all_within(unit))
    return any(
        _is_only_taken_from(each, unit, known) or (each in keys and _is_cursor(each, unit, known))
        for each in changed
    )


def _is_only_taken_from(variable: Variable, unit: m.Function, known: Inference) -> bool:
    changes = known.variables.changes(variable, unit)
    return all(each.how == "take" for each in changes) and keeps_table(variable, unit, known)


def _is_cursor(variable: Variable, unit: m.Function, known: Inference) -> bool:
    changes = known.variables.changes(variable, unit)
    is_shared = not is_declared_in(variable, unit) or _is_reference(variable)
    return is_shared and all(each.how == "set" and each.operator == "+" for each in changes)


def _is_reference(variable: Variable) -> bool:
    marks = getattr(getattr(variable, "parent", None), "decorators", ())
    return any(isinstance(each, m.Literal) and "&" in str(each.value) for each in marks)


def flattens_paths(loop: m.Loop, known: Inference) -> bool:
    """The same in a loop: by `parent[x] = parent[parent[x]]`, or by a second walk up the path."""
    for table, change in known.variables.all_within(loop):
        match change.value:
            case m.Index(outer, m.Index(inner)) if change.how == "store":
                if known.variables.of(outer) == known.variables.of(inner) == table:
                    return True
    return _is_walked_twice(loop, known)


def _is_walked_twice(loop: m.Loop, known: Inference) -> bool:
    siblings = loop.parent.children[:20] if loop.parent else []
    walks = [each for each in siblings if isinstance(each, m.Loop) and _walked(each, known)]
    if loop not in walks or len(walks) != 2:
        return False
    table = _walked(walks[0], known)
    return table == _walked(walks[1], known) and bool(known.variables.changes(table, walks[1]))


def _walked(loop: m.Loop, known: Inference) -> Variable | None:
    """The table of parents that a `while` follows."""
    for _, change in known.variables.all_within(loop) if loop.form == "while" else ():
        match change.value:
            case m.Index(table, m.Name() as at) if change.how == "set":
                moves = known.variables.settings(known.variables.of(at), loop)
                if moves and all(each.operator == "=" for each in moves):
                    return known.variables.of(table)
    return None
