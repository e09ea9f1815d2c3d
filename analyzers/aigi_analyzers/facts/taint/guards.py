"""What a test's outcome proves of the values in it. A guard clears only what it really checks."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name, written
from aigi_analyzers.facts.taint.regexes import pattern_of, ruled_out_by_absence, ruled_out_by_match
from aigi_analyzers.facts.taint.roles import RESOLVED
from aigi_analyzers.facts.taint.walk import Walk, path_of
from aigi_analyzers.summaries.flow import Value
from aigi_analyzers.summaries.strands import ATTACKS, NEED_OBJECTS, OUTSIDE, cleared
from aigi_analyzers.summaries.texts import settles_host

_ADDRESS = frozenset({"request", "redirect"})
_PATH = frozenset({"path"})
_HOST_PARTS = ("hostname", "netloc", "host", "origin")
_SAME_TEXT = ("lower", "upper", "strip", "toLowerCase", "toUpperCase", "trim", "toString")
_MEMBERSHIP = ("includes", "has", "hasOwnProperty", "hasOwn")
_MOST_VOUCHES = 4
_MOST_HOPS = 3


def assume(walk: Walk, test: m.Node, outcome: bool, hops: int = 0) -> None:
    match test:
        case m.Operator("not", [inner]):
            assume(walk, inner, not outcome, hops)
        case m.Await(inner) | m.Assign(_, m.Node() as inner) | m.Call(m.Name("bool"), [inner]):
            assume(walk, inner, outcome, hops)
        case m.Logical(operator, operands) if operator == ("and" if outcome else "or"):
            for operand in operands:
                assume(walk, operand, outcome, hops)
        case m.Logical("and" | "or", operands):
            _assume_any(walk, operands, outcome, hops)
        case m.Compare((operator,), [left, right]):
            _compared(walk, operator, left, right, outcome, hops)
        case m.Operator("in", [left, right]):
            _compared(walk, "in", left, right, outcome, hops)
        case m.Call():
            _called(walk, test, outcome)
        case m.Name() if hops < _MOST_HOPS:
            held = walk.code.names.value(test)
            if held is not test and held.unit is test.unit and _is_still_true(walk, held, test):
                assume(walk, held, outcome, hops + 1)
        case m.Index(table, key) if outcome and not isinstance(key, m.Literal):
            _listed(walk, key, table)
        case m.Member(_, part) if not outcome and part in _HOST_PARTS:
            _clear(walk, test, ATTACKS)


def assume_done(walk: Walk, call: m.Call) -> None:
    """A call that stands alone may be there to throw."""
    if call.arguments and walk.code.called(call) in walk.security.checks.asserters:
        _clear(walk, call.arguments[0], ATTACKS)
    elif isinstance(call.callee, m.Member) and call.callee.name == "relative_to":
        _inside_folder(walk, call.callee.owner)
    else:
        _vouch(walk, call, is_true=False)


def _assume_any(walk: Walk, operands: list[m.Node], outcome: bool, hops: int) -> None:
    outcomes = []
    for operand in operands:
        walk.scopes.open()
        assume(walk, operand, outcome, hops)
        outcomes.append(walk.scopes.close())
    walk.scopes.merge(outcomes)


def _is_still_true(walk: Walk, test: m.Node, use: m.Name) -> bool:
    """Whether nothing that a stored test looked at has been set since."""
    return test.size < 60 and not any(
        test.order < binding.order < use.order
        for name in walk.code.module.subtree(test)
        if isinstance(name, m.Name)
        for binding in walk.code.names.bindings(name)[-20:]
    )


def _compared(
    walk: Walk, operator: str, left: m.Node, right: m.Node, outcome: bool, hops: int
) -> None:
    holds = outcome != (operator in ("!=", "not in", "is not"))
    if operator in ("in", "not in"):
        if isinstance(left, m.Literal):
            _contains(walk, right, left, holds)
        elif holds and isinstance(right, m.Member) and right.name == "parents":
            _inside_folder(walk, right.owner)
        elif holds:
            _listed(walk, left, right)
    elif operator in ("==", "!=", "is", "is not"):
        for subject, other in ((left, right), (right, left)):
            _equal(walk, subject, other, holds, hops)


def _equal(walk: Walk, subject: m.Node, other: m.Node, holds: bool, hops: int) -> None:
    match subject, other:
        case m.Literal(), _:
            pass
        case m.Operator("typeof", [inner]), m.Literal(kind):
            if holds and kind != "object":
                _clear(walk, inner, NEED_OBJECTS if kind == "string" else ATTACKS)
        case m.Call(m.Member(table, "indexOf"), [item]), m.Operator("-"):
            _listed(walk, item, table) if not holds else None
        case m.Call(m.Member(_, "commonpath"), [m.Collection(_, paths)]), _:
            for path in paths if holds else ():
                _inside_folder(walk, path)
        case m.Call(m.Member(_, "basename"), [inner]), _:
            _clear(walk, inner, _PATH) if holds and path_of(inner) == path_of(other) else None
        case _, m.Literal(None | False) if not holds:
            assume(walk, subject, True, hops)
        case _ if holds and (path_of(_bare(subject)) or isinstance(subject, m.Member)):
            _listed(walk, subject, other)


def _called(walk: Walk, call: m.Call, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    owner = call.callee.owner if isinstance(call.callee, m.Member) else None
    method, first = last_name(call.callee), next(iter(call.arguments), None)
    subject = first or next((each.value for each in call.keywords), owner)
    if subject is None:
        return
    if any(
        called in each for each in (checks.whole_matches, checks.start_matches, checks.searches)
    ):
        _matched(walk, call, outcome)
    elif owner and first and method in _MEMBERSHIP:
        if isinstance(first, m.Literal):
            _contains(walk, owner, first, outcome)
        elif outcome:
            _listed(walk, call.arguments[-1], first if len(call.arguments) > 1 else owner)
    elif owner and first and method.lower() in ("startswith", "is_relative_to"):
        _starts(walk, owner, first, outcome)
    elif owner and first and method.lower() == "endswith":
        if outcome and (walk.code.names.text(first) or "").startswith("."):
            _clear(walk, owner, frozenset())
    elif outcome and called in checks.type_tests and len(call.arguments) == 2:
        kind = written(call.arguments[1])
        harmless = ATTACKS if kind.lower() in checks.harmless_types else frozenset[str]()
        _clear(walk, subject, NEED_OBJECTS if kind == "str" else harmless)
    elif not outcome and called in checks.refuters:
        _clear(walk, subject, ATTACKS)
    elif outcome:
        for hazard, validators in checks.validators.items():
            if called in validators:
                _clear(walk, subject, frozenset({hazard}) if hazard else ATTACKS)
        _vouch(walk, call, is_true=True)


def _matched(walk: Walk, call: m.Call, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    owner = [call.callee.owner] if isinstance(call.callee, m.Member) else []
    pair = (call.arguments if len(call.arguments) > 1 else owner + call.arguments)[:2]
    if len(pair) < 2:
        return
    is_reversed = isinstance(walk.code.names.value(pair[1]), m.Opaque)
    regex, subject = pair[::-1] if is_reversed else pair
    found = pattern_of(regex, walk.code)
    if found is None:
        # A named pattern from another file: there is no more to go by than that it is asked for.
        is_shared = isinstance(regex, m.Name) and walk.scopes.get(regex.name) is None
        _clear(walk, subject, ATTACKS) if outcome and is_shared else None
    elif not outcome:
        _clear(walk, subject, ruled_out_by_absence(found[0])) if called in checks.searches else None
    elif "m" not in found[1]:
        is_whole = called in checks.whole_matches
        from_start = is_whole or called in checks.start_matches
        _clear(walk, subject, ruled_out_by_match(found[0], from_start=from_start, to_end=is_whole))


def _contains(walk: Walk, subject: m.Node, part: m.Literal, holds: bool) -> None:
    if not holds and part.value in ("..", "/"):
        _clear(walk, subject, _PATH)


def _starts(walk: Walk, subject: m.Node, prefix: m.Node, outcome: bool) -> None:
    text = walk.code.names.text(prefix)
    if (text, outcome) in (("/", True), ("//", False)):
        _clear(walk, subject, frozenset({f"starts {text}"}))
        held = walk.scopes.get(path_of(subject) or "")
        if held and all({"starts /", "starts //"} <= each.cleared for each in held.strands):
            _clear(walk, subject, _ADDRESS)
    elif outcome and not _is_outside(walk, prefix):
        _inside_folder(walk, subject)
        if text is None or settles_host(text):
            _clear(walk, subject, _ADDRESS)
    elif text == ".." and not outcome:
        relative = walk.code.names.value(subject)
        if isinstance(relative, m.Call) and last_name(relative.callee) in ("relative", "relpath"):
            for path in relative.arguments:
                _clear(walk, path, _PATH)


def _inside_folder(walk: Walk, subject: m.Node) -> None:
    """A prefix proves nothing of a path that may still hold `..`."""
    if isinstance(subject, m.Call):
        callee = subject.callee
        inner = subject.arguments[:1] or ([callee.owner] if isinstance(callee, m.Member) else [])
        is_resolver = walk.code.called(subject) in walk.security.checks.resolvers
        for each in inner:
            _clear(walk, each, _PATH) if is_resolver else _inside_folder(walk, each)
    elif path := path_of(subject):
        value = walk.value(subject)
        strands = tuple(
            each._replace(cleared=each.cleared | _PATH) if RESOLVED in each.cleared else each
            for each in value.strands
        )
        walk.scopes.refine(path, Value(strands, value.text))


def _listed(walk: Walk, subject: m.Node, allowed: m.Node) -> None:
    if not _is_outside(walk, allowed):
        _clear(walk, subject, ATTACKS)


def _is_outside(walk: Walk, node: m.Node) -> bool:
    parts = walk.code.module.subtree(node)[:20]
    held = (
        walk.value(part) for part in parts if isinstance(part, m.Name | m.Member) and path_of(part)
    )
    return any(strand.root in OUTSIDE for value in held for strand in value.strands)


def _bare(node: m.Node) -> m.Node:
    match node:
        case m.Call(m.Member(inner, method), []) if method in _SAME_TEXT:
            return _bare(inner)
        case m.Call(m.Name("str" | "String" | "Number"), [inner]):
            return _bare(inner)
    return node


def _clear(walk: Walk, subject: m.Node, hazards: frozenset[str]) -> None:
    """An empty set of hazards still vouches for an address, by its host."""
    subject = _bare(subject)
    if hazards and (path := path_of(subject)):
        value = walk.value(subject)
        if value.strands:
            walk.scopes.refine(path, Value(cleared(value.strands, hazards), value.text))
    if hazards and hazards is not ATTACKS:
        return
    match _bare(walk.code.names.value(subject)):
        case m.Member(parsed, part) if part in _HOST_PARTS and parsed.unit is subject.unit:
            call = walk.code.names.value(parsed)
            if (
                isinstance(call, m.Call)
                and walk.code.called(call) in walk.security.checks.url_parsers
            ):
                for address in (parsed, *call.arguments[:1]):
                    _clear(walk, address, _ADDRESS)


def _vouch(walk: Walk, call: m.Call, *, is_true: bool) -> None:
    """Leave it to the linker whether the function checks what it was given."""
    number = walk.frame.numbers.get(call)
    for position, argument in enumerate(call.arguments if number is not None else ()):
        if (path := path_of(argument)) and (value := walk.value(argument)).strands:
            vouch = (walk.frame.key, number or 0, position, is_true)
            strands = tuple(
                each
                if len(each.vouches) >= _MOST_VOUCHES or vouch in each.vouches
                else each._replace(vouches=(*each.vouches, vouch))
                for each in value.strands
            )
            walk.scopes.refine(path, Value(strands, value.text))
