"""What the answer of a call that tests a value proves of that value."""

from functools import cache

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.semantic.code import last_name, written
from aigi_analyzers.taint.clearing import (
    ADDRESS,
    PATH,
    clear,
    equal,
    inside_folder,
    is_outside,
    leave_to_linker,
    listed,
)
from aigi_analyzers.taint.labels import ATTACKS, NEED_OBJECTS
from aigi_analyzers.taint.regexes import pattern_of, ruled_out_by_absence, ruled_out_by_match
from aigi_analyzers.taint.texts import settles_host
from aigi_analyzers.taint.walk import Walk, path_of

_MEMBERSHIP = ("includes", "has", "hasownproperty", "hasown", "contains", "containskey")
_IN_WORDS = frozenset(map(ord, "_-"))


def assume_answer(walk: Walk, call: m.Call, outcome: bool) -> None:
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
                inside_folder(walk, path)


def _validated(walk: Walk, call: m.Call, subject: m.Node, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    subject, asked = _put_to_each(walk, call, subject) or (subject, called)
    if not outcome:
        if called in checks.refuters:
            clear(walk, subject, ATTACKS)
    elif len(call.arguments) == 2 and called in checks.type_tests:
        clear(walk, subject, _ruled_out_by_type(walk, written(call.arguments[1])))
    else:
        for hazard, validators in checks.validators.items():
            if called in validators or asked in validators:
                clear(walk, subject, frozenset({hazard}) if hazard else ATTACKS)
        leave_to_linker(walk, call, is_true=True)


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
            parts = (part for each in others for part in walk.code.module.subtree(each))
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
    if (text, outcome) in (("/", True), ("//", False)):
        _half_local(walk, subject, f"starts {text}")
    elif outcome and not is_outside(walk, prefix):
        inside_folder(walk, subject)
        if text is None or settles_host(text):
            clear(walk, subject, ADDRESS)
    elif text == ".." and not outcome:
        for path in _ends_of_way(walk, subject):
            clear(walk, path, PATH)


def _half_local(walk: Walk, subject: m.Node, half: str) -> None:
    """An address stays on its site if it starts with one slash, and not with two."""
    clear(walk, subject, frozenset({half}))
    held = walk.scopes.get(path_of(subject) or "")
    if held and all({"starts /", "starts //"} <= each.cleared for each in held.strands):
        clear(walk, subject, ADDRESS)


def _ends_of_way(walk: Walk, way: m.Node) -> list[m.Node]:
    """The paths that a relative path was worked out from."""
    call, words = walk.code.names.value(way), walk.security.checks.path_words
    if isinstance(call, m.Call) and words.get(last_name(call.callee)) == "way between":
        return call.arguments
    return []
