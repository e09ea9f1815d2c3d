"""What a function must be given."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.symbols import Signature

_ACCESSORS = frozenset({"get", "set"})
_GATHERING = ("rest", "other keywords")


def signature_of(unit: m.Function, code: Code) -> Signature:
    naming, given = code.knowledge.naming, _given(unit, code)
    names = {each: _name(each, index) for index, each in enumerate(given)}
    ways = [each.passing for each in given]
    # C# lets a `params` array be given by its name.
    named = ("keyword", "either", "rest") if naming.overloads else ("keyword", "either")
    return Signature(
        names=tuple(names.values()),
        positional=ways.count("position") + ways.count("either"),
        by_keyword=frozenset([names[e] for e in given if e.passing in named]),
        required=tuple([names[each] for each in given if _is_required(each, code)]),
        types=tuple([each.annotation or "" for each in given]) if naming.overloads else (),
        takes_rest="rest" in ways or unit in code.fact(_variadic) or "overloaded" in unit.modifiers,
        takes_other_keywords="other keywords" in ways,
        takes_receiver=_takes_receiver(unit, code),
    )


def is_as_written(unit: m.Function, code: Code) -> bool:
    """Whether a call meets the function's own signature, which no decorator has changed."""
    naming = code.knowledge.naming
    if unit.kind in ("module", "initialiser") or _ACCESSORS.intersection(unit.modifiers):
        return False
    marks = map(last_name, unit.decorators)
    return naming.functions_are_methods or naming.plain_decorators.issuperset(marks)


def _takes_receiver(unit: m.Function, code: Code) -> bool:
    naming, wrappers = code.knowledge.naming, code.knowledge.testing.semantics.wrappers
    ways = (*unit.modifiers, *(wrappers.get(last_name(each)) for each in unit.decorators))
    is_on_object = unit.kind == "method" and "static" not in ways and "class" not in ways
    return is_on_object and not (naming.overloads or naming.maps_are_objects)


def _given(unit: m.Function, code: Code) -> list[m.Parameter]:
    given, semantics = unit.parameters, code.knowledge.testing.semantics
    if code.knowledge.naming.types_are_declared:
        return given
    if not semantics.explicit_receiver:
        return [each for each in given if not code.names.is_receiver(each.target)]
    wrappers = (semantics.wrappers.get(last_name(each)) for each in unit.decorators)
    has_receiver = unit.kind == "method" and "static" not in wrappers
    return given[1:] if has_receiver and given and given[0].passing != "rest" else given


def _variadic(code: Code) -> set[m.Function]:
    word = code.knowledge.naming.all_arguments
    return {each.unit for each in code.module.every(m.Name) if each.name == word} if word else set()


def _name(parameter: m.Parameter, index: int) -> str:
    target = parameter.target
    name = written(target.target if isinstance(target, m.Default) else target)
    return f"argument {index + 1}" if name in ("...", "_") else name


def _is_required(parameter: m.Parameter, code: Code) -> bool:
    naming = code.knowledge.naming
    if parameter.optional or parameter.passing in _GATHERING:
        return False
    if "overloaded" in parameter.unit.modifiers:
        return False
    if naming.arity_is_enforced or naming.types_are_declared:
        return True
    if _is_type_checked(parameter.unit, code):
        return not _is_flag(parameter, code)
    return _is_needed(parameter, code)


def _is_flag(parameter: m.Parameter, code: Code) -> bool:
    """It comes last and is only tested for truth, so to leave it out is to turn it off."""
    target = parameter.target
    is_last = parameter is parameter.unit.parameters[-1]
    uses = code.uses(target) if is_last and isinstance(target, m.Name) else ()
    return bool(uses) and all(map(_is_condition, uses))


def _is_condition(node: m.Node) -> bool:
    match node.parent:
        case m.Operator("not"):
            return True
        case m.Logical() as logical:
            return _is_condition(logical)
        case m.Branch() | m.Conditional() as choice:
            return choice.test is node
    return False


def _is_type_checked(unit: m.Function, code: Code) -> bool:
    """A compiler holds calls to its own parameters, and not to a type that it is given as."""
    if code.source.language not in code.knowledge.naming.checked_dialects:
        return False
    if any(each.annotation in (None, "void") and not each.optional for each in unit.parameters):
        return False
    if isinstance(holder := unit.parent, m.Assign):
        return not holder.annotation and isinstance(holder.targets[0], m.Name)
    return unit.kind == "function" or isinstance(holder, m.Class)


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
