"""Values that stop the program when they are missing, and the data that decides that."""

from itertools import islice

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.taint.expressions import EVALUATORS
from aigi_analyzers.taint.labels import united
from aigi_analyzers.taint.summary import Strands, Value
from aigi_analyzers.taint.walk import Evaluators, Walk

_MOST_TESTS = 30
_LARGEST = 60


def _noting(walk: Walk, node: m.Node) -> Value:
    value = EVALUATORS[type(node)](walk, node)
    word = walk.code.module.forced.get(node)
    if word and (strands := _deciding(walk, node, value)) and not _is_tested(node, walk.code):
        walk.use("panic", node, tuple(each for each in strands if not each.under), word)
    return value


def _deciding(walk: Walk, node: m.Node, value: Value) -> Strands:
    """What a call that can fail was given, or else a field that may have been left out."""
    origin = walk.code.names.value(node)
    if not isinstance(origin, m.Call):
        return value.strands if isinstance(origin, m.Member) else ()
    if walk.code.called(origin) not in walk.security.fallible:
        return ()
    owners = [origin.callee.owner] if isinstance(origin.callee, m.Member) else []
    given = (each for each in (*owners, *origin.arguments) if not isinstance(each, m.Function))
    return united(map(walk.strands_again, given))


def _is_tested(node: m.Node, code: Code) -> bool:
    """A test of the same variable on the way here is taken to rule the failure out."""
    used = _variables_in(node, code) | _variables_in(code.names.value(node), code)
    tests = (test for test, _ in islice(code.flow.conditions(node), _MOST_TESTS))
    return any(used & _variables_in(test, code) for test in tests if not test.contains(node))


def _variables_in(node: m.Node, code: Code) -> set[str]:
    parts = code.module.subtree(node)[:_LARGEST]
    names = (each for each in parts if isinstance(each, m.Name) and each.use == "read")
    return {last_name(each) for each in names if code.names.bindings(each)}


NOTING_PANICS: Evaluators = dict.fromkeys(EVALUATORS, _noting)
