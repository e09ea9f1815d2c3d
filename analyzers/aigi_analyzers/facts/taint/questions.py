"""What the answer of a call that tests a value proves of that value."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import last_name, written
from aigi_analyzers.facts.taint.clearing import (
    ADDRESS,
    PATH,
    clear,
    equal,
    inside_folder,
    is_outside,
    leave_to_linker,
    listed,
)
from aigi_analyzers.facts.taint.regexes import pattern_of, ruled_out_by_absence, ruled_out_by_match
from aigi_analyzers.facts.taint.walk import Walk, path_of
from aigi_analyzers.summaries.strands import ATTACKS, NEED_OBJECTS
from aigi_analyzers.summaries.texts import settles_host

_MEMBERSHIP = ("includes", "has", "hasownproperty", "hasown", "contains", "containskey")
_QUANTIFIERS = ("all", "allMatch", "All", "any")
_IN_WORDS = frozenset(map(ord, "_-"))


def assume_answer(walk: Walk, call: m.Call, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    owner = call.callee.owner if isinstance(call.callee, m.Member) else None
    method, arguments = last_name(call.callee).lower().replace("_", ""), call.arguments
    for name, functions in checks.like_methods.items():
        if arguments and called in functions:
            method, owner, arguments = name, arguments[0], arguments[1:]
    subject = next(iter(arguments), None) or next((each.value for each in call.keywords), owner)
    if subject is None:
        return
    if (
        called in checks.whole_matches
        or called in checks.start_matches
        or called in checks.searches
    ):
        _matched(walk, call, outcome)
    elif not (owner and arguments and _asked(walk, method, owner, arguments, outcome)):
        _validated(walk, call, subject, outcome)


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
    else:
        return False
    return True


def _validated(walk: Walk, call: m.Call, subject: m.Node, outcome: bool) -> None:
    checks, called = walk.security.checks, walk.code.called(call)
    asked = called
    if isinstance(call.callee, m.Member) and call.callee.name in _QUANTIFIERS:
        is_total = call.callee.name != "any"
        subject, asked = call.callee.owner, _test_in(walk, subject) if is_total else called
    if outcome and called in checks.type_tests and len(call.arguments) == 2:
        kind = written(call.arguments[1])
        harmless = ATTACKS if kind.lower() in checks.harmless_types else frozenset[str]()
        clear(walk, subject, NEED_OBJECTS if kind == "str" else harmless)
    elif not outcome and called in checks.refuters:
        clear(walk, subject, ATTACKS)
    elif outcome:
        for hazard, validators in checks.validators.items():
            if called in validators or asked in validators:
                clear(walk, subject, frozenset({hazard}) if hazard else ATTACKS)
        leave_to_linker(walk, call, is_true=True)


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
    owner = [call.callee.owner] if isinstance(call.callee, m.Member) else []
    match owner, call.arguments:
        case [m.Call(m.Member(compiled, "matcher"), [text])], []:
            pair = [compiled, text]
        case _:
            pair = (call.arguments if len(call.arguments) > 1 else owner + call.arguments)[:2]
    if len(pair) < 2:
        return
    is_reversed = isinstance(walk.code.names.value(pair[1]), m.Opaque)
    regex, subject = pair[::-1] if is_reversed or called in checks.subject_first else pair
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


def contains(walk: Walk, subject: m.Node, part: m.Literal, holds: bool) -> None:
    if not holds and part.value in ("..", "/", ord("/")):
        clear(walk, subject, PATH)


def _starts(walk: Walk, subject: m.Node, prefix: m.Node, outcome: bool) -> None:
    text = walk.code.names.text(prefix)
    if (text, outcome) in (("/", True), ("//", False)):
        clear(walk, subject, frozenset({f"starts {text}"}))
        held = walk.scopes.get(path_of(subject) or "")
        if held and all({"starts /", "starts //"} <= each.cleared for each in held.strands):
            clear(walk, subject, ADDRESS)
    elif outcome and not is_outside(walk, prefix):
        inside_folder(walk, subject)
        if text is None or settles_host(text):
            clear(walk, subject, ADDRESS)
    elif text == ".." and not outcome:
        relative = walk.code.names.value(subject)
        if isinstance(relative, m.Call) and last_name(relative.callee) in ("relative", "relpath"):
            for path in relative.arguments:
                clear(walk, path, PATH)
