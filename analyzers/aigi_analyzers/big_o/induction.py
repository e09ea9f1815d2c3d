"""Induction variables: how each moves, and how many steps it takes to reach its limit."""

from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct

from aigi_analyzers.big_o.arithmetic import distance, is_midpoint, literal, plain
from aigi_analyzers.big_o.inference import Estimate, Inference, joined, of_size
from aigi_analyzers.big_o.library import LibraryCall
from aigi_analyzers.big_o.summary import LINEAR
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m

Move = Literal["up", "down", "shrink", "wrap", "grow", "bisect", "follow", "take", "other"]
_EVERY_LOOP = 1000
_SHRINKING = ("/", "//", ">>", ">>>", "%")


_BY_OPERATOR: dict[str, Move] = {
    **dict.fromkeys(("/", "//", ">>", ">>>", "&"), "shrink"),
    **dict.fromkeys(("*", "<<", "**"), "grow"),
    "%": "wrap",
}


_BY_OWN_BITS: dict[str, Move] = {"+": "grow", "-": "shrink", "^": "shrink"}


_BY_STORE: dict[str, Move] = {"-": "take", "+": "up"}


_BY_CHANGE: dict[str, Move] = {"take": "take", "add": "up"}


_BY_SUBJECT: dict[str, Move] = {"slice": "down", "copy": "down", "divide": "shrink"}


class Span(Struct, frozen=True):
    """A loop that moves one counter by a step, whether by a range or by a test."""

    counter: m.Node
    stop: m.Node


def nearest_loop(node: m.Node) -> m.Loop | None:
    outer = node.parent
    while outer is not None and not isinstance(outer, m.Loop):
        outer = outer.parent
    return outer


def loops_running(node: m.Node) -> list[m.Loop]:
    """Without a loop that only takes its items from the node."""
    return [e for e in node.enclosing(m.Loop) if not (e.iterable and e.iterable.contains(node))]


def repeaters(node: m.Node, known: Inference) -> Iterator[m.Node]:
    """The functions around a node, and the loops that can come back to it, innermost first."""
    left = 0
    while (parent := node.parent) is not None:
        if type(parent) is m.Function or type(parent) is m.Lambda:
            left = 0
            yield parent
        elif type(parent) is m.Return or type(parent) is m.Throw:
            left = _EVERY_LOOP
        elif type(parent) is m.Branch or type(parent) is m.If:
            if type(node) is not m.Branch and node is not getattr(parent, "test", None):
                left = max(left, known.ask(loops_left_by, parent, 0))
        elif type(parent) is m.Loop and not _is_in_head(node, parent):
            if not left:
                yield parent
            left = max(0, left - 1)
        node = parent


def _is_in_head(child: m.Node, loop: m.Loop) -> bool:
    return child is loop.iterable or child in loop.start or child in (loop.otherwise or ())


def loops_left_by(holder: m.Branch | m.If | m.Loop, known: Inference) -> int:
    """How many loops cannot go on once a body, or an `else`, has run."""
    block, flow = holder.otherwise if isinstance(holder, m.If) else holder.body, known.code.flow
    if not (block and (loop := nearest_loop(block[0])) and flow.leaves(block)):
        return 0
    jumps = [each for each in known.code.module.subtrees(block) if type(each) is m.Jump]
    if not jumps:
        return _EVERY_LOOP
    # A `break` may only leave a `switch`.
    between = block[0].ancestors_below(loop)
    return int(
        all(each.kind == "break" for each in jumps) and not any(map(flow.jumps_from, between))
    )


def runs_every_time(node: m.Node, loop: m.Node) -> bool:
    """It stands in the loop's own body, or among the steps of its header."""
    parent = node.parent
    return parent is loop or (isinstance(parent, (m.Opaque, m.Compare)) and parent.parent is loop)


def span_of(loop: m.Node | None, known: Inference) -> Span | None:
    if not isinstance(loop, m.Loop):
        return None
    if loop.iterable is None:
        return known.ask(_of_header, loop, None)
    use = known.callees.uses.get(loop.iterable)
    if not (use and use.action == "range" and use.subject and loop.target):
        return None
    return Span(loop.target, use.rest[0] if use.rest else use.subject)


def _of_header(loop: m.Loop, known: Inference) -> Span | None:
    of = known.variables.of
    for counter, limit in limits_of(loop):
        variable = of(counter)
        starts = [e for e in loop.start if isinstance(e, m.Assign) and of(e.targets[0]) == variable]
        moves = [c for c in known.variables.settings(variable, loop) if c.node not in starts]
        if starts and len(moves) == 1 and moves[0].operator in ("+", "-"):
            return Span(counter, limit)
    return None


def limits_of(loop: m.Loop) -> list[tuple[m.Node, m.Node]]:
    """Each comparison that can end the loop, read both ways."""
    test = loop.test
    every = test.operands if isinstance(test, m.Logical) and test.operator == "and" else [test]
    pairs = [each.operands for each in every if isinstance(each, m.Compare)]
    ways = (way for pair in pairs if len(pair) == 2 for way in (pair, pair[::-1]))
    return [(_stepped(counter), limit) for counter, limit in ways]


def _stepped(side: m.Node) -> m.Node:
    """The `left` of `left-- > 0`."""
    return side.targets[0] if isinstance(side, m.Assign) and side.operator != "=" else side


def ways_of(moves: list[tuple[Change, Move]]) -> set[Move]:
    return {move for _, move in moves}


def move_of(change: Change, variable: Variable, known: Inference) -> Move | None:
    """None for a change that leaves the variable, and the length of what it holds, as they are."""
    if change.how == "store":
        # Counting an entry down, or marking it, uses the table up.
        is_mark = change.operator == "=" and isinstance(change.value, m.Literal)
        return "take" if is_mark else _BY_STORE.get(change.operator)
    if change.how != "set" or change.value is None:
        return _BY_CHANGE.get(change.how)
    if change.operator != "=":
        return _by_operator(change.operator, change.value, variable, known)
    return move_to(change.value, variable, known)


def move_to(value: m.Node, variable: Variable, known: Inference, hops: int = 3) -> Move:
    """How a variable moves when it is given a new value."""
    value = plain(value, known)
    if is_midpoint(value, known):
        return "bisect"
    match value:
        case m.Operator(_, [_, _]):
            return _by_arithmetic(value, variable, known, hops)
        case m.Index(owner, m.Slice()) if known.variables.of(owner) == variable:
            return "down"
        case m.Call():
            return _by_call(value, variable, known)
        case m.Member() | m.Index():
            return "follow"
        case m.Conditional(_, then, otherwise):
            moves = {move_to(each, variable, known, hops) for each in (then, otherwise)}
            return moves.pop() if len(moves) == 1 else "follow" if "follow" in moves else "other"
        case m.Name() if hops:
            return _by_name(value, variable, known, hops)
    return "other"


def _by_arithmetic(value: m.Operator, variable: Variable, known: Inference, hops: int) -> Move:
    operator, (left, right) = value.operator, value.operands
    if known.variables.of(plain(left, known)) == variable:
        return _by_operator(operator, right, variable, known)
    if known.variables.of(right) == variable and operator in ("+", "*", "%"):
        return _by_operator(operator, left, variable, known)
    inner = move_to(left, variable, known, hops)
    if operator in _SHRINKING and variable in known.variables.read_in(left):
        return inner if operator == "%" else "shrink"
    return inner if inner in ("up", "down", "shrink", "grow") else "other"


def _by_call(call: m.Call, variable: Variable, known: Inference) -> Move:
    if use := known.callees.uses.get(call):
        return _by_library(call, use, variable, known) if use.subject else "other"
    is_getter = isinstance(call.callee, m.Member) and not call.arguments
    return "follow" if is_getter and variable in known.variables.read_in(call) else "other"


def _by_library(call: m.Call, use: LibraryCall, variable: Variable, known: Inference) -> Move:
    if use.action in ("take", "pull", "shift", "lookup", "read"):
        return "follow"
    if use.action in _BY_SUBJECT and known.variables.of(use.subject) == variable:
        return _BY_SUBJECT[use.action]
    if use.action in ("least", "most") and variable in map(known.variables.of, call.arguments):
        return "up" if use.action == "most" else "down"
    return "up" if use.action == "search" and variable in known.variables.read_in(call) else "other"


def _by_name(name: m.Name, variable: Variable, known: Inference, hops: int) -> Move:
    for earlier in known.variables.settings(known.variables.of(name), name.unit)[-2:]:
        if earlier.value and earlier.operator == "=":
            move = move_to(earlier.value, variable, known, hops - 1)
            if move != "other":
                return move
    return "other"


def _by_operator(operator: str, operand: m.Node, variable: Variable, known: Inference) -> Move:
    if operator in _BY_OPERATOR:
        return _BY_OPERATOR[operator]
    if operator in _BY_OWN_BITS and _is_own_share(operand, variable, known):
        return _BY_OWN_BITS[operator]
    if operator not in ("+", "-"):
        return "other"
    return "up" if (operator == "+") == ((literal(operand, known) or 1) > 0) else "down"


def _is_own_share(operand: m.Node, variable: Variable, known: Inference) -> bool:
    """Adding a number to itself doubles it; adding or taking its lowest bit moves that bit up."""
    operators = {getattr(each, "operator", "") for each in known.code.module.subtree(operand)}
    is_share = bool(operators & {"&", "//"}) or known.variables.of(operand) == variable
    return is_share and variable in known.variables.read_in(operand)


Moves = dict[Variable, list[tuple[Change, Move]]]


def steps_of(loop: m.Loop, tests: list[m.Node], moves: Moves, known: Inference) -> Estimate:
    """The steps between a counter's start and its limit."""
    limits = limits_of(loop) if tests[0] is loop.test else ()
    counts = [_up_to(loop, counter, limit, moves, known) for counter, limit in limits]
    if bounded := [each for each in counts if each]:
        return min(bounded, key=lambda each: each.size)
    read = known.code.module.subtrees(tests, 60)
    whole = joined(known.value(each) for each in read if known.variables.of(each) in moves)
    is_drained = all(change.how == "take" for found in moves.values() for change, _ in found)
    return of_size(whole.size if is_drained else LINEAR, whole)._replace(part_of=whole.part_of)


def _up_to(
    loop: m.Loop, counter: m.Node, limit: m.Node, moves: Moves, known: Inference
) -> Estimate | None:
    found = moves.get(known.variables.of(counter), [])
    if not (found and all(move in ("up", "down") and c.how == "set" for c, move in found)):
        return None
    if start := _start_of(counter, loop, known):
        return distance(start, limit, known, is_rising=all(move == "up" for _, move in found))
    far = joined((known.value(counter), known.value(limit)))
    return of_size(max(LINEAR, known.value(limit).size), far)


def _start_of(counter: m.Node, loop: m.Loop, known: Inference) -> m.Node | None:
    settings = known.variables.settings(known.variables.of(counter), loop.unit)
    earlier = [e for e in settings if e.node.order < counter.order and not e.node.contains(counter)]
    start = earlier[-1].value if earlier and earlier[-1].operator == "=" else None
    is_unpacked = known.value(start).kind in ("list", "stream")
    return None if is_unpacked else start


def is_squared(test: m.Node, counters: Container[Variable], known: Inference) -> bool:
    if not isinstance(test, (m.Compare, m.Logical)):
        return False
    of = known.variables.of
    for side in test.operands:
        match side:
            case m.Operator("*", [left, right]) if of(left) == of(right) and of(left) in counters:
                return True
            case m.Operator("**", [base, m.Literal(2)]) if of(base) in counters:
                return True
            case m.Operator("/" | "//", [_, by]) if of(by) in counters:
                return any(of(each) == of(by) for each in test.operands)
            case m.Compare() if is_squared(side, counters, known):
                return True
    return False


def is_exponent(test: m.Node, counters: Container[Variable], known: Inference) -> bool:
    """Whether the test compares a power of the counter: `2 ** i < n`."""
    return any(
        each in counters
        for node in (test, *test.children)
        if getattr(node, "operator", "") in ("**", "<<", ">>")
        or known.callees.action(node) == "power"
        for each in known.variables.read_in(node.children[-1])
    )


def steps_grow(loop: m.Loop, moves: Moves, known: Inference) -> bool:
    """Each step is a multiple of the last: `left -= width; width *= 10`."""
    changes = (c for found in moves.values() for c, move in found if move in ("up", "down"))
    steps = [each.value for each in changes if each.how == "set" and each.value]
    return any(_is_geometric(each, loop, known) for each in steps[:4])


def _is_geometric(step: m.Node, loop: m.Loop, known: Inference) -> bool:
    parts = known.code.module.subtree(known.code.names.value(step))[:40]
    if any(type(e) is m.Index or getattr(e, "operator", "") in (*_SHRINKING, "&") for e in parts):
        return False
    ways: dict[Variable, set[Move | None]] = {}
    for variable in filter(None, map(known.variables.of, parts)):
        settings = known.variables.settings(variable, loop)
        if any(runs_every_time(each.node, loop) for each in settings):
            ways[variable] = {move_of(each, variable, known) for each in settings}
    counters = [each for each in ways if ways[each] == {"up"}]
    return {"grow"} in ways.values() or any(is_exponent(each, counters, known) for each in parts)
