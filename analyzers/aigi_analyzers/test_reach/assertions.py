"""How much each assertion of a test demands."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.shapes import label
from aigi_analyzers.test_reach.checks import assertions_of, is_heeded
from aigi_analyzers.test_reach.summary import Assertion, Strength, key_of

_ANY_ERROR = frozenset({"Exception", "BaseException", "Throwable"})
_Found = dict[m.Node, Assertion | None]


def assertions_in(test: m.Function, code: Code) -> tuple[tuple[Assertion, ...], int]:
    """Those that can fail, and how many cannot."""
    found = code.fact(_by_place)
    own = [found[each] for each in code.module.subtree(test) if each in found]
    return tuple(filter(None, own)), own.count(None)


def _by_place(code: Code) -> _Found:
    testing = code.knowledge.testing
    written = (*code.module.every(m.Assert), *code.calls_to(testing.assertions))
    found: _Found = {code.flow.statement_of(each): None for each in written}
    helpers = set()
    for assertion, place, parts in code.fact(assertions_of):
        helpers.add(assertion.unit)
        if found.get(place) is None:
            found[place] = _summary(assertion, parts, code)
    for call in code.module.every(m.Call):
        is_helper = code.target(call) in helpers or last_name(call.callee) in testing.helper_names
        if is_helper and (place := code.flow.statement_of(call)) not in found:
            summary = Assertion(_key([call], code), Strength.EXACT, call.line, is_several=True)
            found[place] = summary if is_heeded(call, code) else None
    return found


def _summary(assertion: m.Node, parts: list[m.Node], code: Code) -> Assertion | None:
    if isinstance(assertion, m.Assert):
        parts, strength = [assertion.test], _of_condition(assertion.test, code)
    elif (
        isinstance(assertion, m.Call)
        and code.called(assertion) in code.knowledge.testing.assertions
    ):
        # A `with` stands for all of its body, which may change while the assertion stays.
        parts = [assertion] if isinstance(parts[0], m.Scoped) else parts
        strength = _of_call(assertion, code)
    elif _only_passes_an_error_on(parts[0], code):
        return None
    else:
        strength = _of_condition(parts[0], code, holds=False)
    nodes = list(code.module.subtrees(parts))
    if _is_constant(assertion, code):
        return None
    is_several = m.Loop in map(type, (*assertion.ancestors(), *nodes)) or any(
        (type(each) is m.Collection and len(each.items) > 1)
        or (type(each) is m.Logical and each.operator == "and")
        for each in nodes
    )
    return Assertion(_key(parts, code), strength, assertion.line, is_several)


def _only_passes_an_error_on(test: m.Node, code: Code) -> bool:
    """`if err != nil { t.Fatal(err) }` goes with its call, as an exception would."""
    match test:
        case m.Compare(("!=",), [m.Name(name), m.Literal(None)]):
            return name in code.knowledge.errors.names
    return False


def _is_constant(assertion: m.Node, code: Code) -> bool:
    """`expect(true).toBe(true)`, and `assertTrue(true)`."""
    if not isinstance(assertion, m.Call) or not assertion.arguments:
        return False
    name = last_name(assertion.callee)
    is_plain = all(type(each) is m.Literal for each in assertion.arguments)
    is_of_itself = name == "expect" or name in code.knowledge.testing.bare_assertions
    return is_plain and is_of_itself


def _key(parts: list[m.Node], code: Code) -> int:
    nodes = list(code.module.subtrees(parts))
    return key_of(" ".join([label(node) or type(node).__name__ for node in nodes]))


def _of_condition(test: m.Node, code: Code, *, holds: bool = True) -> Strength:
    """Of demanding that a condition comes out as `holds`."""
    match test:
        case m.Operator("not", [operand]):
            return _of_condition(operand, code, holds=not holds)
        case m.Logical(operator, operands):
            strongest = max(_of_condition(each, code, holds=holds) for each in operands)
            needs_all = (operator == "and") == holds
            return strongest if needs_all else min(strongest, Strength.PARTIAL)
        case m.Compare((operator, *_)) if operator in ("==", "===", "is"):
            return Strength.EXACT if holds else Strength.VAGUE
        case m.Compare((operator, *_)) if operator in ("!=", "!==", "is not"):
            return Strength.VAGUE if holds else Strength.EXACT
        case m.Compare():
            return Strength.PARTIAL
        case m.Call(callee):
            return _of_name(last_name(callee), code) or Strength.OPEN
    return Strength.VAGUE if holds else Strength.OPEN


def _of_call(call: m.Call, code: Code) -> Strength:
    testing, is_negated = code.knowledge.testing, False
    last: m.Node = call
    while isinstance(around := last.parent, m.Member) or (
        isinstance(around, m.Call) and around.callee is last
    ):
        last = around
    link: m.Node = last
    while isinstance(link, (m.Call, m.Member)):
        is_negated |= last_name(link) == "not"
        link = link.callee if isinstance(link, m.Call) else link.owner
    name = last_name(last.callee if isinstance(last, m.Call) else last)
    given = last.arguments if isinstance(last, m.Call) else []
    if name in testing.bare_assertions and given:
        compared = (each for each in given if isinstance(each, (m.Compare, m.Logical, m.Call)))
        return _of_condition(next(compared, given[0]), code)
    awaits_error = testing.idioms.get("expect error", ())
    if code.called(call) in awaits_error or f"x.{name}" in awaits_error:
        if not given or not _ANY_ERROR.isdisjoint(map(last_name, code.module.subtree(given[0]))):
            return Strength.OPEN if is_negated else Strength.VAGUE
        has_text = isinstance(last, m.Call) and (last.keywords or type(given[0]) is m.Literal)
        return Strength.EXACT if has_text else Strength.PARTIAL
    strength = _of_name(name, code) or Strength.EXACT
    return Strength.VAGUE if is_negated and strength is Strength.EXACT else strength


def _of_name(name: str, code: Code) -> Strength | None:
    testing, word = code.knowledge.testing, name.lower().replace("_", "")
    if word in testing.vague_matchers:
        return Strength.VAGUE
    return Strength.PARTIAL if word in testing.partial_matchers else None
