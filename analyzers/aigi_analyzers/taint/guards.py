"""What a test's outcome proves of the values in it. A guard clears only what it really checks."""

from functools import cache

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import PathWord
from aigi_analyzers.semantic.code import last_name, written
from aigi_analyzers.taint.labels import ATTACKS, NEED_OBJECTS, OUTSIDE, QUESTIONED, cleared
from aigi_analyzers.taint.roles import IN_A_HOST, RESOLVED, role_of
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.texts import (
    names_schemes,
    pattern_of,
    ruled_out_by_absence,
    ruled_out_by_match,
    settles_host,
)
from aigi_analyzers.taint.walk import Walk, path_of

_TELLING = frozenset({"==", "!=", "is", "is not", "in", "not in"})
_MOST_HOPS = 3
_MEMBERSHIP = ("includes", "has", "hasownproperty", "hasown", "contains", "containskey")
_IN_WORDS = frozenset(map(ord, "_-"))
ADDRESS = frozenset({"request", "redirect"})
PATH = frozenset({"path"})
HOST_PARTS = ("hostname", "netloc", "host", "origin")
_MOST_VALIDATORS = 4


def assume(walk: Walk, test: m.Node, outcome: bool, hops: int = 0) -> None:
    if not outcome and path_of(test):
        # What is false is empty, so an optional value needs checking only where it is given.
        clear(walk, test, ATTACKS)
    if type(test) is m.Compare:
        if len(test.operators) == 1 and test.operators[0] in _TELLING:
            _compared(walk, test.operators[0], test.operands[0], test.operands[1], outcome, hops)
    elif type(test) is m.Call:
        if last_name(test.callee) == "bool" and len(test.arguments) == 1:
            assume(walk, test.arguments[0], outcome, hops)
        else:
            _assume_answer(walk, test, outcome)
    elif type(test) is m.Name:
        _assume_held(walk, test, outcome, hops)
    elif type(test) is m.Logical:
        _assume_joined(walk, test, outcome, hops)
    else:
        _assume_other(walk, test, outcome, hops)


def _assume_other(walk: Walk, test: m.Node, outcome: bool, hops: int) -> None:
    match test:
        case m.Member(host, name) if walk.security.checks.host_tests.get(name) is outcome:
            made = walk.code.names.value(host)
            for each in (host, *(made.arguments[:1] if isinstance(made, m.Call) else ())):
                clear(walk, each, ATTACKS)
        case m.Member():
            if not outcome and test.name in HOST_PARTS:
                clear(walk, test, ATTACKS)
        case m.Operator("not", [inner]):
            assume(walk, inner, not outcome, hops)
        case m.Await(inner) | m.Assign(_, m.Node() as inner):
            assume(walk, inner, outcome, hops)
        case m.Operator("in", [left, right]):
            _compared(walk, "in", left, right, outcome, hops)
        case m.Index(table, key) if outcome and not isinstance(key, m.Literal):
            listed(walk, key, table)


def _assume_held(walk: Walk, flag: m.Name, outcome: bool, hops: int) -> None:
    held = walk.code.names.value(flag) if hops < _MOST_HOPS else flag
    if held is not flag and held.unit is flag.unit and _is_still_true(walk, held, flag):
        assume(walk, held, outcome, hops + 1)


def assume_done(walk: Walk, call: m.Call) -> None:
    """A call that stands alone may be there to throw."""
    if call.arguments and walk.code.called(call) in walk.security.checks.asserters:
        clear(walk, call.arguments[0], ATTACKS)
    elif call.arguments and walk.code.called(call) in walk.security.checks.host_forms:
        clear(walk, call.arguments[0], IN_A_HOST)
    elif isinstance(call.callee, m.Member) and _path_word(walk, call.callee) == "must be inside":
        _inside_folder(walk, call.callee.owner)
    elif walk.code.called(call) not in walk.security.checks.schema_parsers:
        _leave_to_linker(walk, call, is_true=False)


def _assume_joined(walk: Walk, test: m.Logical, outcome: bool, hops: int) -> None:
    operands = test.operands if test.operator != "??" else []
    if test.operator == ("and" if outcome else "or"):
        for operand in operands:
            assume(walk, operand, outcome, hops)
        return
    outcomes = []
    for operand in operands:
        walk.scopes.open()
        assume(walk, operand, outcome, hops)
        outcomes.append(walk.scopes.undo())
    walk.scopes.join(outcomes)


def _is_still_true(walk: Walk, test: m.Node, use: m.Name) -> bool:
    """Whether nothing that a stored test looked at has been set since."""
    return test.size < 60 and not any(
        test.order < binding.order < use.order
        for name in walk.code.module.every_in(test, m.Name)
        for binding in walk.code.names.bindings(name)[-20:]
    )


def _compared(
    walk: Walk, operator: str, left: m.Node, right: m.Node, outcome: bool, hops: int
) -> None:
    holds = outcome != (operator in ("!=", "not in", "is not"))
    if operator in ("in", "not in"):
        if isinstance(left, m.Literal):
            contains(walk, right, left, holds)
        elif holds and isinstance(right, m.Member) and _path_word(walk, right) == "folders above":
            _inside_folder(walk, right.owner)
        elif holds:
            listed(walk, left, right)
    else:
        for subject, other in ((left, right), (right, left)):
            if not isinstance(subject, m.Literal):
                _equal(walk, subject, other, holds, hops)


def _equal(walk: Walk, subject: m.Node, other: m.Node, holds: bool, hops: int) -> None:
    if type(subject) is m.Call and _settles(walk, subject, other, holds):
        return
    if type(subject) is m.Operator and subject.operator == "typeof" and type(other) is m.Literal:
        if holds and other.value != "object":
            clear(walk, subject.operands[0], NEED_OBJECTS if other.value == "string" else ATTACKS)
    elif holds:
        equal(walk, subject, other)
        if type(other) is m.Literal and other.value is None:
            _is_nothing(walk, subject)
    elif type(other) is m.Literal and other.value is None:
        _is_something(walk, subject, hops)
    elif type(other) is m.Literal and other.value is False:
        assume(walk, subject, True, hops)


def _is_nothing(walk: Walk, subject: m.Node) -> None:
    """A search that found nothing, or a check that gave no error."""
    code = walk.code
    if type(subject) is m.Call and code.called(subject) in walk.security.checks.part_finders:
        _assume_answer(walk, subject, False)
    elif type(subject) is m.Name and subject.name in code.knowledge.errors.names:
        call = _giver_of_error(walk, subject)
        if call and call.unit is subject.unit and _is_still_true(walk, call, subject):
            _leave_to_linker(walk, call, is_true=True)


def _is_something(walk: Walk, subject: m.Node, hops: int) -> None:
    if _giver_of_error(walk, subject) is None:
        assume(walk, subject, True, hops)


def _giver_of_error(walk: Walk, held: m.Node) -> m.Call | None:
    """The call whose result this is, if that may be an error."""
    call = walk.code.names.value(held) if walk.code.knowledge.errors.none_is_success else None
    return call if type(call) is m.Call else None


def _settles(walk: Walk, call: m.Call, other: m.Node, holds: bool) -> bool:
    """Whether the call is one whose result is compared to learn of its argument."""
    if not isinstance(method := call.callee, m.Member):
        return False
    match _path_word(walk, method), call.arguments, other:
        case _, [item], m.Operator("-") if method.name in walk.security.checks.finders:
            if not holds:
                listed(walk, item, method.owner)
        case "common start", [m.Collection(_, paths)], _:
            for path in paths if holds else ():
                _inside_folder(walk, path)
        case "last part", [whole], _:
            if holds and path_of(whole) == path_of(other):
                clear(walk, whole, PATH)
        case _:
            return False
    return True


def _path_word(walk: Walk, member: m.Member) -> PathWord | None:
    return walk.security.checks.path_words.get(member.name)


def _assume_answer(walk: Walk, call: m.Call, outcome: bool) -> None:
    owner = call.callee.owner if isinstance(call.callee, m.Member) else None
    # One spelling serves for `startswith`, `starts_with` and `StartsWith`.
    method, arguments = last_name(call.callee).lower().replace("_", ""), call.arguments
    subject = arguments[0] if arguments else call.keywords[0].value if call.keywords else owner
    if subject is None:
        return
    called, part = walk.code.called(call), call.children[-1]
    if called in _matchings(walk.language):
        _matched(walk, call, outcome)
    elif called in walk.security.checks.part_finders and isinstance(part, m.Literal):
        contains(walk, subject, part, outcome)
    elif not (owner and arguments and _asked(walk, method, owner, arguments, outcome)):
        _validated(walk, call, subject, outcome)


@cache
def _matchings(language: str) -> Patterns:
    checks = knowledge_of(language).security.checks
    return checks.whole_matches | checks.start_matches | checks.searches


def _asked(walk: Walk, method: str, owner: m.Node, given: list[m.Node], outcome: bool) -> bool:
    """Whether the method is one of the questions that any string or container answers."""
    first = given[0]
    if method in _MEMBERSHIP:
        if isinstance(first, m.Literal):
            contains(walk, owner, first, outcome)
        elif outcome:
            listed(walk, given[-1], first if len(given) > 1 else owner)
    elif method == "get" and len(given) == 1:
        # What a table has an entry for is one of its keys, whoever put that there.
        if outcome and not is_outside(walk, owner):
            clear(walk, first, frozenset({QUESTIONED}))
    elif method in ("startswith", "isrelativeto"):
        _starts(walk, owner, first, outcome)
    elif method == "endswith":
        if outcome and (walk.code.names.text(first) or "").startswith("."):
            clear(walk, owner, frozenset())
    elif method in ("equals", "equalsignorecase"):
        for subject, other in ((owner, first), (first, owner)) if outcome else ():
            equal(walk, subject, other)
            _in_same_folder(walk, subject, other)
    else:
        return False
    return True


def _in_same_folder(walk: Walk, folder: m.Node, other: m.Node) -> None:
    match folder:
        case m.Call(m.Member(path, method), []) if not is_outside(walk, other):
            if walk.security.checks.path_words.get(method) == "folder above":
                _inside_folder(walk, path)


def _validated(walk: Walk, call: m.Call, subject: m.Node, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    subject, asked = _put_to_each(walk, call, subject) or (subject, called)
    if not outcome:
        if called in checks.refuters:
            clear(walk, subject, ATTACKS)
    elif called in checks.host_forms:
        clear(walk, subject, IN_A_HOST)
    elif len(call.arguments) == 2 and called in checks.type_tests:
        clear(walk, subject, _ruled_out_by_type(walk, written(call.arguments[1])))
    else:
        for sink_kind, validators in checks.validators.items():
            if called in validators or asked in validators:
                clear(walk, subject, frozenset({sink_kind}) if sink_kind else ATTACKS)
        _leave_to_linker(walk, call, is_true=True)


def _put_to_each(walk: Walk, call: m.Call, predicate: m.Node) -> tuple[m.Node, str] | None:
    """For `text.all(test)` and the like, the text, and what is known of all of it."""
    checks = walk.security.checks
    if isinstance(method := call.callee, m.Member):
        if method.name in checks.asks_of_all:
            return method.owner, _test_in(walk, predicate)
        if method.name in checks.asks_of_any:
            return method.owner, walk.code.called(call)
    return None


def _ruled_out_by_type(walk: Walk, kind: str) -> frozenset[str]:
    if kind.lower() in walk.security.checks.harmless_types:
        return ATTACKS
    is_text = walk.code.knowledge.costs.container_types.get(kind) == "text"
    return NEED_OBJECTS if is_text else frozenset()


def _test_in(walk: Walk, predicate: m.Node) -> str:
    """What `all` asks of each character, before any that it lists as exceptions."""
    match predicate:
        case m.Function(body=[m.Return(m.Call() as test)]):
            return walk.code.called(test)
        case m.Function(body=[m.Return(m.Logical("or", [m.Call() as test, *others]))]):
            parts = walk.code.module.subtrees(others)
            allowed = {each.value for each in parts if isinstance(each, m.Literal)}
            return walk.code.called(test) if allowed and allowed <= _IN_WORDS else ""
    return walk.code.names.qualified(predicate)


def _matched(walk: Walk, call: m.Call, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    pair = _pattern_and_text(walk, call)
    if len(pair) < 2:
        return
    regex, subject = pair
    found = pattern_of(regex, walk.code)
    if found is None:
        # A named pattern from another file: there is no more to go by than that it is asked for.
        is_shared = isinstance(regex, m.Name) and walk.scopes.get(regex.name) is None
        if outcome and is_shared:
            clear(walk, subject, ATTACKS)
    elif not outcome:
        if called in checks.searches:
            clear(walk, subject, ruled_out_by_absence(found[0]))
    elif "m" not in found[1]:
        is_whole = called in checks.whole_matches
        from_start = is_whole or called in checks.start_matches
        clear(walk, subject, ruled_out_by_match(found[0], from_start=from_start, to_end=is_whole))


def _pattern_and_text(walk: Walk, call: m.Call) -> list[m.Node]:
    checks = walk.security.checks
    owner = [call.callee.owner] if isinstance(call.callee, m.Member) else []
    match owner, call.arguments:
        case [m.Call(m.Member(compiled, method), [text])], [] if method in checks.matchers:
            pair = [compiled, text]
        case _:
            pair = (call.arguments if len(call.arguments) > 1 else owner + call.arguments)[:2]
    is_literal_last = any(isinstance(walk.code.names.value(each), m.Opaque) for each in pair[1:])
    return pair[::-1] if is_literal_last or walk.code.called(call) in checks.subject_first else pair


def contains(walk: Walk, subject: m.Node, part: m.Literal, holds: bool) -> None:
    if not holds and part.value in ("..", "/", ord("/")):
        clear(walk, subject, PATH)


def _starts(walk: Walk, subject: m.Node, prefix: m.Node, outcome: bool) -> None:
    text = walk.code.names.text(prefix)
    if names_schemes(prefix, walk.code):
        return
    if (text, outcome) in (("/", True), ("//", False)):
        _half_local(walk, subject, f"starts {text}")
    elif outcome and not is_outside(walk, prefix):
        _inside_folder(walk, subject)
        if text is None or settles_host(text):
            clear(walk, subject, ADDRESS)
    elif text == ".." and not outcome:
        for path in _ends_of_way(walk, subject):
            clear(walk, path, PATH)


def _half_local(walk: Walk, subject: m.Node, half: str) -> None:
    """An address stays on its site if it starts with one slash, and not with two."""
    clear(walk, subject, frozenset({half}))
    held = walk.scopes.get(path_of(subject) or "")
    if held and all({"starts /", "starts //"} <= each.cleared for each in held.labels):
        clear(walk, subject, ADDRESS)


def _ends_of_way(walk: Walk, way: m.Node) -> list[m.Node]:
    """The paths that a relative path was worked out from."""
    call, words = walk.code.names.value(way), walk.security.checks.path_words
    if isinstance(call, m.Call) and words.get(last_name(call.callee)) == "way between":
        return call.arguments
    return []


def _inside_folder(walk: Walk, subject: m.Node) -> None:
    """A prefix proves nothing of a path that may still hold `..`."""
    if isinstance(subject, m.Call):
        callee = subject.callee
        inner = subject.arguments[:1] or ([callee.owner] if isinstance(callee, m.Member) else [])
        is_resolver = walk.code.called(subject) in walk.security.checks.resolvers
        for each in inner:
            if is_resolver:
                clear(walk, each, PATH)
            else:
                _inside_folder(walk, each)
    elif path := path_of(subject):
        value = walk.value(subject)
        labels = tuple(
            replace(each, cleared=each.cleared | PATH) if RESOLVED in each.cleared else each
            for each in value.labels
        )
        walk.scopes.refine(path, Value(labels, value.text))


def listed(walk: Walk, subject: m.Node, allowed: m.Node) -> None:
    if not is_outside(walk, allowed):
        clear(walk, subject, ATTACKS)


def equal(walk: Walk, subject: m.Node, other: m.Node) -> None:
    if path_of(_bare(walk, subject)) or isinstance(subject, m.Member):
        listed(walk, subject, other)


def is_outside(walk: Walk, node: m.Node) -> bool:
    if type(node) is m.Literal:
        return False
    parts = walk.code.module.subtree(node)[:20]
    held = (
        walk.value(part) for part in parts if isinstance(part, (m.Name, m.Member)) and path_of(part)
    )
    return any(label.root in OUTSIDE for value in held for label in value.labels)


def _bare(walk: Walk, node: m.Node) -> m.Node:
    """What a check is about, less the steps that leave its text as it is."""
    checks = walk.security.checks
    while type(node) is m.Call:
        match node.callee, node.arguments:
            case m.Member(inner, method), [] if method in checks.same_text:
                node = inner
            case maker, [inner] if last_name(maker) in checks.recasts:
                node = inner
            case _:
                break
    return node


def clear(walk: Walk, subject: m.Node, kinds: frozenset[str]) -> None:
    """An empty set of kinds still clears an address, by its host."""
    subject = _bare(walk, subject)
    if kinds and (path := path_of(subject)):
        value = walk.value(subject)
        if value.labels:
            walk.scopes.refine(path, Value(cleared(value.labels, kinds), value.text))
    if not kinds or kinds is ATTACKS:
        _clear_address(walk, subject)


def _clear_address(walk: Walk, subject: m.Node) -> None:
    """A check of a parsed address's host is a check of the address."""
    host = _bare(walk, walk.code.names.value(subject))
    if type(host) is not m.Member or host.name not in HOST_PARTS or host.unit is not subject.unit:
        return
    call = walk.code.names.value(host.owner)
    if isinstance(call, m.Call) and walk.code.called(call) in walk.security.checks.url_parsers:
        for address in (host.owner, *call.arguments[:1]):
            clear(walk, address, ADDRESS)


def _leave_to_linker(walk: Walk, call: m.Call, *, is_true: bool) -> None:
    """Leave it to the linker whether the function checks what it was given."""
    role = role_of(walk.code.called(call), walk.language)
    # That a read or a sink succeeded says nothing of the data.
    number = None if role.filler or role.source or role.sinks else walk.current.numbers.get(call)
    for position, argument in enumerate(call.arguments if number is not None else ()):
        if (path := path_of(argument)) and (value := walk.value(argument)).labels:
            validator = (walk.current.key, number or 0, position, is_true)
            labels = tuple(
                each
                if len(each.validators) >= _MOST_VALIDATORS or validator in each.validators
                else replace(each, validators=(*each.validators, validator))
                for each in value.labels
            )
            walk.scopes.refine(path, Value(labels, value.text))
