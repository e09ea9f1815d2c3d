"""Textbook structures whose cost is a theorem, and so is known only by their shape."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m


def compresses_path(calls: list[m.Call], known: Inference) -> bool:
    """`parent[x] = find(parent[x])` keeps the trees of a union-find all but flat."""
    match calls:
        case [m.Call(arguments=[*_, m.Index(table)], parent=m.Assign([m.Index(stored)]))]:
            return known.variables.of(table) == known.variables.of(stored)
    return False


def flattens_paths(loop: m.Loop, known: Inference) -> bool:
    """The same in a loop: this walk up the parents relinks them, or a walk beside it does."""
    table = _followed_by(loop, known)
    siblings = loop.parent.children[:20] if table and loop.parent else []
    walks = (each for each in (loop, *siblings) if _followed_by(each, known) == table)
    return table is not None and any(known.variables.changes(table, each) for each in walks)


def _followed_by(loop: m.Node, known: Inference) -> Variable | None:
    """The table of parents that a `while` follows."""
    is_while = isinstance(loop, m.Loop) and loop.form == "while"
    for _, change in known.variables.all_within(loop) if is_while else ():
        match change.value:
            case m.Index(table, m.Name() as at) if change.how == "set":
                moves = known.variables.settings(known.variables.of(at), loop)
                is_tested = known.variables.of(table) in known.variables.read_in(loop.children[0])
                if is_tested and moves and all(each.operator == "=" for each in moves):
                    return known.variables.of(table)
    return None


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


def turns_aside(change: Change, variable: Variable, loop: m.Loop, known: Inference) -> bool:
    """Morris traversal: one step left, then right all the way. No two such paths share a node."""
    steps = (each.value for each in known.variables.settings(variable, loop))
    links, start = {each.name for each in steps if isinstance(each, m.Member)}, change.value
    return isinstance(start, m.Member) and len(links) == 1 and start.name not in links


def swaps(unit: m.Function, known: Inference) -> bool:
    """Permutations in place: it, or a function that it calls, exchanges two items of a list."""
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
