"""Functions that stand in for work that is not there. The body decides, not the comments."""

import re

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.substance import is_foregone, only_logs
from aigi_analyzers.semantic.types import container_of

_NOT_IMPLEMENTED = regex(r"not\W?(yet\W)?implemented|unimplemented|\btodo\b", re.IGNORECASE)
_REFUSAL = regex(r"not\W?(yet\W)?implemented|unimplemented|^todo:? implement", re.IGNORECASE)
_ADMISSION = regex(r"\b(todo|fixme|placeholder|stub|mock|dummy|for now)\b", re.IGNORECASE)
_UNWRITTEN = regex(
    r"(?i)\b(?:todo|fixme|for now|yet|in (?:a )?(?:real|production)|would (?:be|call|use))\b"
)
_STATUS_501 = regex(r"(?:^|_)NOT_IMPLEMENTED$|^Status(?:501)?NotImplemented$")
_LEFTOVERS = ("rest", "other keywords")
_LARGEST_REFUSAL = 30


@once_per_node
def hollow_body(unit: m.Function, code: Code) -> str | None:
    """How a function does nothing, in words; None if it does something."""
    if unit.kind in ("module", "initialiser"):
        return None
    body = _unpadded(unit.body, code)
    if _only_refuses(unit, body, code):
        return "only says that it is not implemented"
    work = [s for s in body if not only_logs(s, code)]
    match work:
        case [*guards, m.Throw(m.Node() as error)] if _says_not_implemented(error, code):
            if all(map(_is_guard, guards)):
                return "only raises that it is not implemented"
        case [_, *_] if isinstance(unit.body[-1], m.Placeholder) and all(map(_is_guard, work)):
            return "checks its input, and then does nothing"
        case [] | [m.Return(None | m.Literal(None))] if len(work) == len(body):
            return "only returns an empty result" if work and unit.results else "has an empty body"
        case [] if admits(unit, code):
            return "only logs"
        case [*setup, m.Return(m.Node() as value)] if _is_canned(unit, [*setup, value], code):
            return "returns a fixed value whatever it is given"
    return None


def _only_refuses(unit: m.Function, body: list[m.Node], code: Code) -> bool:
    """It returns an error, answers or exits with those words, and works nothing else out."""
    if not 0 < len(body) < 3 or not all(map(_is_brief, body)):
        return False
    parts = list(code.module.subtrees(body))
    words = next(filter(_is_refusal, parts), None)
    if words is None or _REFUSAL.search(unit.name):
        return False
    others = (each for each in parts if isinstance(each, m.Call) and not each.contains(words))
    return all(each.constructs or code.flow.is_exit(each) for each in others)


def _is_brief(statement: m.Node) -> bool:
    return type(statement) in (m.Call, m.Return, m.Assert) and statement.size < _LARGEST_REFUSAL


def _is_refusal(node: m.Node) -> bool:
    """Text that is returned as it stands is a result, whatever it says."""
    is_said = type(node) is m.Literal and type(node.parent) is not m.Return
    return is_said and _REFUSAL.search(last_name(node)) is not None


def _is_canned(unit: m.Function, result: list[m.Node], code: Code) -> bool:
    """With no input, a fixed result is a constant, unless a comment admits otherwise."""
    if not all(_is_fixed(node, code) for node in reversed(result)):
        return False
    if any(_is_read(parameter, code) for parameter in unit.parameters):
        return False
    return wants_input(unit, code) or admits(unit, code)


def _unpadded(block: list[m.Node], code: Code) -> list[m.Node]:
    """Less what could be put around or beside an empty body to make it look full."""
    kept: list[m.Node] = []
    for statement in [each for each in block if each not in code.flow.dead]:
        if type(statement) is m.Call or type(statement) is m.Return:
            kept.append(statement)
            continue
        match statement:
            case m.Try(body, _, otherwise, final):
                kept += _unpadded([*body, *(otherwise or ()), *(final or ())], code)
            case m.If([m.Branch(test, body)], None) if is_foregone(test):
                kept += _unpadded([s for s in body if not isinstance(s, m.Throw)], code)
            case m.Assign([m.Name(use="declare") as name], m.Literal() | m.Name(), "="):
                kept += [statement] if code.uses(name) else []
            case m.Placeholder() | m.Name() | m.Literal():
                pass
            case m.Opaque("discarded", [m.Name()]) if admits(statement.unit, code):
                pass
            case _:
                kept.append(statement)
    return kept


def _is_guard(statement: m.Node) -> bool:
    match statement:
        case m.Assert() | m.If([m.Branch(_, [m.Throw() | m.Return(None | m.Literal())])], None):
            return True
    return False


def wants_input(unit: m.Function, code: Code) -> bool:
    """A leading underscore is how a callback declares that it has no use for an argument."""
    given = (each.target for each in unit.parameters if not code.names.is_receiver(each.target))
    names = [last_name(each) for each in given]
    is_callback = any(each.startswith("_") for each in names)
    rest = {last_name(each.target) for each in unit.parameters if each.passing in _LEFTOVERS}
    return any(not each.startswith("_") and not (is_callback and each in rest) for each in names)


def _is_read(parameter: m.Parameter, code: Code) -> bool:
    names = [n for n in code.module.every_in(parameter, m.Name) if n.use != "read"]
    readers = (code.flow.statement_of(use) for name in names for use in code.uses(name))
    return any(not code.is_log(e) and getattr(e, "kind", "") != "discarded" for e in readers)


def _is_fixed(node: m.Node, code: Code) -> bool:
    if (
        isinstance(node, m.Call)
        and node.constructs
        and not node.arguments
        and container_of(node, code)
    ):
        return True
    return all(
        isinstance(part, (m.Literal, m.Collection, m.Entry, m.Assign, m.Operator, m.Yield))
        or (isinstance(part, m.Name) and _is_local(part, code))
        for part in code.module.subtree(node)
    )


def _is_local(name: m.Name, code: Code) -> bool:
    return any(each.unit is name.unit for each in code.names.bindings(name)[:1])


def _says_not_implemented(error: m.Node, code: Code) -> bool:
    return any(_NOT_IMPLEMENTED.search(last_name(part)) for part in code.module.subtree(error))


def is_owned_up_to(unit: m.Function, code: Code) -> bool:
    """Its own words say that it is still to be written, and not that it is meant to be empty."""
    said = [unit.doc or "", *map(last_name, code.module.subtree(unit)[1:])]
    said += (comment.text for comment in code.comments_in(unit.line, unit.end_line))
    return any(map(_UNWRITTEN.search, said))


def answers_501(unit: m.Function, code: Code) -> bool:
    """HTTP's own way to tell a client that a feature is not offered."""
    return any(
        each.value == 501 if isinstance(each, m.Literal) else _STATUS_501.search(last_name(each))
        for each in code.module.subtree(unit)[1:]
    )


def admits(unit: m.Function, code: Code) -> bool:
    texts = [comment.text for comment in code.comments_in(unit.line, unit.end_line)]
    return any(_ADMISSION.search(text) for text in texts)
