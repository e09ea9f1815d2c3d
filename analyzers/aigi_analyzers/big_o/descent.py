"""How the problem that a recursive call is given differs from the caller's own."""

from typing import Literal

from aigi_analyzers.big_o.arithmetic import is_midpoint, literal, plain
from aigi_analyzers.big_o.bindings import annotated, descends
from aigi_analyzers.big_o.induction import move_to
from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.library import LibraryCall, host_of
from aigi_analyzers.big_o.variables import Change, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.scopes import binder_of

Descent = Literal["half", "child", "share", "rest", "step", "none"]
"""A `share` is one side of a partition. The `rest` is all but one item."""
_SUMS = ("+", "-")
_WORD = regex(r"[A-Z]?[a-z]+")
_FETCHING = frozenset("get at item element child children left right sibling".split())


_STRONGEST_FIRST: tuple[Descent, ...] = ("child", "half", "share", "rest", "step")


def descent_of(call: m.Call, known: Inference) -> Descent:
    unit, given = host_of(call), call.passed[:10]
    if isinstance(call.callee, m.Member) and not known.code.names.is_receiver(call.callee.owner):
        given.append(call.callee.owner)
    found = {_of_argument(each, unit, known) for each in given}
    if not any(is_midpoint(e, known) for e in given) and _steps_toward_an_end(call, unit, known):
        found -= {"half", "child"}
    if found <= {"none"}:
        # The function itself may take from a collection, or move a counter.
        changes = (each for _, each in known.variables.all_within(unit) if each.node.unit is unit)
        return "step" if any(e.how == "take" or e.operator in _SUMS for e in changes) else "none"
    return next(each for each in _STRONGEST_FIRST if each in found)


def _steps_toward_an_end(call: m.Call, unit: m.Function, known: Inference) -> bool:
    """Whether a counter indexes the input, so that other arguments only carry results along."""
    if m.Member in map(type, call.arguments):
        return False
    of, nodes = known.variables.of, known.code.module.own(unit)
    keys = {of(each.key) for each in nodes if type(each) is m.Index} - {None}
    sums = (e.operands for e in call.arguments if isinstance(e, m.Operator) and e.operator in _SUMS)
    counters = (of(each[0]) for each in sums if literal(each[-1], known) == 1)
    return not keys.isdisjoint(counters) and not any(_is_item(e, known) for e in call.arguments)


def _of_argument(node: m.Node, unit: m.Function, known: Inference, hops: int = 2) -> Descent:
    node = plain(node, known)
    if is_midpoint(node, known):
        return "half"
    if _is_item(node, known):
        return "child"
    match node:
        case (m.Name() as at) | m.Index(m.Name() as at) if _is_over_children(at, unit, known):
            return "child"
        case m.Name():
            return _of_variable(node, unit, known, hops) if hops else "none"
        case m.Conditional(_, then, _) | m.Logical(_, [*_, then]):
            return _of_argument(then, unit, known, hops)
        case m.Member(owner, name) if not known.code.names.is_receiver(owner):
            return "none" if name in known.library.lengths else "child"
        case m.Member(parent=m.Member()):
            return "child"
        case m.Index(_, m.Slice(step=m.Literal(int(stride)))) if stride > 1:
            return "half" if stride == 2 else "share"
        case m.Index(_, m.Slice(bounds=ends)):
            found = _of_slice(ends, known)
            return "share" if found == "step" and _cuts_at_pivot(node, known) else found
        case m.Index(owner, key):
            is_link = isinstance(key, m.Name) and known.value(key).one_of is unit
            return "child" if known.value(owner).one_of is unit and not is_link else "step"
        case m.Call():
            return "child" if _fetches_child(node, unit, known) else _of_call(node, known)
        case m.Collection(_, [m.Loop(filters=[test])]):
            return "rest" if getattr(test, "operators", ()) == ("!=",) else "share"
        case m.Operator("+", [m.Index(_, m.Slice()), m.Index(_, m.Slice())]):
            return "rest"
        case m.Operator(_, [_, _]):
            return _of_arithmetic(node, unit, known)
    return "none" if isinstance(node, (m.Literal, m.Function, m.Lambda)) else "step"


def _of_call(call: m.Call, known: Inference) -> Descent:
    use = known.callees.uses.get(call)
    match use:
        case LibraryCall("slice" | "window", _, _, ends):
            return _of_slice(ends, known)
        case LibraryCall("copy", _, m.Index(_, m.Slice(bounds=ends)), []):
            return _of_slice(ends, known)
    if isinstance(call.callee, m.Member) and call.callee.name == "filter":
        return "share"
    return "step" if use or call in known.callees.targets else "none"


def _of_arithmetic(node: m.Operator, unit: m.Function, known: Inference) -> Descent:
    left, right = node.operands
    moves = {move_to(node, known.variables.of(p.target), known) for p in unit.parameters}
    # `a % b` shrinks in Euclid's algorithm, where `b` is a parameter too.
    if "shrink" in moves or ("wrap" in moves and known.value(right).one_of is unit):
        return "half"
    return "share" if _is_pivot(left, known) else "step"


def _of_variable(name: m.Name, unit: m.Function, known: Inference, hops: int) -> Descent:
    variable = known.variables.of(name)
    # In `left = sort(left)`, the argument is what the variable held before.
    settings = [e for e in known.variables.settings(variable, unit) if not e.node.contains(name)]
    if any(each.operator in ("//", "/", ">>") for each in settings):
        return "half"
    if _is_pivot(name, known):
        return "share"
    if settings and settings[-1].operator == "=" and settings[-1].value:
        return _of_argument(settings[-1].value, unit, known, hops - 1)
    is_local = isinstance(variable, m.Name) and unit.contains(variable)
    return "step" if settings or (is_local and not parameter_of(variable)) else "none"


def _of_slice(ends: list[m.Node], known: Inference) -> Descent:
    for end in ends:
        for part in known.code.module.subtree(end)[:10]:
            match plain(known.code.names.value(part), known):
                case m.Operator("/" | "//" | ">>"):
                    return "half"
                case m.Call() as call if known.callees.action(call) == "search":
                    return "share"
    return "step"


def _fetches_child(call: m.Call, unit: m.Function, known: Inference) -> bool:
    """`child_at(node, i)` and `node.getLeft()` stand for `node.children[i]` and `node.left`."""
    if not _is_getter(call, known):
        return False
    given = [*call.callee.children[:1], *call.arguments[:1]]
    names = known.code.module.subtrees(given, 10)
    return any(_is_the_node(each, unit, known) for each in names if type(each) is m.Name)


def _is_over_children(name: m.Name, unit: m.Function, known: Inference) -> bool:
    """An iterator or a pointer that starts at something of the node's, and is stepped on."""
    match known.variables.settings(known.variables.of(name), unit):
        case [Change(value=m.Call() | m.Member() as start, operator="="), Change(operator="+")]:
            root = _root_of(start)
            return isinstance(root, m.Name) and _is_the_node(root, unit, known)
    return False


def _is_getter(call: m.Call, known: Inference) -> bool:
    """By what it does, if that is in sight and plain, and else by the last word of its name."""
    if call in known.callees.uses:
        return known.callees.action(call) == "lookup"
    match known.callees.targets.get(call):
        case m.Function(body=[m.Return(m.Member() | m.Index(m.Member()))]):
            return True
    return any(each.lower() in _FETCHING for each in _WORD.findall(last_name(call.callee))[-1:])


def _is_the_node(name: m.Name, unit: m.Function, known: Inference) -> bool:
    """A parameter that is another object in each call. From a number, `get(i)` only steps on."""
    parameter = parameter_of(known.variables.of(name))
    if not parameter or parameter.unit is not unit or not descends(parameter, unit, known):
        return False
    is_plain = annotated(parameter.annotation, known) in ("number", "text")
    return not is_plain and not any(map(_is_used_as_a_number, known.code.uses(name)[:40]))


def _is_used_as_a_number(use: m.Name) -> bool:
    match use.parent:
        case m.Index(_, key):
            return key is use
        case m.Operator(_, [_, _]) | m.Compare(("<" | "<=" | ">" | ">=",)):
            return True
    return False


def _is_item(node: m.Node, known: Inference) -> bool:
    """Whether a name runs over the children or the neighbours of something."""
    items = _run_over_by(node, known) if isinstance(node, m.Name) else None
    if items is None or known.callees.action(items) == "range":
        return False
    value = known.value(items)
    is_field = known.code.names.is_receiver(_root_of(items)) and isinstance(node.parent, m.Member)
    return is_field or bool(value.one_of or value.part_of) or isinstance(items, m.Index)


def _run_over_by(name: m.Name, known: Inference) -> m.Node | None:
    match binder_of(next(known.code.names.reaching(name), name.unit)):
        case m.Parameter(unit=m.Function(parent=m.Call() as call)) if call in known.callees.uses:
            return known.callees.uses[call].subject
        case m.Loop(iterable=items):
            return items
    return None


def _root_of(node: m.Node) -> m.Node:
    while isinstance(node, (m.Call, m.Member)):
        node = node.children[0]
    return node


def _is_pivot(node: m.Node, known: Inference) -> bool:
    """It was looked up, searched for or counted out, and each side of it goes to a call."""
    if not isinstance(node, m.Name):
        return False
    value = known.code.names.value(node)
    is_found = known.callees.action(value) in ("search", "lookup") or value in known.callees.targets
    is_worked_out = is_found or isinstance(value, m.Index) or _is_counted_out(node, known)
    return is_worked_out and _is_passed_twice(node, known)


def _cuts_at_pivot(part: m.Index, known: Inference) -> bool:
    """A slice, or a slice of one, ends at a pivot or at what another function has worked out."""
    ends = [*_ends_of(part), *_ends_of(known.code.names.value(part.owner))]
    names = (e.operands[0] if isinstance(e, m.Operator) and e.operands else e for e in ends)
    return any(
        _is_pivot(each, known) or known.code.names.value(each) in known.callees.targets
        for each in names
    )


def _ends_of(node: m.Node | None) -> list[m.Node]:
    match node:
        case m.Index(_, m.Slice(bounds=ends)):
            return ends
    return []


def _is_counted_out(name: m.Name, known: Inference) -> bool:
    """A partition's own counter: a loop has moved it, and is over."""
    settings = known.variables.settings(known.variables.of(name), name.unit)[:10]
    loops = [loop for e in settings if e.operator == "+" for loop in e.node.enclosing(m.Loop)]
    return bool(loops) and all(each.order + each.size <= name.order for each in loops)


def _is_passed_twice(index: m.Name, known: Inference) -> bool:
    """It ends one call's range, and the next position starts another's."""
    above = [use.parent for use in known.code.uses(index)[:20]]
    steps = [e for e in above if isinstance(e, m.Operator) and literal(e.operands[-1], known) == 1]
    holders = map(_past_slice, (*above, *(step.parent for step in steps)))
    passed = sum(each in known.callees.targets for each in holders)
    return passed > 1 and any(each.operator == "+" for each in steps)


def _past_slice(holder: m.Node | None) -> m.Node | None:
    part = holder.parent if holder else None
    return part.parent if part and _ends_of(part) else holder
