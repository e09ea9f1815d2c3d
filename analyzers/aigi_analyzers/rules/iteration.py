"""Loops and recursion that never end, end at once, or lose their place."""

from collections.abc import Iterator
from itertools import islice

from aigi_analyzers import model as m
from aigi_analyzers.facts.base_cases import why_unfounded
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.endings import can_end, is_generator, jumps_from
from aigi_analyzers.facts.flow import leaves
from aigi_analyzers.facts.progress import why_endless
from aigi_analyzers.facts.shapes import same_code
from aigi_analyzers.rules.rule import Fault, rule

_LOGIC = "logic_consistency"
_MOST_CALLS = 8


@rule("correctness", _LOGIC, "high", fix="Make every round bring the test nearer to failing.")
def endless_loop(code: Code) -> Iterator[Fault]:
    """A loop cannot end once it has begun.

    Nothing in it changes what it tests, or the change goes the wrong way. A loop with no test that
    calls something is taken for a server's, and left alone.

    Bad (a.py):
        def digits(number):
            count = 0
            while number > 0:
                count += 1
            return count
    Good (a.py):
        def digits(number):
            count = 0
            while number > 0:
                count, number = count + 1, number // 10
            return count
    Bad (a.js):
        export function countDown(from, out) {
          for (let i = from; i > 0; i++) out.write(i);
        }
    Good (a.js):
        export function countDown(from, out) {
          for (let i = from; i > 0; i--) out.write(i);
        }
    """
    for loop in code.module.every(m.Loop):
        if (
            loop.iterable is None
            and loop not in code.flow.dead
            and (why := why_endless(loop, code))
        ):
            yield Fault(loop, why, will_fail=code.source.form == "whole")


@rule("correctness", _LOGIC, "high", fix="Add a case that returns without calling again.")
def endless_recursion(code: Code) -> Iterator[Fault]:
    """A function calls itself, and nothing stops it.

    Either every path makes the call, or the call repeats the one that is running.

    Bad (a.py):
        def factorial(n):
            return n * factorial(n - 1)
    Good (a.py):
        def factorial(n):
            return n * factorial(n - 1) if n else 1
    """
    for unit, calls in code.callers.items():
        if unit.is_async or unit.decorators or is_generator(unit, code):
            continue
        own = (call for call in calls if call.unit is unit and call not in code.flow.dead)
        own = (call for call in own if last_name(call.callee) == unit.name)
        for call in islice(own, _MOST_CALLS):
            if why := why_unfounded(call, code):
                yield Fault(call, f"`{unit.name}` {why}", will_fail=code.source.form == "whole")
                break


@rule("correctness", _LOGIC, "medium", fix="Move the last `return` after the loop.")
def single_round_loop(code: Code) -> Iterator[Fault]:
    """Every path through a loop leaves it, so only the first item is looked at.

    Most often a `return` is indented one step too far. A loop that does nothing but hand back
    its first item is an idiom, and is left alone.

    Bad (a.py):
        def has_negative(numbers):
            for number in numbers:
                if number < 0:
                    return True
                return False
    Good (a.py):
        def has_negative(numbers):
            for number in numbers:
                if number < 0:
                    return True
            return False
    """
    for loop in code.module.every(m.Loop):
        if loop.form in ("comprehension", "do") or can_end(loop.body, code):
            continue
        goes_round = any(jump.kind == "continue" for jump in jumps_from(loop, code))
        does_work = any(
            isinstance(each, m.If) or getattr(each, "operator", "=") != "=" for each in loop.body
        )
        if does_work and not goes_round:
            yield Fault(loop, "every path leaves the loop in its first round")


@rule("correctness", _LOGIC, "medium", fix="Loop over a copy, or build a new collection.")
def changed_while_iterating(code: Code) -> Iterator[Fault]:
    """The collection that a loop is walking shrinks or grows.

    The loop skips the item after each one that is removed, stops with an error, or never stops.

    Bad (a.py):
        def drop_blank(lines):
            for line in lines:
                if not line:
                    lines.remove(line)
    Good (a.py):
        def drop_blank(lines):
            lines[:] = [line for line in lines if line]
    """
    for node, items, change in _changes(code):
        loop = next((each for each in node.ancestors() if isinstance(each, m.Loop)), None)
        if not (loop and loop.iterable and same_code(_walked(loop.iterable), items)):
            continue
        if _is_made_for_it(items, code):
            continue
        # A list that grows on some rounds only is a queue of work.
        is_meant = change == "grows" and node.parent is not loop
        if not is_meant and not leaves(code.flow.following(code.flow.statement_of(node))):
            yield Fault(node, f"`{written(items)}` {change} while the loop walks it")


def _is_made_for_it(items: m.Node, code: Code) -> bool:
    made, steady = code.names.value(items), code.knowledge.behaviour.changed_safely
    return isinstance(made, m.Call) and code.called(made) in steady


def _changes(code: Code) -> Iterator[tuple[m.Node, m.Node, str]]:
    behaviour = code.knowledge.behaviour
    for call, method in code.method_calls(behaviour.shrinks | behaviour.grows):
        yield call, method.owner, "shrinks" if method.name in behaviour.shrinks else "grows"
    for node in code.module.every(m.Operator) if behaviour.fragile_loops else ():
        match node.operator, node.operands:
            case "delete", [m.Index(items)]:
                yield node, items, "shrinks"


def _walked(iterable: m.Node) -> m.Node:
    match iterable:
        case m.Call(m.Name("enumerate"), [items]):
            return items
        case m.Call(m.Member(items, "items" | "keys" | "values"), []):
            return items
    return iterable
