"""Walk one unit, and sum it up."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.taint.assignments import names_credential
from aigi_analyzers.taint.frameworks import sends_markup
from aigi_analyzers.taint.guards import assume
from aigi_analyzers.taint.labels import FIXED, UNKNOWN, either
from aigi_analyzers.taint.parameters import bind_parameters
from aigi_analyzers.taint.routes import routes_in
from aigi_analyzers.taint.schemas import schemas_in
from aigi_analyzers.taint.scopes import Changes, Scopes
from aigi_analyzers.taint.summary import Strand, UnitFlow, Value
from aigi_analyzers.taint.walk import Frame, Walk

MOST_EXITS = 40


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
    if walk.run_block(walk, unit.body):
        frame.when_done.append(_watched(walk))
    if unit.parent is None:
        for name, value in walk.scopes.since(depth - 1).items():
            if "." not in name:
                walk.store(name, value)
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


def note_return(walk: Walk, node: m.Return) -> None:
    frame = walk.frame
    value = walk.value(node.value) if node.value else FIXED
    frame.returns.append(value)
    if names_credential(frame.unit.name):
        walk.use("token", node, value.strands, frame.unit.name)
    if value.strands and (is_page := sends_markup(frame.unit, walk.code)) is not None:
        walk.use("response", node, value.strands, "the response")
        body = tuple(s._replace(under=()) for s in value.strands if s.under in ((), ("0",)))
        walk.use("html", node, body if is_page else (), "the page that is returned", "vague")
    if frame.watched and len(frame.when_done) <= MOST_EXITS:
        frame.when_done.append(_watched(walk))
        if _gives_only_an_error(frame.unit, walk):
            frame.when_true += [] if _refuses(node) else [_watched(walk)]
        elif node.value and not (isinstance(node.value, m.Literal) and not node.value.value):
            walk.scopes.open()
            assume(walk, node.value, True)
            frame.when_true.append(_watched(walk))
            walk.scopes.close()


def _gives_only_an_error(unit: m.Function, walk: Walk) -> bool:
    """Then to give none is to say yes."""
    errors = walk.code.knowledge.errors
    return errors.none_is_success and len(unit.results) == 1 and unit.results[0] in errors.types


def _refuses(node: m.Return) -> bool:
    """An early exit with something other than nothing. The last one may go either way."""
    is_early = node.parent is not node.unit
    return is_early and node.value is not None and not isinstance(node.value, m.Literal)


def _watched(walk: Walk) -> dict[str, Value | None]:
    return {name: walk.scopes.get(name) for name in walk.frame.watched}


def _checked(frame: Frame, exits: list[dict[str, Value | None]]) -> Iterator[tuple[int, Strand]]:
    """The parameters that were checked at every exit, and never set."""
    if not exits or len(frame.when_done) > MOST_EXITS:
        return
    for name, start in frame.watched.items():
        if (exits[0][name] or UNKNOWN).strands == (start,):
            continue
        strands = [each for held in exits for each in (held[name] or UNKNOWN).strands]
        if all(_is_checked(each, start) for each in strands):
            yield from ((start.number, each) for each in dict.fromkeys(strands))


def _is_checked(strand: Strand, start: Strand) -> bool:
    return strand.marks == start.marks and bool(strand.cleared or strand.vouches)


def _written_outside(walk: Walk, unit: m.Function, changes: Changes) -> Changes:
    own = walk.code.module.own(unit)
    local = {node.name for node in own if type(node) is m.Name and node.use == "declare"}
    return {key: value for key, value in changes.items() if key.partition(".")[0] not in local}
