"""Whether the code itself shows the types that one of ty's objections rests on.

ty joins all that a variable, a field or a container is ever given, and objects if any of it does
not fit. That is a proof only where each value in question has one origin.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.python.packages import ECOSYSTEM
from aigi_analyzers.knowledge.python.stubs import KEYWORDS_OF_OVERLOADED
from aigi_analyzers.linking.references import References, is_emptied
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.ambient import star_imports
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.guards import ABSENCES, is_fallback
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.semantic.types import NUMBERS, kind_of
from aigi_analyzers.typecheck.doubts import (
    OF_ARGUMENTS,
    PER_MEMBER,
    calls_around,
    is_standard,
    items_unpacked,
    taken_apart,
)

_NAMED = regex(r"(\w+)(?:\.__(?:init|new)__)?`")
_MAKER = regex(r"_?[A-Z]|cls$|__init__$")
_ONLY_ACTS = regex(r"random\.shuffle|heapq\.heap(?:ify|push)$|bisect\.insort|json\.dump$")
# The stubs take every codec for one between text and bytes.
_TRANSFORM = regex(r"""codecs\.\w+\(.*["'](?:hex|base_?64|zlib|zip|bz2|uu|quopri|rot_?13)""")
_MOST_STEPS = 16
_MOST_ORIGINS = 10
_MOST_ITEMS = 20


def is_proven(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """A diagnostic has only a line, so all the values there that it may be about must be shown."""
    kind, named = diagnostic.code, set(_NAMED.findall(diagnostic.message))
    if not code.fact(_stand_ins).isdisjoint(named):
        return False
    if named & {"encode", "decode"} and _TRANSFORM.search(code.source.text):
        return False
    is_of_key = "`__getitem__`" in diagnostic.message
    unpacked = (whole for each in on_line for whole in items_unpacked(each))
    if kind in PER_MEMBER and not all(_has_declared_items(each, code) for each in unpacked):
        return False
    is_of_none = kind in PER_MEMBER and "type `None`" in diagnostic.message
    if is_of_none and any(_may_give_more(e, code) for e in _in_question(kind, named, on_line)):
        return False
    if kind not in OF_ARGUMENTS or is_of_key:
        return all(_is_shown(each, code) for each in _in_question(kind, named, on_line))
    every = calls_around(on_line)
    calls = [each for each in every if not named.isdisjoint(_names_of(each, code))]
    # A callee with no name is a constructor, or is known only by a declared type.
    is_maker = "__init__`" in diagnostic.message
    if not calls and (is_maker or not any(_calls_a_value(each, code) for each in every)):
        calls = [each for each in every if _MAKER.match(last_name(each.callee))]
    return bool(calls) and all(
        _is_shown(each.callee, code) and _are_arguments_shown(kind, each, code) for each in calls
    )


def _may_give_more(node: m.Node, code: Code) -> bool:
    """A library's function that gives `None` on failure reads like one that gives nothing."""
    value = code.names.value(node)
    if not (isinstance(value, m.Call) and "." in code.called(value)):
        return False
    return is_standard(value.callee, code) and not _ONLY_ACTS.match(code.called(value))


def _stand_ins(code: Code) -> set[str]:
    """What is defined in case an import fails. ty knows only that, if it cannot find the module."""
    defined: list[m.Function | m.Class] = [*code.module.units, *code.module.every(m.Class)]
    return {each.name for each in defined if is_fallback(each, ABSENCES, code)}


def _names_of(call: m.Call, code: Code) -> tuple[str, str]:
    return last_name(call.callee), code.called(call).rpartition(".")[2]


def _calls_a_value(call: m.Call, code: Code) -> bool:
    """What a decorator's factory gives is called too."""
    callee = call.callee
    is_given = (
        isinstance(callee, m.Name) and callee.name != "cls" and code.names.is_parameter(callee)
    )
    return is_given or isinstance(callee, m.Call) or call in getattr(call.parent, "decorators", ())


def _in_question(kind: str, named: set[str], on_line: Sequence[m.Node]) -> Iterator[m.Node]:
    if kind == "missing-attribute":
        yield from (e.owner for e in on_line if isinstance(e, m.Member) and e.name in named)
    elif kind in PER_MEMBER:
        yield from (part for each in on_line for part in taken_apart(each))
        yield from (e.callee for e in on_line if isinstance(e, m.Call) and kind == "not-callable")
    elif kind == "unsupported-operator":
        yield from (e for e in on_line if isinstance(e.parent, (m.Operator, m.Compare)))
        steps = (e for e in on_line if isinstance(e, m.Assign) and e.operator != "=")
        yield from (part for each in steps for part in each.children)
    elif kind in OF_ARGUMENTS:
        yield from (part for e in on_line if isinstance(e, m.Index) for part in e.children)


def _are_arguments_shown(kind: str, call: m.Call, code: Code) -> bool:
    given = call.passed
    if kind == "no-matching-overload":
        return _has_stray_keyword(call) or all(_is_spelt_out(each, code) for each in given)
    if kind == "invalid-argument-type":
        is_one_spelt = any(_is_spelt_out(each, code) for each in given)
        return is_one_spelt and all(_is_shown(each, code) for each in given)
    return True


def _is_spelt_out(value: m.Node, code: Code) -> bool:
    """A literal, or one step from one. A container that is kept may since have been added to."""
    if isinstance(value, m.Collection):
        return all(_is_spelt_out(each, code) for each in value.items[:_MOST_ITEMS])
    is_simple = kind_of(value, code) in (*NUMBERS, "text", "truth")
    return isinstance(value, (m.Literal, m.Template)) or (is_simple and _is_shown(value, code))


def _has_stray_keyword(call: m.Call) -> bool:
    known = KEYWORDS_OF_OVERLOADED.get(last_name(call.callee))
    return known is not None and any(last_name(each.key) not in known for each in call.keywords)


def _is_shown(node: m.Node, code: Code, steps: int = _MOST_STEPS) -> bool:
    if not steps:
        return False
    match node:
        case m.Literal() | m.Template() | m.Collection() | m.Slice():
            return True
        case m.Call(m.Member(owner, "get" | "pop")) if _is_container(owner, code):
            return False
        case m.Await(part) | m.Call(part) | m.Index(part, m.Slice()):
            return _is_shown(part, code, steps - 1)
        case m.Index(owner):
            return _has_declared_items(owner, code)
        case m.Operator(_, operands):
            return all(_is_shown(each, code, steps // 2) for each in operands)
        case m.Member(owner, name) if code.names.is_receiver(owner):
            bindings = code.fact(_fields).get((class_of(node), name), [])
            # A field that is only ever `None` or `()` here is for other code to fill in.
            is_blank = len(bindings) == 1 and _is_placeholder(bindings[0], code)
            return not is_blank and _agree(bindings, code, steps)
        case m.Member(owner):
            return not may_be_converted(node, code) and _is_shown(owner, code, steps - 1)
        case m.Name() if code.names.is_free(node):
            # A library's star import may replace a builtin.
            return all(e.partition(".")[0] in ECOSYSTEM.standard for e in code.fact(star_imports))
        case m.Name():
            is_looped = node.is_within(m.Loop)
            bindings = code.names.bindings(node) if is_looped else [*code.names.reaching(node)]
            # ty joins a function or a class with its namesake from a star import.
            is_own = any(isinstance(each, (m.Function, m.Class)) for each in bindings)
            # Another module may fill in a global before a function reads it.
            if any(e.unit is not node.unit and _is_placeholder(e, code) for e in bindings[:1]):
                return len(bindings) > 1 and _agree(bindings, code, steps)
            return not (is_own and code.fact(star_imports)) and _agree(bindings, code, steps)
    return False


def may_be_converted(field: m.Node, code: Code) -> bool:
    """ty takes a field for what was last assigned, of which a setter may make something else."""
    if not isinstance(field, m.Member) or code.names.is_receiver(field.owner):
        return False
    targets = (e for each in code.module.every(m.Assign) for e in each.targets)
    made = code.names.value(field.owner)
    makers = code.names.bindings(made.callee) if isinstance(made, m.Call) else ()
    is_own = any(isinstance(each, m.Class) for each in makers)
    return not is_own and any(
        e.unit is field.unit and written(e) == written(field) for e in targets
    )


def _is_placeholder(binding: m.Node, code: Code) -> bool:
    match binding.parent:
        case m.Assign(_, m.Collection(kind="tuple", items=[]), "=", None):
            return True
        case m.Assign(_, m.Node() as value, "=", None):
            return kind_of(value, code) == "nothing"
    return False


def _is_union(hint: m.Node | None) -> bool:
    """Of several types besides `None`. ty objects if any one of them does not fit."""
    match hint:
        case m.Index(outer, m.Collection(items=parts)) if last_name(outer) == "Union":
            return sum(not isinstance(each, m.Literal) for each in parts) > 1
        case m.Operator("|", parts):
            return sum(not isinstance(each, m.Literal) for each in parts) > 1 or _is_union(parts[0])
    return False


def _agree(bindings: Sequence[m.Node], code: Code, steps: int) -> bool:
    """A placeholder such as `None` is no rival to the objects of one class."""
    if len(bindings) > _MOST_ORIGINS:
        return False
    if len(bindings) < 2 or all(isinstance(each, m.Import) for each in bindings):
        return all(_binds_what_is_shown(each, code, steps) for each in bindings)
    values = [getattr(each.parent, "value", None) for each in bindings]
    kinds = {each and kind_of(each, code) for each in values}
    if len(kinds) == 1 and None not in kinds:
        return True
    given = (value for each, value in zip(bindings, values, strict=True) if not is_emptied(each))
    makers = {code.called(each) if isinstance(each, m.Call) else "" for each in given}
    return len(makers) == 1 and makers.pop().rpartition(".")[2][:1].isupper()


def _binds_what_is_shown(binding: m.Node, code: Code, steps: int) -> bool:
    if isinstance(binding, (m.Import, m.Function, m.Class)):
        return True
    match holder := binding.parent:
        case m.Parameter():
            # With no annotation, ty goes by the default.
            return (bool(holder.annotation) or not holder.optional) and not _is_union(holder.hint)
        case m.Default(parent=m.Parameter(_, annotation)):
            return bool(annotation)
        case m.Assign(_, m.Node() as value, "=", annotation):
            return bool(annotation) or _is_shown(value, code, steps - 1)
        case m.Loop(iterable=m.Node() as items):
            return _has_declared_items(items, code)
    return isinstance(holder, (m.Handler, m.Assign))


def _has_declared_items(container: m.Node, code: Code) -> bool:
    """Those of a container that is built here are only guessed from what is put in."""
    value = code.names.value(container)
    if isinstance(value, m.Call):
        if isinstance(value.callee, m.Member) and _is_container(value.callee.owner, code):
            return False
        return not code.fact(References).is_unbound(value.callee) or code.called(value) == "range"
    is_steady = len(code.names.bindings(value)) == 1
    return is_steady and code.names.is_parameter(value)


def _is_container(node: m.Node, code: Code) -> bool:
    return isinstance(code.names.value(node), m.Collection)


def _fields(code: Code) -> dict[tuple[m.Class | None, str], list[m.Node]]:
    found = defaultdict(list)
    for assign in code.module.every(m.Assign):
        for target in assign.targets:
            is_field = isinstance(target, m.Member) and code.names.is_receiver(target.owner)
            if is_field or isinstance(assign.parent, m.Class):
                found[class_of(target), last_name(target)].append(target)
    return found
