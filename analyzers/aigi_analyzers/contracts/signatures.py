"""What a function must be given, and what it gives."""

from aigi_analyzers.contracts.summary import Signature
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.stubs import hollow_body

_ACCESSORS = frozenset({"get", "set"})
_GATHERING = ("rest", "other keywords")


def signature_of(unit: m.Function, code: Code) -> Signature | None:
    marks = {last_name(each) for each in unit.decorators}
    if unit.kind in ("module", "initialiser") or _ACCESSORS.intersection(unit.modifiers):
        return None
    if marks - code.knowledge.naming.plain_decorators:
        return None
    given = _given(unit, marks, code)
    names = {each: _name(each, index) for index, each in enumerate(given)}
    ways = {each.passing for each in given}
    return Signature(
        positional=tuple(_passed_by("position", names)),
        by_keyword=frozenset(_passed_by("keyword", names)),
        required=tuple([names[each] for each in _required(given, code)]),
        takes_rest="rest" in ways or unit in code.fact(_variadic),
        takes_other_keywords="other keywords" in ways,
        is_async=unit.is_async and not code.flow.is_generator(unit),
        is_abstract=any(map(code.knowledge.behaviour.abstract.__contains__, marks)),
        gives_nothing=_gives_nothing(unit, code),
    )


def _passed_by(way: str, names: dict[m.Parameter, str]) -> list[str]:
    return [name for each, name in names.items() if each.passing in (way, "either")]


def _given(unit: m.Function, marks: set[str], code: Code) -> list[m.Parameter]:
    """The parameters that a caller fills, which the receiver is not."""
    given, semantics = unit.parameters, code.knowledge.testing.semantics
    if code.knowledge.naming.types_are_declared:
        return given
    if not semantics.explicit_receiver:
        return [each for each in given if not code.names.is_receiver(each.target)]
    has_receiver = unit.kind == "method" and "static" not in map(semantics.wrappers.get, marks)
    return given[1:] if has_receiver and given and given[0].passing != "rest" else given


def _required(given: list[m.Parameter], code: Code) -> list[m.Parameter]:
    naming = code.knowledge.naming
    if naming.arity_is_enforced or naming.types_are_declared:
        return [each for each in given if not each.optional and each.passing not in _GATHERING]
    return [each for each in given if not each.optional and _is_needed(each, code)]


def _gives_nothing(unit: m.Function, code: Code) -> bool:
    if code.flow.is_generator(unit) or code.flow.results(unit):
        return False
    return not code.flow.leaves(unit.body) and not hollow_body(unit, code)


def _variadic(code: Code) -> set[m.Function]:
    word = code.knowledge.naming.all_arguments
    return {each.unit for each in code.module.every(m.Name) if each.name == word} if word else set()


def _name(parameter: m.Parameter, index: int) -> str:
    target = parameter.target
    name = written(target.target if isinstance(target, m.Default) else target)
    return f"argument {index + 1}" if name == "..." else name


def _is_needed(parameter: m.Parameter, code: Code) -> bool:
    """Where any argument may be left out: the first thing done with it fails if it was."""
    target = parameter.target
    if not isinstance(target, m.Name):
        return isinstance(target, m.Collection)
    uses = code.uses(target)
    if not uses or len(code.names.bindings(target)) > 1:
        return False
    first = uses[0]
    is_sure = code.flow.statement_of(first).parent is parameter.parent
    if not is_sure or any(True for _ in code.flow.conditions(first)):
        return False
    match first.parent:
        case m.Member(owner, _, False) | m.Index(owner, _, False) | m.Call(owner, optional=False):
            return owner is first
        case m.Operator("+" | "-" | "*" | "/" | "%" | "**"):
            return True
    return False
