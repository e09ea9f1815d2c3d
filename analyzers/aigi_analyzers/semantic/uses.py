"""What becomes of a result."""

from collections.abc import Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.symbols import ResultUse

ARITHMETIC = frozenset("+ - * / // % **".split())
_TELLING = frozenset(
    {m.Await, m.Branch, m.Operator, m.Assert, m.Conditional, m.Loop}
    | {m.Member, m.Index, m.Assign, m.Compare}
)


def uses_of(value: m.Node, code: Code) -> Sequence[m.Node]:
    """Where a value is read: through the variable that it is put in, or else where it stands."""
    match value.parent:
        case m.Assign([m.Name() as name, *_]):
            return code.uses(name)
    return [value]


def use_of(call: m.Call, code: Code) -> ResultUse:
    """A result that is kept in a variable is judged by the variable's first use."""
    use = _direct_use(call, code)
    if use != "kept":
        return use
    match call.parent:
        case m.Assign([m.Name() as name], _, "="):
            readers = code.uses(name) if len(code.names.bindings(name)) == 1 else []
            uses = [_direct_use(each, code) for each in readers]
            # A promise that is tested and then awaited is one that may be missing.
            if uses and uses[0] in ("read", "tested") and "awaited" not in uses:
                return "read" if "read" in uses else "kept"
    return use


def _direct_use(node: m.Node, code: Code) -> ResultUse:
    if code.flow.is_statement(node):
        return "dropped"
    if type(node.parent) not in _TELLING:
        return "passed"
    match node.parent:
        case m.Await():
            return "awaited"
        case m.Branch() | m.Operator("not") | m.Assert():
            return "tested"
        case m.Conditional(test) | m.Loop(test=test) if test is node:
            return "tested"
        case m.Member(parent=m.Assign(targets)) if node.parent in targets:
            return "passed"
        case m.Member(_, name, False):
            return "awaited" if name in code.knowledge.behaviour.task_methods else "read"
        case m.Index(owner) | m.Loop(iterable=owner) if owner is node:
            return "read"
        case m.Operator(operator) if operator in ARITHMETIC:
            return "read"
        case m.Assign([m.Collection()]) | m.Compare(("<" | ">" | "<=" | ">=",)):
            return "read"
        case m.Assign():
            return "kept"
    return "passed"
