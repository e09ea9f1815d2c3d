"""Whether a function that does nothing owes some work, or is meant to be empty.

What any answer could claim for itself, such as a class's name, counts only in a saved file. A
comment never excuses a function, and one that admits to a gap takes those excuses away.
"""

import re

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.guards import is_under
from aigi_analyzers.semantic.stubs import admits, hollow_body, wants_input
from aigi_analyzers.semantic.workload import is_migration, name_of

# An object with nothing to release still has to answer to these.
_RELEASES = ("close", "flush", "dispose", "destroy")
_DELIBERATE_NAMES = regex(r"__\w+__|_*no_?op|_*", re.IGNORECASE)
_NO_OP = regex(r"(?i:\w*(?:no_?op|do_?nothing)\w*)")
_HOOK = regex(r"_*(?:[oO]n|ng|[bB]efore|[aA]fter|pre|post)(?:_|[A-Z])\w+|\w+(?:_hook|Hook)")
_NULL_OBJECT = regex(
    r"_*(?i:no_?op|nop|null|nil|void|empty|dummy|fake|silent|disabled|discard)(?![a-z])\w*"
)
_BASE = regex(r"_*(?:Base|Abstract)(?![a-z])\w*|\w*(?:Base|Mixin|Interface|Hooks)")
_FOR_HEIRS = regex(r"(?i)sub-?class|overrid|child class|derived class|abstract")
_PLATFORM_FILE = regex(
    r"(?:^|[/_.-])(?:windows|win32|posix|unix|linux|darwin|macos|\w*bsd|solaris|android|ios|wasm"
    r"|others?|unsupported|noop)[_.][^/]*$"
)


def needs_body(unit: m.Function, code: Code) -> bool:
    """False where an empty body is the idiom: interfaces, callbacks, optional hooks."""
    names, behaviour = code.names, code.knowledge.behaviour
    if _DELIBERATE_NAMES.fullmatch(unit.name) or _is_constructor(unit, code):
        return False
    marks = [names.qualified(each) for each in unit.decorators]
    if any(each in behaviour.abstract or each in behaviour.command_groups for each in marks):
        return False
    if _is_fallback(unit, code) or _is_last_step_back(unit, code) or _is_excused(unit, code):
        return False
    match unit.parent:
        case m.Class() as owner:
            return _class_needs(unit, owner, code)
        case m.Assign([m.Name(use="declare")]):
            return unit.unit.parent is None
    return unit.kind == "function" and unit.unit.parent is None


def _is_constructor(unit: m.Function, code: Code) -> bool:
    return code.knowledge.naming.is_constructor(unit.name, getattr(unit.parent, "name", ""))


def _is_fallback(unit: m.Function, code: Code) -> bool:
    """It is only for the type checker, or for a platform that lacks the real thing."""
    if is_under(code.knowledge.behaviour.types_guard, unit, code):
        return True
    # Where a function can be defined only once, the compiler is given one of the two.
    if code.knowledge.naming.types_are_declared and _signature(unit) in code.fact(_real_signatures):
        return True
    is_conditional = isinstance(unit.parent, (m.If, m.Branch, m.Handler))
    return is_conditional and unit.name in code.fact(_real_names)


def _signature(unit: m.Function) -> tuple[str | None, ...]:
    owner = unit.parent.name if isinstance(unit.parent, m.Class) else ""
    return owner, unit.name, *(each.annotation for each in unit.parameters)


def _real_signatures(code: Code) -> set[tuple[str | None, ...]]:
    named = (each for each in code.module.units if each.kind == "function")
    return {_signature(each) for each in named if not hollow_body(each, code)}


def _real_names(code: Code) -> set[str]:
    imported = {name for each in code.module.every(m.Import) for name in each.aliases}
    working = (each for each in code.module.units if not hollow_body(each, code))
    return imported | {each.name for each in working}


def _is_last_step_back(unit: m.Function, code: Code) -> bool:
    """Not every migration can be undone."""
    return name_of(unit).lower() in ("down", "downgrade") and code.fact(is_migration)


def _is_excused(unit: m.Function, code: Code) -> bool:
    if code.source.context is not None or admits(unit, code):
        return False
    if isinstance(unit.parent, m.Class) and _is_excused_by_class(unit, unit.parent, code):
        return True
    if _raises(unit) or code.flow.results(unit) != _empty_results(unit, code):
        return False
    return (
        _promises_nothing(unit, code)
        or _is_default_callback(unit, code)
        or bool(_NO_OP.fullmatch(unit.name) or _PLATFORM_FILE.search(code.source.name or ""))
        # A revision that only joins two histories.
        or (name_of(unit).lower() in ("up", "upgrade") and code.fact(is_migration))
    )


def _empty_results(unit: m.Function, code: Code) -> list[m.Node]:
    results = code.flow.results(unit)
    return [each for each in results if isinstance(each, m.Literal) and each.value is None]


def _promises_nothing(unit: m.Function, code: Code) -> bool:
    """It asks for nothing, offers nothing, and nothing here relies on it."""
    if unit.doc or unit.decorators or unit.promises_result or unit in code.callers:
        return False
    return not wants_input(unit, code) and not _is_in_hollow_class(unit, code)


def _is_in_hollow_class(unit: m.Function, code: Code) -> bool:
    return isinstance(unit.parent, m.Class) and _is_all_hollow(unit.parent, code)


def _is_default_callback(unit: m.Function, code: Code) -> bool:
    return unit not in code.callers and unit.name in code.fact(_defaults)


def _defaults(code: Code) -> set[str]:
    """The names that stand in for a value which nobody gave."""
    module = code.module
    values = [each for unit in module.units for each in unit.defaults]
    values += (each.value for each in module.every(m.Default))
    values += (each.operands[-1] for each in module.every(m.Logical) if each.operator != "and")
    return {each.name for each in values if isinstance(each, m.Name)}


def _is_excused_by_class(method: m.Function, owner: m.Class, code: Code) -> bool:
    if _BASE.fullmatch(owner.name) or _is_left_to_heirs(method, code):
        return True
    is_hollow = _is_all_hollow(owner, code)
    if _raises(method):
        # A class that works may decline a part of a wide interface, which it never calls itself.
        return bool(owner.bases) and _does_work(owner, code) and method not in code.callers
    is_declined = "override" in method.modifiers and not code.flow.results(method)
    # Where interfaces are met without being named, "no error" is how a method declines.
    errors = code.knowledge.errors
    if errors.names and len(method.results) == 1 and method.results[0] in errors.types:
        is_declined = _does_work(owner, code) and method not in code.callers
    is_hook = _HOOK.fullmatch(method.name) is not None and not is_hollow
    return is_declined or is_hook or _NULL_OBJECT.fullmatch(owner.name) is not None


def _is_left_to_heirs(method: m.Function, code: Code) -> bool:
    errors = (each for each in method.body if isinstance(each, m.Throw))
    return any(_FOR_HEIRS.search(last_name(each)) for each in code.module.subtrees(errors))


def _class_needs(method: m.Function, owner: m.Class, code: Code) -> bool:
    roots = [base.owner if isinstance(base, m.Index) else base for base in owner.bases]
    if any(code.names.qualified(base) in code.knowledge.behaviour.abstract for base in roots):
        return False
    # A hook that is there for subclasses to fill.
    if "virtual" in method.modifiers and not _raises(method):
        return False
    if _is_all_hollow(owner, code):
        return True
    # An empty override is how a subclass declines a hook.
    return method.name.lower() not in _RELEASES and (not owner.bases or _raises(method))


def _methods(owner: m.Class, code: Code) -> list[m.Function]:
    return [e for e in owner.body if isinstance(e, m.Function) and not _is_constructor(e, code)]


@once_per_node
def _does_work(owner: m.Class, code: Code) -> bool:
    return not all(hollow_body(each, code) for each in _methods(owner, code))


@once_per_node
def _is_all_hollow(owner: m.Class, code: Code) -> bool:
    return len(_methods(owner, code)) > 1 and not _does_work(owner, code)


def _raises(unit: m.Function) -> bool:
    return any(isinstance(statement, m.Throw) for statement in unit.body)
