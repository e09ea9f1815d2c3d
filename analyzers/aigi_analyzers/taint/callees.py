"""How a call names the function that it may run, for the linker to look up."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.taint.summary import Callee
from aigi_analyzers.taint.walk import Walk

_MADE_BY = regex(r"(\w+)>?\(\)\.\w+$|<(\w+)>\.\w+$")


def callee_of(call: m.Call, walk: Walk) -> Callee | None:
    code, callee = walk.code, call.callee
    if isinstance(callee, m.Function):
        return None
    if isinstance(callee, m.Member) and code.names.is_receiver(callee.owner):
        owner = class_of(call)
        return Callee(callee.name, "receiver", owner.name if owner else "")
    match code.names.value(callee):
        case m.Function(name) as unit if unit.unit.parent is not None:
            return Callee(name, "key", key=walk.key_of(unit))
        case m.Function(name) | m.Class(name):
            return Callee(name, "name")
    called = code.called(call)
    if isinstance(callee, m.Name):
        if called == callee.name and not code.names.bindings(callee):
            return Callee(called, "name")
        return None if called.startswith("<") else Callee(callee.name, "import", called)
    if not isinstance(callee, m.Member):
        return None
    if "(" not in called and not called.startswith("<"):
        return Callee(callee.name, "import", called)
    return Callee(callee.name, "object", _class_behind(callee.owner, called, code))


def _class_behind(owner: m.Node, called: str, code: Code) -> str:
    """In lower case, as annotations are kept."""
    made = _MADE_BY.search(called)
    if made and (name := made[1] or made[2])[0].isupper():
        return name.lower()
    held = code.names.value(owner)
    for binding in code.names.bindings(held)[:1] if isinstance(held, m.Name) else ():
        if isinstance(binding.parent, m.Parameter) and binding.parent.annotation:
            annotation = binding.parent.annotation
            return "" if annotation in _BUILT_IN else annotation
    return ""


_BUILT_IN = frozenset("str string bytes list array dict set map tuple any mapping record".split())
