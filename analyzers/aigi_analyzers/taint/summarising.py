"""How data passes through a unit: one forward walk of the source, in the order that it runs."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import Act
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.taint.assignments import bind, item_of, names_credential
from aigi_analyzers.taint.expressions import EVALUATORS, NOTING_PANICS
from aigi_analyzers.taint.frameworks import bind_parameters, sends_markup
from aigi_analyzers.taint.guards import assume, assume_done
from aigi_analyzers.taint.labels import ATTACKS, FIXED, UNKNOWN, UNREAD_CHECK, cleared, either
from aigi_analyzers.taint.responses import declared_type
from aigi_analyzers.taint.roles import role_of
from aigi_analyzers.taint.routes import routes_in
from aigi_analyzers.taint.schemas import fields_judged_by, schemas_in
from aigi_analyzers.taint.scrutiny import note_test
from aigi_analyzers.taint.summary import TaintLabel, TaintSummary, Value
from aigi_analyzers.taint.walk import Changes, Checked, Scopes, UnitState, Walk, path_of

_MOST_EXITS = 40
_LARGEST_TEST = 30


def taint_summary(unit: m.Function, code: Code) -> TaintSummary:
    return code.fact(_summaries)[unit]


def _summaries(code: Code) -> dict[m.Function, TaintSummary]:
    walk = _Statements(code)
    # The top level reaches nearly all the others. What is left is in code that never runs.
    for unit in code.module.units:
        if unit not in walk.summaries:
            walk.run_unit(unit, None)
    return walk.summaries


class _Statements(Walk):
    def __init__(self, code: Code) -> None:
        super().__init__(code, NOTING_PANICS if code.module.forced else EVALUATORS)
        self._heads: dict[m.Node, Value] = {}
        """The item of each loop, and the subject of each switch."""

    def run_unit(self, unit: m.Function, handed: Sequence[Value] | None) -> Value:
        return _run_unit(self, unit, handed)

    def transfer(self, node: m.Node) -> None:
        _TRANSFERS.get(type(node), Walk.run)(self, node)

    def assume(self, test: m.Node, outcome: bool) -> None:
        _note_question(self, test)
        if outcome:
            note_test(self, test)
        assume(self, test, outcome)

    def prepare(self, holder: m.Loop | m.Switch) -> int:
        if isinstance(holder, m.Switch):
            self._heads[holder] = self.value(holder.subject)
            return 1
        self._heads[holder] = item_of(self, holder)
        # A second pass sees what the first left behind. Only the outermost loop gets one.
        is_inner = any(each.unit is holder.unit for each in holder.enclosing(m.Loop))
        return 1 if is_inner or not _carries_over(self, holder) else 2

    def enter(self, part: m.Node) -> None:
        match part:
            case m.Loop(target=m.Node() as target) if part in self._heads:
                bind(self, target, self._heads[part])
            case m.Handler(_, m.Node() as target):
                bind(self, target, UNKNOWN)
            case m.Case(parent=m.Switch(subject) as switch):
                _match(self, part, self._heads[switch], path_of(subject))


def _run_call(walk: Walk, node: m.Call | m.Await) -> None:
    walk.value(node)
    call = node.value if type(node) is m.Await else node
    if type(call) is m.Call and not _is_test(node):
        assume_done(walk, call)


def _run_assertion(walk: Walk, node: m.Assert) -> None:
    walk.run(node.test)
    note_test(walk, node.test)
    assume(walk, node.test, True)


def _define(walk: Walk, node: m.Function) -> None:
    for each in (*node.decorators, *node.defaults):
        walk.value(each)
    walk.current.deferred.append(node)


def _note_question(walk: Walk, test: m.Node) -> None:
    if walk.current.watched and not walk.current.asks_others:
        code = walk.code
        for part in code.module.subtree(test)[:_LARGEST_TEST]:
            call = code.names.value(part)
            if (
                type(call) is m.Call
                and role_of(code.called(call), walk.language).effect != "converts"
            ):
                walk.current.asks_others = True
                return


def _is_test(node: m.Node) -> bool:
    return node is getattr(node.parent, "test", None) or node is getattr(node.parent, "guard", None)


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


def _match(walk: Walk, case: m.Case, subject: Value, path: str | None) -> None:
    """Bind what a case captures. Having matched a fixed value, the subject is harmless."""
    parts = walk.code.module.subtree(case.test) if case.test else []
    names = [each for each in parts if isinstance(each, m.Name)]
    for name in (each for each in names if each.use != "read"):
        bind(walk, name, subject)
    # A bare name in a pattern is a class, which any value of that type matches.
    is_pattern = isinstance(case.test, m.Opaque)
    is_open = case.is_default or (is_pattern and any(each.parent is case.test for each in names))
    if path and not is_open and len(parts) > is_pattern:
        walk.scopes.refine(path, Value(cleared(subject.labels, ATTACKS)))


def _run_unit(walk: Walk, unit: m.Function, handed: Sequence[Value] | None) -> Value:
    outer, outer_scopes, responses = walk.current, walk.scopes, set(walk.responses)
    # Top-level variables are left to the linker, which also sees those of other blocks.
    if unit.unit.parent is None:
        walk.scopes = Scopes()
    walk.current = current = UnitState(unit, walk.key_of(unit))
    if walk.scopes is outer_scopes:
        current.tested, current.is_reserved = dict(outer.tested), outer.is_reserved
    walk.scopes.open()
    depth = walk.scopes.depth
    formals = bind_parameters(walk, unit, handed)
    current.when_true = dict.fromkeys(current.watched, ())
    current.when_done = dict(current.when_true)
    if walk.block(unit.body):
        _note_done(walk)
    if unit.parent is None:
        for name, value in walk.scopes.since(depth - 1).items():
            if value and "." not in name:
                walk.store(name, value)
    for inner in dict.fromkeys(current.deferred):
        _run_unit(walk, inner, None)
    changes = walk.scopes.undo()
    if changes and handed is not None and walk.scopes is outer_scopes:
        walk.scopes.join([_written_outside(walk, unit, changes), {}])
    walk.current, walk.scopes, walk.responses = outer, outer_scopes, responses
    returned = either(current.returns or [FIXED])
    if current.applies_schema:
        # The ways around the schema are for the callers that give none.
        returned = Value(cleared(returned.labels, frozenset({UNREAD_CHECK})), returned.text)
    walk.summaries[unit] = TaintSummary(
        current.key,
        formals,
        tuple(current.calls.values()),
        tuple(current.uses.values()),
        returned.labels,
        tuple([(name, either(values)) for name, values in current.stores.items()]),
        _by_number(current, current.when_true),
        _by_number(current, current.when_done),
        tuple(walk.code.fact(schemas_in).get(unit, ())),
        tuple(walk.code.fact(routes_in).get(unit, ())),
        fields_judged_by(unit, walk.code),
        frozenset(e.number for e in current.watched.values() if e.origin in current.tested),
        current.asks_others,
    )
    return returned


def _note_return(walk: Walk, node: m.Return) -> None:
    current = walk.current
    value = walk.value(node.value) if node.value else FIXED
    current.returns.append(Value(walk.leaving(value.labels), value.text))
    if node.value and not _gives_only_an_error(current.unit, walk):
        _note_question(walk, node.value)
    if names_credential(current.unit.name):
        walk.use("token", node, value.labels, current.unit.name)
    if value.labels and (is_page := sends_markup(current.unit, walk.code)) is not None:
        walk.use("response", node, value.labels, "the response")
        body = tuple(replace(s, under=()) for s in value.labels if s.under in ((), ("0",)))
        is_page = is_page and declared_type(node, walk.code) in (None, "text/html")
        # A second item is a status.
        act: Act | None = "refuses" if any(s.under == ("0",) for s in value.labels) else None
        walk.use(
            "html", node, body if is_page else (), "the page that is returned", "vague", act=act
        )
    if current.exits > _MOST_EXITS:
        return
    _note_done(walk)
    if not current.when_true:
        return
    if _gives_only_an_error(current.unit, walk):
        if not _refuses(node):
            _note_exit(walk, current.when_true)
    elif node.value and not (isinstance(node.value, m.Literal) and not node.value.value):
        walk.scopes.open()
        assume(walk, node.value, True)
        _note_exit(walk, current.when_true)
        walk.scopes.close()


def _gives_only_an_error(unit: m.Function, walk: Walk) -> bool:
    """Then to give none is to say yes."""
    errors = walk.code.knowledge.errors
    return errors.none_is_success and len(unit.results) == 1 and unit.results[0] in errors.types


def _refuses(node: m.Return) -> bool:
    """An early exit with something other than nothing. The last one may go either way."""
    is_early = node.parent is not node.unit
    return is_early and node.value is not None and not isinstance(node.value, m.Literal)


def _note_done(walk: Walk) -> None:
    walk.current.exits += 1
    _note_exit(walk, walk.current.when_done)


def _note_exit(walk: Walk, checked: Checked) -> None:
    """A parameter that one exit leaves unchecked, or that was set, needs no more watching."""
    for name in list(checked):
        labels, start = (walk.scopes.get(name) or UNKNOWN).labels, walk.current.watched[name]
        if labels != (start,) and all(_is_checked(each, start) for each in labels):
            checked[name] += labels
        else:
            del checked[name]


def _by_number(current: UnitState, checked: Checked) -> tuple[tuple[int, TaintLabel], ...]:
    if not checked or current.exits > _MOST_EXITS:
        return ()
    pairs = ((current.watched[name].number, each) for name in checked for each in checked[name])
    return tuple(dict.fromkeys(pairs))


def _is_checked(label: TaintLabel, start: TaintLabel) -> bool:
    return label.trace == start.trace and bool(label.cleared or label.validators)


def _written_outside(walk: Walk, unit: m.Function, changes: Changes) -> Changes:
    own = walk.code.module.own(unit)
    local = {node.name for node in own if type(node) is m.Name and node.use == "declare"}
    return {key: value for key, value in changes.items() if key.partition(".")[0] not in local}


_TRANSFERS: dict[type[m.Node], Callable[[Walk, Any], object]] = {
    m.Call: _run_call,
    m.Await: _run_call,
    m.Return: _note_return,
    m.Assert: _run_assertion,
    m.Function: _define,
    m.Class: lambda walk, node: walk.block(node.children),
    m.Import: lambda walk, node: None,
    m.Opaque: lambda walk, node: node.kind == "outer" or walk.value(node),
}
