"""Whether a value is a child or a neighbour of the node that a recursion stands at."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.parameters import annotated, descends
from aigi_analyzers.big_o.variables import Change, parameter_of
from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.scopes import binder_of

_WORD = regex(r"[A-Z]?[a-z]+")
_FETCHING = frozenset("get at item element child children left right sibling".split())


def fetches_child(call: m.Call, unit: m.Function, known: Inference) -> bool:
    """`child_at(node, i)` and `node.getLeft()` stand for `node.children[i]` and `node.left`."""
    if not _is_getter(call, known):
        return False
    given = [*call.callee.children[:1], *call.arguments[:1]]
    names = (each for whole in given for each in known.code.module.subtree(whole)[:10])
    return any(_is_the_node(each, unit, known) for each in names if type(each) is m.Name)


def is_over_children(name: m.Name, unit: m.Function, known: Inference) -> bool:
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


def is_item(node: m.Node, known: Inference) -> bool:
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
