"""Decisions, loops, jumps, handlers and scopes.

A loop is followed turn by turn while its values are known, and twice when they are not.
"""

from collections.abc import Callable
from functools import partial
from operator import itemgetter

from aigi_analyzers.test_reach import instructions as ir
from aigi_analyzers.test_reach.interpreter.containers import contains, items_of, new_map, new_set
from aigi_analyzers.test_reach.interpreter.frameworks import Expectation
from aigi_analyzers.test_reach.interpreter.members import member, special
from aigi_analyzers.test_reach.interpreter.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.mocks import Patch, start_patch
from aigi_analyzers.test_reach.interpreter.operators import equal, truth, variant_of
from aigi_analyzers.test_reach.interpreter.reflection import is_of_type, names_of
from aigi_analyzers.test_reach.interpreter.run import Arm, Run, Steps, weight_of
from aigi_analyzers.test_reach.interpreter.values import (
    CONSTANTS,
    EVEN,
    UNKNOWN,
    Arguments,
    Class,
    Contents,
    Foreign,
    Frame,
    Generator,
    Key,
    ListValue,
    MapValue,
    Mock,
    OnYield,
    Value,
    Weighted,
    is_unknown,
    new_list,
)
from aigi_analyzers.test_reach.interpreter.variables import assign

# How the odds of a branch that raises change with whether the test awaits an error.
_AWAITED, _UNAWAITED = 2.0, 0.15
# The chance that a result which cannot be seen is a success.
_SUCCEEDS = 0.8
# A library's error may descend from anything.
_MAY_DESCEND = 0.3
# The chances of a first and a second turn over items that are not known.
_BLIND_TURNS = (0.8, 0.6)
_MOST_TURNS = 40
_MOST_RESOURCES = 12


def _if(run: Run, step: ir.If, frame: Frame) -> None:
    arms: list[Arm] = []
    for arm in step.arms:
        run.mark(arm.line, frame)
        chance = truth(run, run.value(arm.test, frame))
        if arm.raises and 0 < chance < 1:
            odds = chance * (_AWAITED if run.expects_error else _UNAWAITED) ** arm.raises
            chance = odds / (odds + 1 - chance)
        run.mark(~(arm.branch + 1), frame, 1 - chance)
        if chance >= 1 and not arms:
            run.mark(~arm.branch, frame)
            run.block(arm.body, frame)
            return
        if chance:
            arms += _taken(run, arm, chance, frame, partial(run.block, arm.body, frame))
        if not run.live:
            break
    run.fork([*arms, (run.live, partial(run.block, step.otherwise, frame))])


def _taken(
    run: Run, arm: ir.IfArm | ir.Case, chance: float, frame: Frame, follow: Callable[[], None]
) -> list[Arm]:
    """Split an arm's share off the current path."""
    run.mark(~arm.branch, frame, chance)
    weight = run.live * chance
    run.live *= 1 - chance
    return [(weight, follow)] if weight else []


def _guarded(run: Run, chance: float, guard: ir.Instruction | None, frame: Frame) -> float:
    """A guard is only worked out where what comes before it may hold."""
    return chance * truth(run, run.value(guard, frame)) if guard and chance else chance


def _switch(run: Run, step: ir.Switch, frame: Frame) -> None:
    subject, cases, since = run.value(step.subject, frame), step.cases, len(frame.jumps)

    def follow(index: int) -> None:
        if run.semantics.cases_fall_through:
            run.block([statement for each in cases[index:] for statement in each.body], frame)
            run.live += frame.landed(since, "break")
        else:
            run.block(cases[index].body, frame)

    arms: list[Arm] = []
    for index, case in sorted(enumerate(cases), key=lambda each: each[1].form == "default"):
        run.mark(case.line, frame)
        chances = [_accepts(run, run.value(each, frame), subject) for each in case.accepted]
        chance = _guarded(run, max(chances, default=1.0), case.guard, frame)
        arms += _taken(run, case, chance, frame, partial(follow, index))
    run.fork([*arms, (run.live, lambda: None)])


def _accepts(run: Run, wanted: Value, subject: Value) -> float:
    is_built_in = isinstance(wanted, Foreign) and wanted.name in run.semantics.types
    is_of_types = run.is_typed and (is_built_in or isinstance(wanted, Class))
    return is_of_type(run, subject, wanted) if is_of_types else equal(run, subject, wanted)


def _match(run: Run, step: ir.Match, frame: Frame) -> None:
    def follow(case: ir.Case, inside: Arguments, body: ir.Block) -> None:
        values = inside if len(inside) == len(case.bound) else [UNKNOWN] * len(case.bound)
        for target, value in zip(case.bound, values, strict=True):
            assign(run, target, value, frame)
        run.block(body, frame)

    subject, arms = run.value(step.subject, frame), list[Arm]()
    for case in step.cases:
        if not run.live:
            break
        run.mark(case.line, frame)
        chance, inside = _fit(run, subject, case.form, run.values(case.accepted, frame))
        # The names are bound for the guard, and again for the body: a later arm may share them.
        follow(case, inside, ())
        chance = _guarded(run, chance, case.guard, frame)
        arms += _taken(run, case, chance, frame, partial(follow, case, inside, case.body))
    run.fork([*arms, (run.live, lambda: None)])


def _fit(run: Run, subject: Value, form: ir.CaseForm, wanted: Arguments) -> tuple[float, Arguments]:
    """The chance that a pattern fits, and the values inside that it may bind."""
    if form == "any":
        return max([_is(run, subject, each) for each in wanted], default=1), ()
    if form == "all":
        items = items_of(run, subject).items
        if len(items) != len(wanted):
            return EVEN if wanted else 1, items
        return min(map(partial(_is, run), items, wanted), default=1), items
    chance, inside = 1.0, [subject]
    for each in wanted:
        chance *= _is(run, inside[0], each) if len(inside) == 1 else EVEN
        inside = inside[:1]
        if inside and isinstance(each, Foreign) and each.name not in run.semantics.successes:
            outer = inside[0]
            inside = [*outer.arguments] if type(outer) is Foreign and variant_of(run, outer) else []
    return 1.0 if form == "default" else chance, inside


def _is(run: Run, value: Value, wanted: Value) -> float:
    name, variant = wanted.name if isinstance(wanted, Foreign) else "", variant_of(run, value)
    successes, failure = run.semantics.successes, run.semantics.failure
    if name in (*successes, failure) and is_unknown(value) and not variant:
        return 1 - _SUCCEEDS if name == failure else _SUCCEEDS
    if name in successes:
        return float(value is not None and variant != failure)
    is_range = isinstance(wanted, ListValue)
    return contains(run, wanted, value) if is_range else equal(run, value, wanted)


class _Loop:
    def __init__(self, run: Run, step: ir.ForEach | ir.While, frame: Frame) -> None:
        self._run, self._step, self._frame = run, step, frame
        self._journal, self._jumps = len(run.journal), len(frame.jumps)
        self._broken = 0.0

    def turn(self, item: Value = None) -> None:
        run, step, frame = self._run, self._step, self._frame
        if isinstance(step, ir.ForEach):
            assign(run, step.target, item, frame)
        run.mark(~step.branch, frame)
        run.block(step.body, frame)
        run.live += frame.landed(self._jumps, "continue")
        self._broken += frame.landed(self._jumps, "break")

    def cut_short(self) -> None:
        """Whatever the loop changes, the turns that were not followed would have changed more."""
        run, changed = self._run, self._run.changed(self._journal)
        run.doubts += 1
        run.spent += len(changed) // 4
        for (_, key), cells in changed.items():
            if isinstance(held := cells.get(key, UNKNOWN), Contents):
                run.put(cells, key, Contents(held.items, is_open=True))
            elif isinstance(held, CONSTANTS) and key is not Key.OPEN:
                run.put(cells, key, UNKNOWN)

    def end(self) -> None:
        self._run.block(self._step.otherwise, self._frame)
        self._run.live = min(1.0, self._run.live + self._broken)


def _for_each(run: Run, step: ir.ForEach, frame: Frame) -> None:
    source = run.value(step.iterable, frame)
    if step.over_keys:
        is_known = isinstance(source, MapValue) and not source.is_open
        source = built_in_method(run, source, "keys") if is_known else UNKNOWN
    (items, is_open), loop = items_of(run, source), _Loop(run, step, frame)
    blind = [(chance, UNKNOWN) for chance in _BLIND_TURNS[len(items) :] if is_open]
    for count, (chance, item) in enumerate([*((1.0, each) for each in items), *blind]):
        if not run.live:
            break
        if _is_enough(run, count):
            is_open = True
            break
        run.either(chance, partial(loop.turn, item))
    if is_open and items:
        loop.cut_short()
    loop.end()


def _is_enough(run: Run, turns: int) -> bool:
    return turns >= _MOST_TURNS or (turns > 0 and run.is_hurried)


def _while(run: Run, step: ir.While, frame: Frame) -> None:
    run.values(step.start, frame)
    loop, blind, before = _Loop(run, step, frame), 0, run.live
    for count in range(_MOST_TURNS + 1):
        chance = 1.0 if step.tests_last and not count else truth(run, run.value(step.test, frame))
        if not chance or not run.live:
            break
        blind += chance < 1 or run.live < before * 0.9
        if blind > len(_BLIND_TURNS) or _is_enough(run, count):
            loop.cut_short()
            break
        run.either(1.0 if chance == 1 else _BLIND_TURNS[blind - 1], loop.turn)
        run.value(step.step, frame)
    loop.end()


def _comprehension(run: Run, step: ir.Comprehension, frame: Frame) -> Value:
    inner = Frame(frame.file, frame.place, {}, frame.hits, frame, depth=frame.depth)
    found: list[Value] = []
    is_open = _generate(run, step, inner, found)
    if step.kind == "map":
        pairs = [each.contents.items for each in found if isinstance(each, ListValue)]
        return new_map([(each[0], each[1]) for each in pairs if len(each) == 2], is_open=is_open)
    return new_set(found, is_open) if step.kind == "set" else new_list(found, is_open=is_open)


def _generate(run: Run, step: ir.Instruction, frame: Frame, found: list[Value]) -> bool:
    """Add the items, and say whether there may be others."""
    if isinstance(step, ir.Entry):
        step = ir.Collection("tuple", (step.key, step.value))
    if not isinstance(step, ir.Comprehension):
        found.append(run.value(step, frame))
        return False
    items, is_open = items_of(run, run.value(step.iterable, frame))
    for count, item in enumerate(items or [UNKNOWN] * is_open):
        if _is_enough(run, count):
            return True
        assign(run, step.target, item, frame)
        chance = 1.0
        for each in step.filters:
            chance = _guarded(run, chance, each, frame)
        if chance:
            is_open = _generate(run, step.element, frame, found) or is_open or chance < 1
    return is_open


def _or_return(run: Run, step: ir.OrReturn, frame: Frame) -> Value:
    value = run.value(step.value, frame)
    if value is None or variant_of(run, value) == run.semantics.failure:
        run.leave(frame, value)
    return value


def _jump(run: Run, step: ir.Jump, frame: Frame) -> None:
    frame.jumps.append((run.live, step.kind))
    run.live = 0.0


def _yield(run: Run, step: ir.Yield, frame: Frame) -> Value:
    value = run.value(step.value, frame)
    items, is_open = items_of(run, value) if step.delegates else Contents((value,))
    run.doubts += is_open or run.live < 1
    for each in items:
        if frame.on_yield and run.live:
            frame.on_yield(each)
    return UNKNOWN


def _throw(run: Run, step: ir.Throw, frame: Frame) -> None:
    run.mark(~step.branch, frame)
    error = run.value(step.value, frame)
    run.throw(frame.handling if error is None else error)


def _assert(run: Run, step: ir.Assert, frame: Frame) -> None:
    chance = truth(run, run.value(step.value, frame))
    if run.visit and (not chance or (chance < 1 and run.expects_error)):
        error = Foreign(run.semantics.errors.get("assertion", ""))
        run.either(1 - chance, partial(run.throw, error))


def _try(run: Run, step: ir.Try, frame: Frame) -> None:
    before, since, doubts, handlers = run.live, len(run.raised), run.doubts, step.handlers
    run.catching += bool(handlers)
    run.block(step.body, frame)
    run.catching -= bool(handlers)
    errors = run.caught(since)
    unseen = (before - weight_of(errors)) * run.chance_of_unseen_error(doubts) if handlers else 0.0
    arms: list[Arm] = [(max(0.0, run.live - unseen), partial(run.block, step.otherwise, frame))]
    for handler in handlers:
        run.live = unseen + weight_of(errors)
        run.mark(handler.line, frame)
        caught, errors = _divided(run, run.values(handler.errors, frame), errors)
        if weight := unseen / len(handlers) + weight_of(caught):
            error = max([(0.0, UNKNOWN), *caught], key=itemgetter(0))[1]
            arms.append((min(before, weight), partial(_handle, run, handler, error, frame)))
    run.fork(arms)
    run.raised += errors
    _always(run, before, partial(run.block, step.final, frame))


def _divided(run: Run, kinds: Arguments, errors: Weighted) -> tuple[Weighted, Weighted]:
    """What a handler of those kinds catches, and what gets past it."""
    listed = [k for e in kinds for k in (e.contents.items if isinstance(e, ListValue) else [e])]
    caught = [(weight * _catches(run, listed, error), error) for weight, error in errors]
    return caught, [(w - c, e) for (w, e), (c, _) in zip(errors, caught, strict=True) if w > c]


def _catches(run: Run, kinds: Arguments, error: Value) -> float:
    wanted = {
        name for e in kinds if isinstance(e, (Class, Foreign)) for name in names_of(run, e)[:1]
    }
    names = names_of(run, error)
    if not kinds or wanted.intersection(names):
        return 1.0
    if not names or not wanted:
        return 1.0 if run.semantics.error_parents.get("*") in wanted else EVEN
    return _MAY_DESCEND * (isinstance(error, Foreign) and "." in error.name)


def _handle(run: Run, handler: ir.Handler, error: Value, frame: Frame) -> None:
    run.mark(~handler.branch, frame)
    if handler.target:
        assign(run, handler.target, error, frame)
    frame.handling = error
    run.block(handler.body, frame)


def _always(run: Run, before: float, follow: Callable[[], Value]) -> Value:
    """Follow what runs however the block was left."""
    going_on, run.live = run.live, before
    result = follow()
    run.live = min(going_on, run.live)
    return result


def _with(run: Run, step: ir.With, frame: Frame, entered: int = 0) -> None:
    if entered == min(len(step.resources), _MOST_RESOURCES):
        run.block(step.body, frame)
        return
    written = step.resources[entered]
    resource = run.value(written.value if isinstance(written, ir.Assign) else written, frame)

    def inside(value: Value) -> None:
        if isinstance(written, ir.Assign):
            assign(run, written.targets[0], value, frame)
        run.height += 3
        _with(run, step, frame, entered + 1)
        run.height -= 3

    match resource:
        case Expectation(is_hoped_for):
            with run.stopping_errors(is_hoped_for):
                inside(UNKNOWN)
        case Patch():
            stand_in, changes = start_patch(run, resource)
            inside(stand_in)
            for change in changes:
                run.put(*change)
        case Generator():
            around(run, resource, inside)
        case Mock() if not run.is_typed:
            inside(run.call(member(run, resource, run.semantics.special.get("enter", ""))))
        case _:
            _managed(run, resource, inside)


def around(run: Run, generator: Generator, inside: OnYield) -> None:
    """Follow a generator to its `yield`, then `inside`, then the rest of the generator."""
    ends: list[float] = []

    def pause(value: Value) -> None:
        if ends:
            return
        visit, before, raised = run.visit, run.live, len(run.raised)
        ends.append(before)
        run.visit = outer
        inside(value)
        run.visit, ends[0] = visit, run.live
        run.live = run.live if len(run.raised) > raised else before

    outer, start = run.visit, run.live
    run.machine.resume(run, generator, pause)
    if not ends:
        run.live = run.live and start
        inside(UNKNOWN)
    elif not ends[0]:
        run.live = run.live if run.catching == 0 and outer is None else 0.0


def _managed(run: Run, resource: Value, inside: OnYield) -> None:
    enter = special(run, resource, "enter") or special(run, resource, "enter_async")
    leave = special(run, resource, "exit") or special(run, resource, "exit_async")
    value = run.call(enter) if enter else resource
    before, since = run.live, len(run.raised)
    inside(value)
    if leave:
        error = run.raised[-1][1] if len(run.raised) > since and not run.live else None
        answer = _always(
            run, before, partial(run.call, leave, *[error] * (0 if run.is_typed else 3))
        )
        if error is not None and truth(run, answer) == 1:
            run.live, run.raised[since:] = before, []


STEPS: Steps = {
    ir.If: _if,
    ir.Switch: _switch,
    ir.Match: _match,
    ir.ForEach: _for_each,
    ir.While: _while,
    ir.Comprehension: _comprehension,
    ir.Return: lambda run, step, frame: run.leave(frame, run.value(step.value, frame)),
    ir.OrReturn: _or_return,
    ir.Jump: _jump,
    ir.Label: lambda *_: None,
    ir.Defer: lambda _, step, frame: frame.deferred.append(step.value),
    ir.Yield: _yield,
    ir.Throw: _throw,
    ir.Assert: _assert,
    ir.Try: _try,
    ir.With: _with,
}
