"""Walk statements in the order that they run, and sum each unit up."""

from collections.abc import Iterator, Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.routes import routes_in
from aigi_analyzers.facts.taint.assignments import bind, names_credential
from aigi_analyzers.facts.taint.guards import assume, assume_done
from aigi_analyzers.facts.taint.parameters import bind_parameters, sends_markup
from aigi_analyzers.facts.taint.roles import role_of
from aigi_analyzers.facts.taint.schemas import schemas_in
from aigi_analyzers.facts.taint.scopes import Changes, Scopes
from aigi_analyzers.facts.taint.walk import Frame, Walk, path_of
from aigi_analyzers.summaries.flow import Strand, UnitFlow, Value
from aigi_analyzers.summaries.strands import ANY_KEY, ATTACKS, FIXED, UNKNOWN, cleared, either

_MOST_EXITS = 40


def run_unit(walk: Walk, unit: m.Function, handed: Sequence[Value] | None) -> Value:
    """`handed` is what a callback is given. Its result is what it returns."""
    outer, outer_scopes, responses = walk.frame, walk.scopes, set(walk.responses)
    # Top-level variables are left to the linker, which also sees those of other blocks.
    if unit.unit.parent is None:
        walk.scopes = Scopes()
    walk.frame = frame = Frame(unit, walk.key_of(unit))
    walk.scopes.open()
    depth = walk.scopes.depth
    formals = bind_parameters(walk, unit, handed)
    if run_block(walk, unit.body):
        frame.when_done.append(_watched(walk))
    if unit.parent is None:
        for name, value in walk.scopes.since(depth - 1).items():
            walk.store(name, value) if "." not in name else None
    for inner in dict.fromkeys(frame.deferred):
        run_unit(walk, inner, None)
    changes = walk.scopes.close()
    if handed is not None and walk.scopes is outer_scopes:
        walk.scopes.merge([_written_outside(walk, unit, changes), {}])
    walk.frame, walk.scopes, walk.responses = outer, outer_scopes, responses
    returned = either(frame.returns or [FIXED])
    walk.flows[unit] = UnitFlow(
        frame.key,
        formals,
        tuple(frame.calls[number] for number in range(len(frame.calls))),
        tuple(frame.uses.values()),
        returned.strands,
        tuple((name, either(values)) for name, values in frame.stores.items()),
        tuple(_checked(frame, frame.when_true)),
        tuple(_checked(frame, frame.when_done)),
        tuple(walk.code.fact(schemas_in).get(unit, ())),
        tuple(walk.code.fact(routes_in).get(unit, ())),
    )
    return returned


def run_block(walk: Walk, block: Sequence[m.Node]) -> bool:
    """Whether control runs off its end. Code after an exit is walked too: it may be revived."""
    goes_on = True
    for statement in block:
        goes_on &= _run(walk, statement)
    return goes_on


def _run(walk: Walk, node: m.Node) -> bool:
    match node:
        case m.Call() | m.Await(m.Call()):
            walk.value(node)
            call = node.value if isinstance(node, m.Await) else node
            assert isinstance(call, m.Call)
            assume_done(walk, call)
            return not role_of(walk.code.called(call), walk.code.source.language).aborts
        case m.Assign():
            walk.value(node)
        case m.If():
            return _if(walk, node)
        case m.Return():
            _return(walk, node)
            return False
        case m.Throw(error):
            walk.value(error) if error else None
            return False
        case m.Jump():
            for depth, states in walk.frame.jumps[-1:]:
                states += [walk.scopes.since(depth)] if len(states) < _MOST_EXITS else []
            return False
        case m.Loop():
            _loop(walk, node)
        case m.Try():
            return _try(walk, node)
        case m.Switch():
            return _switch(walk, node)
        case m.Scoped(resources, body):
            return run_block(walk, [*resources, *body])
        case m.Assert(test):
            walk.value(test)
            assume(walk, test, True)
        case m.Class(_, decorators, bases, body):
            run_block(walk, [*decorators, *bases, *body])
        case m.Function():
            for each in (*node.decorators, *node.defaults):
                walk.value(each)
            walk.frame.deferred.append(node)
        case m.Import() | m.Opaque("outer"):
            pass
        case _:
            walk.value(node)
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


def _loop(walk: Walk, node: m.Loop) -> None:
    frame, scopes = walk.frame, walk.scopes
    run_block(walk, node.start)
    items = walk.select(walk.value(node.iterable), ANY_KEY) if node.iterable else FIXED
    frame.loops += 1
    # A second pass sees what the first left behind. Only the outermost loop gets one.
    for _ in range(2 if frame.loops == 1 and _carries_over(walk, node) else 1):
        depth = scopes.depth
        frame.jumps.append((depth, []))
        scopes.open()
        bind(walk, node.target, items) if node.target else None
        walk.value(node.test) if node.test else None
        test = node.test if node.form != "do" else None
        ended = _branch(walk, [*node.body, *filter(None, [node.step])], depth, test)
        scopes.close()
        is_endless = isinstance(node.test, m.Literal) and bool(node.test.value)
        jumped = frame.jumps.pop()[1]
        scopes.merge(jumped if is_endless and jumped else [ended, *jumped, {}])
    frame.loops -= 1
    if node.test and not jumped:
        assume(walk, node.test, False)
    scopes.merge([_branch(walk, node.otherwise or (), scopes.depth), {}])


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
        bind(walk, handler.target, UNKNOWN) if handler.target else None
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
        parts = walk.code.module.subtree(case.test) if case.test else []
        captures = [each for each in parts if isinstance(each, m.Name) and each.use != "read"]
        for name in captures:
            bind(walk, name, subject)
        # A bare name in a pattern is a class, which any value of that type matches.
        is_pattern = isinstance(case.test, m.Opaque)
        is_open = is_pattern and any(isinstance(p, m.Name) and p.parent is case.test for p in parts)
        if path and not case.is_default and not is_open and len(parts) > is_pattern:
            scopes.refine(path, Value(cleared(subject.strands, ATTACKS)))
        walk.value(case.guard) if case.guard else None
        outcomes.append(_branch(walk, case.body, depth, case.guard))
        scopes.close()
    return scopes.merge([*outcomes, *walk.frame.jumps.pop()[1]])


def _return(walk: Walk, node: m.Return) -> None:
    frame = walk.frame
    value = walk.value(node.value) if node.value else FIXED
    frame.returns.append(value)
    if names_credential(frame.unit.name):
        walk.use("token", node, value.strands, frame.unit.name)
    if value.strands and (is_page := sends_markup(frame.unit, walk.code)) is not None:
        walk.use("response", node, value.strands, "the response")
        body = tuple(s._replace(under=()) for s in value.strands if s.under in ((), ("0",)))
        walk.use("html", node, body if is_page else (), "the page that is returned", "vague")
    if frame.watched and len(frame.when_done) <= _MOST_EXITS:
        frame.when_done.append(_watched(walk))
        if node.value and not (isinstance(node.value, m.Literal) and not node.value.value):
            walk.scopes.open()
            assume(walk, node.value, True)
            frame.when_true.append(_watched(walk))
            walk.scopes.close()


def _watched(walk: Walk) -> dict[str, Value | None]:
    return {name: walk.scopes.get(name) for name in walk.frame.watched}


def _checked(frame: Frame, exits: list[dict[str, Value | None]]) -> Iterator[tuple[int, Strand]]:
    """The parameters that were checked at every exit, and never set."""
    for name, start in frame.watched.items() if len(frame.when_done) <= _MOST_EXITS else ():
        strands = [each for held in exits for each in (held[name] or UNKNOWN).strands]
        if strands and all(s.marks == start.marks and (s.cleared or s.vouches) for s in strands):
            yield from ((start.number, each) for each in dict.fromkeys(strands))


def _written_outside(walk: Walk, unit: m.Function, changes: Changes) -> Changes:
    own = walk.code.module.own(unit)
    local = {node.name for node in own if type(node) is m.Name and node.use == "declare"}
    return {key: value for key, value in changes.items() if key.partition(".")[0] not in local}
