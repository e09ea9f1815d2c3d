"""What a function must be given, and what it gives."""

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.endings import can_end, is_generator, results_of
from aigi_analyzers.facts.stubs import hollow_body
from aigi_analyzers.summaries.contract import Signature

_ACCESSORS = frozenset({"get", "set"})
_GATHERING = ("rest", "other keywords")


def signature_of(unit: m.Function, code: Code) -> Signature | None:
    naming = code.knowledge.naming
    marks = {last_name(each) for each in unit.decorators}
    if unit.kind in ("module", "initialiser") or _ACCESSORS.intersection(unit.modifiers):
        return None
    if marks - naming.plain_decorators:
        return None
    given, required = _parameters(unit, marks, code)
    names = {each: _name(each, index) for index, each in enumerate(given)}
    ways = {each.passing for each in given}
    return Signature(
        positional=tuple(names[p] for p in given if p.passing in ("position", "either")),
        by_keyword=frozenset(names[p] for p in given if p.passing in ("either", "keyword")),
        required=tuple(names[each] for each in required),
        takes_rest="rest" in ways or unit in code.fact(_variadic),
        takes_other_keywords="other keywords" in ways,
        is_async=unit.is_async and not is_generator(unit, code),
        is_abstract="abstractmethod" in marks,
        gives_nothing=_gives_nothing(unit, code),
    )


def _parameters(
    unit: m.Function, marks: set[str], code: Code
) -> tuple[list[m.Parameter], list[m.Parameter]]:
    """Those that a caller gives, and those of them that it must."""
    naming, given = code.knowledge.naming, unit.parameters
    if not (naming.arity_is_enforced or naming.types_are_declared):
        given = [each for each in given if not code.names.is_receiver(each.target)]
        return given, [each for each in given if not each.optional and _is_needed(each, code)]
    has_receiver = unit.kind == "method" and "staticmethod" not in marks
    if has_receiver and not naming.types_are_declared and given and given[0].passing != "rest":
        given = given[1:]
    return given, [p for p in given if not p.optional and p.passing not in _GATHERING]


def _gives_nothing(unit: m.Function, code: Code) -> bool:
    if is_generator(unit, code) or results_of(unit, code):
        return False
    return can_end(unit.body, code) and not hollow_body(unit, code)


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
