"""Walk statements in the order that they run."""

from collections.abc import Callable, Sequence
from typing import Any

from aigi_analyzers.ir import model as m
from aigi_analyzers.taint.assignments import bind
from aigi_analyzers.taint.guards import assume, assume_done
from aigi_analyzers.taint.labels import ANY_KEY, ATTACKS, FIXED, UNKNOWN, cleared
from aigi_analyzers.taint.scopes import Changes
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.units import MOST_EXITS, note_return
from aigi_analyzers.taint.walk import Walk, path_of


def run_block(walk: Walk, block: Sequence[m.Node]) -> bool:
    """Whether control runs off its end. Code after an exit is walked too: it may be revived."""
    goes_on = True
    for statement in block:
        goes_on &= _BY_KIND.get(type(statement), _expression)(walk, statement)
    return goes_on and not walk.code.flow.leaves(block)


def _expression(walk: Walk, node: m.Node) -> bool:
    if type(node) is not m.Opaque or node.kind != "outer":
        walk.value(node)
    return True


def _call(walk: Walk, node: m.Call | m.Await) -> bool:
    walk.value(node)
    call = node.value if isinstance(node, m.Await) else node
    if not isinstance(call, m.Call):
        return True
    assume_done(walk, call)
    return True


def _throw(walk: Walk, node: m.Throw) -> bool:
    if node.value:
        walk.value(node.value)
    return False


def _return(walk: Walk, node: m.Return) -> bool:
    note_return(walk, node)
    return False


def _jump(walk: Walk, _: m.Jump) -> bool:
    for depth, states in walk.frame.jumps[-1:]:
        states += [walk.scopes.since(depth)] if len(states) < MOST_EXITS else []
    return False


def _assertion(walk: Walk, node: m.Assert) -> bool:
    walk.value(node.test)
    assume(walk, node.test, True)
    return True


def _class(walk: Walk, node: m.Class) -> bool:
    run_block(walk, [*node.decorators, *node.bases, *node.body])
    return True


def _function(walk: Walk, node: m.Function) -> bool:
    for each in (*node.decorators, *node.defaults):
        walk.value(each)
    walk.frame.deferred.append(node)
    return True


def _branch(
    walk: Walk, body: Sequence[m.Node], depth: int, test: m.Node | None = None
) -> Changes | None:
    walk.scopes.open()
    if test:
        assume(walk, test, True)
    changes = walk.scopes.since(depth) if run_block(walk, body) else None
    walk.scopes.close()
    return changes


def _if(walk: Walk, node: m.If) -> bool:
    depth, outcomes = walk.scopes.depth, []
    walk.scopes.open()
    for branch in node.branches:
        walk.value(branch.test)
        outcomes.append(_branch(walk, branch.body, depth, branch.test))
        assume(walk, branch.test, False)
    outcomes.append(_branch(walk, node.otherwise or (), depth))
    walk.scopes.close()
    return walk.scopes.merge(outcomes)


def _loop(walk: Walk, node: m.Loop) -> bool:
    frame, scopes = walk.frame, walk.scopes
    run_block(walk, node.start)
    items = walk.select(walk.value(node.iterable), ANY_KEY) if node.iterable else FIXED
    frame.loops += 1
    # A second pass sees what the first left behind. Only the outermost loop gets one.
    for _ in range(2 if frame.loops == 1 and _carries_over(walk, node) else 1):
        depth = scopes.depth
        frame.jumps.append((depth, []))
        scopes.open()
        if node.target:
            bind(walk, node.target, items)
        if node.test:
            walk.value(node.test)
        test = node.test if node.form != "do" else None
        ended = _branch(walk, [*node.body, *filter(None, [node.step])], depth, test)
        scopes.close()
        is_endless = isinstance(node.test, m.Literal) and bool(node.test.value)
        jumped = frame.jumps.pop()[1]
        scopes.merge(jumped if is_endless and jumped else [ended, *jumped, {}])
    frame.loops -= 1
    if node.test and not jumped:
        assume(walk, node.test, False)
    if node.otherwise:
        scopes.merge([_branch(walk, node.otherwise, scopes.depth), {}])
    return True


def _carries_over(walk: Walk, loop: m.Loop) -> bool:
    """Whether a variable is read in the loop before the statement that sets it."""
    first_read: dict[str, int] = {}
    for node in walk.code.module.subtree(loop):
        if type(node) is m.Function:
            return False
        if type(node) is m.Name and node.use == "read":
            first_read.setdefault(node.name, node.order)
        name = path_of(node.targets[0]) if type(node) is m.Assign else None
        if name and first_read.get(name, node.order) < node.order:
            return True
    return False


def _try(walk: Walk, node: m.Try) -> bool:
    scopes, depth = walk.scopes, walk.scopes.depth
    scopes.open()
    goes_on = run_block(walk, node.body)
    tried = scopes.since(depth)
    outcomes = [_branch(walk, node.otherwise or (), depth) if goes_on else None]
    scopes.close()
    for handler in node.handlers:
        scopes.open()
        scopes.merge([tried, {}])
        if handler.target:
            bind(walk, handler.target, UNKNOWN)
        outcomes.append(_branch(walk, handler.body, depth))
        scopes.close()
    if not (goes_on := scopes.merge(outcomes)):
        scopes.merge([tried, {}])
    return run_block(walk, node.final or ()) and goes_on


def _switch(walk: Walk, node: m.Switch) -> bool:
    scopes, depth = walk.scopes, walk.scopes.depth
    subject, path = walk.value(node.subject), path_of(node.subject)
    outcomes: list[Changes | None] = [] if any(c.is_default for c in node.cases) else [{}]
    walk.frame.jumps.append((depth, []))
    for case in node.cases:
        scopes.open()
        _enter(walk, case, subject, path)
        if case.guard:
            walk.value(case.guard)
        outcomes.append(_branch(walk, case.body, depth, case.guard))
        scopes.close()
    return scopes.merge([*outcomes, *walk.frame.jumps.pop()[1]])


def _enter(walk: Walk, case: m.Case, subject: Value, path: str | None) -> None:
    """Bind what a case captures. Having matched a fixed value, the subject is harmless."""
    parts = walk.code.module.subtree(case.test) if case.test else []
    names = [each for each in parts if isinstance(each, m.Name)]
    for name in (each for each in names if each.use != "read"):
        bind(walk, name, subject)
    # A bare name in a pattern is a class, which any value of that type matches.
    is_pattern = isinstance(case.test, m.Opaque)
    is_open = case.is_default or (is_pattern and any(each.parent is case.test for each in names))
    if path and not is_open and len(parts) > is_pattern:
        walk.scopes.refine(path, Value(cleared(subject.strands, ATTACKS)))


_BY_KIND: dict[type[m.Node], Callable[[Walk, Any], bool]] = {
    m.Call: _call,
    m.Await: _call,
    m.If: _if,
    m.Return: _return,
    m.Throw: _throw,
    m.Jump: _jump,
    m.Loop: _loop,
    m.Try: _try,
    m.Switch: _switch,
    m.Scoped: lambda walk, node: run_block(walk, [*node.resources, *node.body]) or True,
    m.Assert: _assertion,
    m.Class: _class,
    m.Function: _function,
    m.Import: lambda _walk, _node: True,
}
